"""Canvas.

A download holds the latest attempt, as `NAME_[LATE_]USER_ATTACHMENT_FILE`, all dated to the
download. NAME is the student's, or their group's, and USER is then any one member. With anonymous
grading it is `[LATE_]anon_ID_ATTACHMENT_FILE`. A typed answer is `NAME_USER_text.html`, and a link
`NAME_USER_link.html`.

An import sets every cell that differs, so an empty one erases a grade. It finds a column by
`Title (number)` or by its exact title, and reads Points Possible only for a new one.

Feedback is matched by the first two numbers in its name, of which the second must be an attachment
of the current submission. The student gets it under that attachment's name, and so does
every member of their group.
"""

import io
import json
import re
import tarfile
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import PurePosixPath
from types import MappingProxyType

from knncourse.classroom.archives import Entry, Refused, as_zip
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
    renamed,
)
from knncourse.classroom.students import Directory, Student, squashed
from knncourse.judge import Lesson
from knncourse.tables import Table

_REST = re.compile(
    r"(?P<late>LATE_)?(?P<key>anon_[A-Za-z0-9]+|[1-9]\d*)_"
    r"(?:(?P<upload>[1-9]\d*)_(?P<file>.+)|(?:text|link)\.html)"
)
_COLUMN = re.compile(r"(?P<title>.+) \(\d+\)")
_NOT_STUDENTS = ("Points Possible", "Student, Test", "Test Student", "Muted", "Manual Posting")
_UNCLEAR = "its name holds several numbers that could be the student's; a roster would tell"


@dataclass(frozen=True)
class _Name:
    """One way to read a file's name."""

    sender: Sender
    is_late: bool
    upload: int
    file: str


class Canvas(System):
    name = "canvas"
    file_name = re.compile(rf"(?:[^/]*_|(?=(?:LATE_)?anon_)){_REST.pattern}")
    headings = MappingProxyType(
        {
            "id": ("id",),
            "lms_id": ("id",),
            "name": ("student",),
            "first": ("firstname",),
            "last": ("lastname",),
            "login": ("sis login id",),
            "registration": ("sis user id",),
            "section": ("section",),
            "group": ("group", "group name"),
            "time": ("submitted",),
        }
    )
    import_steps = "In Canvas, go to Grades and choose Import."
    return_steps = "On the assignment's page in Canvas, choose Re-Upload Submissions."
    matching_help = (
        "Canvas knows a student by their number, which roster.csv can give under lms_id, and their "
        "work by its name in the download. If that was anonymous, or collected by an earlier "
        "knncourse, collect a download with names: it changes no work and no mark."
    )

    def uploads(self, entries: list[Entry], lesson: Lesson, known: Directory) -> Uploads:
        files: dict[Sender, list[tuple[_Name, Entry]]] = defaultdict(list)
        for entry in entries:
            name = _likeliest(_readings(str(entry.path)), lesson, known)
            files[name.sender].append((name, entry))
        return {sender: [_upload(own)] for sender, own in files.items()}

    def people(self, sender: Sender, known: Directory) -> list[Student]:
        return _numbered(sender.key, known)

    def claim(self, sender: Sender, known: Directory) -> Claim:
        if sender.doubt:
            raise Refused(sender.doubt)
        if not (people := self.people(sender, known)):
            return Claim([])
        student = only(people)
        if student in (members := known.in_group(sender.name)):
            return Claim(members, members)
        if student.listed_by == self.name and sender.name and not _is_theirs(sender.name, student):
            lack = (
                f"it seems to be a group's, and only {student.name} has it so far; to reach "
                "the others, collect again with --roster and a table that has a column of groups"
            )
            return Claim([student], lack=lack)
        return Claim([student])

    def wrote(self, table: Table) -> bool:
        is_named = has_headings(table, "student") or has_headings(table, "lastname", "firstname")
        has_points = any(row[0] == "Points Possible" for row in table.rows.values())
        is_its_own = (
            has_points or has_headings(table, "sis user id") or has_headings(table, "sis login id")
        )
        return is_named and has_headings(table, "id") and is_its_own

    def facts(self, table: Table) -> Iterator[tuple[int, dict[str, str]]]:
        for row, facts in super().facts(table):
            names = filter(None, map(facts.get, ("name", "last", "first")))
            if ", ".join(names) not in _NOT_STUDENTS:
                yield row, facts

    def columns(self, table: Table) -> list[Column]:
        rows = (row for row in table.rows.values() if row[0] == "Points Possible")
        possible = next(rows, [""] * len(table.header))
        return [
            Column(text, found["title"], points_in(points))
            for text, points in zip(table.header, possible, strict=True)
            if (found := _COLUMN.fullmatch(text))
        ]

    def addresses(self, recipient: Recipient, listed: Directory | None) -> list[Address]:
        student = recipient.entry or recipient.student
        number = student.lms_id or student.roster_id or student.id
        is_known = not listed or bool(_numbered(number, listed))
        if recipient.origin and recipient.origin.key:
            number, is_known = recipient.origin.key, True
            student = next(iter(_numbered(number, listed) if listed else ()), student)
        address = (student.name or student.id, number, "", "", student.section)
        return [address] if is_known and number.isdigit() else []

    def grade_rows(
        self, columns: list[Column], grades: dict[Address, list[float]], table: Table | None
    ) -> Rows:
        who = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section"]
        return [
            [*who, *(column.heading for column in columns)],
            ["Points Possible", "", "", "", "", *(column.points for column in columns)],
            *([*address, *scores] for address, scores in grades.items()),
        ]

    def feedback(
        self, recipient: Recipient, listed: Directory | None, page: bytes
    ) -> dict[str, bytes]:
        wrap = _WRAPPERS.get(PurePosixPath(recipient.reply_to).suffix.lower())
        return {recipient.reply_to: wrap(page)} if wrap else {}


