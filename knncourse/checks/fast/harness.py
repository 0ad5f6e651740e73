"""Calls lesson 8's kernels, and returns what they wrote.

A kernel runs as plain Python first, where a bad index is an IndexError on the student's own line
and an endless loop can be stopped. Only a case that says `compiled` goes on to numba.
"""

from collections.abc import Callable
from copy import deepcopy
from functools import cache
from types import FunctionType
from typing import Any

import numpy as np

from knncourse.checks.fast.compile_errors import CompileError, compile_error
from knncourse.worker import meters

UNWRITTEN = -7
"""What `out` holds when a kernel is handed it, unless the case says otherwise."""


def box(kernel: Any, low: Any, high: Any, query: Any, p: float, compiled: bool = False) -> Any:
    return _call(kernel, compiled, low, high, query, float(p))


def leaf(
    kernel: Any,
    columns: Any,
    start: int,
    query: Any,
    p: float,
    size: int,
    rubbish: float,
    compiled: bool = False,
) -> np.ndarray:
    out = np.full(size, float(rubbish))
    _call(kernel, compiled, columns, start, query, float(p), out)
    return out


def positions(kernel: Any, values: Any, limit: float, room: int, compiled: bool = False) -> Any:
    out = np.full(room, UNWRITTEN)
    return _call(kernel, compiled, values, limit, out), out


def insertion(
    kernel: Any, distances: Any, indices: Any, distance: float, index: int, compiled: bool = False
) -> tuple[np.ndarray, np.ndarray]:
    distances, indices = distances.copy(), indices.copy()
    _call(kernel, compiled, distances, indices, distance, index)
    return distances, indices


def _call(kernel: Any, compiled: bool, *arguments: Any) -> Any:
    if not compiled:
        return _plain(kernel)(*arguments)
    _plain(kernel)(*deepcopy(arguments))
    if not hasattr(kernel, "py_func"):
        raise CompileError("the line @kernel is missing from above the function")

    from numba import typeof
    from numba.core.runtime import _nrt_python as runtime  # type: ignore[attr-defined, unused-ignore]

    if refusal := _compile(kernel, tuple(map(typeof, arguments))):
        raise compile_error(refusal) from None
    runtime.memsys_enable_stats()
    before = runtime.memsys_get_stats_mi_alloc()
    value = kernel(*arguments)
    # numba also counts one for each array that it is handed.
    handed = sum(isinstance(argument, np.ndarray) for argument in arguments)
    meters.counts["allocations"] = runtime.memsys_get_stats_mi_alloc() - before - handed
    return value


@cache
def _compile(kernel: Any, signature: tuple[Any, ...]) -> Exception | None:
    """numba remembers a success, but would work through a refusal again for every case."""
    from numba.core.errors import NumbaError, UnsupportedBytecodeError

    try:
        kernel.compile(signature)
    except (NumbaError, UnsupportedBytecodeError) as error:
        return error
    return None


@cache
def _plain(kernel: Any) -> Callable[..., Any]:
    """The kernel as Python, calling Python versions of its helpers, so nothing is compiled."""
    function = getattr(kernel, "py_func", kernel)
    scope = {
        name: (lambda *args, _helper=value, **named: _plain(_helper)(*args, **named))
        if "py_func" in getattr(value, "__dict__", ())
        else value
        for name, value in function.__globals__.items()
    }
    return FunctionType(function.__code__, scope, None, function.__defaults__, function.__closure__)
