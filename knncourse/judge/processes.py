"""Starts and ends worker processes: forked from a warm server on Linux, spawned elsewhere."""

import os
import re
import signal
import socket
import struct
import subprocess
import sys
import tempfile
import threading
import weakref
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from typing import IO, Any

CAN_FORK = sys.platform == "linux"
_NUMBER = struct.Struct("<i")

# What Python needs in order to start. The rest of the environment may hold secrets.
_INHERITED = (
    *("PATH", "HOME", "LANG", "LD_LIBRARY_PATH", "OPENBLAS_CORETYPE"),
    *("PYTHONHOME", "PYTHONPATH", "PYTHONUSERBASE", "SYSTEMROOT", "APPDATA", "TEMP"),
    *("USERPROFILE", "LOCALAPPDATA", "MPLCONFIGDIR", "XDG_CACHE_HOME"),
)
_ONE_THREAD = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "NUMBA_NUM_THREADS")

# Each takes from half a second to several, so it is loaded once, ahead of the workers.
_SLOW = {
    b"matplotlib": "matplotlib.pyplot",
    b"numba": "numba",
    b"pandas": "pandas",
    b"scipy": "scipy.special",
    b"sklearn": "sklearn.utils",
}


@dataclass(frozen=True)
class Process:
    pid: int
    requests: IO[bytes]
    replies: IO[bytes]
    end: Callable[[], int]
    """Kills the process and those that it started, and returns its exit code."""


def slow_libraries_in(modules: Iterable[bytes]) -> set[str]:
    imported = re.findall(rb"(?m)^[ \t]*(?:import|from) +(\w+)", b"\n".join(modules))
    return {_SLOW[library] for library in imported if library in _SLOW}


def launch(confined: bool, libraries: tuple[str, ...]) -> Process:
    if not CAN_FORK:
        spares = _spares(os.getpid(), libraries)
        spares.append(_spawn(libraries))
        return spares.pop(0)
    try:
        return _fork_server(os.getpid(), confined, libraries).fork()
    except (OSError, EOFError):  # Something outside the course ended the server.
        _fork_server.cache_clear()
        return _fork_server(os.getpid(), confined, libraries).fork()


def warm_up(libraries: tuple[str, ...] = ()) -> None:
    """Start a process now, so that it is ready by the time a check needs it."""
    if CAN_FORK:
        _fork_server(os.getpid(), False, libraries)
    else:
        _spares(os.getpid(), libraries)


def _start(*options: str, **streams: Any) -> subprocess.Popen[bytes]:
    environment = {name: os.environ[name] for name in _INHERITED if name in os.environ}
    environment |= dict.fromkeys(_ONE_THREAD, "1") | {"PYTHONHASHSEED": "0", "MPLBACKEND": "Agg"}
    # -P keeps the current folder, and any stray numpy.py in it, off the import path.
    return subprocess.Popen(
        [sys.executable, "-P", "-m", "knncourse.worker", *options],
        env=environment,
        cwd=tempfile.gettempdir(),  # Windows will not move a folder that a process is in.
        stderr=subprocess.DEVNULL,
        start_new_session=True,
        **streams,
    )


def _spawn(libraries: tuple[str, ...]) -> Process:
    child = _start(*libraries, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    assert child.stdin and child.stdout

    def end() -> int:
        if sys.platform != "win32":  # There, a worker's job object takes its children with it.
            with suppress(OSError):
                os.killpg(child.pid, signal.SIGKILL)
        child.kill()
        return child.wait()

    return Process(child.pid, child.stdin, child.stdout, end)


@lru_cache(maxsize=4)
def _spares(owner: int, libraries: tuple[str, ...]) -> list[Process]:
    """Without fork, the next worker is started ahead. It ends when its input is closed."""
    return [_spawn(libraries)]


class _ForkServer:
    def __init__(self, confined: bool, libraries: tuple[str, ...]) -> None:
        self.lock = threading.Lock()
        self.line, theirs = socket.socketpair()
        with theirs:
            options = ["--fork-server", *libraries] + ["--confined"] * confined
            self.process = _start(*options, stdin=theirs, stdout=subprocess.DEVNULL)
        weakref.finalize(self, self.line.close)

    def fork(self) -> Process:
        ours, theirs = socket.socketpair()
        with ours, theirs:
            pid = self.ask(0, theirs.fileno())
            return Process(pid, ours.makefile("wb"), ours.makefile("rb"), lambda: self.ask(pid))

    def ask(self, number: int, *descriptors: int) -> int:
        with self.lock:
            try:
                socket.send_fds(self.line, [_NUMBER.pack(number)], descriptors)
                answer = self.line.recv(_NUMBER.size, socket.MSG_WAITALL)
            except BaseException:  # After an interrupt, the next answer would be the wrong one.
                self.line.close()
                raise
        if not answer:
            raise EOFError("the process that starts workers has ended")
        return int(_NUMBER.unpack(answer)[0])


@lru_cache(maxsize=4)
def _fork_server(owner: int, confined: bool, libraries: tuple[str, ...]) -> _ForkServer:
    """Each process that judges has its own, and another for exercises with slow libraries."""
    return _ForkServer(confined, libraries)
