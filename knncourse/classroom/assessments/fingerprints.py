"""Digests of all that decides a mark, so that a change to any of it has the work judged again."""

import hashlib
import os
import re
import stat
import sys
from functools import cache
from importlib import metadata
from pathlib import Path

import knncourse
from knncourse import cells
from knncourse.classroom.archives import MAX_BYTES
from knncourse.classroom.assessments.record import digest
from knncourse.classroom.folder import ClassFolder
from knncourse.classroom.origin import ORIGIN_FILE
from knncourse.judge import Course, Lesson

_PACKAGE = Path(knncourse.__file__).parent
_DECIDING = (
    *("checks", "geometry", "data", "judge", "worker", "feedback", "own", "source.py"),
    *("classroom/grading", "classroom/assessments", "classroom/contents.py"),
)
_IMPORT = re.compile(r"^\s*(?:from|import) +(\w+)", re.M)


def files(folder: Path, seed: str) -> str:
    """Ten times as quick as picking out the work. Data files can be large, so they are not read."""
    found: list[object] = [seed]
    for parent, _, names in sorted(os.walk(folder)):
        for name in sorted({*names} - {"timestamp.txt", ORIGIN_FILE}):
            file = Path(parent, name)
            status = file.lstat()
            found += [parent.removeprefix(str(folder)), name, status.st_size]
            is_text = name.endswith((".py", ".ipynb")) and status.st_size < MAX_BYTES
            if is_text and stat.S_ISREG(status.st_mode):
                found.append(hashlib.sha256(file.read_bytes()).digest())
            else:
                found.append(status.st_mtime_ns)
    return digest(*found)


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
    sources = (
        file
        for place in (_PACKAGE / name for name in _DECIDING)
        for file in sorted((place, *place.rglob("*")))
        if file.suffix in (".py", ".html")
    )
    return digest(*(file.read_bytes() for file in sources))


@cache
def _library(course: Course) -> str:
    return digest(sorted(course.library.items()))


@cache
def _version(library: str) -> str | None:
    try:
        return metadata.version(library)
    except metadata.PackageNotFoundError:
        return None
