from collections.abc import Iterable, Iterator
from functools import partial
from itertools import product
from typing import Any

import numpy as np
from numpy.random import Generator

from knncourse.checks.answers import require_close
from knncourse.checks.distances import formulas
from knncourse.checks.inputs import SCALES, cloud, examples, other_types
from knncourse.geometry.distances import differences, distance_table
from knncourse.judge import Budget, Case, Evidence, Exercise, Mistake, Part, behaves_like
from knncourse.judge.evidence import is_over_budget, same
from knncourse.judge.shrinker import fewer, rounder

EXAMPLE = {"queries": [[0, 0], [3, 0]], "points": [[3, 4], [3, 0], [0, 0]]}
SHAPES = ((2, 3, 2), (3, 3, 3), (4, 2, 2), (9, 14, 8))
THIN_SHAPES = ((1, 4, 2), (5, 1, 3), (4, 6, 1))
GAPS = "gaps = abs(np.asarray(queries, float)[:, None] - points)\n"
WRONG_AXES = (0, 1, (1, 2), None)


def verify(case: Case, value: Any) -> None:
    # No p gives a larger distance than 1 does.
    tolerance = 1e-6 * distance_table(case["queries"], case["points"], p=1).max()
    require_close(value, distance_table(**case), tolerance, "The table")


def random_sets(
    rng: Generator, shapes: Iterable[tuple[int, ...]] = SHAPES, scales: Iterable[float] = (10, 10)
) -> Iterator[Case]:
    for (m, n, d), scale in product(shapes, scales):
        yield {"queries": cloud(rng, m, d, scale=scale), "points": cloud(rng, n, d, scale=scale)}


def thin_sets(rng: Generator) -> Iterator[Case]:
    yield from random_sets(rng, THIN_SHAPES + SHAPES[:2], SCALES)
    yield from (case | {"p": p} for case in random_sets(rng, THIN_SHAPES) for p in (1, 3))


def other_p(rng: Generator) -> Iterator[Case]:
    return (case | {"p": p} for case in random_sets(rng) for p in (1, 2, 3, 1.5))


def infinite_p(rng: Generator) -> Iterator[Case]:
    points = cloud(rng, 4, 2)
    for case in (*random_sets(rng), {"queries": points.copy(), "points": points}):
        yield case | {"p": np.inf}


def very_close(rng: Generator) -> Iterator[Case]:
    yield {"queries": np.array([[1e9, 0], [1e9, 2]]), "points": np.array([[1e9 + 1, 0], [1e9, 5]])}
    for n, d in ((4, 2), (40, 3), (60, 10)):
        points = cloud(rng, n, d)
        yield {"queries": points + cloud(rng, n, d, scale=1e-9), "points": points}
        for p in (2, 1, 3):
            yield {"queries": points.copy(), "points": points, "p": p}
            yield {"queries": cloud(rng, 2, d) + 1e9, "points": points + 1e9, "p": p}


def typed_sets(rng: Generator) -> Iterator[Case]:
    for (queries, points), p in product(other_types(rng, (4, 3), (5, 3)), (2, 1, 3)):
        if distance_table(queries, points).all():  # Points that coincide have a part of their own.
            yield {"queries": queries, "points": points, "p": p}


def many_pairs(rng: Generator) -> Iterator[Case]:
    for p in (2, 1, 3, np.inf):
        yield {"queries": cloud(rng, 60, 3), "points": cloud(rng, 250, 3), "p": p}


def summed_along(axis: Any, queries: Any, points: Any, p: float = 2) -> Any:
    return (np.abs(differences(queries, points)) ** p).sum(axis) ** (1 / p)


def squares_before_subtracting(evidence: Evidence) -> bool:
    def passes_at(x: float) -> bool:
        queries, points = np.array([[x, 0], [x, 2]]), np.array([[x + 1, 0], [x, 5]])
        return evidence.passes({"queries": queries, "points": points})

    # Single precision gives out before 2 ** 25, and squares of doubles only after it.
    is_blamed = evidence.case.get("p", 2) == 2 and evidence.failure.part.cases is very_close
    return is_blamed and passes_at(2.0**25) and not passes_at(1e9)


def is_nan_at_exactly_zero(evidence: Evidence) -> bool:
    origin = {"queries": np.zeros((1, 2)), "points": np.zeros((1, 2))}
    is_nan_at_zero = np.array_equal(np.isnan(evidence.value), distance_table(**evidence.case) == 0)
    has_nan = np.isnan(evidence.value).any()
    return is_nan_at_zero and has_nan and not evidence.passes(evidence.case | origin)


