"""Limits that a worker sets on itself.

They let it say where the student's code was when it ran out. The judge's watchdog ends a worker
that gets past them.
"""

import math
import struct
import sys
import threading
from collections.abc import Callable
from time import process_time, sleep

MEMORY_BYTES = 1_000_000_000
# Generous, because a confined worker cannot save bytecode, and may have to compile all of numba.
IMPORT_SECONDS = 40


class Timer:
    """Limits processor time, which neither a pause nor a busy machine uses up.

    It is a thread and not a signal, because Windows has no such signal.
    """

    def __init__(self, time_up: Callable[[], object], on_excuse: Callable[[], object]) -> None:
        self.importing = 0
        """While this is above 0, a library is being loaded, and the time is excused."""
        self._time_up, self._on_excuse = time_up, on_excuse
        self._lock = threading.Lock()
        self.allow(math.inf)
        threading.Thread(target=self._watch, daemon=True).start()

    def allow(self, seconds: float) -> None:
        with self._lock:
            self._left, self._excused, self._read_at = seconds, 0.0, process_time()

    def _watch(self) -> None:
        while True:
            sleep(0.02)
            with self._lock:
                used, self._read_at = process_time() - self._read_at, process_time()
                if not self.importing or self._excused > IMPORT_SECONDS:
                    self._left -= used
                elif self._left < math.inf:
                    if not self._excused:
                        self._on_excuse()
                    self._excused += used
                if self._left < 0:
                    self._time_up()


def install() -> None:
    if sys.platform == "linux":
        import resource

        # Libraries reserve far more address space than they ever use.
        resource.setrlimit(resource.RLIMIT_AS, (3 * MEMORY_BYTES, 3 * MEMORY_BYTES))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    if sys.platform == "win32":
        import ctypes

        # Windows has no process groups. A job ends the worker's children when the worker ends.
        kernel = ctypes.WinDLL("kernel32")
        kernel.CreateJobObjectW.restype = ctypes.c_void_p
        job, this_process = (
            ctypes.c_void_p(kernel.CreateJobObjectW(None, None)),
            ctypes.c_void_p(-1),
        )
        extended_limits, kill_on_close = 9, struct.pack("16xI124x", 0x2000)
        kernel.SetInformationJobObject(job, extended_limits, kill_on_close, len(kill_on_close))
        kernel.AssignProcessToJobObject(job, this_process)
