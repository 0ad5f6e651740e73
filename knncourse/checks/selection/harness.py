"""Harnesses for lesson 6."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from knncourse.checks.voting.harness import BareIndex
from knncourse.worker import meters

COUNTED, ALWAYS_MANHATTAN = "counted", "always Manhattan"


def with_each_seed(function: Callable[..., Any], n: int, folds: int, *seeds: int) -> Any:
    """One result for one seed, and a list of results for several."""
    results = [function(n, folds, seed) for seed in seeds]
    return results if len(seeds) > 1 else results[0]


def with_index(function: Callable[..., Any], *arguments: Any) -> Any:
    """Pass an index of the check's own, if the last argument names a kind of one."""
    *others, kind = arguments
    if not isinstance(kind, str):
        return function(*arguments)
    meters.counts["searches"] = 0
    return function(*others, lambda points, p=2: _CountedIndex(points, p if kind == COUNTED else 1))


class _CountedIndex(BareIndex):
    def __init__(self, points: ArrayLike, p: float) -> None:
        super().__init__(points, p)
        self.points, self.p = np.asarray(points, dtype=float), p

    def query(self, queries: ArrayLike, k: int) -> tuple[np.ndarray, np.ndarray]:
        if not 1 <= k <= len(self.points):
            raise ValueError(f"k must be from 1 to {len(self.points)}, the number of points")
        distances, indices = super().query(queries, k)
        meters.counts["searches"] += len(indices)
        return distances, indices
