"""Counts of the work that one call does. They are the same on every machine."""

import sys
import tracemalloc
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, nullcontext
from types import FrameType
from typing import Any

counts: Counter[str] = Counter()
"""The current call's counts. A harness adds its own, such as `counts["nodes"] += 1`."""
lines_run: set[int] = set()
"""The lines of the exercise's module that the current call reached, if lines were counted."""


@contextmanager
def metered(limits: Mapping[str, int], folder: str, module: str) -> Iterator[None]:
    """Run the built-in meters that `limits` names. One that was stopped leaves no count.

    `steps` counts lines too, but for an experiment, and stops the call at its limit. Both also
    count the `python_calls` that those lines make, which tells a line of NumPy from a plain one.
    """
    counts.clear()
    lines_run.clear()
    # Far past a budget, the exact count is not worth the wait.
    stops = {
        name: limits[name] * by for name, by in (("lines", 10), ("steps", 1)) if name in limits
    }
    with (
        _peak_bytes() if "bytes" in limits else nullcontext(),
        _lines(folder, module, stops) if stops else nullcontext(),
    ):
        yield


@contextmanager
def _peak_bytes() -> Iterator[None]:
    tracemalloc.start()
    marker = bytearray(64)  # Stopping and restarting the meter would forget this allocation.
    try:
        yield
        if tracemalloc.get_object_traceback(marker):
            counts["bytes"] = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


@contextmanager
def _lines(folder: str, module: str, stops: Mapping[str, int]) -> Iterator[None]:
    lines, calls, most = 0, 0, min(stops.values())
    is_experiment = "steps" in stops

    def count(frame: FrameType, event: str, _: Any) -> Any:
        nonlocal lines
        if event == "line":
            lines += 1
            if frame.f_code.co_filename == module:
                lines_run.add(frame.f_lineno)
            if is_experiment and not lines % 16 and _has_swollen(frame):
                lines = most + 1
            if lines > most:
                raise OverBudget
        return count

    def enter(frame: FrameType, *_: Any) -> Any:
        nonlocal calls
        calls += bool(frame.f_back and frame.f_back.f_trace)
        return count if frame.f_code.co_filename.startswith(folder) else None

    sys.settrace(enter)
    try:
        yield
    finally:
        if sys.gettrace() is enter or lines > most:
            counts.update(dict.fromkeys(stops, lines), python_calls=calls)
        sys.settrace(None)


def _has_swollen(frame: FrameType) -> bool:
    """A value that doubles on each pass of a loop fills the memory within a few steps."""
    values = (value for value in frame.f_locals.values() if type(value) in (list, str, int))
    return max(map(sys.getsizeof, values), default=0) > 500_000


class OverBudget(BaseException):
    """Ends a call that has already done far more work than it may."""
