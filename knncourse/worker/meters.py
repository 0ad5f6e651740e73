"""Counts of the work that one call does. They are the same on every machine."""

import sys
import tracemalloc
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from types import FrameType
from typing import Any

counts: Counter[str] = Counter()
"""The current call's counts. A harness adds its own, such as `counts["nodes"] += 1`."""
lines_run: set[int] = set()
"""The lines of the exercise's module that the current call reached, if lines were counted."""


@contextmanager
def metered(limits: Mapping[str, int], folder: str, module: str) -> Iterator[None]:
    """Run the built-in meters that `limits` names. One that was stopped leaves no count.

    `steps` counts lines too, but for an experiment, and stops the call at its limit.
    """
    counts.clear()
    lines_run.clear()
    # Far past a budget, the exact count is not worth the wait.
    stops = {
        name: limits[name] * by for name, by in (("lines", 10), ("steps", 1)) if name in limits
    }
    with ExitStack() as meters:
        if "bytes" in limits:
            meters.enter_context(_peak_bytes())
        if stops:
            meters.enter_context(_lines(folder, module, stops))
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
    lines, most = 0, min(stops.values())

    def count(frame: FrameType, event: str, _: Any) -> Any:
        nonlocal lines
        if event == "line":
            lines += 1
            if frame.f_code.co_filename == module:
                lines_run.add(frame.f_lineno)
            if lines > most:
                raise OverBudget
        return count

    def enter(frame: FrameType, *_: Any) -> Any:
        return count if frame.f_code.co_filename.startswith(folder) else None

    sys.settrace(enter)
    try:
        yield
    finally:
        if sys.gettrace() is enter or lines > most:
            counts.update(dict.fromkeys(stops, lines))
        sys.settrace(None)


class OverBudget(BaseException):
    """Ends a call that has already done far more work than it may."""
