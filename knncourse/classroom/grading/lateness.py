"""Keeps a submission's time and late penalty up to date in the gradebook."""

import logging
from datetime import datetime

from nbformat.v4 import new_notebook
from nbgrader.api import Gradebook, SubmittedNotebook
from nbgrader.preprocessors import AssignLatePenalties
from nbgrader.utils import parse_utc

from knncourse.classroom.gradebook import configuration, course_directory
from knncourse.classroom.grading.submission import Submission
from knncourse.errors import CourseError


def settle_lateness(
    gradebook: Gradebook, submission: Submission, notebook: SubmittedNotebook
) -> None:
    """nbgrader does this only when it grades, yet due dates, extensions and marks change later."""
    entry = notebook.assignment
    entry.timestamp = time_of(submission)
    is_late = bool(entry.total_seconds_late)
    if not is_late:
        notebook.late_submission_penalty = None
    gradebook.db.commit()
    if is_late:
        _apply_the_courses_policy(submission)
        gradebook.db.expire_all()


def time_of(submission: Submission) -> datetime | None:
    file = submission.submitted / "timestamp.txt"
    if not file.is_file() or file.is_symlink():
        return None
    try:
        written = file.read_text(encoding="utf-8-sig").strip()
        return parse_utc(written) if written else None
    except (ValueError, OverflowError):
        raise CourseError(f"{file} should hold a time such as 2027-01-31 17:00:00 UTC.") from None


def _apply_the_courses_policy(submission: Submission) -> None:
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
