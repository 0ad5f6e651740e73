"""A worker's life: load an exercise, then call it on each case that the judge sends."""

import __future__

import builtins
import importlib
import math
import os
import random
import shutil
import signal
import sys
import threading
import traceback
import warnings
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache, partial
from pathlib import Path
from types import CodeType
from typing import IO, Any, NoReturn

import numpy as np

from knncourse.worker import errors, kinds, limits, loader, meters, wire
from knncourse.worker.guards import Guards
from knncourse.worker.output import Printed
from knncourse.worker.verdicts import Verdict

DEFINITION_SECONDS, TRIAL_CALL_SECONDS = 10, 2

_exit = os._exit


def serve(requests: IO[bytes], replies: IO[bytes]) -> NoReturn:
    try:
        worker = _Worker(replies, **wire.unpack(wire.receive(requests)))
        while True:
            action, arguments = wire.unpack(wire.receive(requests))
            getattr(worker, action)(**arguments)
    except Exception as error:
        wire.send(replies, wire.pack(f"{type(error).__name__}: {error}"))
    finally:
        _end()


def _end() -> NoReturn:
    """With any processes that the student's code started, in case the judge has gone."""
    if sys.platform != "win32":
        with suppress(OSError):
            os.killpg(os.getpid(), signal.SIGKILL)
    _exit(0)


