"""What a folder would hold if a command were killed, for every moment at which that matters."""

import multiprocessing
import os
import shutil
import sys
import tempfile
from pathlib import Path

import pytest

_CHANGES = {"os.rename", "os.remove", "os.rmdir", "os.mkdir", "os.link", "os.symlink"}


def killed_at_every_write(folder, command):
    """Run `command()` once, and return a copy of `folder` as each possible kill would leave it.

    A copy is made before each change to a file, before each commit to a gradebook, and with each
    file that is opened for writing still empty. `folder` itself ends up as the command leaves it.
    The command runs in a fork, and writes made by further processes are not seen.
    """
    if not hasattr(os, "fork"):
        pytest.skip("needs fork")
    folder = Path(folder).resolve()
    copies = Path(tempfile.mkdtemp(prefix="killed-", dir=folder.parent))
    process = multiprocessing.get_context("fork").Process(
        target=_watch, args=(folder, command, copies)
    )
    process.start()
    process.join()
    assert process.exitcode == 0, "the command failed"
    return [copy / folder.name for copy in sorted(copies.iterdir())]


def contents(folder):
    """Every file's bytes, by its path within the folder."""
    files = (file for file in sorted(Path(folder).rglob("*")) if file.is_file())
    return {file.relative_to(folder).as_posix(): file.read_bytes() for file in files}


def _watch(folder, command, copies):
    seen, watcher, is_copying = set(), os.getpid(), False

    def copy(emptied=None):
        nonlocal is_copying
        if is_copying or os.getpid() != watcher:
            return
        is_copying = True
        files = contents(folder) | ({emptied: b""} if emptied else {})
        files = {name: data for name, data in files.items() if not name.startswith(".lock")}
        if (state := hash(frozenset(files.items()))) not in seen:
            seen.add(state)
            target = shutil.copytree(folder, copies / f"{len(seen):04}" / folder.name, True)
            if emptied:
                (target / emptied).write_bytes(b"")
        is_copying = False

    def hook(event, arguments):
        if is_copying:
            return
        if event in _CHANGES:
            copy()
        elif event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR):
            copy()
            if arguments[2] & (os.O_TRUNC | os.O_EXCL) and not isinstance(arguments[0], int):
                file = Path(os.fsdecode(arguments[0])).resolve()
                if file.is_relative_to(folder) and file.parent.is_dir() and not file.is_dir():
                    copy(file.relative_to(folder).as_posix())

    if sqlalchemy := sys.modules.get("sqlalchemy"):
        sqlalchemy.event.listen(sqlalchemy.Engine, "commit", lambda _: copy())
    sys.addaudithook(hook)
    command()
    assert not is_copying, "a copy failed, and the command swallowed the error"
