"""Runs a student's code, or an edited copy of it, on further cases. None of this gives a mark.

The work is counted and not timed, so the same code always gets the same message.
"""

from collections.abc import Mapping
from copy import copy
from dataclasses import dataclass
from functools import cached_property
from typing import Self

from knncourse.judge.cases import ReadyCase, ready
from knncourse.judge.model import Case, Part
from knncourse.judge.reply import Reply
from knncourse.judge.runner import Definitions
from knncourse.judge.trial import Failure, Trial
from knncourse.worker.verdicts import Verdict

# Effort is in units of about a microsecond.
CALL, VARIANT, VERIFYING, LINE, PYTHON_CALL, NUMBER = 300, 15, 250, 0.6, 3.5, 0.1
HANGING = 700_000
"""A call that had to be stopped, and the new worker after it."""
SAMPLES_A_PART, SMALL = 10, 400
BACKSTOP_SECONDS = 10
"""For code whose few lines each take a long time, which the count cannot see."""
COSTLY_SECONDS = 30
"""A part that allows this long compiles its function, which is too slow to do again and again."""


@dataclass
class Effort:
    left: float


@dataclass(frozen=True, eq=False)
class Sample:
    part: Part
    case: ReadyCase
    reply: Reply
    failure: Failure | None

    @property
    def steps(self) -> int:
        return self.reply.counts.get("steps", 0)

    @property
    def weight(self) -> int:
        """Roughly in proportion to the time that it takes."""
        return 1 + self.steps + self.case.size

    @property
    def steps_allowed(self) -> int:
        """A small edit does not take many times the steps, unless it never ends."""
        if self.failure and self.failure.verdict is Verdict.OVER_BUDGET and self.steps > 5_000:
            return self.steps // 2
        return 3 * self.steps + min(400 + 10 * self.case.size, 1_200)


class Experiments(Trial):
    def __init__(self, trial: Trial, effort: float) -> None:
        super().__init__(trial.exercise, trial.runner, trial.seed)
        self.effort = Effort(effort)
        self.definitions: Definitions = ()
        self.parts = [part for part in self.exercise.parts if part.seconds < COSTLY_SECONDS]
        self._judged: dict[tuple[object, ...], Sample] = {}
        self._at_most = self.runner.spent + BACKSTOP_SECONDS

    def running(self, definitions: Definitions) -> Self:
        """The same experiments, out of the same effort, on other code."""
        edited = copy(self)
        edited.definitions = definitions
        vars(edited).pop("samples", None)
        return edited

    def run(self, case: Case, seconds: float, limits: Mapping[str, int]) -> Reply:
        # Enough for any slow but finite answer. An edit may well make a loop endless.
        steps = min(3_000 + 150 * ready(case).size, 1_000_000)
        reply = self.runner.run(case, seconds, {"steps": steps, **limits}, self.definitions)
        self._charge(reply, CALL + NUMBER * ready(case).size)
        return reply

    def sample(self, part: Part, case: Case, **steps: int) -> Sample:
        case, limits = ready(case), part.limits_for(case)
        reply = self.run(case, part.seconds, limits | steps)
        return Sample(part, case, reply, self.failure_in(reply, part, case, limits))

    def repeat(self, earlier: Sample) -> Sample:
        return self.sample(earlier.part, earlier.case, steps=earlier.steps_allowed)

    def repeat_each(self, earlier: Sample, variants: list[Definitions]) -> list[Sample]:
        """How each of many versions of the code fares on one case. They go in one message."""
        part, case, limits = earlier.part, earlier.case, earlier.part.limits_for(earlier.case)
        budgets = limits | {"steps": earlier.steps_allowed}
        seconds = 0.3 + 2e-5 * len(variants) * earlier.weight  # Some ten times what it takes.
        whole = self.runner.run_each(case, seconds, budgets, variants)
        self._charge(whole, CALL + len(variants) * (VARIANT + NUMBER * case.size))
        if len(whole.each) != len(variants):
            lost = Sample(part, case, whole, Failure(part, case, whole, Verdict.CRASH))
            return [lost] * len(variants)
        found = []
        for reply in whole.each:
            counts = map(reply.counts.get, limits)
            key = (earlier, reply.digest or reply.error, reply.trail, reply.changed, *counts)
            if key not in self._judged:
                failure = self.failure_in(reply, part, case, limits)
                self._judged[key] = Sample(part, case, reply, failure)
                self.effort.left -= VERIFYING * bool(reply.digest)
            found.append(self._judged[key])
        return found

    def _charge(self, reply: Reply, effort: float) -> None:
        lines, calls = (max(0, reply.counts.get(name, 0)) for name in ("steps", "python_calls"))
        self.effort.left -= effort + LINE * lines + PYTHON_CALL * calls
        self.effort.left -= HANGING * bool(reply.verdict and reply.verdict.is_slow)
        if self.runner.spent > self._at_most:
            self.effort.left = 0

    @cached_property
    def samples(self) -> list[Sample]:
        """Some small cases from each part, and how they fared."""
        found = []
        for part in self.parts:
            small = [] if part.budgets else list(self.cases(part))
            small = [case for case in small if ready(case).size <= SMALL]
            count = min(len(small), SAMPLES_A_PART)
            for place in range(count):
                if self.effort.left > 0:
                    found.append(self.sample(part, small[place * len(small) // count]))
        return found
