from collections.abc import Iterator
from functools import partial

import numpy as np
from numpy.random import Generator

from knncourse.checks.distances import formulas, two_points
from knncourse.checks.distances.formulas import uses
from knncourse.checks.distances.two_points import GAPS
from knncourse.checks.inputs import examples
from knncourse.judge import Case, Exercise, Maker, Mistake, Part


def with_p(pairs: Maker, *ps: float) -> Maker:
    def cases(rng: Generator) -> Iterator[Case]:
        return (pair | {"p": p} for pair in pairs(rng) for p in ps)

    return cases


def signed(sign: int, differences: np.ndarray, p: float) -> float:
    gaps = sign * differences
    return float(gaps.max() if p == np.inf else np.sum(gaps**p) ** (1 / p))


EXERCISE = Exercise(
    name="minkowski",
    verify=two_points.verifier(2),
    parts=(
        Part(
            "the worked example", 1, examples(*({"a": [0, 0], "b": [3, 4], "p": p} for p in (1, 2)))
        ),
        Part("random points, whole p", 2, with_p(two_points.random_pairs, 1, 2, 3, 6), gate=True),
        Part("fractional p", 1, with_p(two_points.random_pairs, 1.5, 2.41)),
        Part("p = inf", 1, with_p(two_points.random_pairs, np.inf)),
        Part(two_points.EDGES, 1, with_p(two_points.edge_pairs, 1, 2, 3, 6, 1.5, np.inf)),
        Part("lists and integer arrays", 1, with_p(two_points.typed_pairs, 1, 2, 3, np.inf)),
        Part("inputs left unchanged", 1, with_p(two_points.random_pairs, 1, 2, 3), unchanged=True),
    ),
    mistakes=(
        formulas.no_root(GAPS + "return np.sum(abs(d) ** p)"),
        formulas.divides_for_a_root(GAPS + "return np.sum(abs(d) ** p) ** 1/p"),
        formulas.square_root(GAPS + "return np.sqrt(np.sum(abs(d) ** p))"),
        formulas.early_root(GAPS + "return np.sum((abs(d) ** p) ** (1 / p))"),
        formulas.formula_at_inf(GAPS + "return np.sum(abs(d) ** p) ** (1 / p)"),
        Mistake(
            "any other p is taken for infinity",
            "The largest gap is the distance only for p = inf. Every finite p, such as 3 or 1.5, "
            "needs the formula, and the formula covers 1 and 2 as well.",
            uses(lambda d, p: np.linalg.norm(d, p if p in (1, 2) else np.inf)),
            GAPS + "return np.linalg.norm(d, p) if p in (1, 2) else abs(d).max()",
        ),
        formulas.no_absolute_value(
            uses(partial(signed, 1), partial(signed, -1)), GAPS + "return np.sum(d ** p) ** (1 / p)"
        ),
    ),
    simplify=two_points.SIMPLIFY,
    draw=two_points.drawer(2),
    hints=(
        "Put `euclidean` and `manhattan` side by side. Where does the 2 appear in the first, and "
        "what would stand there in the second?",
        "Call `np.abs(a - b)` the gaps. Raise them to the power p, add, and take the p-th root. "
        "What does `1 / p` become when p is `np.inf`, and what is any number to that power?",
        "Compute the gaps from float arrays. If `p == np.inf`, return `gaps.max()`. Otherwise "
        "return `np.sum(gaps ** p) ** (1 / p)`, with those brackets.",
    ),
    explanation=(
        "For full marks it is enough to return the largest gap when p is infinite, and the "
        "formula otherwise. This version goes one step further. With p = 1000, `4 ** p` is too "
        "large for a float and becomes `inf`. Dividing by the largest gap first keeps every "
        "power between 0 and 1, and multiplying afterwards restores the scale. For p = 1 and 2 "
        "the plain formula is safe, and exact on whole numbers such as 5, 12, 13."
    ),
)
