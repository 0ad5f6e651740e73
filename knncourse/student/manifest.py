"""`submission.json`, which says what a student's zip was made for, and when."""

import json
from contextlib import suppress
from dataclasses import asdict, dataclass
from datetime import UTC, datetime

from knncourse.storage import parse_json

MANIFEST = "submission.json"
FORMAT = 1


@dataclass(frozen=True)
class Manifest:
    lesson: str
    version: str | None
    """Of the knncourse that made the zip."""
    created: datetime | None
    """By the student's own clock."""
    format: int = FORMAT

    @classmethod
    def parse(cls, content: bytes) -> "Manifest | None":
        """None if it is some other file. A fact that is damaged is unknown: it costs no work."""
        record, created = parse_json(content), None
        if not isinstance(record.get("format"), int):
            return None
        with suppress(KeyError, TypeError, ValueError, OverflowError):
            created = datetime.fromisoformat(record["created"]).astimezone(UTC)
        version = record.get("version")
        return cls(
            lesson=str(record.get("lesson")),
            version=version if isinstance(version, str) else None,
            created=created,
            format=record["format"],
        )

    def as_text(self) -> str:
        created = self.created and self.created.isoformat(timespec="seconds")
        return json.dumps(asdict(self) | {"created": created}, indent=1)
