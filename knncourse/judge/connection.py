"""The judge's end of one worker."""

import tempfile
import threading
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from knncourse.judge.cases import ready
from knncourse.judge.processes import launch
from knncourse.judge.reply import Place, Reply, read_place, read_reply
from knncourse.judge.watchdog import Watchdog
from knncourse.worker import wire
from knncourse.worker.limits import IMPORT_SECONDS
from knncourse.worker.verdicts import Verdict


class WorkerError(RuntimeError):
    """A worker could not be set up. This is never the student's fault, and never a score."""


@dataclass(frozen=True)
class Setup:
    """What is settled when a worker starts."""

    folder: Path
    confined: bool = False
    libraries: tuple[str, ...] = ()
    """Slow ones, to be loaded ahead."""
    harnesses: tuple[str, ...] = ()
    """The modules that hold them, which cannot be read once the worker is confined."""
    ready_made: tuple[str, ...] = ()


class Connection:
    def __init__(self, setup: Setup) -> None:
        self.setup = setup
        self.scratch = tempfile.TemporaryDirectory(prefix="knncourse-", ignore_cleanup_errors=True)
        self.process = launch(setup.confined, setup.libraries)
        self.has_ended = self.has_threads = False
        self.at: Place | None = None
        """The top-level statement that was begun last."""
        self.slips: dict[Place, Reply] = {}
        self._exit_code: int | None = None
        self._ending = threading.Lock()
        self.watchdog = Watchdog(self.process.pid, self.scratch.name, self._kill)
        request = {
            "folder": str(setup.folder),
            "scratch": self.scratch.name,
            "harnesses": setup.harnesses,
            "ready_made": setup.ready_made,
            "confined": setup.confined,
        }
        try:
            with self.watchdog.allowing(2 * IMPORT_SECONDS):
                self._send(request)
                greeting = self._receive()
        except (OSError, EOFError, ValueError) as error:
            greeting = type(error).__name__
        if greeting != "ready":
            self.close()
            raise WorkerError(f"the process that runs exercises did not start: {greeting}")

    def load(self, **request: Any) -> Reply:
        self.at, self.slips = None, {}
        return self._exchange(("load", request), IMPORT_SECONDS, [])

    def call(self, action: str, case: dict[str, Any], seconds: float, **request: Any) -> Reply:
        request |= {"arguments": ready(case).packed, "seconds": seconds}
        return self._exchange((action, request), seconds, list(case))

    def close(self) -> None:
        self.watchdog.retire()
        with suppress(OSError, EOFError):
            self._kill()
        for stream in (self.process.replies, self.process.requests):
            with suppress(OSError):
                stream.close()
        with suppress(RecursionError):
            self.scratch.cleanup()

    def _exchange(self, request: object, seconds: float, arguments: list[str]) -> Reply:
        try:
            fields = self._answer_to(request, seconds)
            reply = read_reply(fields, arguments)
            for slip in fields.get("slips", ())[:20]:
                self.slips[read_place(slip["at"])] = read_reply(slip, [])
        except (OSError, EOFError):
            self._kill()
            verdict = self.watchdog.verdict or Verdict.CRASH
            return Reply(verdict=verdict, detail=str(self._exit_code))
        except (ValueError, TypeError, LookupError, AttributeError, OverflowError, RecursionError):
            self._kill()
            return Reply(verdict=Verdict.UNREADABLE)
        self.has_ended |= "last" in fields
        self.has_threads = bool(fields.get("has_threads"))
        if reply.verdict is Verdict.TIME and self.watchdog.is_swollen:
            return replace(reply, verdict=Verdict.MEMORY)
        return reply

    def _answer_to(self, request: object, seconds: float) -> Any:
        """Before it answers, a worker may say what it has begun, and how long that may take."""
        most = self.watchdog.spent + seconds + 2 * IMPORT_SECONDS
        with self.watchdog.allowing(seconds):
            self._send(request)
            fields = self._receive()
        while "seconds" in fields:
            if self.watchdog.spent > most:
                return {"verdict": Verdict.TIME, "last": True}
            self.at = read_place(fields["at"]) if "at" in fields else self.at
            with self.watchdog.allowing(min(IMPORT_SECONDS, fields["seconds"])):
                fields = self._receive()
        return fields

    def _send(self, message: object) -> None:
        wire.send(self.process.requests, wire.pack(message))

    def _receive(self) -> Any:
        return wire.unpack(wire.receive(self.process.replies))

    def _kill(self) -> None:
        with self._ending:
            self.has_ended = True
            if self._exit_code is None:
                self._exit_code = self.process.end()
