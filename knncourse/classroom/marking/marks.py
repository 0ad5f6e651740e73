"""A person's mark for one answer, and a change to it as a marking page reports it."""

import hmac
import json
from dataclasses import dataclass, field
from typing import Any

from nbgrader.api import Comment, Grade

from knncourse.classroom.folder import ClassFolder
from knncourse.classroom.rubrics.ticks import Ticks
from knncourse.errors import CourseError
from knncourse.judge import Lesson

FORMAT = 1


@dataclass(frozen=True)
class Mark:
    share: float | None = None
    """Of the question's points, which may be changed while a page is out with an assistant."""
    comment: str = ""
    ticks: Ticks = field(default_factory=dict)

    @classmethod
    def in_gradebook(cls, grade: Grade, comment: Comment) -> "Mark":
        share = None if grade.manual_score is None else grade.manual_score / grade.max_score
        return cls(share, comment.manual_comment or "")

    def score(self, points: float) -> float | None:
        return None if self.share is None else round(self.share * points, 2)

    def agrees_with(self, other: "Mark", points: float) -> bool:
        is_same_score = self.score(points) == other.score(points)
        return is_same_score and self.comment.strip() == other.comment.strip()


@dataclass(frozen=True)
class Change:
    students: list[str]
    """The pseudonyms of all who share the answer."""
    question: str
    digest: str
    """Of the answer that the marker read."""
    was: Mark
    """The mark when the page was made."""
    mark: Mark
    marker: str
    """Whose page it was, then a word that tells one browser from another."""
    time: float


def pseudonym(folder: ClassFolder, lesson: Lesson, student: str) -> str:
    """It gives away neither the student nor the seed, and differs from lesson to lesson."""
    message = f"{lesson.name}/{student}".encode()
    return hmac.new(folder.seed.encode(), message, "sha256").hexdigest()[:16]


def parse_changes(data: bytes, lesson: Lesson, name: str) -> list[Change]:
    try:
        file = json.loads(data)
        if file["format"] > FORMAT:
            raise CourseError(f"{name} was made by a newer knncourse. Upgrade yours.")
        if file["lesson"] != lesson.name:
            raise CourseError(f"{name} holds marks for {file['lesson']!r}, not {lesson.name}.")
        return [_change(entry) for entry in file["marks"]]
    except (ValueError, TypeError, LookupError, OverflowError, RecursionError):
        raise CourseError(
            f'{name} is not a file of marks. The page\'s "Save my marks as a file" makes one.'
        ) from None


def _change(entry: Any) -> Change:
    return Change(
        [str(student) for student in entry["students"]],
        str(entry["question"]),
        str(entry["digest"]),
        _mark(entry["was"]),
        _mark(entry["mark"]),
        str(entry["marker"]),
        float(entry["time"]),
    )


def _mark(entry: Any) -> Mark:
    share = None if entry["share"] is None else float(entry["share"])
    ticks = {text: bool(is_met) for text, is_met in dict(entry["ticks"]).items()}
    return Mark(share, str(entry["comment"]).encode(errors="replace").decode(), ticks)
