"""Puts one student's work in `submitted/`, keeping whatever it replaces."""

import shutil
from dataclasses import replace
from datetime import datetime
from enum import StrEnum
from pathlib import Path

from knncourse.classroom.archives import Refused
from knncourse.classroom.contents import read_work
from knncourse.classroom.deadlines import handed_in
from knncourse.classroom.folder import ClassFolder
from knncourse.classroom.origin import Origin, TimeSource
from knncourse.classroom.times import in_utc
from knncourse.classroom.work import Work
from knncourse.judge import Lesson
from knncourse.storage import atomic_write

DRAFT_NOTE = "It is a draft: the student uploaded it, but did not submit it."

# nbgrader passes over a submission with no notebook, so one of code alone gets an empty one.
_NO_NOTEBOOK = b'{"cells": [], "metadata": {}, "nbformat": 4, "nbformat_minor": 5}'


class Placed(StrEnum):
    NEW = "new"
    REPLACED = "replaced"
    REDATED = "with a new time"
    UNCHANGED = "unchanged"


def place(folder: ClassFolder, lesson: Lesson, student: str, work: Work, origin: Origin) -> Placed:
    target = folder.submitted(student, lesson)
    before, existed = Origin.load(target), target.exists()
    # Against what was collected, not what is there: an instructor may have repaired it since.
    if before and before.digest == origin.digest:
        return _bring_up_to_date(target, before, origin)
    # If their group was given wrongly before, what they have is other people's work.
    is_their_own = not (before and before.group and origin.group not in ("", before.group))
    # If it is on the shelf, something replaced it, or the instructor chose another version.
    for version in folder.versions(student, lesson) if existed and is_their_own else ():
        if (old := Origin.load(version)) and _is_the_same(origin, old):
            _bring_up_to_date(version, old, origin)
            return Placed.UNCHANGED
    if is_their_own and before and _is_earlier(origin, before):
        raise Refused("a later version has already been collected")
    if is_their_own and existed:
        work = work.completed_by(_work_in(target, lesson), lesson)

    draft = folder.incoming / ".draft"
    shutil.rmtree(draft, ignore_errors=True)
    notebook = {f"{lesson.name}.ipynb": work.notebook or _NO_NOTEBOOK}
    for name, content in (work.modules | notebook).items():
        (draft / name).parent.mkdir(parents=True, exist_ok=True)
        (draft / name).write_bytes(content)
    _write_origin(draft, replace(origin, notes=(*work.notes, *origin.notes)))
    (folder.incoming / student).mkdir(exist_ok=True)
    draft.rename(folder.incoming / student / lesson.name)
    folder.admit_incoming()
    return Placed.REPLACED if existed else Placed.NEW


def read_times_again(folder: ClassFolder, lesson: Lesson) -> None:
    """Those collected before the class had a time zone, unless the instructor corrected them."""
    for student in folder.students_who_submitted(lesson) if folder.zone else ():
        for version in (folder.submitted(student, lesson), *folder.versions(student, lesson)):
            old = Origin.load(version)
            if old and old.local_time and not old.zone and handed_in(version) == old.time:
                time = in_utc(datetime.fromisoformat(old.local_time), folder.zone)
                _write_origin(version, replace(old, time=time, zone=str(folder.zone)))


def _work_in(submission: Path, lesson: Lesson) -> Work:
    try:
        return read_work(submission, lesson)
    except Refused:
        return Work()


def _bring_up_to_date(submission: Path, before: Origin, origin: Origin) -> Placed:
    """The same work handed in again is no later, but more may now be known about it."""
    now = before
    if origin.lms == before.lms or not before.key:
        now = replace(now, lms=origin.lms, key=origin.key, name=origin.name)
        now = replace(now, group=origin.group, members=origin.members)
    if origin.upload == before.upload or origin.late is False:
        now = replace(now, late=origin.late)  # Its due date may have been moved.
    if origin.time_from == TimeSource.TABLE:
        notes = (note for note in before.notes if note != DRAFT_NOTE)
        now = replace(now, notes=(*notes, *origin.notes))
    if _has_a_better_time(origin, before):
        now = replace(now, time=origin.time, time_from=origin.time_from, zone=origin.zone)
        now = replace(now, local_time=origin.local_time)
    if now.time != before.time:
        _write_origin(submission, now)
    elif now != before:
        now.save(submission)
    is_redated = (now.time, bool(now.late)) != (before.time, bool(before.late))
    return Placed.REDATED if is_redated else Placed.UNCHANGED


def _has_a_better_time(origin: Origin, before: Origin) -> bool:
    if not origin.time or not before.time:
        return bool(origin.time)
    if origin.time_from == TimeSource.TABLE:
        if before.time_from != TimeSource.TABLE or origin.time < before.time:
            return True
    elif origin.time_from != before.time_from:
        return False
    return origin.upload == before.upload and origin.zone not in (None, before.zone)


def _is_the_same(origin: Origin, other: Origin) -> bool:
    if origin.digest != other.digest:
        return False
    if origin.upload:
        return origin.upload == other.upload
    return bool(origin.time) and origin.time == other.time


def _is_earlier(origin: Origin, other: Origin) -> bool:
    if origin.upload and other.upload and origin.lms == other.lms:
        return origin.upload < other.upload
    return bool(origin.time and other.time and origin.time < other.time)


def _write_origin(submission: Path, origin: Origin) -> None:
    """The origin comes last: killed before it, the next collection corrects the time again."""
    if origin.time:
        atomic_write(submission / "timestamp.txt", f"{origin.time:%Y-%m-%d %H:%M:%S} UTC")
    origin.save(submission)
