"""Ends a worker that overruns its time or memory and does not stop by itself."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import psutil

from knncourse.worker.limits import MEMORY_BYTES

# A call may wait this many times its processor time: the machine may be very busy.
PATIENCE = 20


class Watchdog:
    def __init__(self, pid: int, kill: Callable[[], object]) -> None:
        self.verdict: str | None = None
        self._pid, self._kill = pid, kill
        self._call: tuple[float, float] | None = None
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
        watched, used_before, asleep = None, 0.0, 0.0
        while not self._retired.wait(tick := 0.05):
            if (call := self._call) is None:
                continue
            try:
                used, memory, is_waiting = self._measure()
            except psutil.Error:
                continue
            if call is not watched:
                watched, used_before, asleep = call, used, 0.0
            asleep += tick * is_waiting
            began, seconds = call
            if memory > MEMORY_BYTES:
                self.verdict = "memory"
            elif used - used_before > seconds + 0.25:
                self.verdict = "time"
            elif asleep > 3 + seconds or time.monotonic() - began > 30 + PATIENCE * seconds:
                self.verdict = "waiting"
            if self.verdict:
                self._kill()
                return

    def _measure(self) -> tuple[float, int, bool]:
        process = psutil.Process(self._pid)
        # On Windows, a virtual environment's python.exe only starts the real one.
        family = [process, *process.children()] if psutil.WINDOWS else [process]
        return (
            sum(sum(member.cpu_times()[:2]) for member in family),
            sum(member.memory_info().rss for member in family),
            process.status() in (psutil.STATUS_SLEEPING, psutil.STATUS_STOPPED)
            and process.num_threads() == 1,
        )
