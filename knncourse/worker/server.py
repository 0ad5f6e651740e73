"""A worker's life: load one exercise, then call it on each case that the judge sends."""

import importlib
import os
import random
import signal
import sys
import traceback
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import IO, Any, NoReturn

import numpy as np

from knncourse.worker import guards, limits, meters, wire
from knncourse.worker.loader import Loan, use_knnlib
from knncourse.worker.verdicts import Verdict

_exit = os._exit


def serve(requests: IO[bytes], replies: IO[bytes]) -> NoReturn:
    try:
        worker = _Worker(replies, **wire.unpack(wire.receive(requests)))
        while True:
            worker.call(**wire.unpack(wire.receive(requests)))
    except Exception as error:
        wire.send(replies, wire.pack(f"{type(error).__name__}: {error}"))
    finally:
        _exit(0)


class _Worker:
    def __init__(
        self,
        replies: IO[bytes],
        *,
        folder: str,
        scratch: str,
        module: str,
        function: str | None,
        harness: tuple[str, str] | None,
        loans: dict[str, tuple[Any, ...]],
        libraries: list[str],
        confined: bool,
        seconds: float,
    ) -> None:
        self.replies, self.folder = replies, folder
        self.printed = guards.Printed(self.stop)
        wrap = getattr(importlib.import_module(harness[0]), harness[1]) if harness else None
        os.chdir(scratch)
        os.environ.update(NUMBA_CACHE_DIR=scratch, TMPDIR=scratch)
        if numba := sys.modules.get("numba"):  # The fork server imported it, before that was set.
            numba.config.reload_config()
        limits.install(self.time_up)
        if confined:
            from knncourse.worker.confinement import confine

            confine(Path(folder), Path(scratch))
        # The judge takes anything before this message as its own failure, not the student's.
        wire.send(replies, wire.pack("ready"))

        sys.stdout = sys.stderr = self.printed
        warnings.simplefilter("ignore")
        random.seed(0)
        np.random.seed(0)  # noqa: NPY002 (the global generator is the one that students reach for)
        guards.install(self.stop, libraries)
        use_knnlib(Path(folder), {name: Loan(*loan) for name, loan in loans.items()})

        def load() -> None:
            loaded = importlib.import_module(module)
            if function:
                found: Any = getattr(loaded, function, None)
                if not callable(found):
                    self.stop(Verdict.MISSING, function)
                self.function = partial(wrap, found) if wrap else found

        self.reply(**self.attempt(load, seconds))

    def call(self, arguments: bytes, budgets: dict[str, int], seconds: float) -> None:
        given = wire.unpack(arguments)

        def run() -> Any:
            with meters.metered(budgets, self.folder):
                return self.function(*given)

        self.printed.clear()
        outcome = self.attempt(run, seconds)
        pairs = enumerate(zip(given, wire.unpack(arguments), strict=True))
        changed = [place for place, (now, before) in pairs if _differ(now, before)]
        self.reply(**outcome, changed=changed, counts=dict(meters.counts))

    def attempt(self, action: Callable[[], Any], seconds: float) -> dict[str, Any]:
        try:
            with limits.processor_time(seconds):
                value = action()
        except meters.OverBudget:
            return {"verdict": Verdict.OVER_BUDGET}
        except BaseException as error:
            return self.describe(error)
        try:
            packed = wire.pack(value)
        except Exception:  # Cyclic, absurdly deep, or broken by its own methods.
            return {"verdict": Verdict.UNREADABLE}
        if len(packed) > wire.MAX_MESSAGE_BYTES // 2:
            return {"verdict": Verdict.UNREADABLE}
        return {"value": packed}

    def describe(self, error: BaseException) -> dict[str, Any]:
        frames = self.own(traceback.extract_tb(error.__traceback__))
        if isinstance(error, SystemExit):
            return {"verdict": Verdict.EXIT, "detail": "sys.exit()", "frames": frames}
        if isinstance(error, MemoryError):
            return {"verdict": Verdict.MEMORY, "frames": frames}
        if isinstance(error, SyntaxError) and error.filename:
            error.filename = self.relative(error.filename)
        *place, detail = traceback.format_exception_only(error)
        return {
            "verdict": Verdict.ERROR,
            "error": type(error).__name__,
            "detail": self.relative(detail.strip())[:1000],
            "frames": frames + self.relative("".join(place))[:1000],
        }

    def own(self, stack: traceback.StackSummary) -> str:
        """Format the frames that are in the student's files."""
        frames = [frame for frame in stack if frame.filename.startswith(self.folder)]
        lines = traceback.StackSummary.from_list(frames).format()
        return self.relative("".join(lines if len(lines) < 8 else [*lines[:2], *lines[-4:]]))

    def relative(self, text: str) -> str:
        return text.replace(self.folder, "knnlib")

    def time_up(self) -> NoReturn:
        if self.printed.count > 50_000:
            self.stop(Verdict.FLOOD, "")
        self.stop(Verdict.MEMORY if limits.memory_is_running_away() else Verdict.TIME, "")

    def stop(self, verdict: Verdict, detail: str) -> NoReturn:
        sys.settrace(None)
        if hasattr(signal, "SIGPROF"):
            signal.signal(signal.SIGPROF, signal.SIG_IGN)
        frames = self.own(traceback.extract_stack())
        self.reply(verdict=verdict, detail=detail, frames=frames, last=True)
        _exit(0)

    def reply(self, **fields: Any) -> None:
        wire.send(self.replies, wire.pack({**fields, "printed": self.printed.shown()}))


def _differ(now: Any, before: Any) -> bool:
    try:
        return wire.pack(now) != wire.pack(before)
    except Exception:  # It could be packed when it arrived.
        return True
