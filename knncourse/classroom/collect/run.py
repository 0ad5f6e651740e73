"""Collects a download: each upload is placed, or listed with the reason why it was not."""

import errno
import json
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import tzinfo
from itertools import chain
from pathlib import Path

from knncourse.classroom import remembered
from knncourse.classroom.archives import Refused
from knncourse.classroom.collect.clock import Clock
from knncourse.classroom.collect.downloads import open_download
from knncourse.classroom.collect.identity import identify
from knncourse.classroom.collect.placement import DRAFT_NOTE, Placed, place
from knncourse.classroom.contents import work_in
from knncourse.classroom.folder import ClassFolder
from knncourse.classroom.gradebook import enrol, enrolled, open_gradebook
from knncourse.classroom.lms import PLAIN
from knncourse.classroom.lms.system import Claim, ClassList, Sender, System, Upload
from knncourse.classroom.origin import Origin
from knncourse.classroom.roster import class_for, roster_file
from knncourse.classroom.students import Directory
from knncourse.classroom.times import in_utc
from knncourse.judge import Lesson
from knncourse.storage import atomic_write, read_json


@dataclass
class Collected:
    system: System
    placed: dict[str, Placed] = field(default_factory=dict)
    """By student."""
    origins: dict[str, Origin] = field(default_factory=dict)
    """By student, of the latest upload."""
    unplaced: dict[str, str] = field(default_factory=dict)
    """By sender or file, the reason."""
    lacks: dict[str, str] = field(default_factory=dict)
    """By sender, what is still unknown about an upload that was placed."""

    def add(self, student: str, done: Placed, origin: Origin) -> None:
        """Of several attempts, the first that changed anything says what happened."""
        if self.placed.get(student, Placed.UNCHANGED) == Placed.UNCHANGED:
            self.placed[student] = done
        self.origins[student] = origin


def collect(
    folder: ClassFolder,
    lesson: Lesson,
    path: Path,
    tables: Sequence[ClassList] = (),
    zone: tzinfo | None = None,
    by_group: bool | None = None,
) -> Collected:
    """`tables` are about this assignment alone, such as a Moodle worksheet."""
    folder.master(lesson)
    with (
        folder.locked("class collect"),
        open_download(path) as download,
        open_gradebook(folder) as gradebook,
    ):
        system, has_roster = download.system, bool(tables or roster_file(folder))
        known = Directory(class_for(folder, lesson, enrolled(gradebook), tables))
        uploads = system.uploads(download.entries, lesson, known)
        by_group = remembered.by_group(folder, lesson, by_group)
        claims, doubts = identify(system, uploads, known, has_roster, by_group)
        claims = _under_masks(folder, lesson, system, claims, uploads)
        outcome = Collected(system)
        outcome.unplaced = download.strays | {str(sender): why for sender, why in doubts.items()}

        # Anything at all can lie in a plain folder, but an LMS lists only students.
        students = [student for claim in claims.values() for student in claim.students]
        enrol(gradebook, *(each for each in students if system is not PLAIN or each.listed_by))
        clock, owners = Clock(system, chain(*uploads.values()), known, zone), {}
        for sender, claim in claims.items():
            for upload in uploads[sender]:
                refusal = _take(folder, lesson, sender, claim, upload, clock, outcome)
            if refusal:  # Of the latest attempt.
                outcome.unplaced[str(sender)] = refusal
                owners[str(sender)] = [student.id for student in claim.students]
            elif lack := claim.lack or _stand_in(folder, lesson, system.unlisted(sender).id, claim):
                outcome.lacks[str(sender)] = lack
        enrol(gradebook, *(each for each in students if each.id in outcome.placed))

        for table in tables:
            remembered.keep_table(folder, lesson, table)
        latest = {
            student.id: uploads[sender][-1]
            for sender, claim in claims.items()
            for student in ([claim.uploader] if claim.uploader else claim.students)
        }
        remembered.keep_replies(folder, lesson, latest)
        left_over = outcome.unplaced | outcome.lacks
        _list_unplaced(folder.unplaced(lesson), left_over, owners, set(map(str, uploads)))
    return outcome


