"""A student's folder. Nothing here replaces work without keeping it."""

import os
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from knncourse import cells, reference
from knncourse.course import CLASS_VARIABLE, built_in, of_class, stub_of
from knncourse.errors import CourseError
from knncourse.judge import Course, Exercise, Lesson
from knncourse.judge.judge import PUBLIC_SEED, Judge
from knncourse.judge.result import Result
from knncourse.merge.files import record_of
from knncourse.merge.records import (
    WHOLE,
    Record,
    digest,
    first_release,
    read_records,
    write_records,
)
from knncourse.source import modules_in
from knncourse.storage import NOTES, atomic_write
from knncourse.student.assignment import ASSIGNMENT_FILE, Assignment, parse_assignment
from knncourse.student.handout import read_handout
from knncourse.student.reset import Reset, reset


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
        """With the instructor's own exercises, in an assignment."""
        if class_folder := os.environ.get(CLASS_VARIABLE):
            is_being_graded = self.root.is_relative_to(Path(class_folder, "autograded"))
            if is_being_graded:
                return of_class(Path(class_folder))
        return self.release.course if self.release else built_in()

    @property
    def knnlib(self) -> Path:
        return self.root / "knnlib"

    @property
    def notes(self) -> Path:
        return self.root / NOTES

    @property
    def release(self) -> Assignment | None:
        """What the instructor released as this folder, or None in self-study."""
        file = self.root / ASSIGNMENT_FILE
        return parse_assignment(file.read_bytes()) if file.exists() else None

    @property
    def assignment(self) -> Lesson | None:
        return self.course.lesson(self.release.name) if self.release else None

    @property
    def lessons(self) -> tuple[Lesson, ...]:
        return (self.assignment,) if self.assignment else self.course.lessons

    def notebook(self, lesson: Lesson) -> Path:
        return self.root / ("" if self.assignment else "notebooks") / f"{lesson.name}.ipynb"

    def judge(self, seed: str = PUBLIC_SEED) -> Judge:
        return Judge(self.course, self.knnlib, seed)

    def points(self) -> dict[str, float]:
        """What the instructor has made each exercise worth. Empty in self-study."""
        release, lesson = self.release, self.assignment
        if not release or not lesson:
            return {}
        if release.points:  # An exercise whose check was deleted is not graded.
            return {each.name: 0.0 for each in lesson.exercises} | release.points
        file = self.notebook(lesson)
        return cells.points(cells.parse(file.read_bytes())) if file.exists() else {}

    def check(self, exercises: Sequence[Exercise], seed: str = PUBLIC_SEED) -> list[Result]:
        points = self.points()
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

    @property
    def given_files(self) -> list[str]:
        return [*self.course.library, *self._notebooks]

    def given_text(self, file: str) -> str:
        """A module or a notebook, as a student first gets it."""
        if file in self._notebooks:
            from knncourse.build.notebooks import as_text, student_notebook  # Slow to import.

            return as_text(student_notebook(built_in().lesson(self._notebooks[file])))
        edited = self.release.edited if self.release else {}
        return edited.get(file) or stub_of(self.course, file)

    def records(self, release: Assignment | None) -> dict[str, Record]:
        """Of the version that each file began as, or was last brought up to."""
        records = dict(first_release())
        if release:
            records[f"{release.name}.ipynb"] = records.get(f"notebooks/{release.name}.ipynb", {})
            records |= release.given
        return records | read_records(self.notes / "given.json")

    def remember(self, records: Mapping[str, Record]) -> None:
        file = self.notes / "given.json"
        built = [lesson for lesson in built_in().lessons if _in_self_study(lesson) in records]
        write_records(file, read_records(file) | dict(records) | _sources_of(built))

    @property
    def is_behind(self) -> bool:
        """Whether `update` has something to bring. This is quick, and builds no notebook."""
        if self.release:
            return self.newer_release() is not None
        if self.root in (reference.SOLUTIONS.resolve(), reference.SOLUTIONS.parent.resolve()):
            return False
        records = self.records(None)
        return any(
            records.get(file, {}).get(WHOLE) != digest(self.given_text(file))
            for file in self.course.library
        ) or any(records.get(file) != each for file, each in _sources_of(self.lessons).items())

    def newer_release(self) -> Path | None:
        """A newer version of this assignment: a zip in or beside the folder, or the exchange's."""
        if not (current := self.release):
            return None
        folders = {self.root, self.root.parent, self.shelf}
        places = [zipped for folder in folders for zipped in folder.glob(f"{current.name}*.zip")]
        with suppress(Exception):  # nbgrader's settings are code, and may fail in any way.
            from knncourse.student.exchange import released

            places += filter(None, [released(self.root)])
        offers = {}
        for place in places:
            with suppress(CourseError, OSError):
                marker = read_handout(place, ASSIGNMENT_FILE.__eq__)[ASSIGNMENT_FILE]
                offers[place] = parse_assignment(marker)
        newer = [
            archive
            for archive, offer in offers.items()
            if offer.name == current.name and offer.released > current.released
        ]
        return max(newer, key=lambda archive: offers[archive].released, default=None)

    @property
    def shelf(self) -> Path:
        """Where a student keeps their assignments."""
        # Windows unzips 02_linear_scan.zip to 02_linear_scan/02_linear_scan.
        parent = self.root.parent
        return parent.parent if parent.name == self.root.name else parent

    def fill_in(self) -> list[Path]:
        """Add the stubs and notebooks that are missing or empty, and return them."""
        paths = {file: self.root / file for file in self.given_files}
        lacking = [file for file, path in paths.items() if not path.exists() or _is_empty(path)]
        texts = {file: self.given_text(file).encode() for file in lacking}
        if texts:  # First, so that no file is ever there without its record.
            self._renew_given_modules()
            self.remember({file: record_of(file, text) for file, text in texts.items()})
        for file, text in texts.items():
            atomic_write(paths[file], text)
        return [paths[file] for file in lacking]

    def reset(self, name: str) -> Reset:
        """Put back an exercise, a lesson's module, a given function or a given file."""
        self.require_a_students_own()
        given = {file: self.given_text(file) for file in self.course.library}
        done = reset(self.root, self.course, given, name)
        if done.name not in self._lesson_files:
            self._renew_given_modules()
        if digest(done.file.read_bytes()) == digest(text := given[done.name]):
            self.remember({done.name: record_of(done.name, text.encode())})
        return done

    def require_a_students_own(self) -> None:
        if self.root == reference.SOLUTIONS.resolve():
            raise CourseError("These are the course's solutions, so they are not changed.")

    def _renew_given_modules(self) -> None:
        """They work only as one set, so a new one brings any that are old and untouched with it."""
        records, renewed = self.records(self.release), {}
        for file in self.course.library.keys() - self._lesson_files:
            path, text = self.root / file, self.given_text(file).encode()
            was = records.get(file, {}).get(WHOLE)
            if path.is_file() and digest(path.read_bytes()) == was != digest(text):
                atomic_write(path, text)
                renewed[file] = record_of(file, text)
        if renewed:
            self.remember(renewed)

    @property
    def _lesson_files(self) -> set[str]:
        return {lesson.file for lesson in self.course.lessons}

    @property
    def _notebooks(self) -> dict[str, str]:
        """Each lesson's name, by the path of its notebook."""
        folder = "" if self.release else "notebooks/"
        return {f"{folder}{lesson.name}.ipynb": lesson.name for lesson in self.lessons}


def _in_self_study(lesson: Lesson) -> str:
    return f"notebooks/{lesson.name}.ipynb"


def _sources_of(lessons: Sequence[Lesson]) -> dict[str, Record]:
    """Records of the texts that notebooks are built from."""
    files = (f"lessons/{lesson.name}.md" for lesson in lessons)
    return {file: {WHOLE: digest(reference.read(file))} for file in files}


def _is_empty(file: Path) -> bool:
    return file.is_file() and not file.stat().st_size
