"""Weights from distances: the right ones, and a wrong one that turns up in several exercises."""

from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from knncourse.judge import Mistake

Weighting = Callable[[np.ndarray], np.ndarray]
"""From an (m, k) table of distances, to weights."""


def normalised(weights: np.ndarray) -> np.ndarray:
    return weights / weights.sum(axis=1, keepdims=True)


def inverse(distances: ArrayLike) -> np.ndarray:
    rows = np.asarray(distances, dtype=float)
    return normalised(np.array([1 / row if row.all() else row == 0 for row in rows]))


distance_as_weight = partial(
    Mistake,
    "the distance is used as the weight",
    "This gives the farthest neighbour the most say. A weight is in proportion to 1 / distance.",
)
