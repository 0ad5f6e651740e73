"""Mistakes that can be made in any exercise.

Their examples are bodies for one function: the straight-line distance between points `a` and `b`.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from knncourse.judge.evidence import Evidence, error_says
from knncourse.judge.model import Mistake
from knncourse.worker.verdicts import Verdict

_LIST_METHODS = ("count", "index", "append", "pop", "remove")
_GAPS = "gaps = np.subtract(a, b, dtype=float)\n"


def _passes_once(convert: Callable[[Any], Any]) -> Callable[[Evidence], bool]:
    """Fits a function that is right as soon as its arguments are converted in some way."""

    def fits(evidence: Evidence) -> bool:
        converted = {name: convert(value) for name, value in evidence.case.items()}
        differs = any(converted[name] is not value for name, value in evidence.case.items())
        if not differs or evidence.verdict not in (Verdict.WRONG, Verdict.ERROR):
            return False
        reply = evidence.run(converted)
        return not reply.verdict and evidence.accepts(evidence.case, reply.value)

    return fits


def _as_array(value: Any) -> np.ndarray:
    try:
        return np.asarray(value)
    except ValueError:  # Its rows differ in length.
        return np.array(None)


def _list_to_array(value: Any) -> Any:
    is_table = isinstance(value, list | tuple) and _as_array(value).dtype != object
    return np.array(value) if is_table else value


def _widen(value: Any) -> Any:
    is_narrow = isinstance(value, np.ndarray) and value.dtype.kind in "iu" and value.itemsize < 8
    return value.astype(float) if is_narrow else value


def _to_floats(value: Any) -> Any:
    is_whole = isinstance(value, list | np.ndarray) and _as_array(value).dtype.kind in "iu"
    return np.asarray(value, dtype=float) if is_whole else value


def _returns_nothing(evidence: Evidence) -> bool:
    cases = evidence.trial.cases(evidence.trial.exercise.gate)
    is_none = evidence.is_wrong and evidence.reply.value is None
    return is_none and not any(evidence.accepts(case, None) for case in cases)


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
    _is_right_when_first,
    _GAPS + "globals().setdefault('SEEN', []).extend(gaps)\nreturn np.linalg.norm(SEEN)",
)

COMMON_MISTAKES = (
    Mistake(
        "nothing is returned",
        "The function gave back `None`. Printing a value does not return it, and methods such as "
        "`sort` and `append` give `None`: make sure that every path through the function ends in "
        "`return` with the answer.",
        _returns_nothing,
        _GAPS + "print(np.linalg.norm(gaps))",
    ),
    Mistake(
        "the caller's data is modified",
        "`np.asarray` makes no copy, so `x -= ...`, `x[i] = ...` and `x.sort()` change the "
        "caller's own array. Make a new one instead: `x = x - ...`, `np.sort(x)`, `x.copy()`.",
        lambda evidence: evidence.verdict is Verdict.CHANGED,
        "a = np.asarray(a, dtype=float)\na -= b\nreturn np.linalg.norm(a)",
    ),
    Mistake(
        "endless recursion",
        "The function keeps calling itself. Check that there is a case that returns at once, and "
        "that every recursive call is on something strictly smaller.",
        lambda evidence: evidence.reply.error == "RecursionError",
        "def length(i):\n    return np.hypot(a[i] - b[i], length(i))\nreturn length(0)",
    ),
    Mistake(
        "a variable has no value yet",
        "A name that is assigned anywhere in a function is local to it, and has no value until "
        "then. If you mean an outer function's variable, begin the inner one with `nonlocal` and "
        "its name. Otherwise give it a value on every path, before any `if` or loop.",
        lambda evidence: evidence.reply.error == "UnboundLocalError",
        _GAPS + "for gap in gaps:\n    total += gap ** 2\nreturn total ** 0.5",
    ),
    Mistake(
        "an array is used as a condition",
        "`if`, `and`, `or`, `min` and `max` need one True or False, and an array gives one for "
        "each entry. Ask `len(x) == 0` for an empty one and `x is None` for a missing one. "
        "Otherwise compare single numbers, or use `.any()` or `.all()`.",
        error_says("The truth value of an"),
        _GAPS + "return np.linalg.norm(gaps) if gaps else 0",
    ),
    Mistake(
        "^ in place of **",
        "In Python a power is written `x ** 2`. `^` is an operation on the bits of whole numbers.",
        error_says("bitwise_xor", "for ^"),
        _GAPS + "return np.sqrt(np.sum(gaps ^ 2))",
    ),
    Mistake(
        "a list's method is called on an array",
        "An array has no `count`, `index`, `append`, `pop` or `remove`. `list(x)` makes a new "
        "list from either a list or an array.",
        error_says(
            *(f"'numpy.ndarray' object has no attribute '{name}'" for name in _LIST_METHODS)
        ),
        _GAPS + "gaps.append(0)",
    ),
    Mistake(
        "small integers wrap around",
        "The same numbers give the right answer as floats. In a narrow integer type, arithmetic "
        "wraps: as `uint8`, 0 - 20 is 236. Convert before any arithmetic, with "
        "`np.asarray(x, dtype=float)`.",
        _passes_once(_widen),
        "return np.linalg.norm(np.subtract(a, b))",
    ),
    Mistake(
        "lists are not accepted",
        "The same input gives the right answer as an array. A list has no `.shape` and no "
        "arithmetic, so begin by converting each argument with `np.asarray`.",
        _passes_once(_list_to_array),
        "return np.linalg.norm(a.astype(float) - b)",
    ),
    Mistake(
        "whole numbers stay whole",
        "The same numbers give the right answer as floats. An integer array cannot hold a "
        "fraction, so convert first with `np.asarray(x, dtype=float)`, and make any result "
        "array a float array too.",
        _passes_once(_to_floats),
        _GAPS + "return np.linalg.norm(gaps).astype(np.asarray(a).dtype)",
    ),
    Mistake(
        "a list is indexed by an array",
        "A list gives one item at a time. To pick several at once, make it an array first, with "
        "`np.array`.",
        error_says("only integer scalar arrays can be converted to a scalar index"),
        _GAPS + "return np.linalg.norm(list(gaps)[np.argsort(gaps)])",
    ),
    Mistake(
        "an index is not a whole number",
        "Positions and slices need integers. `/` always gives a float, even in `4 / 2`, and `//` "
        "gives an integer.",
        error_says(
            "slice indices must be integers", "or slices, not float", "only integers, slices"
        ),
        _GAPS + "return gaps[: len(gaps) / 2]",
    ),
)
