"""Writes an assessment into nbgrader's gradebook. Manual marks and comments are never touched."""

from nbgrader.api import Comment, Grade, Gradebook, Notebook, SubmittedAssignment, SubmittedNotebook

from knncourse.classroom.assessments.record import Answer, Assessment
from knncourse.classroom.assessments.submission import FIRST_RECORD, Submission
from knncourse.classroom.gradebook import graded_notebooks


def record(
    gradebook: Gradebook, submission: Submission, assessment: Assessment
) -> Assessment | None:
    """The student must be enrolled. Returns the assessment that this one replaces."""
    before = submission.assessment()
    notebook = _entry(gradebook, submission)
    for grade in notebook.grades:
        grade.auto_score = assessment.scores.get(grade.name)
        if grade.manual_score is None:
            grade.needs_manual_grade = grade.auto_score is None
        elif before and before.digests.get(grade.name) != assessment.digests.get(grade.name):
            grade.needs_manual_grade = True  # The mark was given to an earlier version.
    for comment in notebook.comments:
        is_blank = assessment.answers.get(comment.name) == Answer()
        comment.auto_comment = "No response." if is_blank else None
    gradebook.db.commit()
    # Last, because this record is what says that the submission is done.
    if assessment != before:
        assessment.save(submission.record)
    (submission.autograded / FIRST_RECORD).unlink(missing_ok=True)
    return before


def _entry(gradebook: Gradebook, submission: Submission) -> SubmittedNotebook:
    """The student's entry, with a row for each cell, also for one added since they handed in."""
    name, student = submission.assignment, submission.student
    master: Notebook = gradebook.find_notebook(name, name)
    notebook = graded_notebooks(gradebook, submission.lesson, [student]).get(student)
    with gradebook.db.no_autoflush:
        if not notebook:
            entry = SubmittedAssignment(assignment_id=master.assignment_id, student_id=student)
            gradebook.db.add(notebook := SubmittedNotebook(notebook_id=master.id, assignment=entry))
        for kind, rows, cells in (
            (Grade, notebook.grades, master.grade_cells),
            (Comment, notebook.comments, master.solution_cells),
        ):
            known = {row.cell_id for row in rows}
            rows.extend(kind(cell=cell) for cell in cells if cell.id not in known)
    return notebook
