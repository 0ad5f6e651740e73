"""The course folder: nbgrader's own layout, and the few files that are added to it."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from knncourse.course import built_in
from knncourse.errors import CourseError
from knncourse.judge import Course, Lesson
from knncourse.storage import read_json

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
    def course(self) -> Course:
        return built_in()

    @property
    def seed(self) -> str:
        return str(self._settings()["secret_seed"])

    def assignments(self, name: str | None = None) -> list[Lesson]:
        """The named assignment, or all that have submissions."""
        if name:
            return [self.course.lesson(name)]
        return [lesson for lesson in self.course.lessons if self.students_who_submitted(lesson)]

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
