"""What `class collect` does and says."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from knncourse.classroom.collect import run as collecting
from knncourse.classroom.collect.placement import DRAFT_NOTE, Placed
from knncourse.classroom.folder import ClassFolder
from knncourse.classroom.lms import PLAIN, read_class_list
from knncourse.classroom.pages.refresh import refresh
from knncourse.classroom.words import printable, tally
from knncourse.judge import Lesson


def collect(
    folder: ClassFolder,
    lesson: Lesson,
    path: Path,
    rosters: Sequence[Path] = (),
    timezone: str | None = None,
    by_group: bool | None = None,
) -> bool:
    """Whether everything was placed."""
    tables = [read_class_list(file) for file in rosters]
    with folder.locked("class collect"):
        if timezone:
            folder.set_zone(timezone)
        outcome = collecting.collect(folder, lesson, path, tables, folder.zone, by_group)
        changed = (Placed.REPLACED, Placed.REDATED)
        if students := [student for student, how in outcome.placed.items() if how in changed]:
            refresh(folder, lesson, students)
    for line in _account(outcome, lesson):
        print(printable(line))
    return bool(outcome.placed) and not (outcome.unplaced or outcome.lacks)


def _account(outcome: collecting.Collected, lesson: Lesson) -> Iterator[str]:
    system, origins = outcome.system, outcome.origins
    yield f"Collected {len(origins)} for {lesson.name}{tally(Counter(outcome.placed.values()))}."
    if groups := Counter(origin.group for origin in origins.values() if origin.group):
        yield f"Each member of a group has its work{tally(groups, '{label} ({count})')}."
    if replaced := [student for student, how in outcome.placed.items() if how == Placed.REPLACED]:
        yield f"Replaced, with the earlier version kept in superseded/: {', '.join(replaced)}."
    if drafts := [student for student in origins if DRAFT_NOTE in origins[student].notes]:
        yield f"Drafts, which were uploaded but never submitted: {', '.join(drafts)}."
    if origins:
        sources = Counter(origin.time_from for origin in origins.values())
        yield f"Where their times came from{tally(sources)}."
    for name, reason in outcome.unplaced.items():
        yield f"Not placed: {name}: {reason}."
    for name, lack in outcome.lacks.items():
        yield f"Placed, but needs a look: {name}: {lack}."
    if origins:
        option = "" if system is PLAIN else f" --format {system.name}"
        yield (
            f"Next: `knncourse class grade`, `mark {lesson.number}`, "
            f"`export {lesson.number}{option}` and `return {lesson.number}`."
        )
