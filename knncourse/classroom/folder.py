"""The course folder: nbgrader's own layout, and the few files that are added to it."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import tzinfo
from itertools import count
from pathlib import Path
from typing import Any

from knncourse.classroom.lock import exclusively
from knncourse.classroom.times import zone_called
from knncourse.course import of_class
from knncourse.errors import CourseError
from knncourse.judge import Course, Lesson
from knncourse.storage import atomic_write, read_json

FORMAT = 1
SETTINGS_FILE = "class.json"
ZONE_FILE = "timezone.txt"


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

    @contextmanager
    def locked(self, command: str) -> Iterator[None]:
        """Every command that writes does so inside this. It can be nested."""
        with exclusively(self.root, command) as is_outermost:
            if is_outermost:
                self.admit_incoming()
            yield

    def admit_incoming(self) -> None:
        """Move whole submissions into `submitted/`, and what they replace into `superseded/`.

        It takes two renames, so a command that is killed between them leaves the rest to the next.
        """
        for work in self.incoming.glob("[!.]*/*"):
            target, shelf = (
                self.root / "submitted" / work.parent.name,
                self.superseded(work.parent.name),
            )
            target.mkdir(parents=True, exist_ok=True)
            if (old := target / work.name).exists():
                shelf.mkdir(parents=True, exist_ok=True)
                places = (shelf / f"{work.name}-{number}" for number in count(1))
                old.rename(next(place for place in places if not place.exists()))
            work.rename(old)
        shutil.rmtree(self.incoming, ignore_errors=True)

    @property
    def incoming(self) -> Path:
        """Holds STUDENT/ASSIGNMENT on its way in, and drafts, whose names begin with a dot."""
        return self.root / ".incoming"

    @property
    def late_policies(self) -> Path:
        return self.root / "late.json"

    @property
    def course(self) -> Course:
        return of_class(self.root)

    @property
    def seed(self) -> str:
        return str(self._settings()["secret_seed"])

    @property
    def zone(self) -> tzinfo | None:
        """Of the class, and of its LMS. None is this machine's."""
        file = self.root / ZONE_FILE
        return zone_called(file.read_text("utf-8-sig").strip()) if file.exists() else None

    def set_zone(self, name: str) -> None:
        atomic_write(self.root / ZONE_FILE, f"{zone_called(name)}\n")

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

    def versions(self, student: str, lesson: Lesson) -> list[Path]:
        """The submissions that were replaced."""
        return sorted(self.superseded(student).glob(f"{lesson.name}-*"))

    def lms(self, lesson: Lesson) -> Path:
        """What `collect` keeps for `export` and `return`."""
        return self.root / "lms" / lesson.name

    def extensions(self, lesson: Lesson) -> Path:
        return self.root / "extensions" / f"{lesson.name}.json"

    def unplaced(self, lesson: Lesson) -> Path:
        return self.root / "unplaced" / f"{lesson.name}.json"

    def _settings(self) -> dict[str, Any]:
        settings = read_json(self.root / SETTINGS_FILE)
        if "secret_seed" not in settings:
            raise CourseError(f"{SETTINGS_FILE} is damaged. Restore it: it holds the class's seed.")
        return settings
