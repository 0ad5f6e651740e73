"""One student's submission of one assignment, and the record of how it was assessed."""

import hashlib
import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

from knncourse import __version__
from knncourse.classroom.archives import Refused
from knncourse.classroom.contents import read_work
from knncourse.classroom.folder import ClassFolder
from knncourse.classroom.work import Work
from knncourse.judge.model import Lesson
from knncourse.storage import atomic_write, read_json

RECORD_FILE = "assessment.json"


@dataclass
class Assessment:
    fingerprint: str = ""
    """Of all that the marks depend on. Empty if the code could not be judged."""
    error: str = ""
    """Why the code could not be judged."""
    scores: dict[str, float | None] = field(default_factory=dict)
    """By exercise or question. None leaves the mark to a person."""
    digests: dict[str, str] = field(default_factory=dict)
    """Of what a person would mark, to tell whether a manual mark is out of date."""
    mistakes: dict[str, str] = field(default_factory=dict)
    flags: list[str] = field(default_factory=list)
    is_verbatim: bool = False

    @classmethod
    def load(cls, autograded: Path) -> "Assessment | None":
        record = read_json(autograded / RECORD_FILE)
        return cls(**record) if record.keys() == cls.__dataclass_fields__.keys() else None

    def save(self, autograded: Path) -> None:
        atomic_write(autograded / RECORD_FILE, json.dumps(asdict(self), indent=1))


@dataclass(frozen=True)
class Submission:
    folder: ClassFolder
    assignment: str
    student: str

    @property
    def lesson(self) -> Lesson:
        return self.folder.course.lesson(self.assignment)

    @property
    def submitted(self) -> Path:
        return self.folder.submitted(self.student, self.lesson)

    @property
    def autograded(self) -> Path:
        return self.folder.autograded(self.student, self.lesson)

    @property
    def notebook(self) -> Path:
        return self.autograded / f"{self.assignment}.ipynb"

    def fingerprint(self, work: Work) -> str:
        master = self.folder.master(self.lesson).read_bytes()
        return digest(__version__, self.folder.seed, master, work.digest)

    def is_current(self, assessment: Assessment) -> bool:
        """Whether assessing it again would give the same marks."""
        try:
            return assessment.fingerprint == self.fingerprint(
                read_work(self.submitted, self.lesson)
            )
        except (Refused, OSError):
            return False


def digest(*things: object) -> str:
    return hashlib.sha256(repr(things).encode()).hexdigest()
