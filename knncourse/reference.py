"""The finished `knnlib` and the lesson sources, and the stubs that are made from them."""

from collections.abc import Collection
from pathlib import Path

from knncourse.source import function_source, modules_in, with_stubs, without_markers

_PACKAGE = Path(__file__).parent
# An installed course carries its own copy. In a clone, the folder is beside the package.
SOLUTIONS = (
    _PACKAGE / "solutions" if (_PACKAGE / "solutions").is_dir() else _PACKAGE.parent / "solutions"
)


def library_files() -> list[str]:
    """Every file of `knnlib`, as a path within a workspace."""
    return [file.relative_to(SOLUTIONS).as_posix() for file in modules_in(SOLUTIONS / "knnlib")]


def read(file: str) -> str:
    return (SOLUTIONS / file).read_text(encoding="utf-8")


def stubbed(file: str, keep: Collection[str] = ()) -> str:
    return with_stubs(read(file), keep)


def solution(file: str, name: str) -> str:
    """One finished function, without its markers."""
    return function_source(unmarked(file), name)


def unmarked(file: str) -> str:
    return without_markers(read(file))
