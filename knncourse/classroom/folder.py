"""The course folder: nbgrader's own layout, and the few files that are added to it."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from knncourse import curriculum
from knncourse.errors import CourseError
from knncourse.judge.model import Lesson

FORMAT = 1
SETTINGS_FILE = "class.json"
ORIGIN_FILE = "origin.json"
"""In a collected submission: which system it came from, and what that said about it."""


@dataclass(frozen=True)
class ClassFolder:
    root: Path

    @classmethod
    def open(cls, root: Path) -> "ClassFolder":
        folder = cls(root.resolve())
        if not (folder.root / SETTINGS_FILE).exists():
            raise CourseError(
                "This is not a course folder. Go to yours, "
                "or make one with `knncourse class init DIR`."
            )
        if folder._settings().get("format", 0) > FORMAT:
            raise CourseError("This course folder was made by a newer knncourse. Upgrade yours.")
        return folder

    @property
    def seed(self) -> str:
        return str(self._settings()["secret_seed"])

    def assignments(self, name: str | None = None) -> list[Lesson]:
        """The named assignment, or all that have submissions."""
        if name:
            return [curriculum.find_lesson(name)]
        return [lesson for lesson in curriculum.lessons() if self.students_who_submitted(lesson)]

    def students_who_submitted(self, lesson: Lesson) -> list[str]:
        folders = (self.root / "submitted").glob(f"*/{lesson.name}")
        return sorted(folder.parent.name for folder in folders if folder.is_dir())

    def source(self, lesson: Lesson) -> Path:
        return self.root / "source" / lesson.name

    def release(self, lesson: Lesson) -> Path:
        return self.root / "release" / lesson.name

    def master(self, lesson: Lesson) -> Path:
        """The notebook as it was released, from which each student's is rebuilt."""
        file = self.release(lesson) / f"{lesson.name}.ipynb"
        if not file.exists():
            raise CourseError(
                f"{lesson.name} is not released in this course. "
                f"`knncourse class init . --lesson {lesson.number}` adds it."
            )
        return file

    def submitted(self, student: str, lesson: Lesson) -> Path:
        return self.root / "submitted" / student / lesson.name

    def autograded(self, student: str, lesson: Lesson) -> Path:
        return self.root / "autograded" / student / lesson.name

    def feedback(self, student: str, lesson: Lesson) -> Path:
        return self.root / "feedback" / student / lesson.name

    def superseded(self, student: str) -> Path:
        return self.root / "superseded" / student

    def shelved(self, student: str, lesson: Lesson) -> dict[Path, dict[str, Any]]:
        """The versions that were replaced, each with its origin."""
        versions = sorted(self.superseded(student).glob(f"{lesson.name}-*"))
        return {version: read_json(version / ORIGIN_FILE) for version in versions}

    def extensions(self, lesson: Lesson) -> Path:
        return self.root / "extensions" / f"{lesson.name}.json"

    def unplaced(self, lesson: Lesson) -> Path:
        return self.root / "unplaced" / f"{lesson.name}.json"

    def _settings(self) -> dict[str, Any]:
        settings = read_json(self.root / SETTINGS_FILE)
        if "secret_seed" not in settings:
            raise CourseError(f"{SETTINGS_FILE} is damaged. Restore it: it holds the class's seed.")
        return settings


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


def write_whole(file: Path, content: str | bytes) -> None:
    """Write a file so that, if the process is killed, it is either the old one or the new."""
    if file.is_dir():
        raise CourseError(f"{file} is a folder. Give the name of a file.")
    file.parent.mkdir(parents=True, exist_ok=True)
    draft = file.with_name(f".{file.name}.draft")
    draft.write_bytes(content.encode(errors="replace") if isinstance(content, str) else content)
    if file.exists():
        file.chmod(0o644)  # nbgrader leaves files read-only, and Windows will not replace those.
    draft.replace(file)
