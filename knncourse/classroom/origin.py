"""Where a collected submission came from, and what that system said about it."""

import json
from dataclasses import asdict, dataclass, fields
from datetime import datetime
from enum import StrEnum
from pathlib import Path

from knncourse.errors import CourseError
from knncourse.storage import atomic_write, read_json

ORIGIN_FILE = "origin.json"
SECRET_FILE = "submission_secret.txt"


class TimeSource(StrEnum):
    """From the most to the least trusted."""

    TABLE = "roster"
    FILE_NAME = "file name"
    TIMESTAMP = "timestamp.txt"
    FILE_DATE = "file's date"
    STUDENT = "student's clock"
    UNKNOWN = "unknown"


@dataclass(frozen=True)
class Origin:
    lms: str
    """The system's name, or `folder` for a plain folder."""
    key: str = ""
    """What the system calls the student."""
    upload: int = 0
    """Tells a student's attempts apart, and grows with time. 0 if the system gives none."""
    late: bool | None = None
    """The system's own verdict. Only Canvas gives one."""
    time: datetime | None = None
    time_from: TimeSource = TimeSource.UNKNOWN
    zone: str | None = None
    """The time zone in which the system's times were read, if one was given."""
    local_time: str = ""
    """The time as the system gave it, if that named no zone."""
    version: str | None = None
    """Of the knncourse that made the zip."""
    digest: str = ""
    """Of the work as it was handed in."""
    notes: tuple[str, ...] = ()
    """For a person to review."""
    name: str = ""
    """The name that the system gave the student, or their group."""
    is_anonymous: bool = False
    group: str = ""
    members: tuple[str, ...] = ()
    """The ids of all who share this upload. Each has a copy of it in `submitted/`."""

    @classmethod
    def load(cls, submission: Path) -> "Origin | None":
        """None for work that nbgrader collected, or that was placed by hand."""
        record = read_json(submission / ORIGIN_FILE)
        # The exchange copies whatever a student hands in, so there the file would be theirs.
        if "lms" not in record or came_through_exchange(submission):
            return None
        facts = {field.name: record[field.name] for field in fields(cls) if field.name in record}
        try:
            facts["time"] = datetime.fromisoformat(facts["time"]) if facts.get("time") else None
            facts["time_from"] = TimeSource(facts.get("time_from", TimeSource.UNKNOWN))
            facts |= {key: tuple(facts.get(key, ())) for key in ("notes", "members")}
            return cls(**facts)
        except (TypeError, ValueError):
            raise CourseError(f"{submission / ORIGIN_FILE} is damaged. Delete it.") from None

    def save(self, submission: Path) -> None:
        record = asdict(self) | {"time": self.time and self.time.isoformat(timespec="seconds")}
        atomic_write(submission / ORIGIN_FILE, json.dumps(record, indent=1))


def came_through_exchange(submission: Path) -> bool:
    return (submission / SECRET_FILE).is_file()
