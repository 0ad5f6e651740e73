"""D2L Brightspace.

A download holds `USER-FOLDER - Name - Jan 31, 2027 915 PM - FILE` for each file of each attempt,
or a folder of that name. USER is a number that its exports do not show, so uploads are matched by
name. An import needs `OrgDefinedId` or `Username`, `ITEM Points Grade`, and a last column of `#`.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime
from types import MappingProxyType

from knncourse.classroom.archives import Entry
from knncourse.classroom.lms.system import (
    Address,
    Column,
    Recipient,
    Rows,
    Sender,
    System,
    Upload,
    Uploads,
    has_headings,
    points_in,
)
from knncourse.classroom.students import Directory, Student, as_id
from knncourse.classroom.times import parse_time
from knncourse.judge import Lesson
from knncourse.tables import Table

_COLUMN = re.compile(r"(?P<title>.+) Points Grade(?: <\w+(?: MaxPoints:(?P<points>[\d.,]+))?.*>)?")
_END = "End-of-Line Indicator"


class Brightspace(System):
    name = "brightspace"
    file_name = re.compile(
        r"(?P<prefix>(?P<key>\d+)-\d+ - (?P<name>[^/]+?) - "
        r"(?P<date>(?:(?! - )[^/])*?\d{4}[^/]*?),? "
        r"(?P<hour>\d\d?)[:_]?(?P<minute>\d\d)(?P<half>\s?[AaPp][Mm])?)(?: - |/)(?P<file>.+)"
    )
    own_files = ("index.html",)
    headings = MappingProxyType(
        {
            "id": ("username", "orgdefinedid", "org defined id"),
            "login": ("username",),
            "registration": ("orgdefinedid", "org defined id"),
            "lms_id": ("lms id",),
            "first": ("first name",),
            "last": ("last name",),
            "email": ("email",),
            "section": ("sections", "section"),
            "group": ("group", "group name"),
        }
    )
    import_steps = "In Brightspace, go to Grades and choose Enter Grades, Import."
    return_steps = "In the assignment's submissions, choose Add Feedback Files."
    matching_help = (
        "Brightspace's downloads give only names. Export its grades with first and last names, "
        "and give that as --worksheet FILE."
    )

    def uploads(self, entries: list[Entry], lesson: Lesson, known: Directory) -> Uploads:
        attempts: dict[Sender, dict[str, Upload]] = defaultdict(dict)
        for found, entry in self.parts(entries):
            own = attempts[Sender(found["key"], found["name"])]
            if found["prefix"] not in own:
                time = parse_time("{date} {hour}:{minute}{half}".format_map(found))
                number = int(f"{time:%Y%m%d%H%M}") if time else 0
                own[found["prefix"]] = Upload([], time, number, reply_to=found["prefix"])
            own[found["prefix"]].entries.append(entry)
        return {
            sender: sorted(own.values(), key=lambda upload: upload.time or datetime.min)
            for sender, own in attempts.items()
        }

    def people(self, sender: Sender, known: Directory) -> list[Student]:
        numbered = [each for each in known.with_id(sender.key) if each.lms_id == sender.key]
        return numbered or known.named(sender.name)

    def unlisted(self, sender: Sender) -> Student:
        return Student(as_id(sender.name), sender.name, lms_id=sender.key)

    def wrote(self, table: Table) -> bool:
        return any(has_headings(table, name) for name in ("end of line indicator", "orgdefinedid"))

    def facts(self, table: Table) -> Iterator[tuple[int, dict[str, str]]]:
        """It puts # before an id, to stop a spreadsheet from taking that for a number."""
        for row, facts in super().facts(table):
            yield row, {fact: text.removeprefix("#") for fact, text in facts.items()}

    def columns(self, table: Table) -> list[Column]:
        found = filter(None, map(_COLUMN.fullmatch, table.header))
        return [Column(each[0], each["title"], points_in(each["points"] or "")) for each in found]

    def new_column(self, title: str) -> Column:
        return Column(f"{title} Points Grade", title, None)

    def addresses(self, recipient: Recipient, listed: Directory | None) -> list[Address]:
        student = recipient.entry if listed else recipient.student
        if not (student and student.listed_by):
            return []
        return [(student.other_ids[0] if listed else student.roster_id or student.id,)]

    def grade_rows(
        self, columns: list[Column], grades: dict[Address, list[float]], table: Table | None
    ) -> Rows:
        key = table.header[self.places(table)["id"]] if table else "Username"
        header: list[object] = [key, *(column.heading for column in columns), _END]
        return [header, *([*address, *scores, "#"] for address, scores in grades.items())]

    def feedback(
        self, recipient: Recipient, listed: Directory | None, page: bytes
    ) -> dict[str, bytes]:
        return {f"{recipient.reply_to} - feedback.html": page} if recipient.reply_to else {}
