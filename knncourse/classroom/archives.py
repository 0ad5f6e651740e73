"""Lists the files in what a student handed in, through any folders and zips, within limits."""

import io
import unicodedata
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from os import walk
from pathlib import Path, PurePosixPath, PureWindowsPath
from zipfile import BadZipFile, ZipFile, ZipInfo

from knncourse.student.submission import MANIFEST

MAX_BYTES = 100_000_000
"""Of one student's notebooks, modules and zips, once unpacked."""
MAX_FILES = 2_000
MAX_NESTING = 4

_CLUTTER = {"__MACOSX", "__pycache__", "site-packages", "node_modules", "Thumbs.db", "desktop.ini"}


class Refused(Exception):
    """Why a submission cannot be taken. The others are not affected."""


@dataclass(frozen=True)
class Entry:
    """A file that has not been read yet."""

    path: PurePosixPath
    size: int
    modified: datetime | None
    """With no time zone, if it comes from a zip."""
    read: Callable[[], bytes]

    @property
    def escapes(self) -> bool:
        return ".." in self.path.parts or bool(PureWindowsPath(self.path).anchor)


def entries_in_folder(folder: Path) -> Iterator[Entry]:
    """Links are left out: one could point at the solutions, or at a classmate's work."""
    for parent, folders, names in walk(folder):
        folders[:] = sorted(name for name in folders if not _is_clutter(name))
        for file in (Path(parent, name) for name in sorted(names) if not _is_clutter(name)):
            if file.is_file() and not file.is_symlink():
                status = file.stat()
                modified = datetime.fromtimestamp(status.st_mtime).astimezone()
                path = _normal(file.relative_to(folder).as_posix())
                yield Entry(path, status.st_size, modified, file.read_bytes)


def entries_in_zip(archive: ZipFile) -> Iterator[Entry]:
    for member in archive.infolist():
        name, modified = member.filename, None
        if not member.flag_bits & 0x800:
            with suppress(UnicodeError):  # macOS writes names in UTF-8 and does not say so.
                name = name.encode("cp437").decode()
        with suppress(ValueError):
            modified = datetime(*member.date_time)
        entry = Entry(_normal(name), member.file_size, modified, partial(_read, archive, member))
        is_file = not name.endswith(("/", "\\"))
        if entry.escapes or (is_file and not any(map(_is_clutter, entry.path.parts))):
            yield entry


def unpack(entries: Iterable[Entry]) -> dict[PurePosixPath, bytes]:
    """One student's modules, notebooks and manifests. A zip counts as a folder."""
    files: dict[PurePosixPath, bytes] = {}
    waiting = [(PurePosixPath(), 0, entries)]
    size = count = 0
    while waiting:
        place, depth, listed = waiting.pop()
        for entry in listed:
            suffix = entry.path.suffix.lower()
            if entry.escapes:
                raise Refused(f"the entry {entry.path} points outside its folder")
            if suffix not in (".py", ".ipynb", ".zip") and entry.path.name != MANIFEST:
                continue
            size, count = size + entry.size, count + 1
            if size > MAX_BYTES or count > MAX_FILES:
                limit = f"{MAX_BYTES // 10**6} MB or {MAX_FILES:,} files"
                raise Refused(f"it unpacks to more than {limit}")
            if suffix != ".zip":
                files[place / entry.path] = entry.read()
            elif depth == MAX_NESTING:
                raise Refused(f"it has zips nested more than {MAX_NESTING} deep")
            else:
                waiting.append((place / entry.path, depth + 1, entries_in_zip(_open(entry))))
    return files


def _open(entry: Entry) -> ZipFile:
    try:
        return ZipFile(io.BytesIO(entry.read()))
    except (BadZipFile, ValueError, NotImplementedError):
        raise Refused(f"{entry.path.name} is damaged, or is not a zip") from None


def _read(archive: ZipFile, member: ZipInfo) -> bytes:
    try:
        with archive.open(member) as stream:
            return stream.read(member.file_size + 1)  # Never more than the size that was counted.
    except (BadZipFile, RuntimeError, zlib.error, EOFError, OSError, ValueError):
        raise Refused(f"{member.filename} is damaged or has a password") from None


def _normal(name: str) -> PurePosixPath:
    return PurePosixPath(unicodedata.normalize("NFC", name).replace("\\", "/"))


def _is_clutter(name: str) -> bool:
    return name.startswith(".") or name in _CLUTTER
