"""What `class collect` does and says."""

from collections import Counter
from pathlib import Path
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from knncourse.classroom.collect import run as collecting
from knncourse.classroom.folder import ClassFolder
from knncourse.classroom.roster import read_roster
from knncourse.classroom.words import printable, tally
from knncourse.errors import CourseError
from knncourse.judge.model import Lesson


def collect(
    folder: ClassFolder, lesson: Lesson, path: Path, roster: Path | None, timezone: str | None
) -> bool:
    try:
        zone = ZoneInfo(timezone) if timezone else None
    except (ZoneInfoNotFoundError, ValueError):
        raise CourseError(
            f"{timezone!r} is not a time zone. Write it as in Europe/Paris."
        ) from None
    outcome = collecting.collect(
        folder, lesson, path, read_roster(roster) if roster else None, zone
    )
    kinds = tally(Counter(outcome.placed.values()))
    print(f"Collected {len(outcome.placed)} for {lesson.name}{kinds}.")
    if replaced := [student for student, how in outcome.placed.items() if how == "replaced"]:
        print(f"Replaced, with the earlier version kept in superseded/: {', '.join(replaced)}.")
    if outcome.timed_by:
        print(f"Where their times came from{tally(Counter(outcome.timed_by.values()))}.")
    for name, reason in outcome.unplaced.items():
        print(printable(f"Not placed: {name}: {reason}."))
    return bool(outcome.placed) and not outcome.unplaced
