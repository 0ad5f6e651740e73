"""What a check found, ready to be shown."""

from __future__ import annotations

from dataclasses import dataclass, replace
from enum import StrEnum
from typing import TYPE_CHECKING

from knncourse.judge.model import Case, Exercise, Lesson

if TYPE_CHECKING:
    from collections.abc import Callable

    from knncourse.figures.picture import Picture


class Status(StrEnum):
    PASSED = "passed"
    NOT_YET = "not yet"
    NOT_STARTED = "not started"


@dataclass(frozen=True, kw_only=True)
class Diagnosis:
    """Why a part failed. Any of the texts but `reason` may be empty."""

    claim: str
    reason: str
    mistake: str = ""
    advice: str = ""
    call: str = ""
    got: str = ""
    expected: str = ""
    frames: str = ""
    printed: str = ""
    pattern: str = ""
    """What the failures have in common."""
    lines: tuple[int, ...] = ()
    """The lines of the lesson's module to look at."""
    pointer: str = ""
    """What to look at on those lines. It does not give away the fix."""
    quoted: str = ""
    """Those lines, numbered."""
    edit: str = ""
    """The change that was seen to mend the failure, as a diff."""
    case: Case
    picture: Callable[[], Picture | None] = lambda: None


@dataclass(frozen=True)
class Slip:
    """A statement at the top level of a module that could not be run, and so was left out."""

    file: str
    line: int
    text: str


@dataclass(frozen=True, kw_only=True)
class Result:
    lesson: Lesson
    exercise: Exercise
    score: float
    points: float
    earned: tuple[bool, ...]
    """For each part, whether it scored."""
    diagnosis: Diagnosis | None
    """Of the first part that failed."""
    others: tuple[Diagnosis, ...] = ()
    """Of the further parts that failed for another reason, if they were asked for."""
    slips: tuple[Slip, ...] = ()
    started: bool = True
    fix_first: tuple[str, ...] = ()
    """Earlier exercises or modules that failed, for which the course's versions stood in."""

    @property
    def passed(self) -> bool:
        return self.diagnosis is None

    @property
    def status(self) -> Status:
        if self.passed:
            return Status.PASSED
        return Status.NOT_YET if self.started else Status.NOT_STARTED

    def worth(self, points: float) -> Result:
        """The same result in a class that gives the exercise this many points."""
        # nbgrader fails a whole submission on a score that is the least bit over the maximum.
        score = points if self.passed else min(points, round(points * self.score / self.points, 4))
        return replace(self, score=score, points=points)
