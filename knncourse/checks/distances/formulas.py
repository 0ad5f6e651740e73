"""Wrong versions of the Minkowski formula, which can turn up in any distance exercise."""

from collections.abc import Callable
from typing import Any

import numpy as np

from knncourse.geometry.distances import norms
from knncourse.judge import Mistake, behaves_like

Formula = Callable[[np.ndarray, float], Any]
"""From differences, with coordinates on the last axis, and p."""


def _total(differences: np.ndarray, p: float) -> Any:
    return (np.abs(differences) ** p).sum(axis=-1)


def _finite(formula: Formula) -> Formula:
    """The mistake of someone who gets p = inf right."""
    return lambda d, p: norms(d, p) if p == np.inf else formula(d, p)


_WRONG: dict[str, tuple[str, list[Formula]]] = {
    "no absolute value": (
        "A negative difference is cancelling a positive one. Take `np.abs` of each difference, "
        "before any power, sum or maximum.",
        [
            _finite(lambda d, p: (d**p).sum(axis=-1) ** (1 / p)),
            _finite(lambda d, p: ((-d) ** p).sum(axis=-1) ** (1 / p)),
            _finite(lambda d, p: np.abs((d**p).sum(axis=-1)) ** (1 / p)),
            lambda d, p: d.max(axis=-1) if p == np.inf else norms(d, p),
            lambda d, p: (-d).max(axis=-1) if p == np.inf else norms(d, p),
            lambda d, p: np.abs(d.max(axis=-1)) if p == np.inf else norms(d, p),
        ],
    ),
    "added up before the power": (
        "The differences are added first, so they cancel or reinforce one another. Raise each to "
        "the power, and add afterwards: `np.sum(gaps ** 2)`, not `np.sum(gaps) ** 2`.",
        [_finite(lambda d, p: np.abs(d.sum(axis=-1)))],
    ),
    "the root is missing": (
        "This is the sum of the powers. The distance is its p-th root: for p = 2, `np.sqrt`.",
        [_finite(_total)],
    ),
    "division in place of a root": (
        "Python reads `x ** 1/2` as `(x ** 1) / 2`. Put the exponent in brackets: `x ** (1 / 2)`.",
        [_finite(lambda d, p: _total(d, p) / p)],
    ),
    "a square root whatever p is": (
        "The root has to undo the power, so it is `** (1 / p)`. A square root is right only for "
        "p = 2, and p = 1 needs no root at all.",
        [_finite(lambda d, p: np.sqrt(_total(d, p)))],
    ),
    "the root is taken too early": (
        "A root of each term only undoes its power, and leaves the Manhattan distance. Add the "
        "powers first, then take one root of the sum.",
        [_finite(lambda d, p: norms(d, 1))],
    ),
    "always the Euclidean distance": (
        "This is the straight-line distance, which is right only for p = 2.",
        [lambda d, p: norms(d, 2), _finite(lambda d, p: norms(d, 2))],
    ),
    "p = inf put through the formula": (
        "With p = inf the formula ends in `** 0`, which is 1 whatever the points are. Treat "
        "it separately: the distance is the largest gap. Test with `p == np.inf`, exactly so: "
        '`p is np.inf` and `p == "inf"` miss it.',
        [lambda d, p: _total(d, p) ** (1 / p)],
    ),
    "a mean in place of a sum": (
        "The answer is too small by a factor that grows with the dimension. Add the terms; do "
        "not average them.",
        [_finite(lambda d, p: (_total(d, p) / d.shape[-1]) ** (1 / p))],
    ),
    "only one coordinate counts": (
        "This is the gap in a single coordinate. If you use a loop, add to the total with `+=`, "
        "and put the `return` after the loop, not inside it.",
        [lambda d, p: np.abs(d[..., 0]), lambda d, p: np.abs(d[..., -1])],
    ),
    "only two coordinates are used": (
        "This is right in the plane, but a point may have any number of coordinates. Work on "
        "whole arrays, not on `a[0]` and `a[1]`.",
        [lambda d, p: norms(d[..., :2], p)],
    ),
}


def formula_mistakes(apply: Callable[[Formula], Callable[..., Any]]) -> tuple[Mistake, ...]:
    """`apply` turns a formula into a function with the exercise's own arguments."""
    return tuple(
        Mistake(name, advice, behaves_like(*map(apply, formulas)))
        for name, (advice, formulas) in _WRONG.items()
    )
