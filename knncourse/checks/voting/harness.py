"""Gives `classify` and `regress` an index that owes nothing to the student's lesson 2."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike


class BareIndex:
    """Offers `query` and nothing else. It is for a few points, and Euclidean distance only."""

    def __init__(self, points: ArrayLike) -> None:
        self.__points = np.array(points, dtype=float)

    def query(self, queries: ArrayLike, k: int) -> tuple[np.ndarray, np.ndarray]:
        queries = np.asarray(queries, dtype=float)
        if queries.ndim != 2:
            raise ValueError(
                f"queries must be a table with one point in each row, but its shape is "
                f"{queries.shape}. Write a single point as [[x, y]]."
            )
        table = np.linalg.norm(queries[:, None] - self.__points, axis=2)
        return np.sort(table)[:, :k], np.argsort(table, kind="stable")[:, :k]


def with_index(function: Callable[..., Any], points: ArrayLike, *arguments: Any) -> Any:
    return function(BareIndex(points), *arguments)
