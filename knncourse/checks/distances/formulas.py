"""Wrong versions of the Minkowski formula, which can turn up in any distance exercise.

Each is a mistake that still needs its example, since that differs from exercise to exercise.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from knncourse.geometry.distances import differences, norms
from knncourse.judge import Evidence, Mistake, behaves_like

Formula = Callable[[np.ndarray, float], Any]
"""From differences, with coordinates on the last axis, and p."""


def uses(*formulas: Formula) -> Callable[[Evidence], bool]:
    def imitation(formula: Formula, p: float = 2, **points: Any) -> Any:
        if "queries" in points:
            return formula(differences(**points), p)
        return formula(np.subtract(points["a"], points["b"], dtype=float), p)

    return behaves_like(*(partial(imitation, formula) for formula in formulas))


def _total(differences: np.ndarray, p: float) -> Any:
    return (np.abs(differences) ** p).sum(axis=-1)


def _finite(formula: Formula) -> Formula:
    """The mistake of someone who gets p = inf right."""
    return lambda d, p: norms(d, p) if p == np.inf else formula(d, p)


no_root = partial(
    Mistake,
    "the root is missing",
    "This is the sum of the powers. The distance is its p-th root: for p = 2, `np.sqrt`.",
    uses(_finite(_total)),
)
divides_for_a_root = partial(
    Mistake,
    "division in place of a root",
    "Python reads `x ** 1/2` as `(x ** 1) / 2`. Put the exponent in brackets: `x ** (1 / 2)`.",
    uses(_finite(lambda d, p: _total(d, p) / p)),
)
early_root = partial(
    Mistake,
    "the root is taken too early",
    "A root of each term only undoes its power, and leaves the Manhattan distance. Add the "
    "powers first, then take one root of the sum.",
    uses(_finite(lambda d, p: norms(d, 1))),
)
square_root = partial(
    Mistake,
    "a square root whatever p is",
    "The root has to undo the power, so it is `** (1 / p)`. A square root is right only for p = 2.",
    uses(_finite(lambda d, p: np.sqrt(_total(d, p)))),
)
formula_at_inf = partial(
    Mistake,
    "p = inf put through the formula",
    "With p = inf the formula ends in `** 0`, which is 1 whatever the points are. Treat it "
    "separately: the distance is the largest gap. Test with `p == np.inf`, exactly so: "
    '`p is np.inf` and `p == "inf"` miss it.',
    uses(lambda d, p: _total(d, p) ** (1 / p)),
)
one_coordinate = partial(
    Mistake,
    "only one coordinate counts",
    "This is the gap in a single coordinate. If you use a loop, add to the total with `+=`, and "
    "put the `return` after the loop, not inside it.",
    uses(lambda d, _: abs(d[0]), lambda d, _: abs(d[-1])),
)
no_absolute_value = partial(
    Mistake,
    "no absolute value",
    "A negative difference is cancelling a positive one. Take `np.abs` of each difference, "
    "before any power, sum or maximum.",
)
only_the_plane = partial(
    Mistake,
    "only two coordinates are used",
    "This is right in the plane, but a point may have any number of coordinates. Work on whole "
    "arrays, not on `a[0]` and `a[1]`.",
)