class _Worker:
    def __init__(
        self,
        replies: IO[bytes],
        folder: str,
        scratch: str,
        harnesses: list[str],
        ready_made: list[str],
        confined: bool,
    ) -> None:
        self.replies, self.folder, self.scratch = replies, Path(folder), Path(scratch)
        os.environ.update(NUMBA_CACHE_DIR=scratch, TMPDIR=scratch)
        if numba := sys.modules.get("numba"):  # It was loaded ahead, before that was set.
            numba.config.reload_config()
        self.harnesses = {name: importlib.import_module(name) for name in harnesses}
        limits.install()
        if confined:
            from knncourse.worker.confinement import confine

            # A copy, so that code which writes beside itself runs as it does at home.
            copy = self.scratch / "knnlib"
            self.folder = shutil.copytree(folder, copy, True, copy_function=shutil.copyfile)
            confine(self.scratch)
        else:
            with suppress(OSError):  # For paths such as "knnlib/notes.txt". Windows may refuse.
                (self.scratch / "knnlib").symlink_to(folder, target_is_directory=True)
        # Only now, because an older thread would not be confined.
        self.timer = limits.Timer(
            self.time_up, lambda: self.send({"seconds": limits.IMPORT_SECONDS})
        )
        self.printed = Printed(lambda: self.stop(Verdict.FLOOD, ""))
        self.guards = Guards(self.stop, self.timer, ready_made)
        self.guards.install()
        vars(builtins).update(display=print)  # As in a notebook.
        # The judge takes anything before this message as its own failure, not the student's.
        self.send("ready")

    def load(
        self,
        module: str,
        function: str | None,
        harness: tuple[str, str] | None,
        loans: dict[str, tuple[Any, ...]],
        fatal: list[tuple[str, int]],
    ) -> None:
        """Import `knnlib` afresh. `fatal` lists statements that have ended a worker before."""
        os.chdir(self.scratch)
        self.printed.install()
        self.printed.clear()
        warnings.simplefilter("ignore")
        np.seterr(all="ignore")
        sys.setrecursionlimit(1000)
        random.seed(0)
        np.random.seed(0)  # noqa: NPY002 (the global generator is the one that students reach for)
        self.guards.is_answering = False
        self.module, self.name = module, function
        self.harness = getattr(self.harnesses[harness[0]], harness[1]) if harness else None

        def before(statement: loader.Statement) -> None:
            if (place := (statement.file, statement.line)) in fatal:
                raise _Fatal
            if not statement.is_definition:
                seconds = DEFINITION_SECONDS if statement.names else TRIAL_CALL_SECONDS
                self.timer.allow(math.inf)
                self.send({"at": place, "seconds": seconds})
                self.timer.allow(seconds)

        def load() -> None:
            lent = {name: loader.Loan(*loan) for name, loan in loans.items()}
            loader.use_knnlib(self.folder, lent, before)
            importlib.import_module(module)
            self.find_function()

        outcome = self.attempt(load, DEFINITION_SECONDS)
        slips = [
            errors.describe(why, self.folder) | {"at": (statement.file, statement.line)}
            for statement, why in loader.skipped[:20]
            if not isinstance(why, _Fatal)
        ]
        self.guards.is_answering = True
        self.reply(**outcome, slips=slips)

    def find_function(self) -> None:
        if self.name:
            found: Any = getattr(sys.modules[self.module], self.name, None)
            if not callable(found):
                # Its `def` may be among what could not be read.
                file = self.module.replace(".", "/") + ".py"
                unread = (why for at, why in loader.skipped if at.file == file and not at.names)
                raise next((why for why in unread if isinstance(why, SyntaxError)), _Missing())
            self.function = partial(self.harness, found) if self.harness else found

    def call(self, **request: Any) -> None:
        kinds.seen.clear()
        outcome = self.outcome_of(**request)
        self.reply(**outcome, lines_run=meters.lines_run, kinds=kinds.seen)

    def call_each(self, variants: list[list[tuple[int, str]]], **request: Any) -> None:
        """One case for many versions of the code. Those that fare alike give the same bytes."""
        each, work = [], {"steps": 0, "python_calls": 0}
        for definitions in variants:
            outcome = self.outcome_of(**request, definitions=definitions)
            work = {name: count + outcome["counts"].pop(name, 0) for name, count in work.items()}
            each.append(wire.pack(outcome))
        self.reply(value=wire.pack(None), each=each, counts=work)

    def outcome_of(
        self,
        arguments: bytes,
        budgets: dict[str, int],
        seconds: float,
        definitions: list[tuple[int, str]],
    ) -> dict[str, Any]:
        """`definitions` are statements to run in the module first, each with its line."""
        given = wire.unpack(arguments)

        def run() -> Any:
            scope = vars(sys.modules[self.module])
            if definitions:
                for line, text in definitions:
                    exec(_compiled(line, text, scope["__file__"]), scope)
                self.find_function()
            with meters.metered(budgets, str(self.folder), scope["__file__"]):
                return self.function(*given)

        self.printed.clear()
        outcome = self.attempt(run, seconds, briefly="steps" in budgets)
        has_changed = "value" in outcome and _differs(given, arguments)
        pairs = zip(given, wire.unpack(arguments), strict=True) if has_changed else ()
        changed = [place for place, (now, was) in enumerate(pairs) if _differs(now, wire.pack(was))]
        return outcome | {"changed": changed, "counts": dict(meters.counts)}

    def attempt(
        self, action: Callable[[], Any], seconds: float, briefly: bool = False
    ) -> dict[str, Any]:
        try:
            self.timer.allow(seconds)
            value = action()
        except meters.OverBudget:
            return {"verdict": Verdict.OVER_BUDGET}
        except _Missing:
            return {"verdict": Verdict.MISSING}
        except BaseException as error:
            if briefly and isinstance(error, Exception):
                return errors.outline(error, self.folder)
            cause = loader.cause_of(error)
            cause = None if isinstance(cause, _Fatal) else cause
            return errors.describe(cause or error, self.folder) | {"on_import": bool(cause)}
        finally:
            self.timer.allow(math.inf)
        try:
            packed = wire.pack(value)
        except Exception:  # Cyclic, absurdly deep, or broken by its own methods.
            return {"verdict": Verdict.UNREADABLE}
        if len(packed) > wire.MAX_MESSAGE_BYTES // 2:
            return {"verdict": Verdict.UNREADABLE}
        return {"value": packed}

    def time_up(self) -> NoReturn:
        self.stop(Verdict.FLOOD if self.printed.count > 50_000 else Verdict.TIME, "")

    def stop(self, verdict: Verdict, detail: str) -> NoReturn:
        sys.settrace(None)
        frame = sys._current_frames()[threading.main_thread().ident or 0]
        where = errors.locate(traceback.extract_stack(frame), self.folder)
        self.reply(verdict=verdict, detail=detail, **where, last=True)
        _end()

    def reply(self, **fields: Any) -> None:
        has_threads = threading.active_count() > 2
        self.send({**fields, "printed": self.printed.shown(), "has_threads": has_threads})

    def send(self, message: object) -> None:
        wire.send(self.replies, wire.pack(message))


class _Missing(Exception):
    """The module has no function of the exercise's name."""


class _Fatal(Exception):
    """Skips a statement that would end the worker."""


@lru_cache(maxsize=1024)
def _compiled(line: int, text: str, file: str) -> CodeType:
    return compile("\n" * (line - 1) + text, file, "exec", __future__.annotations.compiler_flag)


def _differs(now: Any, before: bytes) -> bool:
    try:
        return wire.pack(now) != before
    except Exception:  # It could be packed when it arrived.
        return True
