"""Puts one student's work in `submitted/`, keeping whatever it replaces."""

import json
import tempfile
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Any

from knncourse.classroom.files import Refused
from knncourse.classroom.folder import ORIGIN_FILE, ClassFolder, read_json, write_whole
from knncourse.classroom.work import Work, read_work
from knncourse.judge.model import Lesson

# nbgrader passes over a submission with no notebook, so one of code alone gets an empty one.
_NO_NOTEBOOK = b'{"cells": [], "metadata": {}, "nbformat": 4, "nbformat_minor": 5}'


def place(
    folder: ClassFolder, lesson: Lesson, student: str, work: Work, origin: dict[str, Any]
) -> str:
    """Returns `new`, `replaced` or `unchanged`."""
    target = folder.submitted(student, lesson)
    origin = origin | {"digest": work.digest}
    before, existed = read_json(target / ORIGIN_FILE), target.exists()
    # Against what was collected, not what is there: an instructor may have repaired it since.
    if before.get("digest") == origin["digest"]:
        # The same work handed in again is no later, but a better source may date it.
        if origin["time"] and (origin["time_from"] == "roster" or not before.get("time")):
            _write_origin(target, origin | {"notes": before.get("notes", [])})
        return "unchanged"
    if any(
        origin[key] and before.get(key) and origin[key] < before[key] for key in ("time", "upload")
    ):
        raise Refused("a later version has already been collected")
    if existed:
        with suppress(Refused):
            work = work.completed_by(read_work(target, lesson))

    shelf = folder.root / "superseded" / student
    (shelf if existed else target.parent).mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.root, prefix=".collecting-") as scratch:
        draft = Path(scratch, lesson.name)
        for name, content in work.modules.items():
            write_whole(draft / name, content)
        write_whole(draft / f"{lesson.name}.ipynb", work.notebook or _NO_NOTEBOOK)
        _write_origin(draft, origin | {"notes": work.notes})
        if existed:
            target.rename(shelf / f"{lesson.name}-{len(list(shelf.iterdir())) + 1}")
        draft.rename(target)
    return "replaced" if existed else "new"


def _write_origin(submission: Path, origin: dict[str, Any]) -> None:
    write_whole(submission / ORIGIN_FILE, json.dumps(origin, indent=1))
    if origin["time"]:
        time = datetime.fromisoformat(origin["time"])
        write_whole(submission / "timestamp.txt", f"{time:%Y-%m-%d %H:%M:%S} UTC")
