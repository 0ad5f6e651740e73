"""What the course asks of a learning system, and the answers that most of them share."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import PurePosixPath
from types import MappingProxyType

from knncourse.classroom.archives import Entry, Refused
from knncourse.classroom.origin import Origin
from knncourse.classroom.students import Directory, Student, as_id, comparable, squashed
from knncourse.errors import CourseError
from knncourse.judge import Lesson
from knncourse.tables import Table

Headings = Mapping[str, tuple[str, ...]]
"""For each fact about a student, the headings under which it may be found, best first."""
Rows = list[list[object]]
Address = tuple[str, ...]
"""The cells by which an imported row says whose it is."""

_NOTHING = ("-", "n/a", "na", "none", "nan", "null")


@dataclass(frozen=True)
class Sender:
    """Who an upload is from, in the words of its file name."""

    key: str
    name: str = ""
    is_anonymous: bool = False
    doubt: str = ""
    """Why the key cannot be taken for a student's id, unless a roster confirms it."""

    def __str__(self) -> str:
        return f"{self.name} ({self.key})" if self.name and self.key else self.key or self.name


@dataclass
class Upload:
    """One attempt by one sender."""

    entries: list[Entry] = field(default_factory=list)
    """Under the names that the student gave them."""
    time: datetime | None = None
    number: int = 0
    """Tells a sender's attempts apart, and grows with time. 0 if the system gives none."""
    is_late: bool | None = None
    reply_to: str = ""
    """The name that feedback must bear, where it is made from an upload's."""


Uploads = dict[Sender, list[Upload]]
"""Earliest first."""


@dataclass(frozen=True)
class Claim:
    """Whose an upload is."""

    students: list[Student]
    group: list[Student] = field(default_factory=list)
    """All who share the work, if it is a group's."""
    lack: str = ""
    """What is still unknown, though the upload can be placed."""
    uploader: Student | None = None
    """The one whom a reply reaches, if the system does not know of the group."""


@dataclass(frozen=True)
class ClassList:
    system: str
    table: Table
    students: list[Student]


@dataclass(frozen=True)
class Column:
    """Where a system keeps one assignment's grades."""

    heading: str
    title: str
    points: float | None


@dataclass(frozen=True)
class Recipient:
    """A student who has a grade, or feedback, to be given."""

    student: Student
    origin: Origin | None
    """None unless their work came from the system that is being written for."""
    entry: Student | None
    """What that system's own table says of them."""
    reply_to: str = ""


