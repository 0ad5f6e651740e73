"""Opens a download, and finds out which system made it."""

import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from knncourse.classroom.archives import Entry, entries_in_folder, entries_in_zip
from knncourse.classroom.lms import PLAIN, SYSTEMS
from knncourse.classroom.lms.system import System, renamed
from knncourse.course import built_in
from knncourse.errors import CourseError

_STUDENTS_OWN = re.compile(r"knnlib|notebooks|\d\d_.*|.*\.(py|ipynb)")


@dataclass(frozen=True)
class Download:
    system: System
    entries: list[Entry]
    """Those that are named as the system names uploads."""
    strays: dict[str, str]
    """The files that are nobody's, with the reason."""


@contextmanager
def open_download(path: Path) -> Iterator[Download]:
    with ExitStack() as stack:
        if not path.exists():
            raise CourseError(f"There is no file or folder called {path}.")
        try:
            archive = None if path.is_dir() else stack.enter_context(ZipFile(path))
        except (BadZipFile, ValueError, NotImplementedError):
            raise CourseError(
                f"{path} is not a zip that can be read. "
                "Download it again, or unpack it and give the folder."
            ) from None
        yield _sorted_out(list(entries_in_zip(archive) if archive else entries_in_folder(path)))


def _sorted_out(entries: list[Entry]) -> Download:
    strays = {str(entry.path): "it points outside its folder" for entry in entries if entry.escapes}
    entries = _unwrapped([entry for entry in entries if not entry.escapes])
    system = _maker(entries)
    tops = _tops(entries)
    is_an_assignment = any(tops == {lesson.name} for lesson in built_in().lessons)
    if system is PLAIN and (is_an_assignment or tops & {"knnlib", "class.json"}):
        raise CourseError("Give an LMS download, or a folder with one entry for each student.")
    named = _named_by(system, entries)
    others = {str(entry.path) for entry in entries} - {str(entry.path) for entry in named}
    strays |= dict.fromkeys(
        sorted(others - {*system.own_files}), "its name does not say whose it is"
    )
    return Download(system, named, strays)


def _maker(entries: list[Entry]) -> System:
    """The first system that accounts for half of what is at the top."""
    half = max(len(_tops(entries)), 1) / 2
    fitting = (each for each in SYSTEMS.values() if len(_tops(_named_by(each, entries))) >= half)
    return next(fitting, PLAIN)


def _unwrapped(entries: list[Entry]) -> list[Entry]:
    """The download may have been unpacked into a folder, and that folder zipped again."""
    if len(_tops(entries)) != 1 or any(len(entry.path.parts) < 2 for entry in entries):
        return entries
    inside = [renamed(entry, "/".join(entry.path.parts[1:])) for entry in entries]
    tops = _tops(inside)
    is_a_class = len(tops) > 1 and not any(map(_STUDENTS_OWN.fullmatch, tops))
    is_wrapped = _maker(entries) is PLAIN and (is_a_class or _maker(inside) is not PLAIN)
    return inside if is_wrapped else entries


def _named_by(system: System, entries: list[Entry]) -> list[Entry]:
    return [entry for entry in entries if system.file_name.fullmatch(str(entry.path))]


def _tops(entries: list[Entry]) -> set[str]:
    return {entry.path.parts[0] for entry in entries}
