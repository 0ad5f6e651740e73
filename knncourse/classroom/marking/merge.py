"""Takes a page's changes into the gradebook, but over nobody else's mark and no changed answer."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path

from nbgrader.api import Comment, Grade

from knncourse.classroom.assessments.submission import Submission
from knncourse.classroom.folder import ClassFolder
from knncourse.classroom.gradebook import open_gradebook
from knncourse.classroom.marking.marks import Change, Mark, pseudonym
from knncourse.classroom.marking.scripts import gradebook_rows
from knncourse.classroom.pages.refresh import refresh
from knncourse.classroom.rubrics.questions import read_questions
from knncourse.classroom.rubrics.ticks import marking_folder, write_ticks
from knncourse.judge import Lesson
from knncourse.storage import atomic_write, read_json


@dataclass(frozen=True)
class Refusal:
    student: str
    """Empty if the pseudonym is nobody's."""
    question: str
    reason: str
    is_clash: bool = False


@dataclass
class Outcome:
    taken: int = 0
    known: int = 0
    """Those that the gradebook had already, or had a later word on from the same marker."""
    refused: list[Refusal] = field(default_factory=list)


def merge(
    folder: ClassFolder, lesson: Lesson, changes: Sequence[Change], overwrite: bool = False
) -> Outcome:
    """Can be repeated, so a merge that was killed is finished by the next."""
    outcome = Outcome()
    with folder.locked("class mark"):
        ids = {pseudonym(folder, lesson, id_): id_ for id_ in folder.students_who_submitted(lesson)}
        questions = {name for name, each in read_questions(folder, lesson).items() if each.points}
        named = {ids.get(alias, "") for change in changes for alias in change.students}
        with open_gradebook(folder) as gradebook:
            rows = gradebook_rows(gradebook, lesson, named)
            for change in changes:
                for student in (ids.get(alias, "") for alias in change.students):
                    if change.question in questions and (
                        row := rows.get((student, change.question))
                    ):
                        entry = _Entry(Submission(folder, lesson.name, student), *row)
                        entry.consider(change, overwrite, outcome)
                    else:
                        reason = "This course has no such answer, or it is worth no points now."
                        outcome.refused.append(Refusal(student, change.question, reason))
            gradebook.db.commit()
        refresh(folder, lesson, named)
    return outcome


@dataclass(frozen=True)
class _Entry:
    """One student's place in the gradebook for one question."""

    submission: Submission
    grade: Grade
    comment: Comment

    def consider(self, change: Change, overwrite: bool, outcome: Outcome) -> None:
        points, now = self.grade.max_score, Mark.in_gradebook(self.grade, self.comment)
        assessment, log = self.submission.assessment(), read_json(self._log)
        # What this marker has put here before. Two, as the last may never have been committed.
        own = log.get(change.question, {}).get(change.marker, [])
        seen = [change.was, *(Mark(**earlier["mark"]) for earlier in own)]
        is_contested = not (
            overwrite or any(now.agrees_with(m, points) for m in (change.mark, *seen))
        )

        def refuse(reason: str, is_clash: bool = False) -> None:
            student = self.submission.student
            outcome.refused.append(Refusal(student, change.question, reason, is_clash))

        if not assessment or assessment.digests.get(change.question) != change.digest:
            refuse("The answer has changed since the page was made.")
        elif not 0 <= (change.mark.share or 0) <= max(1, change.was.share or 0):
            refuse(f"The mark is not between 0 and {points:g}.")
        elif own and change.time < own[-1]["time"]:
            outcome.known += 1
        elif is_contested and own and change.time == own[-1]["time"]:
            outcome.known += 1  # It was taken before, and somebody has corrected it since.
        elif is_contested:
            theirs, ours = _in_words(now, points), _in_words(change.mark, points)
            refuse(f"Somebody else has given it {theirs}, and this is {ours}.", is_clash=True)
        else:
            is_known = now.agrees_with(change.mark, points) and not self.grade.needs_manual_grade
            outcome.known += is_known
            outcome.taken += not is_known
            kept = [earlier for earlier in own if now.agrees_with(Mark(**earlier["mark"]), points)]
            latest = {"mark": asdict(change.mark), "time": change.time}
            log.setdefault(change.question, {})[change.marker] = [*kept[-1:], latest]
            atomic_write(self._log, json.dumps(log, indent=1))
            self._write(change.mark)

    def _write(self, mark: Mark) -> None:
        points, folder, student = (
            self.grade.max_score,
            self.submission.folder,
            self.submission.student,
        )
        score = self.grade.manual_score = mark.score(points)
        self.grade.needs_manual_grade = score is None and self.grade.auto_score is None
        self.comment.manual_comment = mark.comment.strip() or None
        share = (score or 0) / points
        write_ticks(folder, self.submission.lesson, student, self.grade.name, share, mark.ticks)

    @property
    def _log(self) -> Path:
        submission = self.submission
        return (
            marking_folder(submission.folder, submission.lesson)
            / "markers"
            / f"{submission.student}.json"
        )


def _in_words(mark: Mark, points: float) -> str:
    score = "no mark" if mark.share is None else f"{mark.score(points):g}"
    return f'{score} ("{" ".join(mark.comment.split())}")' if mark.comment.strip() else score
