"""Reads and writes the files that the course keeps."""

import json
import os
import secrets
import stat
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path, PurePosixPath
from typing import Any

import psutil

from knncourse.errors import CourseError

NOTES = ".knncourse"
"""In a workspace, the folder for backups and for what the course remembers."""


def read_json(file: Path) -> dict[str, Any]:
    """Empty if the file is missing or is not a JSON object."""
    try:
        return parse_json(file.read_bytes())
    except OSError:
        return {}


def parse_json(data: bytes) -> dict[str, Any]:
    try:
        return dict(json.loads(data))
    except (ValueError, TypeError, RecursionError):
        return {}


def atomic_write(file: Path, content: str | bytes, private: bool = False) -> None:
    """Write a file so that, after a kill, a crash or a full disk, it is the old one or the new.

    A file keeps its permissions. A new one that is `private` can be read by its owner alone.
    """
    if file.is_dir():
        raise CourseError(f"{file} is a folder. Give the name of a file.")
    data = content.encode(errors="replace") if isinstance(content, str) else content
    file.parent.mkdir(parents=True, exist_ok=True)
    _remove_abandoned_drafts(file.parent)
    draft = file.with_name(f".draft-{os.getpid()}-{secrets.token_hex(4)}")
    try:
        draft.touch(mode=0o600 if private else 0o666, exist_ok=False)
        if file.is_file() and not file.is_symlink():
            # nbgrader leaves files read-only, and Windows will not replace those.
            mode = stat.S_IMODE(file.stat().st_mode) | stat.S_IWUSR
            for each in (file, draft):
                with suppress(PermissionError):  # It may be a colleague's, in a shared folder.
                    each.chmod(mode)
        with draft.open("wb") as stream:
            stream.write(data)
            stream.flush()
            os.fsync(stream.fileno())  # A network disk may say only now that it is full.
        draft.replace(file)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(file)) from None
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def provisional_write(file: Path, content: str | bytes) -> Iterator[None]:
    """Write a file, and put it back as it was if what follows is refused."""
    before = file.read_bytes() if file.exists() else None
    atomic_write(file, content)
    try:
        yield
    except CourseError:
        if before is None:
            file.unlink()
        else:
            atomic_write(file, before)
        raise


def _remove_abandoned_drafts(folder: Path) -> None:
    for draft in folder.glob(".draft-*-*"):
        with suppress(ValueError, OverflowError, OSError):
            if not psutil.pid_exists(int(draft.name.split("-")[1])):
                draft.unlink()


def back_up(folder: Path, files: Iterable[str]) -> Path | None:
    """Copy those of some files that exist to a new place under the folder's `.knncourse`."""
    backup = folder / NOTES / "backups" / f"{datetime.now():%Y-%m-%d-%H%M%S}-{secrets.token_hex(2)}"
    for file in files:
        if (folder / file).is_file():
            atomic_write(backup / file, (folder / file).read_bytes())
    return backup if backup.exists() else None


def visible_files(folder: Path, below: str = "") -> list[PurePosixPath]:
    """By path within the folder, without hidden files, Jupyter's checkpoints or Python's caches."""
    found = []
    for parent, folders, names in os.walk(folder / below):
        folders[:] = [name for name in folders if name[0] != "." and name != "__pycache__"]
        found += [Path(parent, name) for name in names if name[0] != "."]
    return sorted(PurePosixPath(f.relative_to(folder).as_posix()) for f in found if f.is_file())
