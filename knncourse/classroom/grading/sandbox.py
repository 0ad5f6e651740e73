"""Makes sure, before any student's code runs, that confinement works on this machine."""

import os
import stat
import sys
import tempfile
from pathlib import Path

from knncourse import checks, reference
from knncourse.classroom.folder import SETTINGS_FILE, ClassFolder
from knncourse.errors import CourseError
from knncourse.judge.connection import Setup, WorkerError
from knncourse.judge.runner import Runner, Target

_PROBE = """
import numpy, socket

def is_possible(action):
    try:
        action()
    except PermissionError:
        return False
    return True

for path in (socket.__file__, numpy.__file__):
    assert is_possible(lambda: open(path).close()), f"it cannot read {{path}}"
for path in {secrets!a}:
    assert not is_possible(lambda: open(path).close()), f"it could read {{path}}"
assert not is_possible(lambda: open({outside!a}, "a").close()), "it could write outside its folder"
assert not is_possible(lambda: socket.socket().close()), "it could open a socket"
"""


def obstacle(folder: ClassFolder, *private: Path) -> str | None:
    """Why student code cannot be kept from the course and any `private` files, or None."""
    if sys.platform != "linux":
        return "confinement needs Linux 5.13 or newer"
    secrets = {
        folder.root: folder.root / SETTINGS_FILE,
        reference.SOLUTIONS: reference.SOLUTIONS / "knnlib/distances.py",
        Path(checks.__file__).parent: Path(checks.__file__),
        **{file.parent: file for file in private},
    }
    with tempfile.TemporaryDirectory() as knnlib, Runner() as runner:
        probe = Path(knnlib, "probe.py")
        probe.write_text(_PROBE.format(secrets=[*map(str, secrets.values())], outside=str(probe)))
        try:
            _shut_out_other_users(list(secrets))
            runner.aim(Target(Setup(Path(knnlib), confined=True), "knnlib.probe"))
            failure = runner.load() or next(iter(runner.slips.values()), None)
        except (WorkerError, OSError, RuntimeError) as error:
            return str(error)
    return (failure.detail.removeprefix("AssertionError: ") or failure.verdict) if failure else None


def _shut_out_other_users(folders: list[Path]) -> None:
    """A folder's group is refused what everyone else may still do, so nobody else loses access."""
    from knncourse.worker.confinement import OUTSIDERS, relies_on_file_modes

    for folder in folders if relies_on_file_modes() else ():
        if (mode := folder.stat().st_mode) & stat.S_IRWXO:
            os.chown(folder, -1, OUTSIDERS)
            folder.chmod(mode & ~stat.S_IRWXG)


def require_confinement(folder: ClassFolder, override: str) -> None:
    if reason := obstacle(folder):
        raise CourseError(
            f"Student code cannot be confined here: {reason}.\nGrade on Linux, or use {override} "
            "to run it with all your own rights, in a machine that you can throw away."
        )
