"""Ends a worker that overruns its time or memory and does not stop by itself."""

import os
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

import psutil

from knncourse.worker.limits import MEMORY_BYTES
from knncourse.worker.verdicts import Verdict

TICK = 0.05
# A call may wait this many times its processor time: the machine may be very busy.
PATIENCE = 20
MAX_PROCESSES = 400


class Watchdog:
    def __init__(self, pid: int, kill: Callable[[], object]) -> None:
        self.verdict: Verdict | None = None
        self._pid, self._kill = pid, kill
        self._call: tuple[float, float] | None = None
        self._watched: tuple[float, float] | None = None
        self._used_before = self._asleep = 0.0
        self._retired = threading.Event()
        threading.Thread(target=self._watch, daemon=True).start()

    @contextmanager
    def allowing(self, seconds: float) -> Iterator[None]:
        self._call = (time.monotonic(), seconds)
        try:
            yield
        finally:
            self._call = None

    def retire(self) -> None:
        self._retired.set()

    def _watch(self) -> None:
        while not self._retired.wait(TICK):
            with suppress(psutil.Error):
                self.verdict = self._inspect()
            if self.verdict:
                self._kill()
                return

    def _inspect(self) -> Verdict | None:
        worker = psutil.Process(self._pid)
        status = worker.status()
        if status == psutil.STATUS_ZOMBIE:  # A child of the worker may be holding the line open.
            return Verdict.CRASH
        used = memory = processes = 0.0
        for member in _family(worker):
            with suppress(psutil.Error):
                used += sum(member.cpu_times()[:2])
                memory += member.memory_info().rss
                processes += 1
        if memory > MEMORY_BYTES or processes > MAX_PROCESSES:
            return Verdict.MEMORY
        if (call := self._call) is None:
            return None
        if call is not self._watched:
            self._watched, self._used_before, self._asleep = call, used, 0.0
        if status in (psutil.STATUS_SLEEPING, psutil.STATUS_STOPPED) and worker.num_threads() == 1:
            self._asleep += TICK
        began, seconds = call
        if used - self._used_before > seconds + 0.25:
            return Verdict.TIME
        if self._asleep > 3 + seconds or time.monotonic() - began > 30 + PATIENCE * seconds:
            return Verdict.WAITING
        return None


def _family(worker: psutil.Process) -> Iterator[psutil.Process]:
    """The worker and all that it started, orphans included."""
    if sys.platform == "win32":
        yield from (worker, *worker.children(recursive=True))
    else:
        for pid in psutil.pids():
            with suppress(OSError, psutil.Error):
                if os.getpgid(pid) == worker.pid:
                    yield psutil.Process(pid)
