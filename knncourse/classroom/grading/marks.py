"""Writes an assessment into nbgrader's gradebook. Manual marks and comments are never touched."""

from datetime import timedelta

from nbgrader.api import Gradebook, SubmittedNotebook

from knncourse.classroom.grading.submission import Assessment, Submission, digest
from knncourse.storage import read_json


def record(
    gradebook: Gradebook, submission: Submission, assessment: Assessment, before: Assessment | None
) -> SubmittedNotebook:
    name, student = submission.assignment, submission.student
    notebook = gradebook.find_submission_notebook(name, name, student)
    days = read_json(submission.folder.extensions(submission.lesson)).get(student)
    if days and not notebook.assignment.extension:
        notebook.assignment.extension = timedelta(days=days)
    for grade in notebook.grades:
        grade.auto_score = assessment.scores.get(grade.name)
        if grade.manual_score is None:
            grade.needs_manual_grade = grade.auto_score is None
        elif before and before.digests.get(grade.name) != assessment.digests.get(grade.name):
            grade.needs_manual_grade = True  # The mark was given to an earlier version.
    for comment in notebook.comments:
        is_blank = assessment.digests.get(comment.name) == digest("")
        comment.auto_comment = "No response." if is_blank else None
    gradebook.db.commit()
    return notebook
