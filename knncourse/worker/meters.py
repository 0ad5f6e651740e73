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


@contextmanager
def metered(limits: Mapping[str, int], folder: str) -> Iterator[None]:
    """Run the built-in meters that `limits` names. One that was stopped leaves no count."""
    counts.clear()
    with ExitStack() as meters:
        if "bytes" in limits:
            meters.enter_context(_peak_bytes())
        if "lines" in limits:
            meters.enter_context(_lines_run(folder, limits["lines"]))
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
def _lines_run(folder: str, limit: int) -> Iterator[None]:
    lines = 0

    def count(frame: FrameType, event: str, _: Any) -> Any:
        nonlocal lines
        lines += event == "line"
        if lines > 10 * limit:  # Far past the limit: the exact count is not worth the wait.
            raise OverBudget
        return count

    def enter(frame: FrameType, *_: Any) -> Any:
        return count if frame.f_code.co_filename.startswith(folder) else None

    sys.settrace(enter)
    try:
        yield
    finally:
        if sys.gettrace() is enter or lines > limit:
            counts["lines"] = lines
        sys.settrace(None)


class OverBudget(BaseException):
    """Ends a call that has already done far more work than it may."""
