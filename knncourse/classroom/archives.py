"""Lists the files in what a student handed in, through any folders and archives, within limits."""

import io
import os
import re
import tarfile
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from datetime import datetime
from functools import partial
from pathlib import Path, PurePosixPath, PureWindowsPath
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from knncourse.student.manifest import MANIFEST
from knncourse.tables import decode

MAX_BYTES = 100_000_000
"""Of one student's notebooks, modules and archives, once unpacked."""
MAX_FILES = 2_000
MAX_NESTING = 4

_CLUTTER = {"__MACOSX", "__pycache__", "site-packages", "node_modules", "Thumbs.db", "desktop.ini"}
_ARCHIVE = re.compile(r".*\.(zip|7z|rar|tgz|tar|tar[-\d ()]*\.(gz|bz2|xz))", re.I | re.S)
# A student who is asked for a zip may just rename what they have.
_SIGNATURES = {b"PK\3\4": ".zip", b"Rar!": ".rar", b"7z\xbc\xaf": ".7z", b"\x1f\x8b\x08": ".tgz"}
# Windows writes a zip's names in its console's code page, macOS in UTF-8, and neither says so.
_NAME_ENCODINGS = ("cp437", "gb18030", "cp932")
_IS_UTF_8 = 0x800

Files = dict[PurePosixPath, bytes]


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


@dataclass
class Unpacked:
    """One student's modules, notebooks and manifests. An archive counts as a folder."""

    files: Files = field(default_factory=dict)
    unread: dict[PurePosixPath, str] = field(default_factory=dict)
    """What could not be read, with the reason. It may have nothing to do with the work."""


def entries_in_folder(folder: Path) -> Iterator[Entry]:
    """Links are left out: one could point at the solutions, or at a classmate's work."""
    files = []
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if not _is_clutter(name))
        found = (Path(parent, name) for name in sorted(names) if not _is_clutter(name))
        files += [file for file in found if file.is_file() and not file.is_symlink()]
    paths = _decoded(os.fsencode(file.relative_to(folder).as_posix()) for file in files)
    for file, path in zip(files, paths, strict=True):
        status = file.stat()
        modified = datetime.fromtimestamp(status.st_mtime).astimezone()
        yield Entry(_normal(path), status.st_size, modified, partial(_read_file, file))


def entries_in_zip(archive: ZipFile) -> Iterator[Entry]:
    unlabelled = [each for each in archive.infolist() if not each.flag_bits & _IS_UTF_8]
    decoded = _decoded(each.orig_filename.encode("cp437") for each in unlabelled)
    names = dict(zip(unlabelled, decoded, strict=True))
    for member in archive.infolist():
        name, modified = names.get(member, member.filename), None
        with suppress(ValueError):
            modified = datetime(*member.date_time)
        read = partial(_read_member, archive, member, name)
        entry = Entry(_normal(name), member.file_size, modified, read)
        if entry.escapes or (not name.endswith(("/", "\\")) and _is_wanted(entry.path)):
            yield entry


def unpack(entries: Iterable[Entry]) -> Unpacked:
    unpacked, allowance = Unpacked(), _Allowance()

    def take(listed: Iterable[Entry], place: PurePosixPath, depth: int) -> None:
        archives: Files = {}
        for entry in listed:
            if entry.escapes:
                raise Refused(f"the entry {entry.path} points outside its folder")
            is_archive = _ARCHIVE.fullmatch(entry.path.name)
            if is_archive and entry.size > allowance.size:
                unpacked.unread[place / entry.path] = f"{entry.path.name} is too large to look into"
            elif is_archive or _may_be_work(entry.path):
                allowance.spend(entry)
                try:
                    (archives if is_archive else unpacked.files)[place / entry.path] = entry.read()
                except Refused as refusal:
                    unpacked.unread[place / entry.path] = str(refusal)
        for path, data in archives.items():
            if depth == MAX_NESTING:
                raise Refused(f"it has archives nested more than {MAX_NESTING} deep")
            try:
                take(_entries_in(path, data), path, depth + 1)
            except _Unreadable as refusal:
                unpacked.files = {p: d for p, d in unpacked.files.items() if path not in p.parents}
                unpacked.unread[path] = str(refusal)

    take(entries, PurePosixPath(), 0)
    return unpacked