def _under_masks(
    folder: ClassFolder,
    lesson: Lesson,
    system: System,
    claims: dict[Sender, Claim],
    uploads: dict[Sender, list[Upload]],
) -> dict[Sender, Claim]:
    """Work that was collected anonymously keeps its id, and its marks, once the names are shown."""
    masks = {
        origin.upload or origin.key: student
        for student in folder.students_who_submitted(lesson)
        if (origin := Origin.load(folder.submitted(student, lesson)))
        and origin.is_anonymous
        and origin.lms == system.name
    }

    def masked(sender: Sender, claim: Claim) -> Claim:
        mask = masks.get(uploads[sender][-1].number or sender.key)
        if not mask or claim.group:
            return claim
        return Claim([replace(claim.students[0], id=mask, email="", lms_id="")])

    return {sender: masked(sender, claim) for sender, claim in claims.items()}


def _stand_in(folder: ClassFolder, lesson: Lesson, unlisted: str, claim: Claim) -> str:
    """A group whose members were unknown was collected as if it were one student."""
    is_a_member = any(unlisted in member.ids for member in claim.group)
    if not claim.group or is_a_member or not folder.submitted(unlisted, lesson).exists():
        return ""
    return f"its members have the work now, so delete submitted/{unlisted}/{lesson.name}"


def _take(
    folder: ClassFolder,
    lesson: Lesson,
    sender: Sender,
    claim: Claim,
    upload: Upload,
    clock: Clock,
    outcome: Collected,
) -> str:
    """Place one upload for each of its students. Returns the reason, if that failed for any."""
    refusal = ""
    try:
        if not upload.entries:
            raise Refused("it holds no file, only typed text or a link")
        work = work_in(upload.entries, lesson)
        if not work.modules and not work.notebook:
            raise Refused(f"it holds neither {lesson.file} nor the notebook")
        listed = next(filter(None, (each.time for each in claim.students)), "")
        time, source = clock.time_of(upload, listed, work)
        shared = Origin(
            lms=clock.system.name,
            upload=upload.number,
            late=upload.is_late,
            time=time and in_utc(time, clock.zone).replace(microsecond=0),
            time_from=source,
            zone=str(clock.zone) if clock.zone else None,
            local_time=time.isoformat(timespec="seconds") if time and not time.tzinfo else "",
            version=work.manifest.version if work.manifest else None,
            digest=work.digest,
            members=tuple(sorted(each.id for each in claim.group)),
        )
        for student in claim.students:
            who = clock.system.member(student) if claim.group else sender
            origin = replace(
                shared,
                key=who.key,
                name=who.name,
                is_anonymous=who.is_anonymous,
                notes=(DRAFT_NOTE,) * student.is_draft,
                group=student.group if claim.group else "",
            )
            try:
                outcome.add(student.id, place(folder, lesson, student.id, work, origin), origin)
            except Refused as error:
                refusal = str(error)
    except Refused as error:
        return "" if _is_superseded(folder, lesson, claim, upload, clock.system) else str(error)
    except Exception as error:  # Whatever is wrong with one upload, the others are collected.
        if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EROFS):
            raise
        return f"it could not be unpacked ({getattr(error, 'strerror', None) or error!s:.200})"
    return refusal


def _is_superseded(
    folder: ClassFolder, lesson: Lesson, claim: Claim, upload: Upload, system: System
) -> bool:
    """An old download still holds the faulty upload that a student has since replaced."""
    origins = (Origin.load(folder.submitted(student.id, lesson)) for student in claim.students)
    return all(
        origin and origin.lms == system.name and 0 < upload.number < origin.upload
        for origin in origins
    )


def _list_unplaced(
    file: Path, unplaced: dict[str, str], owners: dict[str, list[str]], seen: set[str]
) -> None:
    """Keep a list for the report. A sender stays on it until they are collected again."""
    kept = read_json(file).items()
    listed = {name: entry for name, entry in kept if entry.get("sender", name) not in seen}
    for sender, why in unplaced.items():
        students: Sequence[str | None] = owners.get(sender) or [None]
        for student in students:
            name = sender if len(students) == 1 else f"{sender}, for {student}"
            listed[name] = {"why": why, "student": student, "sender": sender}
    if listed or file.exists():
        atomic_write(file, json.dumps(listed, indent=1))
