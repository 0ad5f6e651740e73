"""What was given, as digests: enough to tell the course's text from what a person wrote."""

import hashlib
import json
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from knncourse.storage import atomic_write, read_json

Record = dict[str, str]
"""Of one file: the digest of each statement or cell, by its key and in order."""

WHOLE = "*"
"""The key of the digest of the whole file."""


@dataclass
class Merged:
    content: bytes
    changes: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    """What a person should look at."""


def digest(content: str | bytes) -> str:
    """Line endings and space at the ends of lines make no difference."""
    data = content.encode(errors="replace") if isinstance(content, str) else content
    plain = b"\n".join(line.rstrip() for line in data.strip().splitlines())
    return hashlib.sha256(plain).hexdigest()[:10]


def as_records(stored: object) -> dict[str, Record]:
    """By file. Whatever is not a record is passed over."""
    if not isinstance(stored, dict):
        return {}
    return {
        file: record
        for file, record in stored.items()
        if isinstance(record, dict) and all(isinstance(each, str) for each in record.values())
    }


def read_records(file: Path) -> dict[str, Record]:
    return as_records(read_json(file).get("files"))


def write_records(file: Path, records: dict[str, Record]) -> None:
    if read_records(file) != records:
        atomic_write(file, json.dumps({"format": 1, "files": records}, indent=0))


@cache
def first_release() -> dict[str, Record]:
    """Release 0.1.0 kept no records, so those of its files come with the course.

    They are by path within a workspace, and under `source/` a notebook has its model answers.
    """
    return read_records(Path(__file__).with_name("given-0.1.0.json"))
