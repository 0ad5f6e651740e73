"""Harnesses for lesson 6."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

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
    return function(*others, lambda points, p=2: _Index(points, p if kind == COUNTED else 1))


class _Index:
    def __init__(self, points: ArrayLike, p: float) -> None:
        self.points, self.p = np.asarray(points, dtype=float), p

    def query(self, queries: ArrayLike, k: int) -> tuple[np.ndarray, np.ndarray]:
        if not 1 <= k <= len(self.points):
            raise ValueError(f"k must be from 1 to {len(self.points)}, the number of points")
        gaps = np.asarray(queries, dtype=float)[:, None] - self.points
        meters.counts["searches"] += len(gaps)
        table = np.linalg.norm(gaps, self.p, axis=2)
        return np.sort(table)[:, :k], np.argsort(table)[:, :k]
