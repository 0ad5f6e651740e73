"""Blackboard Learn.

A download holds `TITLE_USERNAME_attempt_TIME_FILE` for each file of each attempt, and a receipt,
`TITLE_USERNAME_attempt_TIME.txt`. A group's name stands in place of the username. The Grade Center
knows a column by the number that ends its heading. Feedback files cannot be uploaded in bulk.
"""

import re
from collections import defaultdict
from contextlib import suppress
from datetime import datetime
from types import MappingProxyType

from knncourse.classroom.archives import Entry, Refused
from knncourse.classroom.lms.system import (
    Address,
    Claim,
    Column,
    Recipient,
    Rows,
    Sender,
    System,
    Upload,
    Uploads,
    has_headings,
    only,
    points_in,
)
from knncourse.classroom.students import Directory
from knncourse.judge import Lesson
from knncourse.tables import Table

_COLUMN = re.compile(r"(?P<title>.+?) *\[[^\]:]*: *(?P<points>[\d.,]+)[^\]]*\] *\|\d+")


class Blackboard(System):
    name = "blackboard"
    file_name = re.compile(
        r"(?P<key>[^/]+?)_attempt_(?P<time>\d{4}(?:-\d\d){5})(?:_(?P<file>.+)|\.txt)"
    )
    headings = MappingProxyType(
        {
            "id": ("username",),
            "lms_id": ("username",),
            "registration": ("student id",),
            "first": ("first name",),
            "last": ("last name",),
            "email": ("email", "email address"),
            "section": ("section",),
            "group": ("group", "group name"),
            "time": ("submitted",),
        }
    )
    import_steps = "In the Grade Center, choose Work Offline, Upload."
    matching_help = "Blackboard knows a student by username, which roster.csv can give as lms_id."
    return_steps = (
        "Blackboard takes no feedback files in bulk, so attach or send each page yourself. "
        "Each is named after its student's id."
    )

    def uploads(self, entries: list[Entry], lesson: Lesson, known: Directory) -> Uploads:
        named = sorted(self.parts(entries), key=lambda each: each[0]["time"])
        titles = _titles(named) or {lesson.name}
        attempts: dict[Sender, dict[str, Upload]] = defaultdict(dict)
        for found, entry in named:
            upload = attempts[_sender(found["key"], titles)].setdefault(found["time"], Upload())
            upload.number = int(found["time"].replace("-", ""))
            with suppress(ValueError):
                upload.time = datetime.strptime(found["time"], "%Y-%m-%d-%H-%M-%S")
            if found["file"]:
                upload.entries.append(entry)
        return {sender: list(own.values()) for sender, own in attempts.items()}

    def claim(self, sender: Sender, known: Directory) -> Claim:
        if not sender.doubt:
            return super().claim(sender, known)
        words = sender.key.split("_")
        endings = ["_".join(words[start:]) for start in range(1, len(words))]
        if people := [each for end in endings for each in known.with_id(end) if each.listed_by]:
            return Claim([only(people)])
        groups = [members for end in endings if (members := known.in_group(end))]
        return Claim(groups[0], groups[0]) if len(groups) == 1 else Claim([])

    def wrote(self, table: Table) -> bool:
        has_column = any(map(_COLUMN.fullmatch, table.header))
        is_its_list = has_headings(table, "last name") and not has_headings(table, "id")
        return has_headings(table, "username") and (has_column or is_its_list)

    def columns(self, table: Table) -> list[Column]:
        found = filter(None, map(_COLUMN.fullmatch, table.header))
        return [Column(each[0], each["title"], points_in(each["points"])) for each in found]

    def addresses(self, recipient: Recipient, listed: Directory | None) -> list[Address]:
        student = recipient.entry or recipient.student
        key = recipient.origin.key if recipient.origin else ""
        if key in student.ids:  # Or it still begins with the assignment's title.
            return [(key,)]
        is_known = recipient.entry or not listed
        return [(student.lms_id or student.roster_id or student.id,)] if is_known else []

    def grade_rows(
        self, columns: list[Column], grades: dict[Address, list[float]], table: Table | None
    ) -> Rows:
        header: list[object] = ["Username", *(column.heading for column in columns)]
        return [header, *([*address, *scores] for address, scores in grades.items())]


def _titles(named: list[tuple[dict[str, str], Entry]]) -> set[str]:
    """A name joins title and username with `_`, and both may hold more. The receipts tell."""
    titles = set()
    for found, entry in named:
        if not found["file"] and entry.size < 100_000:
            with suppress(Refused):
                first_line = entry.read().decode(errors="replace").partition("\n")[0].strip()
                username = first_line.rpartition("(")[2].removesuffix(")")
                if found["key"].endswith(f"_{username}"):
                    titles.add(found["key"].removesuffix(f"_{username}"))
    return titles


def _sender(key: str, titles: set[str]) -> Sender:
    fitting = [title for title in titles if key.startswith(f"{title}_")]
    if len(fitting) == 1:
        return Sender(key.removeprefix(f"{fitting[0]}_"))
    if key.count("_") == 1:
        return Sender(key.partition("_")[2])
    return Sender(key, doubt="its name does not show where the username begins; a roster would")
