"""Tries an exercise on its parts, and works out the score."""

import hashlib
import time
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from knncourse.judge.model import Case, Exercise, Part, Wrong
from knncourse.judge.runner import Reply, Runner

# Problems that took seconds to show. Provoking one twice is not worth a student's wait.
SLOW_PROBLEMS = ("time", "waiting", "memory", "flood")
# However slow each call, one part stops after this many times its allowance for a call.
PART_PATIENCE = 60


@dataclass(frozen=True)
class Fault:
    """One case that failed."""

    part: Part
    case: Case
    reply: Reply
    kind: str
    """`wrong`, `changed`, `over budget`, or the reply's problem."""
    reason: str = ""
    due: Any = None

    @property
    def is_slow(self) -> bool:
        return self.kind in SLOW_PROBLEMS

    @property
    def stub(self) -> str | None:
        """The unfinished exercise that the call ran into."""
        return unfinished(self.reply.detail) if self.reply.error == "NotImplementedError" else None


@dataclass(frozen=True)
class Marks:
    exercise: Exercise
    earned: tuple[bool, ...]
    """For each part, whether it scored."""
    fault: Fault | None
    """The failure of the first part that failed."""

    @property
    def score(self) -> int:
        parts = zip(self.exercise.parts, self.earned, strict=True)
        return sum(part.points for part, earned in parts if earned)

    @property
    def started(self) -> bool:
        return not (self.fault and self.fault.stub == self.exercise.name and self.score == 0)


def unfinished(message: str) -> str | None:
    """The exercise that a stub's NotImplementedError names."""
    _, found, rest = message.partition("Exercise ")
    return rest.partition(":")[0] if found else None


class Trial:
    """One exercise, one seed and one way of running the student's code."""

    def __init__(self, exercise: Exercise, runner: Runner, seed: str) -> None:
        self.exercise, self.runner, self.seed = exercise, runner, seed

    def cases(self, part: Part) -> Iterator[Case]:
        # Hashed, so that inputs shown in feedback give away neither the seed nor other inputs.
        key = hashlib.sha256(f"{self.seed}/{self.exercise.name}/{part.claim}".encode()).digest()
        return iter(part.cases(np.random.default_rng(int.from_bytes(key))))

    def mark(self) -> Marks:
        parts, gate = self.exercise.parts, self.exercise.gate
        if at_gate := self.first_fault(gate):
            # Nothing scores. An earlier part, the worked example, is a kinder failure to show.
            earlier = () if at_gate.is_slow else parts[: parts.index(gate)]
            fault = next(filter(None, map(self.first_fault, earlier)), at_gate)
            return Marks(self.exercise, (False,) * len(parts), fault)
        faults = [None if part is gate else self.first_fault(part) for part in parts]
        earned = tuple(fault is None for fault in faults)
        return Marks(self.exercise, earned, next(filter(None, faults), None))

    def first_fault(self, part: Part) -> Fault | None:
        deadline = time.monotonic() + PART_PATIENCE * part.seconds
        for case in self.cases(part):
            if fault := self.attempt(part, case):
                return fault
            if time.monotonic() > deadline:
                return Fault(part, case, Reply(problem="time"), "time")
        return None

    def attempt(self, part: Part, case: Case) -> Fault | None:
        limits = {budget.meter: int(budget.limit(case)) for budget in part.budgets}
        reply = self.runner.run(case, part.seconds, limits)
        was_cut_short = reply.problem == "over budget" and bool(limits)
        if reply.problem and not was_cut_short:
            return Fault(part, case, reply, reply.problem)
        if not was_cut_short:
            try:
                with np.errstate(all="ignore"):
                    self.exercise.verify(case, reply.value)
            except Wrong as wrong:
                return Fault(part, case, reply, "wrong", wrong.reason, wrong.due)
        if part.unchanged and reply.changed:
            reason = f"The answer is right, but the call changed `{reply.changed[0]}`."
            return Fault(part, case, reply, "changed", reason)
        for budget in part.budgets:
            count, limit = reply.counts.get(budget.meter), limits[budget.meter]
            if count is not None and count > limit:
                took = "It took over" if was_cut_short else "The answer is right, but it took"
                reason = f"{took} {count:,} {budget.unit}, and the limit is {limit:,}."
                return Fault(part, case, reply, "over budget", reason)
        if was_cut_short or not limits.keys() <= reply.counts.keys():
            return Fault(part, case, reply, "meter")
        return None
