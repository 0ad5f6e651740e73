"""Turns what an exercise may not do (ask for input, hand its work on) into a named stop.

Any library may be imported and used. Only the parts of one that are ruled out are watched.
"""

import ast
import builtins
import importlib
import os
import sys
from collections.abc import Callable, Collection
from functools import cache
from pathlib import Path
from types import FrameType, ModuleType
from typing import Any, NoReturn

from knncourse.worker.limits import Timer
from knncourse.worker.loader import is_knnlib
from knncourse.worker.statements import read_statements
from knncourse.worker.verdicts import Verdict

Stop = Callable[[Verdict, str], NoReturn]
"""Ends the call with a verdict and a detail. No `except` can catch it."""

# Confinement refuses them, and without fork their processes could not find knnlib.
_PROCESS_POOLS = (
    *(f"multiprocessing.{name}" for name in ("Pool", "Process", "Manager", "get_context")),
    *("multiprocessing.pool.Pool", "joblib.Parallel"),
    *("concurrent.futures.ProcessPoolExecutor", "concurrent.futures.process"),
)


class Guards:
    def __init__(self, stop: Stop, timer: Timer, ready_made: Collection[str]) -> None:
        self.stop, self.timer = stop, timer
        self.is_answering = False
        """A trial call at the top of a module may use anything."""
        self._rules = dict.fromkeys(ready_made, Verdict.OUTSOURCED)
        self._rules |= dict.fromkeys(_PROCESS_POOLS, Verdict.PROCESSES)

    def install(self) -> None:
        builtins.input = lambda *_: self.stop(Verdict.INPUT, "input()")
        sys.breakpointhook = lambda *_, **__: self.stop(Verdict.INPUT, "breakpoint()")
        os._exit = lambda *_: self.stop(Verdict.EXIT, "os._exit()")
        builtins.__import__ = self._watching(builtins.__import__)
        importlib.import_module = self._watching(importlib.import_module)

    def _watching(self, real_import: Callable[..., Any]) -> Callable[..., Any]:
        def watched_import(name: str, *args: Any, **kwargs: Any) -> Any:
            is_students = is_knnlib(str(sys._getframe(1).f_globals.get("__name__")))
            is_relative = len(args) == 4 and args[3] > 0
            if is_knnlib(name) or (is_students and is_relative):
                return real_import(name, *args, **kwargs)
            self.timer.importing += 1
            try:
                module = real_import(name, *args, **kwargs)
            finally:
                self.timer.importing -= 1
            return self.watch(module, "") if is_students else module

        return watched_import

    def watch(self, value: Any, path: str) -> Any:
        """The value itself, unless something that is ruled out can be reached from it."""
        if isinstance(value, ModuleType):
            path = value.__name__
            if self._rule(path) or any(rule.startswith(f"{path}.") for rule in self._rules):
                return _Watched(value, path, self)
        elif self._rule(path):
            is_the_librarys = type(value).__module__.partition(".")[0] == path.partition(".")[0]
            if callable(value) or is_the_librarys:
                return _Watched(value, path, self)
        return value

    def before_call(self, path: str, caller: FrameType) -> None:
        verdict = self._rule(path)
        if verdict is Verdict.PROCESSES or (
            verdict
            and self.is_answering
            and caller.f_lineno not in _lines_that_only_compare(caller.f_code.co_filename)
        ):
            self.stop(verdict, path)

    def _rule(self, path: str) -> Verdict | None:
        fitting = (v for rule, v in self._rules.items() if f"{path}.".startswith(f"{rule}."))
        return next(fitting, None)


class _Watched:
    """Behaves as the module, class, function or object that it holds, but reports each call."""

    def __init__(self, real: Any, path: str, guards: Guards) -> None:
        self.__real, self.__path, self.__guards = real, path, guards

    def __getattr__(self, name: str) -> Any:
        value = getattr(self.__real, name)
        return value if name[:2] == "__" else self.__guards.watch(value, f"{self.__path}.{name}")

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        self.__guards.before_call(self.__path, sys._getframe(1))
        return self.__guards.watch(self.__real(*args, **kwargs), self.__path)

    def __instancecheck__(self, value: object) -> bool:
        return isinstance(value, self.__real)

    def __mro_entries__(self, bases: object) -> tuple[type]:
        return (self.__real,)

    def __or__(self, other: Any) -> Any:
        return self.__real | other

    __ror__ = __or__


@cache
def _lines_that_only_compare(file: str) -> set[int]:
    """Where a value goes only to `assert` or `print`: checking an answer is not handing it on."""

    def is_remark(node: ast.AST) -> bool:
        if isinstance(node, ast.If):
            return all(map(is_remark, node.body + node.orelse))
        called = isinstance(node, ast.Expr) and ast.unparse(node)
        return isinstance(node, ast.Assert | ast.Raise) or str(called).startswith(
            ("print(", "np.testing.")
        )

    found: list[Any] = []
    for function in read_statements(Path(file).read_bytes()) if Path(file).is_file() else ():
        nodes = list(ast.walk(function)) if isinstance(function, ast.stmt) else []
        remarks = list(filter(is_remark, nodes))
        remarked = {inner for remark in remarks for inner in ast.walk(remark)}
        names = (node for node in nodes if isinstance(node, ast.Name) and node not in remarked)
        used = {name.id for name in names if isinstance(name.ctx, ast.Load)}
        found += remarks + [
            node
            for node in nodes
            if isinstance(node, ast.Assign)
            and all(isinstance(name, ast.Name) and name.id not in used for name in node.targets)
        ]
    return {line for node in found for line in range(node.lineno, node.end_lineno + 1)}
