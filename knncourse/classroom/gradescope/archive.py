"""The autograder's zip: two scripts, this very copy of the course, and one assignment."""

import io
import json
import re
import tomllib
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import knncourse
from knncourse import cells, reference
from knncourse.classroom.folder import SETTINGS_FILE, ClassFolder
from knncourse.course import OWN_FOLDER
from knncourse.judge import Lesson
from knncourse.storage import atomic_write

COURSE_FOLDER = "course"

_PACKAGE = Path(knncourse.__file__).parent
_NOT_SHIPPED = {"__pycache__", ".ipynb_checkpoints", "node_modules"}
_PIN = re.compile(r"[\w.-]+==\d+(\.\d+)*(\.?(a|b|rc|post|dev)\d+)*\n")
_PROJECT = """\
[project]
name = "knncourse"
version = "{version}"
dependencies = {dependencies}
scripts = {{ knncourse = "knncourse.cli:main" }}

[build-system]
requires = ["hatchling>=1.27"]
build-backend = "hatchling.build"
"""


def write_autograder(folder: ClassFolder, lesson: Lesson, file: Path) -> float:
    """Returns the points that it gives out."""
    with folder.locked("class gradescope"):
        master = cells.parse(folder.master(lesson).read_bytes())
        contents = {**(scripts := _scripts()), **_software(), **_assignment(folder, lesson)}
    packed = io.BytesIO()
    with ZipFile(packed, "w") as archive:
        for name, content in contents.items():
            entry = ZipInfo(name)
            entry.create_system = 3  # Unix, or the mode is lost from a zip made on Windows.
            entry.external_attr = (0o100755 if name in scripts else 0o100644) << 16
            archive.writestr(entry, content, ZIP_DEFLATED)
    atomic_write(file, packed.getvalue(), private=True)
    points = cells.points(master)
    return sum(points.get(exercise.name, 0) for exercise in lesson.exercises)


def _scripts() -> dict[str, bytes]:
    # Read as text, since a clone on Windows may have line ends that bash does not take.
    files = (Path(__file__).with_name("files") / name for name in ("setup.sh", "run_autograder"))
    return {file.name: file.read_text("utf-8").encode() for file in files}


def _software() -> dict[str, bytes]:
    """A project that pip can install, whether this copy is a clone or came from a wheel."""
    clone = _PACKAGE.with_name("pyproject.toml")
    if reference.SOLUTIONS.parent == _PACKAGE:
        needs = [each for each in metadata.requires("knncourse") or () if "extra ==" not in each]
    else:
        needs = tomllib.loads(clone.read_text("utf-8"))["project"]["dependencies"]
    project = _PROJECT.format(version=knncourse.__version__, dependencies=json.dumps(needs))
    versions = {f"{each.name}=={each.version}\n" for each in metadata.distributions()}
    return {
        "pyproject.toml": project.encode(),
        "versions.txt": "".join(sorted(filter(_PIN.fullmatch, versions))).encode(),
        **dict(_files(_PACKAGE, "knncourse")),
        **dict(_files(reference.SOLUTIONS, "knncourse/solutions")),
    }


def _assignment(folder: ClassFolder, lesson: Lesson) -> dict[str, bytes]:
    """No roster, no submission and no mark."""
    return {
        f"{COURSE_FOLDER}/{SETTINGS_FILE}": (folder.root / SETTINGS_FILE).read_bytes(),
        **dict(_files(folder.release(lesson), f"{COURSE_FOLDER}/release/{lesson.name}")),
        **dict(_files(folder.root / OWN_FOLDER, f"{COURSE_FOLDER}/{OWN_FOLDER}")),
    }


def _files(folder: Path, name: str) -> Iterator[tuple[str, bytes]]:
    for file in sorted(folder.rglob("*")):
        path = file.relative_to(folder)
        if file.is_file() and _NOT_SHIPPED.isdisjoint(path.parts):
            yield f"{name}/{path.as_posix()}", file.read_bytes()
