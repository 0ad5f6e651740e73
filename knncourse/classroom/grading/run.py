"""Grades a class. Each step can be repeated, so a run that was killed is finished by the next."""

from collections.abc import Iterator, Sequence

from nbgrader.api import Gradebook

from knncourse.classroom.folder import ClassFolder
from knncourse.classroom.gradebook import open_gradebook
from knncourse.classroom.grading.feedback import write_feedback
from knncourse.classroom.grading.lateness import settle_lateness, time_of
from knncourse.classroom.grading.marks import record
from knncourse.classroom.grading.plugin import NBGRADERS_FILES
from knncourse.classroom.grading.pool import assess_all
from knncourse.classroom.grading.submission import Assessment, Submission
from knncourse.storage import atomic_write


def grade(
    folder: ClassFolder,
    submissions: Sequence[Submission],
    confined: bool,
    force: bool = False,
    jobs: int | None = None,
) -> Iterator[tuple[Submission, Assessment]]:
    """Yields each submission once its marks and its feedback are saved."""
    for submission in submissions:
        time_of(submission)  # Better to refuse a bad one now than half-way through the class.
    with open_gradebook(folder) as gradebook:
        for submission, fresh in assess_all(submissions, confined, force, jobs):
            before = Assessment.load(submission.autograded)
            assessment = fresh or before
            assert assessment
            _save(gradebook, submission, assessment, before)
            yield submission, assessment


def _save(
    gradebook: Gradebook,
    submission: Submission,
    assessment: Assessment,
    before: Assessment | None,
) -> None:
    gradebook.update_or_create_student(submission.student)
    with gradebook.db.no_autoflush:  # Or SQLAlchemy warns about how nbgrader makes a submission.
        gradebook.update_or_create_submission(submission.assignment, submission.student)
    notebook = record(gradebook, submission, assessment, before)
    settle_lateness(gradebook, submission, notebook)
    write_feedback(submission, notebook)
    feedback = submission.folder.feedback(submission.student, submission.lesson)
    for file in (submission.submitted / name for name in NBGRADERS_FILES):
        if file.is_file() and not file.is_symlink():
            for folder in (submission.autograded, feedback):
                atomic_write(folder / file.name, file.read_bytes())
    # Last, because this record is what says that the submission is done.
    assessment.save(submission.autograded)
