"""Digests of all that decides a mark, so that a change to any of it has the work judged again."""

import re
import sys
from functools import cache
from importlib import metadata
from pathlib import Path

import knncourse
from knncourse import cells
from knncourse.classroom.assessments.record import digest
from knncourse.classroom.folder import ClassFolder
from knncourse.judge import Course, Lesson

_PACKAGE = Path(knncourse.__file__).parent
_DECIDING = (
    *("checks", "geometry", "data", "judge", "worker", "feedback", "source.py"),
    *("classroom/grading", "classroom/assessments"),
)
_IMPORT = re.compile(r"^\s*(?:from|import) +(\w+)", re.M)


def terms(folder: ClassFolder, lesson: Lesson, master: list[cells.Cell]) -> dict[str, str]:
    """For each exercise and question, what the instructor has decided about it."""
    own = {file.stem: file.read_bytes() for file in folder.root.glob(f"own/{lesson.name}/*.py")}
    points = cells.points(master)
    return {name: digest(float(points[name]), own.get(name)) for name in points}


def grader(course: Course, lesson: Lesson, module: str) -> str:
    """The checks, the judge and the given library, and the libraries that they or `module` use."""
    libraries = {"numpy", *_IMPORT.findall(module)}
    libraries.update(*(exercise.libraries for exercise in lesson.exercises))
    versions = [_version(name) for name in sorted(libraries - sys.stdlib_module_names)]
    return digest(_software(), _library(course), sys.version_info[:2], versions)


@cache
def _software() -> str:
    files = (
        file
        for place in (_PACKAGE / name for name in _DECIDING)
        for file in sorted((place, *place.rglob("*")))
        if file.suffix in (".py", ".html")
    )
    return digest(*(file.read_bytes() for file in files))


@cache
def _library(course: Course) -> str:
    return digest(sorted(course.library.items()))


@cache
def _version(library: str) -> str | None:
    try:
        return metadata.version(library)
    except metadata.PackageNotFoundError:
        return None
