"""Starts as one worker, or with `--fork-server` as a warm process that forks workers on request."""

import gc
import importlib
import os
import signal
import socket
import struct
import sys
from contextlib import suppress

import numpy as np

from knncourse.worker.server import serve

NUMBER = struct.Struct("<i")


def load_ahead(libraries: list[str]) -> None:
    """Loaded while nobody waits, or once for all forks, these cost a check nothing."""
    for name in ("numpy.ma", "numpy.random", "numpy.typing", *libraries):
        with suppress(Exception):  # The student's own import meets the same error.
            library = importlib.import_module(name)
            if name == "numba":  # Its first compilation is slow too.
                library.njit(lambda values: values[0])(np.zeros(1))


def serve_forks(judge: socket.socket) -> None:
    """Answer a socket with the id of a worker on it, and an id by ending that worker."""
    if "--confined" in sys.argv:
        with suppress(Exception):  # Each worker meets the same error, and can report it.
            from knncourse.worker.confinement import prepare

            prepare()
    gc.freeze()
    workers = set()
    try:
        while True:
            request, sockets, _, _ = socket.recv_fds(judge, NUMBER.size, 1)
            if not request:
                return
            if sockets:
                answer = _fork(judge, sockets[0])
                workers.add(answer)
            else:
                (pid,) = NUMBER.unpack(request)
                workers.remove(pid)
                answer = _end(pid)
            judge.sendall(NUMBER.pack(answer))
    finally:
        for pid in workers:
            _end(pid)


def _fork(judge: socket.socket, channel: int) -> int:
    pid = os.fork()
    if pid == 0:
        judge.close()
        os.setsid()
        serve(os.fdopen(channel, "rb"), os.fdopen(os.dup(channel), "wb"))
    os.close(channel)
    return pid


def _end(pid: int) -> int:
    os.kill(pid, signal.SIGKILL)
    with suppress(ProcessLookupError):
        os.killpg(pid, signal.SIGKILL)
    return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])


def _take(descriptor: int) -> int:
    """Move a standard stream out of the way, so that the student's code cannot disturb it."""
    private = os.dup(descriptor)
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, descriptor)
    os.close(nowhere)
    return private


if __name__ == "__main__":
    requests, replies = _take(0), _take(1)
    load_ahead([argument for argument in sys.argv[1:] if not argument.startswith("-")])
    if "--fork-server" in sys.argv:
        serve_forks(socket.socket(fileno=requests))
    else:
        serve(os.fdopen(requests, "rb"), os.fdopen(replies, "wb"))
