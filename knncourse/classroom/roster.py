"""Who is in the class, read from a plain table or from an LMS's own export."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path

from knncourse.classroom.folder import ClassFolder
from knncourse.classroom.tables import read_csv
from knncourse.errors import CourseError, unknown

ROSTER_FILE = "roster.csv"

# For each fact, its headers: in a plain roster, then as Canvas, Blackboard or Moodle write them.
_HEADERS = {
    "id": ("id", "student id", "username", "email", "email address", "full name"),
    "name": ("name", "student", "full name"),
    "first": ("first name",),
    "last": ("last name", "surname"),
    "email": ("email", "email address"),
    "lms_id": ("lms id", "lms user id", "canvas id", "username", "identifier"),
    "section": ("section",),
    "time": ("submitted", "last modified (submission)"),
}


@dataclass(frozen=True)
class Student:
    id: str
    name: str = ""
    email: str = ""
    lms_id: str = ""
    section: str = ""
    time: str = ""
    """When they handed in, if the table is about one assignment."""
    roster_id: str = ""
    """What the roster calls them, if their work was first collected under another id."""
    group: str = ""
    other_ids: tuple[str, ...] = ()
    """Such as a login name or a registrar's number."""

    @property
    def ids(self) -> set[str]:
        ids = (self.id, self.roster_id, self.lms_id, self.email, *self.other_ids)
        return set(filter(None, ids))


def find_student(students: Iterable[Student], text: str) -> Student:
    """The one student who has this id of any kind, or else this name."""
    listed, wanted = list(students), comparable(text)
    by_id = [each for each in listed if wanted in map(comparable, each.ids)]
    found = by_id or [each for each in listed if wanted and comparable(each.name) == wanted]
    if not found:
        raise unknown("student", text, sorted(id_ for each in listed for id_ in each.ids))
    # What names a student's folder always means that student.
    found = [each for each in found if each.id == text] or found
    if len(found) > 1:
        raise CourseError(f"{text!r} could be {' or '.join(each.id for each in found)}. Say which.")
    return found[0]


def class_roster(folder: ClassFolder, enrolled: list[Student]) -> list[Student] | None:
    file = folder.root / ROSTER_FILE
    if not file.exists():
        return None
    # Any times in it are for one assignment, and it serves them all.
    roster = [replace(student, time="") for student in read_roster(file)]
    return _under_first_ids(roster, {student.id for student in enrolled})


def _under_first_ids(roster: list[Student], enrolled: set[str]) -> list[Student]:
    """Work collected before there was a roster keeps its folder and its marks."""
    unlisted = {comparable(id_): id_ for id_ in enrolled - {student.id for student in roster}}

    def known_as(student: Student) -> set[str]:
        texts = (student.id, student.lms_id, student.email, as_moodle_writes(student.name))
        labels = {comparable(as_id(text)) for text in texts} & unlisted.keys()
        return set() if student.id in enrolled else {unlisted[label] for label in labels}

    candidates = [list(known_as(student)) for student in roster]
    claims = Counter(chain(*candidates))
    return [
        replace(student, id=ids[0], roster_id=student.id)
        if len(ids) == 1 and claims[ids[0]] == 1
        else student
        for student, ids in zip(roster, candidates, strict=True)
    ]


def read_roster(file: Path) -> list[Student]:
    rows = read_csv(file)
    headers = [[cell.lower().replace("_", " ") for cell in row] for row in rows]
    start = next((n for n, row in enumerate(headers) if set(row) & set(_HEADERS["id"])), None)
    if start is None:
        raise CourseError(f"{file} needs a column headed id, username or email.")
    if "username" in headers[start]:  # Blackboard's "Student ID" is often empty.
        headers[start] = [header.replace("student id", "") for header in headers[start]]
    students = []
    for row in rows[start + 1 :]:
        # A column of numbers with a gap in it comes out of pandas as 101.0.
        row = [re.sub(r"^(\d+)\.0$", r"\1", cell) for cell in row]
        cells = dict(zip(headers[start], row, strict=False))
        facts = {
            fact: next((cells[name] for name in names if name in cells), "")
            for fact, names in _HEADERS.items()
        }
        first, last = facts.pop("first"), facts.pop("last")
        if facts["id"]:
            facts |= {"id": as_id(facts["id"]), "name": facts["name"] or f"{first} {last}".strip()}
            students.append(Student(**facts))
        elif facts["name"] not in ("", "Points Possible"):
            raise CourseError(f"In {file}, {facts['name']} has no id.")
    if twice := [
        id_ for id_, count in Counter(comparable(s.id) for s in students).items() if count > 1
    ]:
        raise CourseError(f"In {file}, the id {twice[0]} is used twice.")
    return students


def as_id(text: str) -> str:
    """A name that is safe as a folder, and in the patterns that nbgrader makes from it."""
    return re.sub(r"^[.-]|[^\w.@-]+|\.$", "_", unicodedata.normalize("NFC", text))[:100]


def as_moodle_writes(name: str) -> str:
    """In a file name, where O'Brien becomes OBrien."""
    return re.sub(r"""[&<>"`|':\\/]""", "", name)


def comparable(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).casefold().split())
