"""Weights from distances: the right ones, and wrong ones that turn up in several exercises."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from knncourse.judge import Maker, Mistake, behaves_like

Weighting = Callable[[np.ndarray], np.ndarray]
"""From an (m, k) table of distances, to weights."""


def normalised(weights: np.ndarray) -> np.ndarray:
    return weights / weights.sum(axis=1, keepdims=True)


def inverse(distances: ArrayLike, power: float = 1) -> np.ndarray:
    rows = np.asarray(distances, dtype=float)
    return normalised(np.array([row**-power if row.all() else row == 0 for row in rows]))


def weighting_mistakes(
    apply: Callable[[Weighting], Callable[..., Any]], probes: Maker
) -> tuple[Mistake, ...]:
    """`apply` turns a weighting into a function with the exercise's own arguments."""
    return (
        Mistake(
            "the distance is used as the weight",
            "This gives the farthest neighbour the most say. A weight is in proportion to "
            "1 / distance.",
            behaves_like(apply(normalised), apply(lambda distances: distances), on=probes),
        ),
        Mistake(
            "the distance is squared",
            "These weights fall off as 1 / distance ** 2. That is a fair rule, but the one asked "
            "for is 1 / distance.",
            behaves_like(apply(lambda distances: inverse(distances, power=2)), on=probes),
        ),
    )
