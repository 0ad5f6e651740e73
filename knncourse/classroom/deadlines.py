"""Due dates, extensions and the late policy, and the one rule that makes a penalty of them."""

import logging
import math
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import partial
from pathlib import Path

from nbgrader.api import Gradebook
from nbgrader.preprocessors import AssignLatePenalties
from nbgrader.utils import parse_utc

from knncourse.classroom.folder import ClassFolder
from knncourse.classroom.gradebook import configuration
from knncourse.classroom.origin import Origin, TimeSource
from knncourse.errors import CourseError
from knncourse.judge import Lesson
from knncourse.storage import read_json

DAY = timedelta(days=1)

Policy = Callable[[float, timedelta], float]
"""The points lost from a score, for being so late."""


@dataclass(frozen=True)
class ShareADay:
    """Each day begun since the due date costs a share of the score, once the grace is over."""

    percent: float
    grace_minutes: float = 0

    def __call__(self, score: float, late_by: timedelta) -> float:
        if late_by <= timedelta(minutes=self.grace_minutes):
            return 0
        return score * math.ceil(late_by / DAY) * self.percent / 100

    def __str__(self) -> str:
        if not self.percent:
            return "Late work costs nothing."
        grace = f", after {self.grace_minutes:g} minutes' grace" if self.grace_minutes else ""
        return f"Late work loses {self.percent:g}% of its score for each day begun{grace}."


@dataclass(frozen=True)
class Lateness:
    """How one student stands with the due date. Times are in UTC, and say so."""

    time: datetime | None = None
    """When the work was handed in, if that is known."""
    due: datetime | None = None
    """With the extension added."""
    extension: timedelta = timedelta()
    late_by: timedelta = timedelta()
    policy: Policy = ShareADay(0)
    doubt: str = ""
    """For the instructor: why this may be wrong."""

    @property
    def hours(self) -> float:
        return self.late_by / timedelta(hours=1)

    def penalty(self, score: float) -> float:
        return min(max(self.policy(score, self.late_by), 0.0), score) if self.late_by else 0.0


def lateness(
    time: datetime | None,
    due: datetime | None,
    extension: timedelta,
    policy: Policy,
    origin: Origin | None = None,
) -> Lateness:
    """The system's own verdict, where the origin has one, outranks the student's clock."""
    due = due and due + extension
    late_by = max(time - due, timedelta()) if time and due else timedelta()
    verdict = origin.late if origin else None
    # A time that the instructor gave, in a table or by editing timestamp.txt, outranks both.
    is_vouched_for = bool(origin and (origin.time_from == TimeSource.TABLE or origin.time != time))
    system, doubt = origin.lms.title() if origin else "", ""
    if verdict is None:
        doubt = "Nothing says when it was handed in, so it counts as on time." * bool(
            due and not time
        )
    elif verdict == bool(late_by):
        pass
    elif is_vouched_for:
        if not extension:
            said = "late" if verdict else "on time"
            doubt = f"{system} says that it was {said}, but the time that you gave does not."
    elif not verdict:
        doubt = (
            f"{system} says that it was on time, so it counts as that, though it is dated later."
        )
        time, late_by = None, timedelta()
    elif extension:
        doubt = f"{system} says that it was late. It is taken to be within the extension."
    else:
        doubt = f"{system} says that it was late, but not by how much, so it counts as a day late."
        time, late_by = None, DAY
    return Lateness(time, due, extension, late_by, policy, doubt)


@dataclass(frozen=True)
class Deadline:
    """All that decides lateness for one assignment, as it stands now."""

    folder: ClassFolder
    lesson: Lesson
    due: datetime | None
    extensions: dict[str, timedelta]
    policy_for: Callable[[str], Policy]

    def of(self, student: str) -> Lateness:
        """For any student, whether or not they have handed anything in."""
        submission = self.folder.submitted(student, self.lesson)
        origin = Origin.load(submission)
        # A group hands in once, so it has the longest extension of any of its members.
        sharers = (student, *(origin.members if origin else ()))
        extension = max(self.extensions.get(each, timedelta()) for each in sharers)
        if not submission.exists():
            return Lateness(due=self.due and self.due + extension, extension=extension)
        time = handed_in(submission)
        return lateness(time, self.due, extension, self.policy_for(student), origin)


def read_deadline(folder: ClassFolder, gradebook: Gradebook, lesson: Lesson) -> Deadline:
    """It only reads. Call it once for a whole class."""
    assignment = gradebook.find_assignment(lesson.name)
    # nbgrader keeps an extension on a submission, so one that came before the work is in a file.
    granted = read_json(folder.extensions(lesson))
    extensions = {student: timedelta(days=days) for student, days in granted.items()}
    extensions |= {
        entry.student_id: entry.extension
        for entry in assignment.submissions
        if entry.extension and entry.student_id not in granted
    }
    due = assignment.duedate and assignment.duedate.replace(tzinfo=UTC)
    if policy := stored_policy(folder, lesson):
        return Deadline(folder, lesson, due, extensions, lambda student: policy)
    return Deadline(folder, lesson, due, extensions, _nbgraders_policy(folder))


def stored_policy(folder: ClassFolder, lesson: Lesson | None) -> ShareADay | None:
    """What `class late` set: for this assignment, or else for all."""
    policies = read_json(folder.late_policies)
    found = policies.get(lesson.name if lesson else "*", policies.get("*"))
    return ShareADay(**found) if found else None


def handed_in(submission: Path) -> datetime | None:
    file = submission / "timestamp.txt"
    if not file.is_file() or file.is_symlink():
        return None
    try:
        written = file.read_text(encoding="utf-8-sig").strip()
        return parse_utc(written).replace(tzinfo=UTC) if written else None
    except (ValueError, OverflowError):
        raise CourseError(f"{file} should hold a time such as 2027-01-31 17:00:00 UTC.") from None


def _nbgraders_policy(folder: ClassFolder) -> Callable[[str], Policy]:
    """Whatever `nbgrader_config.py` asks for, which by default is no penalty."""
    log = logging.getLogger(__name__)
    log.setLevel(logging.ERROR)
    settings = AssignLatePenalties(config=configuration(folder), log=log)
    plugin = settings.plugin_class(parent=settings)

    def penalty(student: str, score: float, late_by: timedelta) -> float:
        return plugin.late_submission_penalty(student, score, late_by.total_seconds()) or 0.0

    return lambda student: partial(penalty, student)
