"""Ends a worker that overruns a limit and does not stop by itself.

It never reads a clock. It adds up processor time, and its own ticks while the worker has nothing
to do, so neither a pause, a laptop's sleep nor a busy machine counts against a student.
"""

import os
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass

import psutil

from knncourse.worker.limits import MEMORY_BYTES
from knncourse.worker.verdicts import Verdict

TICK = 0.05
MAX_PROCESSES = 400
SCRATCH_BYTES, SCRATCH_FILES = 200_000_000, 500
WAITING_SECONDS = 3
"""Beyond its processor time, how long a call may wait while it does next to nothing."""


@dataclass
class _Call:
    seconds: float
    used_before: float | None = None
    used_when_active: float = 0
    idle: float = 0


class Watchdog:
    def __init__(self, pid: int, scratch: str, kill: Callable[[], object]) -> None:
        self.verdict: Verdict | None = None
        self.is_swollen = False
        """Whether the worker's memory has grown far past what it was at the start of the call."""
        self.is_tidy = True
        """Whether the worker is fit to serve another exercise."""
        self._pid, self._scratch, self._kill = pid, scratch, kill
        self._call: _Call | None = None
        self._used = self._waited = self._memory_before = 0.0
        self._readings: dict[psutil.Process, float] = {}
        self._retired = threading.Event()
        threading.Thread(target=self._watch, daemon=True).start()

    @property
    def spent(self) -> float:
        return self._used + self._waited

    @contextmanager
    def allowing(self, seconds: float) -> Iterator[None]:
        self._call = _Call(seconds)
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
        call, worker = self._call, psutil.Process(self._pid)
        if worker.status() == psutil.STATUS_ZOMBIE:  # A child may be holding the line open.
            return Verdict.CRASH
        memory, statuses = 0.0, []
        for member in _family(worker):
            with suppress(psutil.Error), member.oneshot():
                # Only what a member adds counts, so the total does not jump as members come and go.
                reading = sum(member.cpu_times()[:2])
                self._used += reading - self._readings.get(member, reading)
                self._readings[member] = reading
                memory += member.memory_info().rss
                statuses.append(member.status())
                if statuses[-1] == psutil.STATUS_STOPPED:
                    member.resume()
        used = self._used
        self.is_tidy = memory < MEMORY_BYTES / 2 and len(statuses) <= 1 + (sys.platform == "win32")
        if memory > MEMORY_BYTES or len(statuses) > MAX_PROCESSES:
            return Verdict.MEMORY
        if _is_overfull(self._scratch):
            return Verdict.DISK
        if call is None or call is not self._call:
            return None
        if call.used_before is None:
            call.used_before, self._memory_before = used, memory
        self.is_swollen = memory - self._memory_before > MEMORY_BYTES / 10
        # Only Linux tells a process that is queuing for the processor from one that is waiting.
        if sys.platform != "linux" or not {psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP} & {
            *statuses
        }:
            call.idle += TICK
        if used > call.used_when_active + TICK:
            call.used_when_active, call.idle = used, 0
        self._waited += TICK * (call.idle > 2 * TICK)
        if used - call.used_before > call.seconds + 0.25:
            return Verdict.TIME
        return Verdict.WAITING if call.idle > call.seconds + WAITING_SECONDS else None


def _family(worker: psutil.Process) -> Iterator[psutil.Process]:
    """The worker and all that it started, orphans included."""
    yield worker
    if sys.platform == "win32":
        yield from worker.children(recursive=True)
    else:
        for pid in psutil.pids():
            with suppress(OSError, psutil.Error):
                if os.getpgid(pid) == worker.pid != pid:
                    yield psutil.Process(pid)


def _is_overfull(scratch: str) -> bool:
    folders, size, count = [scratch], 0, 0
    for folder in folders:
        try:
            for entry in os.scandir(folder):
                size, count = size + entry.stat(follow_symlinks=False).st_size, count + 1
                if size > SCRATCH_BYTES or count > SCRATCH_FILES:
                    return True
                if entry.is_dir(follow_symlinks=False):
                    folders.append(entry.path)
        except FileNotFoundError:
            continue
        except OSError:  # It was made unreadable, and could hide anything.
            return True
    return False
