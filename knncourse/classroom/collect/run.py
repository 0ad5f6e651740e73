"""Collects a download: each upload is placed, or listed with the reason why it was not."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import tzinfo
from itertools import chain
from pathlib import Path
from zipfile import ZipFile, is_zipfile

from knncourse.classroom.archives import Entry, Refused, entries_in_folder, entries_in_zip, unpack
from knncourse.classroom.collect.clock import Clock
from knncourse.classroom.collect.downloads import Sender, Upload, read_download
from knncourse.classroom.collect.identity import identify, joined
from knncourse.classroom.collect.placement import place
from knncourse.classroom.contents import pick_work
from knncourse.classroom.folder import ClassFolder
from knncourse.classroom.gradebook import enrol, enrolled, open_gradebook
from knncourse.classroom.roster import Student, class_roster
from knncourse.classroom.work import Work
from knncourse.errors import CourseError
from knncourse.judge.model import Lesson
from knncourse.storage import atomic_write, read_json


@dataclass
class Collected:
    placed: dict[str, str] = field(default_factory=dict)
    """For each student: what `place` did."""
    timed_by: dict[str, str] = field(default_factory=dict)
    """For each student, where the time came from."""
    unplaced: dict[str, str] = field(default_factory=dict)

    def add(self, student: str, done: str, time_from: str) -> None:
        """Of several attempts, the first that changed anything says what happened."""
        if self.placed.get(student, "unchanged") == "unchanged":
            self.placed[student] = done
        self.timed_by[student] = time_from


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
        known = enrolled(gradebook)
        roster = class_roster(folder, known)
        if table is not None:
            roster = joined(table, roster or known, admit_others=not roster)
        uploads, strays = read_download(entries, lesson.name)
        students, doubts = identify(uploads, roster, known)
        outcome = Collected(unplaced=strays | {str(sender): why for sender, why in doubts.items()})
        clock = Clock(chain(*uploads.values()), zone)
        for sender, student in students.items():
            for upload in uploads[sender]:
                try:
                    work = _work_in(upload, lesson)
                    origin = _origin(sender, upload, student, work, clock)
                    done = place(folder, lesson, student.id, work, origin)
                except Refused as refusal:
                    if upload is uploads[sender][-1]:
                        outcome.unplaced[str(sender)] = str(refusal)
                else:
                    outcome.add(student.id, done, str(origin["time_from"]))
            # Anything at all can lie in a plain folder, but an LMS lists only students.
            if student.id in outcome.placed or sender.lms != "folder":
                enrol(gradebook, student)

    owners = {str(sender): student.id for sender, student in students.items()}
    _remember(folder.unplaced(lesson), outcome.unplaced, owners, seen=set(map(str, uploads)))
    return outcome


def _remember(file: Path, unplaced: dict[str, str], owners: dict[str, str], seen: set[str]) -> None:
    """Keep a list for the report. A sender stays on it until they are collected again."""
    listed = {name: entry for name, entry in read_json(file).items() if name not in seen}
    listed |= {name: {"why": why, "student": owners.get(name)} for name, why in unplaced.items()}
    if listed or file.exists():
        atomic_write(file, json.dumps(listed, indent=1))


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
        "zone": clock.zone and str(clock.zone),
        "version": work.manifest.get("version"),
    }
