"""Runs a student's code, or an edited copy of it, on further cases. None of this gives a mark.

The work is counted and not timed, so the same code always gets the same message.
"""

from collections.abc import Mapping
from copy import copy
from dataclasses import dataclass
from functools import cached_property
from typing import Self

from knncourse.judge.cases import ready
from knncourse.judge.model import Case, Part
from knncourse.judge.reply import Reply
from knncourse.judge.runner import Definitions
from knncourse.judge.trial import Failure, Trial

# Effort is in units of about a microsecond.
CALL, LINE, NUMBER = 300, 2, 0.3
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
    case: Case
    failure: Failure | None
    lines_run: frozenset[int]
    steps: int


class Experiments(Trial):
    def __init__(self, trial: Trial, effort: float) -> None:
        super().__init__(trial.exercise, trial.runner, trial.seed)
        self.effort = Effort(effort)
        self.definitions: Definitions = ()
        self.parts = [part for part in self.exercise.parts if part.seconds < COSTLY_SECONDS]
        self._last, self._steps = Reply(), 0
        self._at_most = self.runner.spent + BACKSTOP_SECONDS

    def running(self, definitions: Definitions) -> Self:
        """The same experiments, out of the same effort, on other code."""
        edited = copy(self)
        edited.definitions = definitions
        vars(edited).pop("samples", None)
        return edited

    def run(self, case: Case, seconds: float, limits: Mapping[str, int]) -> Reply:
        numbers = ready(case).size
        # Enough for any slow but finite answer. An edit may well make a loop endless.
        steps = self._steps or min(3_000 + 150 * numbers, 1_000_000)
        reply = self.runner.run(case, seconds, {**limits, "steps": steps}, self.definitions)
        self.effort.left -= CALL + NUMBER * numbers + LINE * max(0, reply.counts.get("steps", 0))
        if (reply.verdict and reply.verdict.is_slow) or self.runner.spent > self._at_most:
            self.effort.left = 0
        self._last = reply
        return reply

    def sample(self, part: Part, case: Case) -> Sample:
        case = ready(case)
        failure = self.attempt(part, case)
        return Sample(part, case, failure, self._last.lines_run, self._last.counts.get("steps", 0))

    def repeat(self, earlier: Sample) -> Sample:
        """A small edit does not take many times the steps, unless it never ends."""
        self._steps = 3 * earlier.steps + min(400 + 10 * ready(earlier.case).size, 1_200)
        sample = self.sample(earlier.part, earlier.case)
        self._steps = 0
        return sample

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
