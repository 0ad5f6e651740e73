"""Reads what an instructor hands out: an assignment's zip, or the folder that it unpacks to."""

import lzma
import zlib
from collections.abc import Callable
from pathlib import Path, PurePosixPath, PureWindowsPath
from zipfile import BadZipFile, ZipFile

from knncourse.errors import CourseError
from knncourse.storage import visible_files
from knncourse.student.assignment import ASSIGNMENT_FILE

MAX_BYTES = 500_000_000


def read_handout(place: Path, wanted: Callable[[str], bool] = lambda _: True) -> dict[str, bytes]:
    """The files, by path within the assignment."""
    if not place.exists():
        raise CourseError(f"There is no file {place}.")
    if place.is_dir():
        names = _within_the_assignment(place, {str(path) for path in visible_files(place)})
        return {name: (place / full).read_bytes() for name, full in names.items() if wanted(name)}
    try:
        with ZipFile(place) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
                raise CourseError(f"{place.name} unpacks to over {MAX_BYTES // 10**6} MB.")
            files = {name for name in archive.namelist() if not name.endswith("/")}
            names = _within_the_assignment(place, files)
            return {name: archive.read(full) for name, full in names.items() if wanted(name)}
    except (BadZipFile, zlib.error, lzma.LZMAError, EOFError, RuntimeError):
        raise CourseError(f"{place.name} is damaged, or is not a zip. Download it again.") from None


def _within_the_assignment(place: Path, names: set[str]) -> dict[str, str]:
    paths = {name: PurePosixPath(name.replace("\\", "/")) for name in names}
    if any(".." in path.parts or PureWindowsPath(path).anchor for path in paths.values()):
        raise CourseError(f"{place.name} has a file that points outside its folder.")
    paths = {name: p for name, p in paths.items() if not any(part[0] == "." for part in p.parts)}
    homes = [path.parent for path in paths.values() if path.name == ASSIGNMENT_FILE]
    if len(homes) != 1:
        raise CourseError(
            f"{place.name} is not one assignment. Give the zip that your instructor handed out."
        )
    inside = {name: path for name, path in paths.items() if path.is_relative_to(homes[0])}
    found = {str(path.relative_to(homes[0])): name for name, path in inside.items()}
    return {name: full for name, full in sorted(found.items()) if ":" not in name}
