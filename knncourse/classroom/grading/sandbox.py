"""Makes sure, before any student's code runs, that confinement works on this machine."""

import sys
import tempfile
from pathlib import Path

from knncourse import reference
from knncourse.classroom.folder import SETTINGS_FILE, ClassFolder
from knncourse.errors import CourseError
from knncourse.judge.runner import Runner, Target, WorkerError

_PROBE = """
import socket

def is_possible(action):
    try:
        action()
    except PermissionError:
        return False
    return True

for path in {secrets!a}:
    assert not is_possible(lambda: open(path).close()), f"it could read {{path}}"
assert not is_possible(lambda: open(__file__, "a").close()), "it could write outside its folder"
assert not is_possible(lambda: socket.socket().close()), "it could open a socket"
"""


def obstacle(folder: ClassFolder) -> str | None:
    """Why student code cannot be confined here, or None if it can."""
    if sys.platform != "linux":
        return "confinement needs Linux 5.13 or newer"
    secrets = [str(folder.root / SETTINGS_FILE), str(reference.SOLUTIONS / "knnlib/distances.py")]
    with tempfile.TemporaryDirectory() as knnlib:
        Path(knnlib, "probe.py").write_text(_PROBE.format(secrets=secrets))
        try:
            with Runner(Target(Path(knnlib), "knnlib.probe", None, {}, confined=True)) as runner:
                failure = runner.load()
        except WorkerError as error:
            return str(error)
    return (failure.detail or failure.verdict) if failure else None


def require_confinement(folder: ClassFolder, override: str) -> None:
    if reason := obstacle(folder):
        raise CourseError(
            f"Student code cannot be confined here: {reason}.\nGrade on Linux, or use {override} "
            "to run it with all your own rights, in a machine that you can throw away."
        )