def as_zip(files: Mapping[str, bytes]) -> bytes:
    data = io.BytesIO()
    with ZipFile(data, "w", ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


class _Unreadable(Refused):
    """About one file or archive, and not the whole upload."""


class _Allowance:
    def __init__(self) -> None:
        self.size, self.count = MAX_BYTES, MAX_FILES

    def spend(self, entry: Entry) -> None:
        self.size, self.count = self.size - entry.size, self.count - 1
        if self.size < 0 or self.count < 0:
            raise Refused(f"it unpacks to more than {MAX_BYTES // 10**6} MB or {MAX_FILES:,} files")


def _entries_in(path: PurePosixPath, data: bytes) -> Iterator[Entry]:
    kinds = (kind for signature, kind in _SIGNATURES.items() if data.startswith(signature))
    suffix = next(kinds, path.suffix.lower())
    if suffix in (".7z", ".rar"):
        raise _Unreadable(
            f"{path.name} is a {suffix} archive, which cannot be opened; ask for a zip"
        )
    with _or_unreadable(f"{path.name} is damaged, or is not what its name says"):
        yield from entries_in_zip(ZipFile(io.BytesIO(data))) if suffix == ".zip" else _in_tar(data)


def _in_tar(data: bytes) -> Iterator[Entry]:
    """Each entry must be read, if at all, before the next is asked for."""
    with tarfile.open(
        fileobj=io.BytesIO(data), mode="r|*", encoding="utf-8", errors="replace"
    ) as tar:
        for count, member in enumerate(tar):
            # Unlike a zip, it has to be unpacked even to be listed.
            if member.offset_data + member.size > 5 * MAX_BYTES or count > 50 * MAX_FILES:
                raise _Unreadable("a tar archive in it is too large to look into")
            entry = Entry(_normal(member.name), member.size, None, partial(_read_tar, tar, member))
            if member.isfile() and (entry.escapes or _is_wanted(entry.path)):
                yield entry


@contextmanager
def _or_unreadable(reason: str) -> Iterator[None]:
    try:
        yield
    except Refused:
        raise
    except Exception:  # Each method of compression has errors of its own.
        raise _Unreadable(reason) from None


def _read_file(file: Path) -> bytes:
    with _or_unreadable(f"{file.name} cannot be read"):
        return file.read_bytes()


def _read_member(archive: ZipFile, member: ZipInfo, name: str) -> bytes:
    reason = f"{name} is damaged, has a password, or is compressed in an unusual way"
    with _or_unreadable(reason), archive.open(member) as stream:
        return stream.read(member.file_size + 1)  # Never more than the size that was counted.


def _read_tar(tar: tarfile.TarFile, member: tarfile.TarInfo) -> bytes:
    with _or_unreadable(f"{member.name} is damaged"):
        stream = tar.extractfile(member)
        return stream.read() if stream else b""


def _decoded(names: Iterable[bytes]) -> list[str]:
    """Those that are not UTF-8 are decoded together: one is too short to show its encoding."""
    listed = [name.replace(b"\n", b"_") for name in names]
    texts = {name: name.decode(errors="replace") for name in listed}
    if others := [name for name, text in texts.items() if text.encode() != name]:
        texts |= zip(others, decode(b"\n".join(others), _NAME_ENCODINGS).split("\n"), strict=False)
    return [texts[name] for name in listed]


def _normal(name: str) -> PurePosixPath:
    return PurePosixPath(unicodedata.normalize("NFC", name).replace("\\", "/"))


def _may_be_work(path: PurePosixPath) -> bool:
    return path.suffix.lower() in (".py", ".ipynb") or path.name == MANIFEST


def _is_wanted(path: PurePosixPath) -> bool:
    return bool(path.parts) and not any(map(_is_clutter, path.parts))


def _is_clutter(name: str) -> bool:
    return name.startswith(".") or name in _CLUTTER
