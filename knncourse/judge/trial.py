"""Tries an exercise on its parts, and works out the score."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from knncourse.judge.cases import ReadyCase, cases_of, ready
from knncourse.judge.model import Case, Exercise, Malformed, NearMiss, Part, Wrong
from knncourse.judge.reply import Reply
from knncourse.judge.runner import Runner
from knncourse.worker.verdicts import Verdict

# However slow each call, one part stops after this many times its allowance for a call.
PART_PATIENCE = 60


@dataclass(frozen=True)
class Failure:
    """One case that failed."""

    part: Part
    case: Case
    reply: Reply
    verdict: Verdict
    reason: str = ""
    expected: Any = None
    is_near_miss: bool = False
    is_malformed: bool = False

    @property
    def stub(self) -> str | None:
        """The unfinished exercise that the call ran into."""
        return unfinished(self.reply.detail) if self.reply.error == "NotImplementedError" else None


@dataclass(frozen=True)
class Marks:
    exercise: Exercise
    earned: tuple[bool, ...]
    """For each part, whether it scored."""
    failures: tuple[Failure, ...]
    """One for each part that failed, or one alone if the gate did."""

    @property
    def failure(self) -> Failure | None:
        return next(iter(self.failures), None)

    @property
    def score(self) -> int:
        parts = zip(self.exercise.parts, self.earned, strict=True)
        return sum(part.points for part, earned in parts if earned)

    @property
    def started(self) -> bool:
        return not (self.failure and self.failure.stub == self.exercise.name and self.score == 0)


def unfinished(message: str) -> str | None:
    """The exercise that a stub's NotImplementedError names."""
    _, found, rest = message.partition("Exercise ")
    return rest.partition(":")[0] if found else None


class Trial:
    """One exercise, one seed and one way of running the student's code."""

    def __init__(self, exercise: Exercise, runner: Runner, seed: str) -> None:
        self.exercise, self.runner, self.seed = exercise, runner, seed

    def cases(self, part: Part) -> Iterator[Case]:
        return iter(cases_of(part, f"{self.seed}/{self.exercise.name}/{part.claim}"))

    def run(self, case: Case, seconds: float, limits: Mapping[str, int]) -> Reply:
        return self.runner.run(case, seconds, limits)

    def mark(self) -> Marks:
        parts, gate = self.exercise.parts, self.exercise.gate
        at_gate = self.first_failure(gate)
        if at_gate and not at_gate.is_near_miss:
            # Nothing scores. An earlier part, the worked example, is a kinder failure to show.
            earlier = () if at_gate.verdict.is_slow else parts[: parts.index(gate)]
            found = filter(None, map(self.first_failure, earlier))
            failure = next((each for each in found if not each.is_near_miss), at_gate)
            return Marks(self.exercise, (False,) * len(parts), (failure,))
        failures = [at_gate if part is gate else self.first_failure(part) for part in parts]
        # A small error shows in every part, but it is one mistake.
        near = [place for place, each in enumerate(failures) if each and each.is_near_miss]
        for place in sorted(near, key=lambda place: parts[place].points)[1:]:
            failures[place] = None
        earned = tuple(failure is None for failure in failures)
        return Marks(self.exercise, earned, tuple(filter(None, failures)))

    def first_failure(self, part: Part) -> Failure | None:
        """A near miss counts only if no later case does worse."""
        near_miss = None
        deadline = self.runner.spent + PART_PATIENCE * part.seconds
        for case in self.cases(part):
            failure = self.attempt(part, case)
            if failure and not failure.is_near_miss:
                return failure
            near_miss = near_miss or failure
            if self.runner.spent > deadline:
                return Failure(part, case, Reply(verdict=Verdict.TIME), Verdict.TIME)
        return near_miss

    def attempt(self, part: Part, case: Case) -> Failure | None:
        case = ready(case)
        limits = part.limits_for(case)
        return self.failure_in(self.run(case, part.seconds, limits), part, case, limits)

    def failure_in(
        self, reply: Reply, part: Part, case: ReadyCase, limits: Mapping[str, int]
    ) -> Failure | None:
        was_cut_short = reply.verdict is Verdict.OVER_BUDGET and bool(limits)
        if reply.verdict and not was_cut_short:
            return Failure(part, case, reply, reply.verdict)
        near_miss = None
        if not was_cut_short and reply.digest not in case.accepted:
            try:
                with np.errstate(all="ignore"):
                    self.exercise.verify(case, reply.value)
                case.accepted.add(reply.digest)
            except NearMiss as miss:
                near_miss = Failure(
                    part, case, reply, Verdict.WRONG, miss.reason, miss.expected, True
                )
            except Wrong as wrong:
                failure = Failure(part, case, reply, Verdict.WRONG, wrong.reason, wrong.expected)
                return replace(failure, is_malformed=isinstance(wrong, Malformed))
        if part.unchanged and reply.changed:
            reason = f"The answer is right, but the call changed `{reply.changed[0]}`."
            return Failure(part, case, reply, Verdict.CHANGED, reason)
        for budget in part.budgets:
            count, limit = reply.counts.get(budget.meter), limits[budget.meter]
            if count is not None and count > limit:
                took = "It took over" if was_cut_short else "The answer is right, but it took"
                reason = f"{took} {count:,} {budget.unit}, and the limit is {limit:,}."
                return Failure(part, case, reply, Verdict.OVER_BUDGET, reason)
        if was_cut_short or not limits.keys() <= reply.counts.keys():
            return Failure(part, case, reply, Verdict.METER)
        return near_miss
