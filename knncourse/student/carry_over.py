"""Carries a student's modules from earlier assignment folders into the current one."""

import shutil
from pathlib import Path

from knncourse import reference
from knncourse.student.workspace import ASSIGNMENT_FILE, Workspace


def carry_over(workspace: Workspace) -> list[str]:
    """Copy in the latest version of each earlier module, unless it has been worked in here."""
    assignment = workspace.assignment
    if not assignment:
        return []
    carried = []
    for lesson in workspace.course.lessons_before(assignment):
        own, last_carried = workspace.root / lesson.file, workspace.notes / "carried" / lesson.file
        stub = reference.stubbed(lesson.file).encode()
        versions = [folder / lesson.file for folder in neighbours(workspace)]
        worked = [file for file in versions if _content(file) not in (None, stub)]
        if not worked or _content(own) not in (None, stub, _content(last_carried)):
            continue
        latest = max(worked, key=lambda file: file.stat().st_mtime)
        if _content(latest) != _content(own):
            for copy in (own, last_carried):
                copy.parent.mkdir(parents=True, exist_ok=True)
                shutil.copy2(latest, copy)
            carried.append(lesson.file)
    return carried


def neighbours(workspace: Workspace) -> list[Path]:
    """The other assignments that have been put beside this one."""
    root = workspace.root
    # Windows unzips 02_linear_scan.zip to 02_linear_scan/02_linear_scan.
    shelf = root.parent.parent if root.parent.name == root.name else root.parent
    places = [shelf / lesson.name for lesson in workspace.course.lessons]
    places += [place / place.name for place in places]
    return [place for place in places if place != root and (place / ASSIGNMENT_FILE).is_file()]


def _content(file: Path) -> bytes | None:
    return file.read_bytes().replace(b"\r\n", b"\n") if file.is_file() else None
