"""Collects a download: each upload is placed, or listed with the reason why it was not."""

import json
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from datetime import tzinfo
from pathlib import Path
from zipfile import ZipFile, is_zipfile

from knncourse.classroom.collecting.downloads import Sender, Upload, read_download
from knncourse.classroom.collecting.identifying import identify, joined
from knncourse.classroom.collecting.placing import place
from knncourse.classroom.collecting.timing import Clock
from knncourse.classroom.files import Entry, Refused, entries_in_folder, entries_in_zip, unpack
from knncourse.classroom.folder import ClassFolder, read_json, write_whole
from knncourse.classroom.gradebook import enrol, enrolled, open_gradebook
from knncourse.classroom.roster import Student, class_roster
from knncourse.classroom.work import Work, pick_work
from knncourse.errors import CourseError
from knncourse.judge.model import Lesson


@dataclass
class Collected:
    placed: dict[str, str] = field(default_factory=dict)
    """For each student: `new`, `replaced` or `unchanged`."""
    times: Counter[str] = field(default_factory=Counter)
    """How many times came from each source."""
    unplaced: dict[str, str] = field(default_factory=dict)


def collect(
    folder: ClassFolder,
    lesson: Lesson,
    path: Path,
    table: list[Student] | None,
    zone: tzinfo | None,
) -> Collected:
    """`table` is a roster for this assignment alone, such as a Moodle worksheet."""
    folder.master(lesson)
    with _listing(path) as entries, open_gradebook(folder) as gradebook:
        roster = class_roster(folder)
        if table is not None:
            roster = joined(table, roster or enrolled(gradebook), admit_others=not roster)
        uploads, strays = read_download(entries, lesson.name)
        students, doubts = identify(uploads, roster)
        outcome = Collected(unplaced=strays | {str(sender): why for sender, why in doubts.items()})
        clock = Clock(uploads.values(), zone)
        for sender, student in students.items():
            try:
                work = _work_in(uploads[sender], lesson)
                origin = _origin(sender, uploads[sender], student, work, clock)
                outcome.placed[student.id] = place(folder, lesson, student.id, work, origin)
            except Refused as refusal:
                outcome.unplaced[str(sender)] = str(refusal)
            else:
                outcome.times[str(origin["time_from"])] += 1
                enrol(gradebook, student)

    record, seen = folder.unplaced(lesson), set(map(str, uploads))
    earlier = {name: why for name, why in read_json(record).items() if name not in seen}
    if outcome.unplaced or record.exists():
        write_whole(record, json.dumps(earlier | outcome.unplaced, indent=1))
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


def _work_in(upload: Upload, lesson: Lesson) -> Work:
    work = pick_work(unpack(upload.entries), lesson)
    for attempt in upload.earlier:
        if not (work.modules and work.notebook):
            with suppress(Refused):
                work = work.completed_by(pick_work(unpack(attempt), lesson))
    if not work.modules and not work.notebook:
        raise Refused(f"it holds neither {lesson.file} nor the notebook")
    return work


def _origin(
    sender: Sender, upload: Upload, student: Student, work: Work, clock: Clock
) -> dict[str, object]:
    time, source = clock.time_of(upload, student, work)
    return {
        "lms": sender.lms,
        "key": sender.key,
        "upload": upload.number,
        "late": upload.is_late,
        "time": time and time.isoformat(timespec="seconds"),
        "time_from": source,
        "version": work.manifest.get("version"),
    }