def _readings(path: str) -> list[_Name]:
    """There are several if a group's name ends in `_1`, or the student's file begins with one."""
    names = []
    for start in (0, *(mark.end() for mark in re.finditer("_", path.partition("/")[0]))):
        found = _REST.fullmatch(path, start)
        is_anonymous = bool(found and found["key"].startswith("anon_"))
        if found and is_anonymous == (start == 0):
            sender = Sender(found["key"], path[:start].removesuffix("_"), is_anonymous)
            names.append(
                _Name(sender, bool(found["late"]), int(found["upload"] or 0), found["file"])
            )
            if found["late"] or is_anonymous:  # No name holds a capital, so this one is certain.
                return names[-1:]
    return names or [_Name(Sender(path, doubt="its name does not say whose it is"), False, 0, "")]


def _likeliest(names: list[_Name], lesson: Lesson, known: Directory) -> _Name:
    first = names[0]
    unclear = replace(first, sender=replace(first.sender, doubt=_UNCLEAR))
    if listed := [name for name in names if _numbered(name.sender.key, known)]:
        fitting = [
            name
            for name in listed
            if _is_theirs(name.sender.name, _numbered(name.sender.key, known)[0])
            or known.in_group(name.sender.name)
        ]
        return best[0] if len(best := fitting or listed) == 1 else unclear
    # A group's own number is small, and Canvas's numbers seldom are.
    if len(names) == 1 or not len(first.sender.key) < 3 <= len(names[1].sender.key):
        return first
    usual = (lesson.name, PurePosixPath(lesson.file).stem)
    return names[1] if not names[1].file or names[1].file.startswith(usual) else unclear


def _numbered(number: str, known: Directory) -> list[Student]:
    return [each for each in known.with_id(number) if each.lms_id in ("", number)]


def _is_theirs(name: str, student: Student) -> bool:
    """Whether a file's name has any word of the student's."""
    return any(squashed(word) in squashed(name) for word in re.findall(r"\w\w+|\w$", student.name))


def _upload(files: list[tuple[_Name, Entry]]) -> Upload:
    """Each file in its newest version: Canvas makes a second work.zip work-1.zip."""
    newest: dict[str, int] = {}
    versions = []
    for name, entry in files:
        if name.file:
            top, slash, rest = name.file.partition("/")
            top = re.sub(r"-\d{1,2}(\.\w+)?$", r"\1", top)
            newest[top] = max(name.upload, newest.get(top, 0))
            versions.append((top, name, renamed(entry, top + slash + rest)))
    current = [(name, entry) for top, name, entry in versions if name.upload == newest[top]]
    return Upload(
        [entry for _, entry in current],
        number=max(newest.values(), default=0),
        is_late=any(name.is_late for name, _ in files),
        reply_to=_reply_to([name for name, _ in current]),
    )


def _reply_to(names: list[_Name]) -> str:
    """The attachment that can best be answered, with no number in NAME to mislead Canvas."""
    for suffix in _WRAPPERS:
        for name in names:
            if (file := name.file.partition("/")[0]).lower().endswith(suffix):
                label = "" if name.sender.is_anonymous else f"{_label(name.sender.name)}_"
                return f"{label}{name.sender.key}_{name.upload}_{file}"
    return ""


def _label(name: str) -> str:
    return label if (label := squashed(name)).strip("0123456789") else f"group{label}"


def _in_zip(page: bytes) -> bytes:
    return as_zip({"feedback.html": page})


def _in_tar(page: bytes) -> bytes:
    member, data = tarfile.TarInfo("feedback.html"), io.BytesIO()
    member.size = len(page)
    with tarfile.open(fileobj=data, mode="w:gz") as archive:
        archive.addfile(member, io.BytesIO(page))
    return data.getvalue()


def _in_notebook(page: bytes) -> bytes:
    cell = {"cell_type": "raw", "metadata": {}, "source": _as_text(page)}
    return json.dumps(
        {"cells": [cell], "metadata": {}, "nbformat": 4, "nbformat_minor": 4}
    ).encode()


def _in_comments(page: bytes) -> bytes:
    return "".join(f"# {line}".rstrip() + "\n" for line in _as_text(page).splitlines()).encode()


def _as_text(page: bytes) -> str:
    from markdownify import markdownify

    body = re.sub(r"<title>.*?</title>", "", page.decode(), count=1, flags=re.S)
    return markdownify(
        body, strip=["img", "a"], escape_underscores=False, escape_asterisks=False
    ).strip()


_WRAPPERS = {
    ".zip": _in_zip,
    ".gz": _in_tar,
    ".tgz": _in_tar,
    ".ipynb": _in_notebook,
    ".py": _in_comments,
}