class System:
    name: str
    file_name: re.Pattern[str]
    """Matches the paths in its downloads."""
    own_files: tuple[str, ...] = ()
    """What it adds to a download, that is nobody's work."""
    keeps_file_dates = False
    headings: Headings = MappingProxyType({"id": ()})
    import_steps = ""
    return_steps = ""
    matching_help = ""
    """What to do when a grade or a page cannot be addressed."""

    @property
    def title(self) -> str:
        return self.name.title()

    # Downloads

    def uploads(self, entries: list[Entry], lesson: Lesson, known: Directory) -> Uploads:
        """Sort out the entries that `file_name` matches."""
        raise NotImplementedError

    def parts(self, entries: list[Entry]) -> Iterator[tuple[dict[str, str], Entry]]:
        """The named parts of each path, and its entry under the name that the student gave it."""
        for entry in entries:
            if found := self.file_name.fullmatch(str(entry.path)):
                yield found.groupdict(""), renamed(entry, found["file"] or "")

    def claim(self, sender: Sender, known: Directory) -> Claim:
        """It has no students if nobody fits. Raises `Refused` if several do."""
        people, members = self.people(sender, known), known.in_group(sender.name or sender.key)
        # One who is on no list may be the group, from before its members were known.
        if people and (not members or any(each.listed_by for each in people)):
            return Claim([only(people)])
        return Claim(members, members)

    def people(self, sender: Sender, known: Directory) -> list[Student]:
        return known.with_id(sender.key)

    def unlisted(self, sender: Sender) -> Student:
        """With no roster, a student is known by what the system keeps the same for them."""
        return Student(as_id(sender.key), sender.name, lms_id=sender.key)

    def member(self, student: Student) -> Sender:
        """What the system would call one who shares a group's upload."""
        return Sender(student.lms_id, student.name)

    # Tables of students

    def wrote(self, table: Table) -> bool:
        raise NotImplementedError

    def students(self, table: Table) -> list[Student]:
        students: dict[str, Student] = {}
        for row, facts in self.facts(table):
            if any("\n" in facts.get(fact, "") for fact in ("id", "name", "email")):
                raise table.error(row, 'a cell runs over several lines. Is a " not closed?')
            for id_ in (facts["id"], facts.get("lms_id", "")):
                if re.fullmatch(r"\d([.,]\d+)?E\+\d+", id_, re.I):
                    fault = f"a spreadsheet has rounded the id to {id_}, and its digits are lost"
                    raise table.error(
                        row, f"{fault}. Format the column as text, and fill it again."
                    )
            if "@" not in (email := facts.get("email") or "@") and email.lower() not in _NOTHING:
                fault = f"{email!r} is no email address. If a name holds a comma, put it in quotes."
                raise table.error(row, fault)
            student = self._student(facts)
            if not squashed(student.id):
                raise table.error(row, f"{student.name or student.email or 'it'} has no id.")
            if students.setdefault(comparable(student.id), student) is not student:
                raise table.error(row, f"the id {student.id} is used twice.")
        if not students:
            raise CourseError(f"{table.file} lists no students.")
        return list(students.values())

    def facts(self, table: Table) -> Iterator[tuple[int, dict[str, str]]]:
        """Each row that is about a student, with its number."""
        places = self.places(table)
        if "id" not in places:
            raise CourseError(f"{table.file} needs a column headed id, username or email.")
        for number, row in table.rows.items():
            # A column of numbers with a gap in it comes out of pandas as 101.0.
            facts = {fact: re.sub(r"^(\d+)\.0$", r"\1", row[at]) for fact, at in places.items()}
            if any(map(facts.get, ("id", "name", "last", "email"))):
                yield number, facts

    def places(self, table: Table) -> dict[str, int]:
        """The column of each fact that the table has."""
        header = [heading(cell) for cell in table.header]
        found = {
            fact: [*filter(header.__contains__, names)] for fact, names in self.headings.items()
        }
        return {fact: header.index(names[0]) for fact, names in found.items() if names}

    def _student(self, facts: dict[str, str]) -> Student:
        kept = ("email", "lms_id", "section", "group", "participant", "time")
        others = (facts.get(fact) for fact in ("login", "registration", "identifier"))
        return Student(
            as_id(facts["id"]),
            facts.get("name") or f"{facts.get('first', '')} {facts.get('last', '')}".strip(),
            **{fact: facts.get(fact, "") for fact in kept},
            other_ids=tuple(filter(None, others)),
            listed_by=self.name,
            is_draft=bool(facts.get("draft")),
        )

    # Grades

    has_one_column = False
    """Whether its table is about one assignment, and not the whole course."""
    skips_extra_credit = False
    """Whether it ignores a grade that is above the maximum."""

    def columns(self, table: Table) -> list[Column]:
        return []

    def new_column(self, title: str) -> Column:
        return Column(title, title, None)

    def addresses(self, recipient: Recipient, listed: Directory | None) -> list[Address]:
        """The rows that are to get this student's grade. `listed` is the system's own table."""
        raise NotImplementedError

    def grade_rows(
        self, columns: list[Column], grades: dict[Address, list[float]], table: Table | None
    ) -> Rows:
        raise NotImplementedError

    # Feedback

    def feedback(
        self, recipient: Recipient, listed: Directory | None, page: bytes
    ) -> dict[str, bytes]:
        """The files that bring a student their page. Empty if there is no way."""
        return {f"{recipient.student.roster_id or recipient.student.id}.html": page}


def heading(cell: str) -> str:
    return comparable(re.sub(r"[_-]", " ", cell))


def has_headings(table: Table, *names: str) -> bool:
    return set(names) <= set(map(heading, table.header))


def points_in(text: str) -> float | None:
    return float(text.replace(",", ".")) if re.fullmatch(r"\d+([.,]\d+)?", text) else None


def only(people: Sequence[Student]) -> Student:
    if len(people) > 1:
        raise Refused("several students on the roster match")
    return people[0]


def renamed(entry: Entry, name: str) -> Entry:
    return replace(entry, path=PurePosixPath(name))