def pairs_row_with_row(evidence: Evidence) -> bool:
    queries = np.asarray(evidence.case["queries"], dtype=float)
    square = evidence.run({"queries": queries, "points": queries + 1})
    row_with_row = np.full(len(queries), queries.shape[1] ** 0.5)
    return evidence.reply.error == "ValueError" and same(square.value, row_with_row)


EXERCISE = Exercise(
    name="pairwise_distances",
    verify=verify,
    parts=(
        Part("the worked example", 1, examples(EXAMPLE)),
        Part("random points, p = 2", 1, random_sets, gate=True),
        Part("other values of p", 1, other_p),
        Part("p = inf", 1, infinite_p),
        Part("one query, one point, one coordinate, other scales", 1, thin_sets),
        Part("points that coincide, or lie close together far from the origin", 1, very_close),
        Part("lists and integer arrays", 1, typed_sets),
        Part("inputs left unchanged", 1, random_sets, unchanged=True),
        Part(
            "no loop over pairs",
            2,
            many_pairs,
            budgets=(Budget("lines", lambda case: 10_000, "lines of Python"),),
            seconds=5,
        ),
    ),
    mistakes=(
        formulas.no_root(GAPS + "return (gaps ** p).sum(axis=2)"),
        formulas.formula_at_inf(GAPS + "return (gaps ** p).sum(axis=2) ** (1 / p)"),
        Mistake(
            "zero divided by zero",
            "When a query is one of the points, every gap is 0. Do not divide by the largest gap "
            "there.",
            is_nan_at_exactly_zero,
            GAPS + "top = gaps.max(axis=2)\n"
            "return top * np.linalg.norm(gaps / top[..., None], p, axis=2)",
        ),
        Mistake(
            "squared before subtracting",
            "`|q|^2 + |x|^2 - 2 q.x` looks for a small number as the difference of two huge ones, "
            "and rounding has already lost it: the result can be 0, or negative. Clamping it "
            "only hides that. Subtract the points first, and square the gaps.",
            squares_before_subtracting,
            "q, x = np.asarray(queries, float), np.asarray(points, float)\n"
            "squared = (q**2).sum(1)[:, None] + (x**2).sum(1) - 2 * q @ x.T\n"
            "return squared.clip(0) ** 0.5 if p == 2 else np.linalg.norm(q[:, None] - x, p, 2)",
        ),
        Mistake(
            "summed along the wrong axis",
            "The gaps have shape (m, n, d), and it is the last axis, the coordinates, that must "
            "go: `axis=2`. A sum with no axis, like that in `minkowski`, adds up everything.",
            behaves_like(*(partial(summed_along, axis) for axis in WRONG_AXES)),
            "return [minkowski(query, points, p) for query in queries]",
        ),
        Mistake(
            "each query meets only one point",
            "`queries - points` pairs row i with row i. To pair every query with every point, "
            "give each its own axis: shapes (m, 1, d) and (1, n, d).",
            pairs_row_with_row,
            "return np.linalg.norm(np.subtract(queries, points), p, axis=-1)",
        ),
        Mistake(
            "a Python loop over the pairs",
            "Some Python runs once for every pair, in a loop, a comprehension or `np.vectorize`. "
            "Subtract whole arrays, and let broadcasting make the pairs.",
            is_over_budget,
            "return [[minkowski(q, x, p) for x in points] for q in queries]",
        ),
    ),
    simplify=(
        fewer("queries"),
        fewer("points"),
        fewer("queries", "points", axis=-1, keep=lambda _: 2),
        rounder("queries", "points"),
    ),
    hints=(
        "Start with one query. What shape is `points - query`, and along which axis do you add "
        "to get n distances?",
        "`queries[:, None, :]` has shape (m, 1, d) and `points[None, :, :]` has shape (1, n, d). "
        "What shape is their difference, and what is in its entry `[i, j]`?",
        "Take `np.abs` of that difference. The rest is `minkowski` again, with `axis=2` in the "
        "sum and in the maximum.",
    ),
    explanation=(
        "Broadcasting stretches (m, 1, d) and (1, n, d) to (m, n, d), so `gaps[i, j]` holds the "
        "gaps between query i and point j. The rest is `minkowski` with `axis=2`; dividing by "
        "the largest gap is again only for powers that may not fit in a float. The price is "
        "memory: m * n * d floats at once. Lesson 2 deals with that."
    ),
)
