"""Reads and writes the files that the course keeps."""

import json
from pathlib import Path
from typing import Any

from knncourse.errors import CourseError


def read_json(file: Path) -> dict[str, Any]:
    """Empty if the file is missing or is not a JSON object."""
    try:
        return parse_json(file.read_bytes())
    except OSError:
        return {}


def parse_json(data: bytes) -> dict[str, Any]:
    try:
        return dict(json.loads(data))
    except (ValueError, TypeError, RecursionError):
        return {}


def atomic_write(file: Path, content: str | bytes) -> None:
    """Write a file so that, if the process is killed, it is either the old one or the new."""
    if file.is_dir():
        raise CourseError(f"{file} is a folder. Give the name of a file.")
    file.parent.mkdir(parents=True, exist_ok=True)
    draft = file.with_name(f".{file.name}.draft")
    draft.write_bytes(content.encode(errors="replace") if isinstance(content, str) else content)
    if file.exists():
        file.chmod(0o644)  # nbgrader leaves files read-only, and Windows will not replace those.
    draft.replace(file)
