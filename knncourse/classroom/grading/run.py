"""Grades a class. Each step can be repeated, so a run that was killed is finished by the next."""

from collections.abc import Iterator, Sequence
from datetime import datetime

from nbgrader.api import Gradebook
from nbgrader.utils import parse_utc

from knncourse.classroom.folder import ClassFolder, write_whole
from knncourse.classroom.gradebook import open_gradebook
from knncourse.classroom.grading.feedback import write_feedback
from knncourse.classroom.grading.plugin import NBGRADERS_FILES
from knncourse.classroom.grading.pool import assess_all
from knncourse.classroom.grading.recording import apply_late_policy, record
from knncourse.classroom.grading.submission import Assessment, Submission
from knncourse.errors import CourseError


def grade(
    folder: ClassFolder,
    submissions: Sequence[Submission],
    confined: bool,
    force: bool = False,
    jobs: int | None = None,
) -> Iterator[tuple[Submission, Assessment]]:
    """Yields each submission once its marks and its feedback are saved."""
    times = {submission: _time_of(submission) for submission in submissions}
    with open_gradebook(folder) as gradebook:
        for submission, fresh in assess_all(submissions, confined, force, jobs):
            before = Assessment.load(submission.autograded)
            assessment = fresh or before
            assert assessment
            _save(gradebook, submission, times[submission], assessment, before)
            yield submission, assessment


def _save(
    gradebook: Gradebook,
    submission: Submission,
    time: datetime | None,
    assessment: Assessment,
    before: Assessment | None,
) -> None:
    gradebook.update_or_create_student(submission.student)
    with gradebook.db.no_autoflush:  # Or SQLAlchemy warns about how nbgrader makes a submission.
        entry = gradebook.update_or_create_submission(
            submission.assignment, submission.student, timestamp=time
        )
    notebook = record(gradebook, submission, assessment, before)
    if entry.total_seconds_late:
        apply_late_policy(submission)
        gradebook.db.expire_all()
    write_feedback(submission, notebook)
    feedback = submission.folder.feedback(submission.student, submission.lesson)
    for file in (submission.submitted / name for name in NBGRADERS_FILES):
        if file.is_file() and not file.is_symlink():
            for folder in (submission.autograded, feedback):
                write_whole(folder / file.name, file.read_bytes())
    # Last, because this record is what says that the submission is done.
    assessment.save(submission.autograded)


def _time_of(submission: Submission) -> datetime | None:
    file = submission.submitted / "timestamp.txt"
    if not file.is_file() or file.is_symlink():
        return None
    try:
        written = file.read_text(encoding="utf-8-sig").strip()
        return parse_utc(written) if written else None
    except (ValueError, OverflowError):
        raise CourseError(f"{file} should hold a time such as 2027-01-31 17:00:00 UTC.") from None
