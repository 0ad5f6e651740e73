"""Moves a running notebook on to a new version of `knnlib`, leaving no old code reachable."""

import importlib
import inspect
import sys
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from functools import partial, reduce
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any

from knncourse.worker.loader import Loans, is_knnlib, use_knnlib

Place = tuple[str, ...]
"""A module's name, then the attributes that lead to something in it."""


class Reloader:
    def __init__(self, namespace: dict[str, Any]) -> None:
        self.namespace = namespace
        self._withdrawn: dict[str, Place] = {}
        self._caches: list[Any] = []
        self.failures: dict[str, BaseException] = {}
        """The notebook's names that cannot be had from the new version, and why."""

    def reload(self, folder: Path, loans: Loans) -> None:
        modules = [module for name, module in sys.modules.copy().items() if is_knnlib(name)]
        imported = self._withdrawn_still() | dict(self._imported_from(modules))
        for module in modules:
            for place, function in _functions(module, (module.__name__,)):
                _forward(function, place)
            for name, value in vars(module).items():
                if _is_compiled(value) and value.__module__ == module.__name__:
                    _forward_calls(value, (module.__name__, name))
            self._caches += [v for v in vars(module).values() if hasattr(v, "cache_clear")]
        for cache in self._caches:
            cache.cache_clear()
        use_knnlib(folder, loans)
        self._withdrawn, self.failures = {}, {}
        self.import_when_possible(imported)
        self._recompile_callers(imported)

    def import_when_possible(self, names: Mapping[str, Place]) -> None:
        """Give the notebook these names now, or else at the first reload that has them."""
        for name, place in names.items():
            try:
                self.namespace[name] = _look_up(place)
            except (Exception, SystemExit) as error:
                self.namespace.pop(name, None)
                self._withdrawn[name], self.failures[name] = place, error

    def _recompile_callers(self, names: Collection[str]) -> None:
        """numba pastes a kernel into those that call it, the notebook's own among them."""
        for value in list(self.namespace.values()):
            is_own = _is_compiled(value) and value.__module__ == "__main__"
            if is_own and any(name in names for name in value.py_func.__code__.co_names):
                with suppress(Exception):  # The next call compiles it, and shows the fault.
                    value.recompile()

    def _withdrawn_still(self) -> dict[str, Place]:
        return {
            name: place for name, place in self._withdrawn.items() if name not in self.namespace
        }

    def _imported_from(self, modules: list[ModuleType]) -> Iterator[tuple[str, Place]]:
        """The notebook's names for things in knnlib, each with where it came from."""
        for name, value in self.namespace.items():
            if name.startswith("_"):
                continue
            for module in modules:
                if value is module:
                    yield name, (module.__name__,)
                for attribute, defined in vars(module).items():
                    if defined is value and _is_import(name, attribute, value, module):
                        yield name, (module.__name__, attribute)


def _is_import(name: str, attribute: str, value: object, module: ModuleType) -> bool:
    if callable(value):
        return _is_defined_in(value, module.__name__)
    # A constant does not know its home, and 2 is 2 everywhere, so the names must agree as well.
    return name == attribute and not isinstance(value, ModuleType)


def _is_defined_in(value: object, module: str) -> bool:
    """Or is what the loader put there, in place of a function that it could not read."""
    return getattr(value, "__module__", None) in (module, use_knnlib.__module__)


def _look_up(place: Place) -> Any:
    found: Any = importlib.import_module(place[0])
    return reduce(getattr, place[1:], found)


def _functions(owner: Any, place: Place) -> Iterator[tuple[Place, FunctionType]]:
    for name, value in list(vars(owner).items()):
        if not _is_defined_in(value, place[0]):
            continue
        if isinstance(value, FunctionType) and (owner.__name__ == place[0] or name[:2] != "__"):
            yield (*place, name), value
        elif isinstance(value, type) and len(place) == 1:
            yield from _functions(value, (*place, name))
        elif hasattr(value, "cache_clear"):
            yield (*place, name), value.__wrapped__
        elif _is_compiled(value):
            yield (*place, name), value.py_func


def _is_compiled(value: object) -> bool:
    return type(value).__module__.startswith("numba.") and hasattr(value, "py_func")


def _forward_calls(compiled: Any, place: Place) -> None:
    """A kernel is called through its machine code, so forwarding its function is not enough."""

    def call(_: object, *args: Any, **kwargs: Any) -> Any:
        return _look_up(place)(*args, **kwargs)

    compiled.__class__ = type("Reloaded", (type(compiled),), {"__call__": call})


def _forward(function: FunctionType, place: Place) -> None:
    """Make an old function call its successor, in whatever list, object or slider holds it."""
    # Python accepts new code for a function only if it closes over as many variables.
    cells = "".join(f"cell{number}, " for number in range(len(function.__code__.co_freevars)))
    made: dict[str, Any] = {}
    source = (
        f"def make({cells}):\n"
        "    def forward(*args, _successor, **kwargs):\n"
        f"        ({cells})\n"
        "        return _successor()(*args, **kwargs)\n"
        "    return forward"
    )
    exec(compile(source, "<reloaded>", "exec"), made)
    vars(function)["__signature__"] = inspect.signature(function)
    function.__code__ = made["make"](*function.__code__.co_freevars).__code__
    function.__kwdefaults__ = {"_successor": partial(_look_up, place)}
