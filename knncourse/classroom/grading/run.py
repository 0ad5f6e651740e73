"""Grades a class. Each step can be repeated, so a run that was killed is finished by the next."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from knncourse.classroom.assessments.record import Assessment
from knncourse.classroom.assessments.submission import Submission
from knncourse.classroom.folder import ClassFolder
from knncourse.classroom.grading.pool import assessing


@dataclass(frozen=True)
class Graded:
    submission: Submission
    now: Assessment
    before: Assessment | None

    @property
    def corrections(self) -> list[str]:
        """Where the same work, for the same points, has got another score than it had."""
        now, before = self.now, self.before
        if not (before and now.fingerprint and now.fingerprint == before.fingerprint):
            return []
        return [
            f"{name} from {old:g} to {new:g}"
            for name, new in now.scores.items()
            if new is not None and now.terms[name] == before.terms.get(name)
            if (old := before.scores.get(name)) is not None and old != new
        ]


def grade(
    folder: ClassFolder,
    submissions: Sequence[Submission],
    confined: bool,
    force: bool = False,
    jobs: int | None = None,
) -> Iterator[Graded]:
    """Yields each submission once its marks are saved, and then writes the pages."""
    lessons = [folder.course.lesson(name) for name in {each.assignment for each in submissions}]
    for lesson in lessons:
        folder.master(lesson)  # Refuses one that was never released.
    with assessing(submissions, confined, force, jobs) as assessed:
        # These take a second to import, which the other processes spend on judging.
        from knncourse.classroom.deadlines import handed_in
        from knncourse.classroom.gradebook import enrol, everyone, open_gradebook
        from knncourse.classroom.grading.marks import record
        from knncourse.classroom.pages.refresh import refresh

        for submission in submissions:  # Better to refuse a bad time now than at the end.
            handed_in(submission.submitted)
        with open_gradebook(folder) as gradebook:
            classes = {lesson.name: everyone(folder, gradebook, lesson) for lesson in lessons}
            enrol(gradebook, *(classes[each.assignment][each.student] for each in submissions))
            for submission, assessment in assessed:
                yield Graded(submission, assessment, record(gradebook, submission, assessment))
    for lesson in lessons:
        refresh(folder, lesson)
