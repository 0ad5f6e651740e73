"""Puts one student's work in `submitted/`, keeping whatever it replaces."""

import json
import tempfile
from datetime import datetime
from itertools import count
from pathlib import Path
from typing import Any

from knncourse.classroom.archives import Refused
from knncourse.classroom.contents import read_work
from knncourse.classroom.folder import ORIGIN_FILE, ClassFolder
from knncourse.classroom.work import Work
from knncourse.judge.model import Lesson
from knncourse.storage import atomic_write, read_json

# nbgrader passes over a submission with no notebook, so one of code alone gets an empty one.
_NO_NOTEBOOK = b'{"cells": [], "metadata": {}, "nbformat": 4, "nbformat_minor": 5}'


Origin = dict[str, Any]


def place(folder: ClassFolder, lesson: Lesson, student: str, work: Work, origin: Origin) -> str:
    """Returns `new`, `replaced`, `with a new time` or `unchanged`."""
    target, shelf = folder.submitted(student, lesson), folder.superseded(student)
    origin = origin | {"digest": work.digest}
    before, existed = read_json(target / ORIGIN_FILE), target.exists()
    # Against what was collected, not what is there: an instructor may have repaired it since.
    if before.get("digest") == origin["digest"]:
        return "with a new time" if _redate(target, before, origin) else "unchanged"
    # If it is on the shelf, something replaced it, or the instructor chose another version.
    for version, old in folder.shelved(student, lesson).items():
        if existed and _is_the_same(origin, old):
            _redate(version, old, origin)
            return "unchanged"
    if _is_earlier(origin, before):
        raise Refused("a later version has already been collected")
    if existed:
        work = work.completed_by(_work_in(target, lesson), lesson)

    (shelf if existed else target.parent).mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.root, prefix=".collecting-") as scratch:
        draft = Path(scratch, lesson.name)
        for name, content in work.modules.items():
            atomic_write(draft / name, content)
        atomic_write(draft / f"{lesson.name}.ipynb", work.notebook or _NO_NOTEBOOK)
        _write_origin(draft, origin | {"notes": work.notes})
        if existed:
            places = (shelf / f"{lesson.name}-{number}" for number in count(1))
            target.rename(next(place for place in places if not place.exists()))
        draft.rename(target)
    return "replaced" if existed else "new"


def _work_in(submission: Path, lesson: Lesson) -> Work:
    try:
        return read_work(submission, lesson)
    except Refused:
        return Work()


def _redate(submission: Path, before: Origin, origin: Origin) -> bool:
    """The same work handed in again is no later, but the instructor may correct its time."""
    if not origin["time"]:
        return False
    is_this_attempt = origin["upload"] == before.get("upload")
    has_new_zone = is_this_attempt and origin["zone"] not in (None, before.get("zone"))
    has_better_source = origin["time_from"] == "roster" != before.get("time_from")
    is_sooner = not before.get("time") or (
        origin["time_from"] == "roster" and origin["time"] < before["time"]
    )
    if not (has_new_zone or has_better_source or is_sooner):
        return False
    _write_origin(submission, before | {key: origin[key] for key in ("time", "time_from", "zone")})
    return bool(origin["time"] != before.get("time"))


def _is_the_same(origin: Origin, other: Origin) -> bool:
    key = "upload" if origin["upload"] else "time"
    return bool(origin[key]) and all(origin[name] == other.get(name) for name in (key, "digest"))


def _is_earlier(origin: Origin, other: Origin) -> bool:
    is_numbered = origin["upload"] and other.get("upload") and origin["lms"] == other.get("lms")
    key = "upload" if is_numbered else "time"
    return bool(origin[key] and other.get(key) and origin[key] < other[key])


def _write_origin(submission: Path, origin: Origin) -> None:
    atomic_write(submission / ORIGIN_FILE, json.dumps(origin, indent=1))
    if origin["time"]:
        time = datetime.fromisoformat(origin["time"])
        atomic_write(submission / "timestamp.txt", f"{time:%Y-%m-%d %H:%M:%S} UTC")
