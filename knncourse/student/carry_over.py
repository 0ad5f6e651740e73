"""Carries a student's modules from earlier assignment folders into the current one."""

import os
from contextlib import suppress
from pathlib import Path

from knncourse.errors import CourseError
from knncourse.merge.records import WHOLE, digest
from knncourse.storage import atomic_write
from knncourse.student.assignment import ASSIGNMENT_FILE
from knncourse.student.workspace import Workspace


def carry_over(workspace: Workspace) -> list[str]:
    """Copy in the latest version of each earlier module, unless it has been worked in here."""
    assignment = workspace.assignment
    if not assignment:
        return []
    carried, others = [], [Workspace(folder) for folder in neighbours(workspace)]
    for lesson in workspace.course.lessons_before(assignment):
        own, last_carried = workspace.root / lesson.file, workspace.notes / "carried" / lesson.file
        worked = [each.root / lesson.file for each in others if _is_worked(each, lesson.file)]
        if not worked:
            continue
        latest = max(worked, key=lambda file: file.stat().st_mtime)
        if _is_worked(workspace, lesson.file) and _digest(own) not in map(
            _digest, (last_carried, latest)
        ):
            continue
        carried += [lesson.file] * (_digest(own) != _digest(latest))
        for copy in (own, last_carried):
            if _digest(copy) != _digest(latest):
                atomic_write(copy, latest.read_bytes())
                os.utime(copy, ns=(latest.stat().st_atime_ns, latest.stat().st_mtime_ns))
    return carried


def _is_worked(workspace: Workspace, file: str) -> bool:
    as_given: list[str | None] = [None]
    with suppress(CourseError):
        recorded = workspace.records(workspace.release).get(file, {}).get(WHOLE)
        as_given = [None, recorded, digest(workspace.given_text(file))]
    return _digest(workspace.root / file) not in as_given


def neighbours(workspace: Workspace) -> list[Path]:
    """The other assignments that have been put beside this one."""
    root = workspace.root
    places = [workspace.shelf / lesson.name for lesson in workspace.course.lessons]
    places += [place / place.name for place in places]
    return [place for place in places if place != root and (place / ASSIGNMENT_FILE).is_file()]


def _digest(file: Path) -> str | None:
    return digest(file.read_bytes()) if file.is_file() else None
