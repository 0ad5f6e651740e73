"""Why a student needs a look. A flag changes no mark, and goes once it is dealt with."""

import json
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path

from knncourse.classroom.folder import ClassFolder
from knncourse.classroom.grade_sheet import Standing, Status, read_sheets
from knncourse.classroom.origin import Origin
from knncourse.classroom.students import find_student
from knncourse.classroom.times import duration
from knncourse.judge import Lesson
from knncourse.storage import atomic_write, read_json


def open_flags(folder: ClassFolder, lesson: Lesson, standing: Standing) -> list[str]:
    """Work with no grade stays flagged until it has one. The rest can be dismissed."""
    dismissed = read_json(_dismissed(folder, lesson)).get(standing.student.id, ())
    flags = dict.fromkeys(_flags(folder, lesson, standing))
    return [standing.obstacle] * bool(standing.obstacle) + [f for f in flags if f not in dismissed]


def dismiss(folder: ClassFolder, lesson: Lesson, students: list[str]) -> dict[str, list[str]]:
    """Accept these students' work as it stands. Returns the flags that this took away."""
    with folder.locked("class dismiss"):
        (sheet,) = read_sheets(folder, [lesson])
        standings = {each.student: each for each in sheet.standings}
        chosen = [standings[find_student(standings, text)] for text in students]
        flags = {each.student.id: [*_flags(folder, lesson, each)] for each in chosen}
        file = _dismissed(folder, lesson)
        atomic_write(file, json.dumps(read_json(file) | flags, indent=1))
    return flags


def _dismissed(folder: ClassFolder, lesson: Lesson) -> Path:
    return folder.root / "dismissed" / f"{lesson.name}.json"


def _flags(folder: ClassFolder, lesson: Lesson, standing: Standing) -> Iterator[str]:
    lateness = standing.lateness
    has_time_left = lateness.extension and lateness.due and datetime.now(UTC) < lateness.due
    if standing.status == Status.MISSING and not has_time_left:
        yield "Nothing was handed in."
    if standing.refusal:
        yield f"An upload could not be collected: {standing.refusal}."
    if standing.items:
        yield from _about_the_marks(standing)
        yield from standing.origin.notes if standing.origin else ()
        yield from _about_the_time(folder, lesson, standing)


def _about_the_marks(standing: Standing) -> Iterator[str]:
    settled = {
        name
        for name, item in standing.items.items()
        if not item.points or (item.by_hand is not None and not item.is_for_earlier_work)
    }
    for flag in standing.assessment.flags:
        if not (flag.about and settled.issuperset(flag.about)):
            yield flag.text
    for name, item in standing.items.items():
        if item.is_for_earlier_work:
            yield f"The manual mark for `{name}` may be for an earlier version."
        if (item.by_hand or 0) > item.points:
            yield f"The manual mark for `{name}` is more than it is now worth."


def _about_the_time(folder: ClassFolder, lesson: Lesson, standing: Standing) -> Iterator[str]:
    lateness = standing.lateness
    if lateness.doubt:
        yield lateness.doubt
    if standing.penalty and standing.score - standing.penalty < 0.01:
        yield f"It was {duration(lateness.late_by)} late, and the penalty takes all its marks."
    if lateness.late_by and lateness.due:
        for version in reversed(folder.versions(standing.student.id, lesson)):
            if (origin := Origin.load(version)) and origin.time and origin.time <= lateness.due:
                path = version.relative_to(folder.root).as_posix()
                yield f"It is late, and replaced `{path}`, which was not."
                return
