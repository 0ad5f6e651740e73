"""Students, and the many things that systems and people call them."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from knncourse.errors import CourseError, unknown


@dataclass(frozen=True)
class Student:
    id: str
    name: str = ""
    email: str = ""
    lms_id: str = ""
    section: str = ""
    group: str = ""
    roster_id: str = ""
    """What the roster calls them, if their work was first collected under another id."""
    other_ids: tuple[str, ...] = ()
    """Such as a login name or a registrar's number."""
    listed_by: str = ""
    """The system whose table they were read from. Empty if they are on no list."""

    # What a table about one assignment may add.
    participant: str = ""
    """Moodle's number for them."""
    time: str = ""
    """When they handed in."""
    is_draft: bool = False

    @property
    def ids(self) -> set[str]:
        ids = (self.id, self.roster_id, self.lms_id, self.email, *self.other_ids)
        return set(filter(None, ids))


class Directory:
    """Looks students up. Each look-up gives all who fit, so that none is chosen by chance."""

    def __init__(self, students: Iterable[Student]) -> None:
        self.students = list(students)
        self._ids = self._index(lambda each: map(comparable, each.ids))
        self._names = self._index(lambda each: [plain_name(each.name)])
        self._groups = self._index(lambda each: [squashed(each.group)])
        self._participants = self._index(lambda each: [each.participant])

    def _index(self, labels: Callable[[Student], Iterable[str]]) -> dict[str, list[Student]]:
        index = defaultdict(list)
        for student in self.students:
            for label in set(filter(None, labels(student))):
                index[label].append(student)
        return dict(index)

    def with_id(self, text: str) -> list[Student]:
        return self._ids.get(comparable(text)) or self._ids.get(comparable(as_id(text)), [])

    def named(self, name: str) -> list[Student]:
        return self._names.get(plain_name(name), [])

    def with_participant(self, number: str) -> list[Student]:
        return self._participants.get(number, [])

    def in_group(self, name: str) -> list[Student]:
        """Empty too if the name, as it is written in a file's, fits two groups."""
        members = self._groups.get(squashed(name), [])
        if len({comparable(each.group) for each in members}) > 1:
            return [each for each in members if comparable(each.group) == comparable(name)]
        return members

    def same_as(self, student: Student, others: "Directory") -> Student | None:
        """This list's entry for one of `others`, by whatever singles them out in both."""
        ids = (student.email, student.lms_id, student.roster_id, student.id, *student.other_ids)
        for text in filter(None, ids):
            if len(found := self.with_id(text)) == len(others.with_id(text)) == 1:
                return found[0]
        found = self.named(student.name)
        return found[0] if len(found) == len(others.named(student.name)) == 1 else None


def find_student(students: Iterable[Student], text: str) -> Student:
    """The one student who has this id of any kind, or else this name."""
    known = Directory(students)
    if not known.students:
        raise CourseError(
            "No students are known yet. Save your class list as roster.csv in the course folder, "
            "or collect first."
        )
    if not (found := known.with_id(text) or known.named(text)):
        raise unknown("student", text, sorted(id_ for each in known.students for id_ in each.ids))
    # What names a student's folder always means that student.
    found = [each for each in found if each.id == text] or found
    if len(found) > 1:
        raise CourseError(f"{text!r} could be {' or '.join(each.id for each in found)}. Say which.")
    return found[0]


def as_id(text: str) -> str:
    """A name that is safe as a folder, and in the patterns that nbgrader makes from it."""
    safe = re.sub(r"^[.-]|[^\w.@-]+|\.$", "_", unicodedata.normalize("NFC", text))[:100]
    return safe.encode()[:255].decode(errors="ignore")


def comparable(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).casefold().split())


def plain_name(name: str) -> str:
    """As a file name would have it, where "O'Brien, Pat" becomes "pat obrien"."""
    family, _, given = name.partition(",")
    return comparable(re.sub(r"""[&<>"`|':\\/’]""", "", f"{given} {family}").replace("_", " "))


def squashed(name: str) -> str:
    """Its letters and digits alone."""
    return re.sub(r"[\W_]", "", comparable(name))
