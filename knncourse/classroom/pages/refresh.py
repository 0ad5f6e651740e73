"""Makes all that is stored for show agree with the grade sheet. It judges nothing."""

import json
from collections.abc import Collection, Mapping
from contextlib import suppress
from pathlib import Path

from nbgrader.utils import rmtree

from knncourse.classroom.assessments.submission import FIRST_RECORD, Submission
from knncourse.classroom.deadlines import handed_in, read_deadline
from knncourse.classroom.folder import ClassFolder
from knncourse.classroom.grade_sheet import Standing, read_sheet
from knncourse.classroom.gradebook import graded_notebooks, open_gradebook
from knncourse.classroom.pages.feedback import feedback_page, is_up_to_date
from knncourse.classroom.pages.formgrader import formgrader_notebook
from knncourse.classroom.rubrics.questions import Question, read_questions
from knncourse.judge import Lesson
from knncourse.storage import atomic_write

NBGRADERS_FILES = ("timestamp.txt", "submission_secret.txt")
"""By these, nbgrader tells which attempt was graded, and who may fetch its feedback."""


def refresh(folder: ClassFolder, lesson: Lesson, students: Collection[str] | None = None) -> None:
    """Lateness in the gradebook, the feedback, and formgrader's notebooks. Commit first."""
    with open_gradebook(folder) as gradebook:
        notebooks = graded_notebooks(gradebook, lesson, students)
        standings = read_sheet(folder, gradebook, lesson, notebooks).standings
        extensions = read_deadline(folder, gradebook, lesson).extensions
        for standing in (each for each in standings if each.items):
            notebook = notebooks[student := standing.student.id]
            time = handed_in(folder.submitted(student, lesson))
            notebook.assignment.timestamp = time and time.replace(tzinfo=None)
            if standing.lateness.due:  # nbgrader fails on an extension of no due date.
                notebook.assignment.extension = extensions.get(student) or None
            notebook.late_submission_penalty = standing.penalty or None
        gradebook.db.commit()
    questions = read_questions(folder, lesson)
    for standing in standings:
        submission = Submission(folder, lesson.name, standing.student.id)
        if submission.submitted.is_dir():
            _write_pages(submission, questions, standing)


def _write_pages(
    submission: Submission, questions: Mapping[str, Question], standing: Standing
) -> None:
    # Otherwise it was graded by 0.1.0 or in a kernel, and the pages hold more than the record.
    has_diagnoses = bool(standing.assessment.grader or standing.assessment.error)
    if has_diagnoses or not is_up_to_date(submission.page, standing):
        page = feedback_page(submission.folder, submission.lesson, questions, standing)
        _write_if_changed(submission.page, page.encode(errors="replace"))
    if has_diagnoses:
        notebook = formgrader_notebook(submission, questions, standing)
        _write_if_changed(submission.notebook, json.dumps(notebook).encode())
        with suppress(PermissionError):
            submission.notebook.chmod(0o444)  # So that Jupyter saves no Run All over it.
    for file in (submission.submitted / name for name in NBGRADERS_FILES):
        if standing.items and file.is_file() and not file.is_symlink():
            for place in (submission.autograded, submission.page.parent):
                _write_if_changed(place / file.name, file.read_bytes())
    # 0.1.0 left code that Jupyter would run unconfined, and flags that students would read.
    if (submission.autograded / "knnlib").is_dir():
        rmtree(str(submission.autograded / "knnlib"))
    submission.page.with_name(FIRST_RECORD).unlink(missing_ok=True)


def _write_if_changed(file: Path, content: bytes) -> None:
    if not file.is_file() or file.read_bytes() != content:
        atomic_write(file, content)
