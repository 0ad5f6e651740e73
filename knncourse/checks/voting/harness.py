"""Gives `classify` and `regress` an index that owes nothing to the student's lesson 2.

Any index can answer a scan. So a call to this one from `knnlib` is stopped, as a call to SciPy's
is: see `course.READY_MADE`.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike


class BareIndex:
    """Offers `query` and nothing else. It is for a few points only."""

    def __init__(self, points: ArrayLike, p: float = 2) -> None:
        self.__points, self.__p = np.array(points, dtype=float), p

    def query(self, queries: ArrayLike, k: int) -> tuple[np.ndarray, np.ndarray]:
        queries = np.asarray(queries, dtype=float)
        if queries.ndim != 2:
            raise ValueError(
                f"queries must be a table with one point in each row, but its shape is "
                f"{queries.shape}. Write a single point as [[x, y]]."
            )
        table = np.linalg.norm(queries[:, None] - self.__points, self.__p, axis=2)
        return np.sort(table)[:, :k], np.argsort(table, kind="stable")[:, :k]


def with_index(function: Callable[..., Any], points: ArrayLike, *arguments: Any) -> Any:
    return function(BareIndex(points), *arguments)
