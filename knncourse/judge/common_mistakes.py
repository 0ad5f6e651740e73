"""Mistakes that can be made in any exercise."""

from collections.abc import Callable
from typing import Any

import numpy as np

from knncourse.judge.evidence import Evidence, error_says
from knncourse.judge.model import Mistake
from knncourse.worker.verdicts import Verdict

_LIST_METHODS = ("count", "index", "append", "pop", "remove")


def _passes_once(convert: Callable[[Any], Any]) -> Callable[[Evidence], bool]:
    """Fits a function that is right as soon as its arguments are converted in some way."""

    def fits(evidence: Evidence) -> bool:
        converted = {name: convert(value) for name, value in evidence.case.items()}
        differs = any(converted[name] is not value for name, value in evidence.case.items())
        return (
            differs
            and evidence.verdict in (Verdict.WRONG, Verdict.ERROR)
            and evidence.passes(converted)
        )

    return fits


def _list_to_array(value: Any) -> Any:
    return np.array(value) if isinstance(value, list | tuple) else value


def _widen(value: Any) -> Any:
    is_narrow = isinstance(value, np.ndarray) and value.dtype.kind in "iu" and value.itemsize < 8
    return value.astype(float) if is_narrow else value


def _to_floats(value: Any) -> Any:
    is_whole = isinstance(value, list | np.ndarray) and np.asarray(value).dtype.kind in "iu"
    return np.asarray(value, dtype=float) if is_whole else value


def _is_right_when_first(evidence: Evidence) -> bool:
    # Several tries, because a function that answers at random can be right once.
    for _ in range(3):
        evidence.trial.runner.restart()
        if not evidence.passes(evidence.case):
            return False
    return True


REMEMBERS = Mistake(
    "state survives between calls",
    "This call is right when it is the first, and wrong after others, so something is kept from "
    "one call to the next. Look for a global variable, or a default argument such as `best=[]`, "
    "and create that value inside the function.",
    fits=_is_right_when_first,
)

COMMON_MISTAKES = (
    Mistake(
        "nothing is returned",
        "The function gave back `None`. Printing a value does not return it: make sure that "
        "every path through the function ends in `return` with the answer.",
        lambda evidence: evidence.is_wrong and evidence.value is None,
    ),
    Mistake(
        "the caller's data is modified",
        "`np.asarray` makes no copy, so `x -= ...`, `x[i] = ...` and `x.sort()` change the "
        "caller's own array. Make a new one instead: `x = x - ...`, `np.sort(x)`, `x.copy()`.",
        lambda evidence: evidence.verdict is Verdict.CHANGED,
    ),
    Mistake(
        "endless recursion",
        "The function keeps calling itself. Check that there is a case that returns at once, and "
        "that every recursive call is on something strictly smaller.",
        lambda evidence: evidence.reply.error == "RecursionError",
    ),
    Mistake(
        "^ in place of **",
        "In Python a power is written `x ** 2`. `^` is an operation on the bits of whole numbers.",
        error_says("bitwise_xor", "for ^"),
    ),
    Mistake(
        "a list's method is called on an array",
        "An array has no `count`, `index`, `append`, `pop` or `remove`. `list(x)` makes a new "
        "list from either a list or an array.",
        error_says(
            *(f"'numpy.ndarray' object has no attribute '{name}'" for name in _LIST_METHODS)
        ),
    ),
    Mistake(
        "small integers wrap around",
        "The same numbers give the right answer as floats. In a narrow integer type, arithmetic "
        "wraps: as `uint8`, 0 - 20 is 236. Convert before any arithmetic, with "
        "`np.asarray(x, dtype=float)`.",
        _passes_once(_widen),
    ),
    Mistake(
        "lists are not accepted",
        "The same input gives the right answer as an array. A list has no `.shape` and no "
        "arithmetic, so begin by converting each argument with `np.asarray`.",
        _passes_once(_list_to_array),
    ),
    Mistake(
        "whole numbers stay whole",
        "The same numbers give the right answer as floats. An integer array cannot hold a "
        "fraction, so convert first with `np.asarray(x, dtype=float)`, and make any result "
        "array a float array too.",
        _passes_once(_to_floats),
    ),
    Mistake(
        "a list is indexed by an array",
        "A list gives one item at a time. To pick several at once, make it an array first, with "
        "`np.array`.",
        error_says("only integer scalar arrays can be converted to a scalar index"),
    ),
    Mistake(
        "an index is not a whole number",
        "Positions and slices need integers. `/` always gives a float, even in `4 / 2`, and `//` "
        "gives an integer.",
        error_says(
            "slice indices must be integers", "or slices, not float", "only integers, slices"
        ),
    ),
)
