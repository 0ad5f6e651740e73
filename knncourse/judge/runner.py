"""Calls one student function in a worker, and distrusts whatever comes back."""

import re
import shutil
import tempfile
import threading
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Self

from knncourse.judge.model import Case, Exercise
from knncourse.judge.processes import launch
from knncourse.judge.watchdog import Watchdog
from knncourse.worker import wire
from knncourse.worker.loader import Loans
from knncourse.worker.verdicts import Verdict

# Generous, because a confined worker cannot save bytecode, and may have to compile all of numba.
IMPORT_SECONDS, LIBRARY_IMPORT_SECONDS = 10, 40
_CONTROL_CHARACTERS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


class WorkerError(RuntimeError):
    """A worker could not be set up. This is never the student's fault, and never a score."""


@dataclass(frozen=True)
class Reply:
    """What one call did."""

    value: Any = None
    verdict: Verdict | None = None
    """Why there is no value."""
    error: str = ""
    """The exception's class, if the verdict is `ERROR`."""
    detail: str = ""
    frames: str = ""
    printed: str = ""
    changed: tuple[str, ...] = ()
    """The arguments that the call modified."""
    counts: Mapping[str, int] = field(default_factory=dict)
    on_import: bool = False


@dataclass(frozen=True)
class Target:
    """What to load: one exercise, or with none only its module."""

    folder: Path
    module: str
    exercise: Exercise | None
    loans: Loans
    confined: bool

    @property
    def libraries(self) -> tuple[str, ...]:
        return self.exercise.libraries if self.exercise else ()


class Runner:
    """Runs cases one after another in a worker, and replaces the worker if one of them ends it."""

    def __init__(self, target: Target) -> None:
        self.target = target
        self._worker: _Worker | None = None
        self._import_failure: Reply | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.restart()

    def restart(self) -> None:
        """Make the next case run in a new process."""
        if self._worker:
            self._worker.close()
        self._worker = None

    def load(self) -> Reply | None:
        """Have a worker ready. Returns what went wrong if the module cannot be imported."""
        if self._worker and self._worker.has_ended:
            self.restart()
        if not self._worker and not self._import_failure:
            self._worker = _Worker(self.target)
            reply = self._worker.load(self.target)
            if reply.verdict:
                self._import_failure = replace(reply, on_import=True)
        return self._import_failure

    def run(self, case: Case, seconds: float, budgets: Mapping[str, int]) -> Reply:
        if failure := self.load():
            return failure
        assert self._worker
        return self._worker.call(case, seconds, budgets)


class _Worker:
    def __init__(self, target: Target) -> None:
        self.scratch = tempfile.mkdtemp(prefix="knncourse-")
        self.process = launch(target.confined, target.libraries)
        self.has_ended = False
        self.exit_code: int | None = None
        self.ending = threading.Lock()
        self.watchdog = Watchdog(self.process.pid, self.kill)

    def load(self, target: Target) -> Reply:
        exercise = target.exercise
        harness = exercise.harness if exercise else None
        seconds = LIBRARY_IMPORT_SECONDS if target.libraries else IMPORT_SECONDS
        request = {
            "folder": str(target.folder),
            "scratch": self.scratch,
            "module": target.module,
            "function": exercise.name if exercise else None,
            "harness": (harness.__module__, harness.__name__) if harness else None,
            "loans": dict(target.loans),
            "libraries": target.libraries,
            "confined": target.confined,
            "seconds": seconds,
        }
        try:
            with self.watchdog.allowing(60):
                wire.send(self.process.requests, wire.pack(request))
                greeting = wire.unpack(wire.receive(self.process.replies))
        except (OSError, EOFError, ValueError) as error:
            raise WorkerError("the process that runs exercises did not start") from error
        if greeting != "ready":
            raise WorkerError(f"the process that runs exercises did not start: {greeting}")
        return self.exchange(None, seconds, names=[])

    def call(self, case: Case, seconds: float, budgets: Mapping[str, int]) -> Reply:
        arguments = wire.pack(list(case.values()))
        request = {"arguments": arguments, "budgets": budgets, "seconds": seconds}
        return self.exchange(wire.pack(request), seconds, names=list(case))

    def exchange(self, request: bytes | None, seconds: float, names: list[str]) -> Reply:
        try:
            with self.watchdog.allowing(seconds):
                if request:
                    wire.send(self.process.requests, request)
                message = wire.receive(self.process.replies)
            fields = wire.unpack(message)
            reply = _read_reply(fields, names)
        except (OSError, EOFError):
            self.kill()
            return Reply(verdict=self.watchdog.verdict or Verdict.CRASH, detail=str(self.exit_code))
        except (ValueError, TypeError, LookupError, AttributeError, OverflowError):
            self.kill()
            return Reply(verdict=Verdict.UNREADABLE)
        self.has_ended |= "last" in fields
        return reply

    def kill(self) -> None:
        with self.ending:
            self.has_ended = True
            if self.exit_code is None:
                self.exit_code = self.process.end()

    def close(self) -> None:
        self.watchdog.retire()
        with suppress(OSError, EOFError):
            self.kill()
        for stream in (self.process.replies, self.process.requests):
            with suppress(OSError):
                stream.close()
        shutil.rmtree(self.scratch, ignore_errors=True)


def _read_reply(fields: Any, names: list[str]) -> Reply:
    texts: dict[str, Any] = {
        name: _CONTROL_CHARACTERS.sub("", fields.get(name, "")[:4000])
        for name in ("error", "detail", "frames", "printed")
    }
    verdict = Verdict(fields["verdict"]) if "verdict" in fields else None
    return Reply(
        verdict=verdict,
        value=None if verdict else wire.unpack(fields["value"]),
        changed=tuple(names[place] for place in fields.get("changed", ())),
        counts={str(meter): int(count) for meter, count in fields.get("counts", {}).items()},
        **texts,
    )
