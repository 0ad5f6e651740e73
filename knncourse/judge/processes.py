"""Starts and ends worker processes: forked from a warm server on Linux, spawned elsewhere."""

import atexit
import os
import socket
import struct
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from typing import IO, Any

import psutil

CAN_FORK = sys.platform == "linux"
_NUMBER = struct.Struct("<i")

# What Python needs in order to start. The rest of the environment may hold secrets.
_INHERITED = (
    *("PATH", "HOME", "LANG", "LD_LIBRARY_PATH", "OPENBLAS_CORETYPE"),
    *("PYTHONHOME", "PYTHONPATH", "PYTHONUSERBASE", "SYSTEMROOT", "APPDATA", "TEMP"),
)
_ONE_THREAD = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "NUMBA_NUM_THREADS")


@dataclass(frozen=True)
class Process:
    pid: int
    requests: IO[bytes]
    replies: IO[bytes]
    end: Callable[[], int]
    """Kills the process and those that it started, and returns its exit code."""


def launch(confined: bool, libraries: tuple[str, ...]) -> Process:
    if not CAN_FORK:
        return _spawn()
    try:
        return _fork_server(os.getpid(), confined, libraries).fork()
    except (OSError, EOFError):  # Something outside the course ended the server.
        _fork_server.cache_clear()
        return _fork_server(os.getpid(), confined, libraries).fork()


def warm_up(libraries: tuple[str, ...] = ()) -> None:
    """Start the fork server now, so that it is ready by the time a check needs it."""
    if CAN_FORK:
        _fork_server(os.getpid(), False, libraries)


def _start(*options: str, **streams: Any) -> subprocess.Popen[bytes]:
    environment = {name: os.environ[name] for name in _INHERITED if name in os.environ}
    environment |= dict.fromkeys(_ONE_THREAD, "1") | {"PYTHONHASHSEED": "0"}
    # -P keeps the current folder, and any stray numpy.py in it, off the import path.
    return subprocess.Popen(
        [sys.executable, "-P", "-m", "knncourse.worker", *options],
        env=environment,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
        **streams,
    )


def _spawn() -> Process:
    child = _start(stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    assert child.stdin and child.stdout

    def end() -> int:
        with suppress(psutil.Error):
            for descendant in psutil.Process(child.pid).children(recursive=True):
                descendant.kill()
        child.kill()
        return child.wait()

    return Process(child.pid, child.stdin, child.stdout, end)


class _ForkServer:
    def __init__(self, confined: bool, libraries: tuple[str, ...]) -> None:
        self.lock = threading.Lock()
        self.line, theirs = socket.socketpair()
        with theirs:
            options = ["--fork-server", *libraries] + ["--confined"] * confined
            self.process = _start(*options, stdin=theirs, stdout=subprocess.DEVNULL)
        atexit.register(self.line.close)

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


@cache
def _fork_server(owner: int, confined: bool, libraries: tuple[str, ...]) -> _ForkServer:
    """Each process that judges has its own, and another for exercises with slow libraries."""
    return _ForkServer(confined, libraries)
