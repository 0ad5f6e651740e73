"""What of a student's code is graded, and how it is laid out, for `submit` and the grader."""

from collections.abc import Mapping
from pathlib import Path, PurePosixPath

from knncourse.judge import Course
from knncourse.source import with_stubs

MAX_MODULE_BYTES = 1_000_000
"""Of all the modules together."""


def is_graded(path: PurePosixPath) -> bool:
    """Whether a file, by its path within a workspace, goes to the judge."""
    is_hidden = any(part.startswith(".") for part in path.parts)
    return path.parts[:1] == ("knnlib",) and path.suffix == ".py" and not is_hidden


def stage(course: Course, modules: Mapping[str, bytes], folder: Path) -> Path:
    """Fill an empty folder, with stubs for any modules not handed in. Returns its `knnlib`."""
    lacking = course.library.keys() - modules.keys()
    stubs = {file: with_stubs(course.library[file]).encode() for file in lacking}
    for file, content in (stubs | dict(modules)).items():
        (folder / file).parent.mkdir(parents=True, exist_ok=True)
        (folder / file).write_bytes(content)
    return folder / "knnlib"
