"""The record of one submission's assessment, as it is stored in `assessments/`."""

import hashlib
import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from knncourse.storage import atomic_write, read_json


@dataclass(frozen=True)
class Answer:
    """A written answer as the student saw it."""

    text: str = ""
    """Markdown. Empty if the question was left blank."""
    attachments: dict[str, Any] = field(default_factory=dict)
    """Its pictures, in the form in which a notebook's cell holds them."""

    @property
    def digest(self) -> str:
        return digest(self.text, self.attachments) if self.attachments else digest(self.text)


@dataclass(frozen=True)
class Check:
    """What the judge found in one exercise."""

    mistakes: list[str] = field(default_factory=list)
    """The named ones, of all the parts that failed."""
    verdict: str = ""
    """HTML: the parts, and a diagnosis of each that failed. It states no score."""
    code: str = ""
    """HTML: the student's function, with the lines that the diagnoses point at."""


@dataclass(frozen=True)
class Flag:
    """Something for the instructor to look at. It changes no mark, and no student sees it."""

    text: str
    about: list[str] = field(default_factory=list)
    """Exercises or questions. A mark by hand on each of them deals with it."""


@dataclass
class Assessment:
    fingerprint: str = ""
    """Of the work and the seed. Empty if the code could not be judged."""
    files: str = ""
    """Of the folder that the work was picked from. While it is the same, so is the work."""
    terms: dict[str, str] = field(default_factory=dict)
    """For each exercise and question, a fingerprint of how the class had set it."""
    grader: str = ""
    """A fingerprint of the software that judged it."""
    error: str = ""
    """Why the code could not be judged."""
    scores: dict[str, float | None] = field(default_factory=dict)
    """By exercise or question. None leaves the mark to a person."""
    digests: dict[str, str] = field(default_factory=dict)
    """Of what a person would mark, to tell whether a manual mark is out of date."""
    module: str = ""
    """The text of the lesson's module."""
    checks: dict[str, Check] = field(default_factory=dict)
    answers: dict[str, Answer | None] = field(default_factory=dict)
    """None if the answer could not be found."""
    flags: list[Flag] = field(default_factory=list)

    @classmethod
    def load(cls, file: Path) -> "Assessment | None":
        """None if there is none. A damaged one is as good as none, since grading makes it anew."""
        record = read_json(file)
        try:
            record["checks"] = {name: Check(**each) for name, each in record["checks"].items()}
            record["flags"] = [Flag(**each) for each in record["flags"]]
            answers = record["answers"].items()
            record["answers"] = {name: each and Answer(**each) for name, each in answers}
            return cls(**record)
        except (KeyError, TypeError, AttributeError):
            return None

    def save(self, file: Path) -> None:
        atomic_write(file, json.dumps(asdict(self), indent=1))


def digest(*things: object) -> str:
    return hashlib.sha256(repr(things).encode()).hexdigest()
