"""Turns what an exercise should not do (ask for input, flood, outsource) into a named stop."""

import builtins
import importlib
import io
import os
import sys
from collections.abc import Callable, Collection
from typing import Any, NoReturn

from knncourse.worker.loader import is_knnlib
from knncourse.worker.verdicts import Verdict

SHOWN_CHARACTERS = 1_500
MAX_PRINTED_CHARACTERS = 10_000_000

Stop = Callable[[Verdict, str], NoReturn]
"""Ends the call with a verdict and a detail. No `except` can catch it."""


class Printed(io.TextIOBase):
    """Standard output: keeps the start of what one call prints, and counts the rest."""

    def __init__(self, stop: Stop) -> None:
        self.stop = stop
        self.clear()

    def clear(self) -> None:
        self.start, self.count = "", 0

    def write(self, text: str) -> int:
        if self.count < SHOWN_CHARACTERS:
            self.start += text[: SHOWN_CHARACTERS - self.count]
        self.count += len(text)
        if self.count > MAX_PRINTED_CHARACTERS:
            self.stop(Verdict.FLOOD, "")
        return len(text)

    def shown(self) -> str:
        rest = self.count - len(self.start)
        return self.start + (f"\n... and {rest:,} more characters" if rest else "")


def install(stop: Stop, libraries: Collection[str]) -> None:
    builtins.input = lambda *_: stop(Verdict.INPUT, "input()")
    sys.breakpointhook = lambda *_, **__: stop(Verdict.INPUT, "breakpoint()")
    os._exit = lambda *_: stop(Verdict.EXIT, "os._exit()")
    allowed = {"", "knnlib", "numpy", *sys.stdlib_module_names, *libraries}

    def guarded(real_import: Callable[..., Any]) -> Callable[..., Any]:
        def checked_import(name: str, *args: Any, **kwargs: Any) -> Any:
            importer = sys._getframe(1).f_globals.get("__name__", "")
            library = name.partition(".")[0]
            is_relative = len(args) == 4 and args[3] > 0
            # The given estimators are built on scikit-learn's base classes.
            is_students = is_knnlib(importer) and importer != "knnlib.estimators"
            if is_students and not is_relative and library not in allowed:
                return _Outsider(library, stop)
            return real_import(name, *args, **kwargs)

        return checked_import

    builtins.__import__ = guarded(builtins.__import__)
    importlib.import_module = guarded(importlib.import_module)


class _Outsider:
    """Stands for a library that exercises may not use.

    Importing it is harmless and only calling it is not, so one import at the top of a module
    does not cost every exercise there.
    """

    def __init__(self, library: str, stop: Stop) -> None:
        self._library, self._stop = library, stop

    def __getattr__(self, name: str) -> "_Outsider":
        if name.startswith("__"):
            raise AttributeError(name)
        return self

    def __call__(self, *args: Any, **kwargs: Any) -> NoReturn:
        self._stop(Verdict.OUTSOURCED, self._library)
