"""A student's folder. Nothing here replaces work without keeping it."""

import json
import shutil
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from importlib.util import decode_source
from pathlib import Path
from typing import Self

from knncourse import cells, reference
from knncourse.course import built_in
from knncourse.errors import CourseError
from knncourse.judge import Course, Exercise, Lesson
from knncourse.judge.judge import PUBLIC_SEED, Judge
from knncourse.judge.result import Result
from knncourse.source import function_source, modules_in, with_function

ASSIGNMENT_FILE = "assignment.json"
"""Marks a folder that an instructor released: one notebook, with `knnlib` beside it."""


@dataclass(frozen=True)
class Workspace:
    root: Path

    @classmethod
    def nearest(cls, start: Path) -> Self | None:
        start = start.resolve()
        roots = (folder for folder in (start, *start.parents) if (folder / "knnlib").is_dir())
        return next(map(cls, roots), None)

    @classmethod
    def here(cls) -> Self:
        if found := cls.nearest(Path.cwd()):
            return found
        raise CourseError(
            "There is no knnlib folder here or above. Go to your workspace, "
            "or make one with `knncourse init DIR`."
        )

    @property
    def course(self) -> Course:
        return built_in()

    @property
    def knnlib(self) -> Path:
        return self.root / "knnlib"

    @property
    def notes(self) -> Path:
        """Where the course keeps backups and remembers which hints were shown."""
        return self.root / ".knncourse"

    @property
    def assignment(self) -> Lesson | None:
        """The lesson that this folder was released for, or None in self-study."""
        file = self.root / ASSIGNMENT_FILE
        if not file.exists():
            return None
        try:
            return self.course.lesson(json.loads(file.read_bytes())["assignment"])
        except (ValueError, LookupError, TypeError, AttributeError):
            raise CourseError(f"{file} is damaged. Copy it from the release again.") from None

    @property
    def lessons(self) -> tuple[Lesson, ...]:
        return (self.assignment,) if self.assignment else self.course.lessons

    def notebook(self, lesson: Lesson) -> Path:
        return self.root / ("" if self.assignment else "notebooks") / f"{lesson.name}.ipynb"

    def judge(self, seed: str = PUBLIC_SEED) -> Judge:
        return Judge(self.course, self.knnlib, seed)

    def check(self, exercises: Sequence[Exercise], seed: str = PUBLIC_SEED) -> list[Result]:
        """In an assignment, each exercise is worth what the instructor's notebook says."""
        points = {}
        if self.assignment and (file := self.notebook(self.assignment)).exists():
            points = cells.points(cells.parse(file.read_bytes()))
        with self.judge(seed) as judge:
            return [
                judge.check(each).worth(points.get(each.name, each.points)) for each in exercises
            ]

    def snapshot(self) -> dict[Path, bytes]:
        files = {}
        for file in modules_in(self.knnlib):
            with suppress(FileNotFoundError):  # Editors save by replacing the file.
                files[file] = file.read_bytes()
        return files

    def fill_in(self) -> list[Path]:
        """Add the stubs and notebooks that are missing, and return them."""
        added = [
            _create(self.root / file, reference.stubbed(file))
            for file in reference.library_files()
            if not (self.root / file).exists()
        ]
        for lesson in self.lessons:
            if not self.notebook(lesson).exists():
                from knncourse.build.notebooks import as_text, student_notebook  # Slow to import.

                added.append(_create(self.notebook(lesson), as_text(student_notebook(lesson))))
        return added

    def reset(self, exercises: list[Exercise]) -> Path | None:
        """Put back the stubs of some exercises of one lesson. Returns the backup."""
        if self.root == reference.SOLUTIONS.resolve():
            raise CourseError("These are the course's solutions, so they are not reset.")
        lesson = self.course.lesson_of(exercises[0])
        file, source = self.root / lesson.file, reference.stubbed(lesson.file)
        if not file.exists():
            _create(file, source)
            return None
        if len(exercises) == 1:
            name = exercises[0].name
            try:
                current = decode_source(file.read_bytes())
            except (SyntaxError, UnicodeError):
                raise CourseError(
                    f"{lesson.file} is not saved as UTF-8. Save it as UTF-8, "
                    f"or reset all of it with `knncourse reset {lesson.number}`."
                ) from None
            source = with_function(current, name, function_source(source, name))
        backup = self._back_up(file)
        file.write_text(source, encoding="utf-8")
        return backup

    def next_hints(self, exercise: Exercise) -> tuple[str, ...]:
        """The hints shown so far, and one more."""
        record = self.notes / "hints" / exercise.name
        record.parent.mkdir(parents=True, exist_ok=True)
        with record.open("a") as tally:
            tally.write("|")
        return exercise.hints[: record.stat().st_size]

    def _back_up(self, file: Path) -> Path:
        backups = self.notes / "backups"
        backups.mkdir(parents=True, exist_ok=True)
        folder = tempfile.mkdtemp(prefix=f"{datetime.now():%Y-%m-%d-%H%M}-", dir=backups)
        return Path(shutil.copy2(file, folder))


def _create(file: Path, text: str) -> Path:
    file.parent.mkdir(parents=True, exist_ok=True)
    with file.open("x", encoding="utf-8", newline="\n") as stream:
        stream.write(text)
    return file
