"""Calls a student's functions in a worker, and replaces the worker if one of them ends it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

from knncourse.judge.connection import Connection, Setup, WorkerError
from knncourse.judge.model import Case, Exercise
from knncourse.judge.reply import Place, Reply
from knncourse.worker.loader import Loans
from knncourse.worker.verdicts import Verdict

MAX_FATAL_STATEMENTS = 5
KILLED = "-9"

Definitions = Sequence[tuple[int, str]]
"""Top-level statements, each with its line, to run in the module before a call."""


@dataclass(frozen=True)
class Target:
    """What to load: one exercise, or with none only its module."""

    setup: Setup
    module: str
    exercise: Exercise | None = None
    loans: Loans = field(default_factory=dict)
    extra_seconds: float = 0
    """For each call."""


class Runner:
    """One worker serves target after target, importing `knnlib` afresh for each.

    It lasts until the outermost `with` block ends.
    """

    def __init__(self) -> None:
        self.slips: dict[Place, Reply] = {}
        """The top-level statements that the last import left out."""
        self._fatal: dict[Place, Reply] = {}
        self._worker: Connection | None = None
        self._loaded: Reply | None = None
        self.holds_secrets = False
        """Whether the course's code has been in this worker, where a later call could find it."""
        self._spent_before = 0.0
        self._depth = 0

    def __enter__(self) -> Self:
        self._depth += 1
        return self

    def __exit__(self, error: object, *_: object) -> None:
        self._depth -= 1
        if error or not self._depth:
            self._dismiss()

    @property
    def spent(self) -> float:
        """Seconds that the student's code has computed or waited. A pause adds nothing."""
        return self._spent_before + (self._worker.watchdog.spent if self._worker else 0)

    def aim(self, target: Target) -> None:
        if self._worker and self._worker.setup != target.setup:
            self._dismiss()
        self.target = target
        self.restart()

    def restart(self) -> None:
        """Make the next case run on a fresh import."""
        self._loaded = None
        if worker := self._worker:
            could_leak = worker.setup.confined and self.holds_secrets and not self.target.loans
            if could_leak or worker.has_threads or not worker.watchdog.is_tidy:
                self._dismiss()

    def load(self) -> Reply | None:
        """Have a worker ready. Returns what went wrong if there is no function to call."""
        if self._loaded and self._loaded.verdict:
            return self._loaded
        if not (self._loaded and self._worker) or self._worker.has_ended:
            self._loaded = replace(self._import(), on_import=True)
        return self._loaded if self._loaded.verdict else None

    def run(
        self, case: Case, seconds: float, budgets: Mapping[str, int], definitions: Definitions = ()
    ) -> Reply:
        return self._call("call", case, seconds, budgets=budgets, definitions=definitions)

    def run_each(
        self, case: Case, seconds: float, budgets: Mapping[str, int], variants: list[Definitions]
    ) -> Reply:
        """The calls have the seconds between them, and the budgets each."""
        return self._call("call_each", case, seconds, budgets=budgets, variants=variants)

    def _call(self, action: str, case: Case, seconds: float, **request: Any) -> Reply:
        for _ in range(2):  # A system that is short of memory kills whom it likes.
            if failure := self.load():
                return failure
            assert self._worker
            reply = self._worker.call(action, case, seconds + self.target.extra_seconds, **request)
            if (reply.verdict, reply.detail) != (Verdict.CRASH, KILLED):
                break
        return reply

    def _import(self) -> Reply:
        """A statement that ends the worker, such as an endless trial call, is left out too."""
        target = self.target
        harness = target.exercise.harness if target.exercise else None
        while True:
            if not self._worker or self._worker.has_ended:
                self._dismiss()
                self._worker = _connect(target.setup)
            worker = self._worker
            self.holds_secrets |= bool(target.loans)
            reply = worker.load(
                module=target.module,
                function=target.exercise.name if target.exercise else None,
                harness=(harness.__module__, harness.__name__) if harness else None,
                loans=dict(target.loans),
                fatal=list(self._fatal),
            )
            can_skip = worker.at not in self._fatal and len(self._fatal) < MAX_FATAL_STATEMENTS
            if not (reply.verdict and worker.has_ended and worker.at and can_skip):
                self.slips = self._fatal | worker.slips
                return reply
            self._fatal[worker.at] = reply

    def _dismiss(self) -> None:
        if self._worker:
            self._spent_before = self.spent
            self._worker.close()
        self._worker, self.holds_secrets = None, False


def _connect(setup: Setup) -> Connection:
    try:
        return Connection(setup)
    except WorkerError:  # A worker that was started ahead may have been killed since.
        return Connection(setup)
