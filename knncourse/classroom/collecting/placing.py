"""Puts each student's work in `submitted/`, keeping whatever it replaces."""

import json
import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime, tzinfo
from pathlib import Path
from zipfile import ZipFile, is_zipfile

from knncourse.classroom.collecting.downloads import read_download
from knncourse.classroom.collecting.identifying import identify
from knncourse.classroom.collecting.timing import Clock
from knncourse.classroom.files import Entry, Refused, entries_in_folder, entries_in_zip, unpack
from knncourse.classroom.folder import ORIGIN_FILE, ClassFolder, read_json, write_whole
from knncourse.classroom.gradebook import open_gradebook
from knncourse.classroom.roster import Student
from knncourse.classroom.work import Work, pick_work, read_work
from knncourse.errors import CourseError
from knncourse.judge.model import Lesson

# nbgrader passes over a submission with no notebook, so one of code alone gets an empty one.
_NO_NOTEBOOK = b'{"cells": [], "metadata": {}, "nbformat": 4, "nbformat_minor": 5}'


@dataclass
class Collected:
    placed: Counter[str] = field(default_factory=Counter)
    """How many were new, replaced or unchanged."""
    times: Counter[str] = field(default_factory=Counter)
    """How many times came from each source."""
    unplaced: dict[str, str] = field(default_factory=dict)


def collect(
    folder: ClassFolder,
    lesson: Lesson,
    path: Path,
    roster: list[Student] | None,
    zone: tzinfo | None,
) -> Collected:
    with _listing(path) as entries, open_gradebook(folder) as gradebook:
        uploads, strays = read_download(entries)
        students, doubts = identify(uploads, roster)
        unplaced = strays | {str(sender): reason for sender, reason in doubts.items()}
        outcome, clock = Collected(unplaced=unplaced), Clock(uploads.values(), zone)
        for sender, student in students.items():
            try:
                work = pick_work(unpack(uploads[sender].entries), lesson)
                if not work.modules and not work.notebook:
                    raise Refused(f"it holds neither {lesson.file} nor the notebook")
                time, source = clock.time_of(uploads[sender], student, work)
                origin = {
                    "lms": sender.lms,
                    "key": sender.key,
                    "late": uploads[sender].is_late,
                    "time": time and time.isoformat(),
                    "time_from": source,
                    "version": work.manifest.get("version"),
                }
                outcome.placed[_place(folder, lesson, student.id, work, time, origin)] += 1
            except Refused as refusal:
                unplaced[str(sender)] = str(refusal)
                continue
            outcome.times[source] += 1
            details = {
                "last_name": student.name,
                "email": student.email,
                "lms_user_id": student.lms_id,
            }
            gradebook.update_or_create_student(
                student.id, **{k: v for k, v in details.items() if v}
            )

    seen = set(map(str, uploads))
    earlier = {
        name: why for name, why in read_json(folder.unplaced(lesson)).items() if name not in seen
    }
    if earlier or unplaced or folder.unplaced(lesson).exists():
        write_whole(folder.unplaced(lesson), json.dumps(earlier | unplaced, indent=1))
    return outcome


@contextmanager
def _listing(path: Path) -> Iterator[Iterator[Entry]]:
    if path.is_dir():
        yield entries_in_folder(path)
    elif is_zipfile(path):
        with ZipFile(path) as archive:
            yield entries_in_zip(archive)
    else:
        raise CourseError(f"{path} is neither a folder nor a zip that can be read.")


def _place(
    folder: ClassFolder,
    lesson: Lesson,
    student: str,
    work: Work,
    time: datetime | None,
    origin: dict[str, object],
) -> str:
    target = folder.submitted(student, lesson)
    notebook = work.notebook or _NO_NOTEBOOK
    notes = {ORIGIN_FILE: json.dumps(origin, indent=1)}
    if time:
        notes["timestamp.txt"] = f"{time:%Y-%m-%d %H:%M:%S} UTC"
    existed = target.exists()
    if existed:
        before = read_json(target / ORIGIN_FILE)
        if _holds(target, lesson, work.modules, notebook):
            # The same work handed in again is no later, but a better source may date it.
            if (time and origin["time_from"] == "roster") or not before.get("time"):
                for name, text in notes.items():
                    write_whole(target / name, text)
            return "unchanged"
        if time and before.get("time") and time < datetime.fromisoformat(before["time"]):
            raise Refused("a later version has already been collected")

    shelf = folder.root / "superseded" / student
    (shelf if existed else target.parent).mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.root, prefix=".collecting-") as scratch:
        draft = Path(scratch, lesson.name)
        for name, content in (work.modules | {f"{lesson.name}.ipynb": notebook} | notes).items():
            write_whole(draft / name, content)
        if existed:
            target.rename(shelf / f"{lesson.name}-{len(list(shelf.iterdir())) + 1}")
        draft.rename(target)
    return "replaced" if existed else "new"


def _holds(target: Path, lesson: Lesson, modules: dict[str, bytes], notebook: bytes) -> bool:
    try:
        held = read_work(target, lesson)
    except Refused:
        return False
    return (held.modules, held.notebook) == (modules, notebook)
