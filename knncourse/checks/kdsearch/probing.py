"""Puts small questions to a search that has failed."""

from collections.abc import Callable
from typing import TypeVar

import numpy as np

from knncourse.checks.kdsearch import traps
from knncourse.checks.kdsearch.cases import Cases
from knncourse.geometry.searches import Outcome
from knncourse.judge import Case, Evidence, Mistake, Verdict, Wrong

Finding = TypeVar("Finding")


class Probe:
    def __init__(self, evidence: Evidence, cases: Cases) -> None:
        self.evidence, self.cases = evidence, cases
        self.failure = Outcome(evidence.case, evidence.reply.value)
        self.is_wrong, self.is_slow = evidence.is_wrong, evidence.verdict is Verdict.OVER_BUDGET
        self.has_skipped = self.is_wrong and self.failure.skipped is not None

    def run(self, case: Case) -> Outcome:
        return Outcome(case, self.evidence.run(case).value)

    def way(self, search: Case, k: int = 1) -> list[int]:
        """The places that are visited, in order."""
        return self.run(self.cases.ask(search, k)).visited

    def visits(self, trap: Case, k: int = 1) -> set[int]:
        reflected = {traps.mirror_place(place) for place in self.way(traps.mirrored(trap), k)}
        return _either_way_round(set(self.way(trap, k)), reflected)

    def finds(self, trap: Case, k: int = 1) -> bool:
        cases = (self.cases.ask(each, k) for each in (trap, traps.mirrored(trap)))
        return _either_way_round(*map(self.evidence.passes, cases))


def _either_way_round(found: Finding, in_the_mirror: Finding) -> Finding:
    """A wrong idea is as wrong on the left as on the right. A slip on one side only mimics it."""
    if found != in_the_mirror:
        raise Wrong("The search treats left and right differently.")
    return found


def mistake(
    name: str, advice: str, cases: Cases, test: Callable[[Probe], object], example: str
) -> Mistake:
    return Mistake(name, advice, lambda evidence: bool(test(Probe(evidence, cases))), example)


def at_place(tree: Case, place: int) -> Case:
    """A tree, with a target right beside one of its nodes."""
    return tree | {"target": tree["points"][tree["rows"][place - 1]] + 0.01}


def rescaled(case: Case, size: float) -> Case:
    """A case in other units. The factor is a power of two, so that nothing is rounded."""
    largest = max(np.abs(case["points"]).max(), np.abs(case["target"]).max())
    return traps.scaled(case, 2.0 ** np.round(np.log2(size / largest)))
