"""Limits that a worker sets on itself, where the system has them.

They let it say where the student's code was when it ran out. The judge's watchdog, which works on
every system, ends a worker that gets past them.
"""

import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

MEMORY_BYTES = 1_000_000_000


def install(time_up: Callable[[], None]) -> None:
    if sys.platform != "win32":
        signal.signal(signal.SIGPROF, lambda *_: time_up())
    if sys.platform == "linux":
        import resource

        # Libraries reserve far more address space than they ever use.
        resource.setrlimit(resource.RLIMIT_AS, (3 * MEMORY_BYTES, 3 * MEMORY_BYTES))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


@contextmanager
def processor_time(seconds: float) -> Iterator[None]:
    """Limit a block by processor time, which a busy machine does not use up."""
    if sys.platform != "win32":
        signal.setitimer(signal.ITIMER_PROF, seconds)
    try:
        yield
    finally:
        if sys.platform != "win32":
            signal.setitimer(signal.ITIMER_PROF, 0)


def memory_is_running_away() -> bool:
    if sys.platform == "win32":
        return False
    import resource

    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit > MEMORY_BYTES // 5
