"""Writes an assessment into nbgrader's gradebook. Manual marks and comments are never touched."""

import logging

from nbformat.v4 import new_notebook
from nbgrader.api import Gradebook, SubmittedNotebook
from nbgrader.preprocessors import AssignLatePenalties

from knncourse.classroom.gradebook import configuration, course_directory
from knncourse.classroom.grading.submission import Assessment, Submission, digest


def record(
    gradebook: Gradebook, submission: Submission, assessment: Assessment, before: Assessment | None
) -> SubmittedNotebook:
    name, student = submission.assignment, submission.student
    notebook = gradebook.find_submission_notebook(name, name, student)
    for grade in notebook.grades:
        grade.auto_score = assessment.scores.get(grade.name)
        if grade.manual_score is None:
            grade.needs_manual_grade = grade.auto_score is None
        elif before and before.digests.get(grade.name) != assessment.digests.get(grade.name):
            grade.needs_manual_grade = True  # The mark was given to an earlier version.
    for comment in notebook.comments:
        is_blank = assessment.digests.get(comment.name) == digest("")
        comment.auto_comment = "No response." if is_blank else None
    notebook.late_submission_penalty = None
    gradebook.db.commit()
    return notebook


def apply_late_policy(submission: Submission) -> None:
    """Have nbgrader apply whatever policy the course has configured."""
    names = {
        "notebook": submission.assignment,
        "assignment": submission.assignment,
        "student": submission.student,
        "db_url": course_directory(submission.folder).db_url,
    }
    policy = AssignLatePenalties(
        config=configuration(submission.folder), log=logging.getLogger(__name__)
    )
    policy.log.setLevel(logging.ERROR)
    policy.preprocess(new_notebook(), {"nbgrader": names})
