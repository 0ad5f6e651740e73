"""Puts small questions to a search that has failed."""

from collections.abc import Callable

import numpy as np

from knncourse.checks.kdsearch import traps
from knncourse.checks.kdsearch.cases import Cases
from knncourse.geometry.searches import Outcome
from knncourse.judge import Case, Evidence, Mistake, Verdict


class Probe:
    def __init__(self, evidence: Evidence, cases: Cases) -> None:
        self.evidence, self.cases = evidence, cases
        self.failure = Outcome(evidence.case, evidence.value)
        self.is_wrong, self.is_slow = evidence.is_wrong, evidence.verdict is Verdict.OVER_BUDGET
        self.has_skipped = self.is_wrong and self.failure.skipped is not None

    def run(self, case: Case) -> Outcome:
        return Outcome(case, self.evidence.run(case).value)

    def visits(self, search: Case, k: int = 1) -> list[int]:
        return self.run(self.cases.ask(search, k)).visited

    def finds(self, search: Case, k: int = 1) -> bool:
        return self.evidence.passes(self.cases.ask(search, k))


def mistake(name: str, advice: str, cases: Cases, test: Callable[[Probe], object]) -> Mistake:
    return Mistake(name, advice, lambda evidence: bool(test(Probe(evidence, cases))))


def at_place(tree: Case, place: int) -> Case:
    """A tree, with a target right beside one of its nodes."""
    return tree | {"target": tree["points"][tree["rows"][place - 1]] + 0.01}


def rescaled(case: Case, size: float) -> Case:
    """A case in other units. The factor is a power of two, so that nothing is rounded."""
    largest = max(np.abs(case["points"]).max(), np.abs(case["target"]).max())
    return traps.scaled(case, 2.0 ** np.round(np.log2(size / largest)))
