"""Given: how this package is compiled, and how its cache follows edits."""

import hashlib
from collections.abc import Callable
from functools import cache
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numba

# numba's option `_nrt`, which turns reference counts on or off, is private.
# This file alone uses it, and numba's type hints leave it out.
njit: Any = numba.njit

OPTIONS: dict[str, Any] = {
    "nogil": True,  # Threads may run compiled code side by side.
    "error_model": "numpy",  # No test for zero before each division.
    # A sum may be added up in any order, so several terms at once, and no
    # value is NaN.
    "fastmath": {"reassoc", "contract", "nnan", "nsz"},
}

# A small function, which is pasted into each compiled function that calls it.
kernel = njit(forceinline=True, _nrt=True, **OPTIONS)
# A kernel that may make no arrays, and so need not count references to those
# it is handed. In an inner loop, the counting can cost more than the work.
lean_kernel = njit(forceinline=True, _nrt=False, **OPTIONS)
# A lean kernel whose arithmetic is done just as it is written, so that it
# rounds alike wherever it is pasted.
strict_kernel = njit(
    forceinline=True, _nrt=False, **OPTIONS | {"fastmath": False}
)


def driver(function: Callable[..., Any], **options: Any) -> Any:
    """Compile a loop that Python calls, and keep the machine code on disk.

    numba files that code under the function's name, and renews it only when
    the function's own file changes. The kernels pasted into it live in other
    files, so their fingerprint goes into the name: an edited kernel gives a
    new name, under which nothing stale can be found.

    A driver works in arrays that it is handed. That lets it do without
    reference counts (`_nrt`), which threads that share an array would
    otherwise queue up to change.
    """
    fingerprint = hashlib.sha256(
        _describe(function, set()).encode()
    ).hexdigest()
    function.__qualname__ += "_" + fingerprint[:16]
    return njit(cache=True, _nrt=False, **OPTIONS | options)(function)


@cache
def require_written(*kernels: Any) -> None:
    """Let an unwritten kernel say so, before numba gives a typing error."""
    for function in (getattr(each, "py_func", each) for each in kernels):
        if function.__code__.co_names == ("NotImplementedError",):
            function(*[None] * function.__code__.co_argcount)


def _describe(value: Any, seen: set[FunctionType]) -> str:
    """Spell out a function as it is in memory, with all that it uses."""
    function = getattr(value, "py_func", value)
    if isinstance(function, FunctionType):
        if function in seen:
            return function.__name__
        seen.add(function)
        options = _describe(getattr(value, "targetoptions", OPTIONS), seen)
        code = _code(function.__code__, function, seen)
        return f"{options}{function.__defaults__}{code}"
    if isinstance(value, dict):
        return str(
            sorted((key, _describe(item, seen)) for key, item in value.items())
        )
    if isinstance(value, set | frozenset):
        return str(sorted(map(repr, value)))
    return value.__name__ if isinstance(value, ModuleType) else repr(value)


def _code(code: CodeType, owner: FunctionType, seen: set[FunctionType]) -> str:
    constants = [
        _code(value, owner, seen)
        if isinstance(value, CodeType)
        else _describe(value, seen)
        for value in code.co_consts
    ]
    scopes = [owner.__globals__]
    for module in map(owner.__globals__.get, code.co_names):
        if isinstance(module, ModuleType) and module.__name__.startswith(
            "knnlib"
        ):
            scopes.append(vars(module))
    used = [
        _describe(scope.get(name), seen)
        for scope in scopes
        for name in code.co_names
    ]
    return "|".join([code.co_code.hex(), *code.co_names, *constants, *used])
