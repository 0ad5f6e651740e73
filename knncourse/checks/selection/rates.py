"""Error rates by direct counting, and what the checks of this lesson share."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from knncourse.judge import Case, Evidence, Verdict

TOLERANCE = 1e-6
OTHER_CLASSES = (np.array([-7, 0, 250]), np.array(["ant", "bee", "cat"]), np.array([0.25, 0.5, 2]))


def winner(labels: Sequence[Any], break_tie: Callable[[list[Any]], Any] = min) -> Any:
    """`break_tie` is given the commonest labels, in order of their first appearance."""
    counts = Counter(labels)
    return break_tie([label for label in counts if counts[label] == max(counts.values())])


def error_rates(
    neighbor_labels: ArrayLike,
    truth: ArrayLike,
    ks: Sequence[int],
    decide: Callable[[list[Any]], Any] = winner,
) -> np.ndarray:
    rows, truth = np.asarray(neighbor_labels).tolist(), np.asarray(truth)
    return np.array([np.mean(truth != [decide(row[:k]) for row in rows]) for k in ks])


def some_ks(rng: Generator, choices: Sequence[int], count: int) -> list[int]:
    """In increasing order."""
    return sorted(rng.choice(choices, count, replace=False).tolist())


def passes_with(change: Callable[[Case], Case]) -> Callable[[Evidence], bool]:
    """Fits a function that fails a case, and passes all like it once they are changed so."""

    def fits(evidence: Evidence) -> bool:
        cases = [evidence.case, *evidence.trial.cases(evidence.failure.part)]
        is_failure = evidence.verdict in (Verdict.WRONG, Verdict.ERROR)
        return is_failure and all(evidence.passes(case | change(case)) for case in cases)

    return fits
