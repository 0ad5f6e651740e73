from collections.abc import Callable, Iterator
from itertools import product
from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from knncourse.checks.answers import require_close
from knncourse.checks.inputs import SCALES, cloud, examples, other_types
from knncourse.checks.projection.directions import random_axes
from knncourse.geometry.distances import distance_tolerance, norms
from knncourse.judge import Case, Evidence, Exercise, Mistake, Part, behaves_like
from knncourse.judge.shrinker import fewer, rounder

EXAMPLE = {"points": [[2, 3, 4], [-1, 0, 0]], "axes": [[1, 0, 0]]}
SHAPES = ((2, 3, 2), (4, 3, 2), (2, 4, 2), (5, 5, 3), (20, 12, 4))
SKETCH = """
x = np.asarray(points, dtype=float)
c = x @ np.transpose(axes)
return np.column_stack([c, np.linalg.norm(x - c @ axes, axis=1)])
"""
LENGTHS = "np.linalg.norm(x - c @ axes, axis=1)"

Last = Callable[[np.ndarray, np.ndarray, np.ndarray], ArrayLike]
"""The last column, from the points, their coordinates and their leftovers."""


def sketching(last: Last) -> Callable[..., np.ndarray]:
    def sketch(points: ArrayLike, axes: ArrayLike) -> np.ndarray:
        points, axes = np.asarray(points, dtype=float), np.asarray(axes, dtype=float)
        coordinates = points @ axes.T
        column = last(points, coordinates, points - coordinates @ axes)
        return np.column_stack([coordinates, np.broadcast_to(column, len(points))])

    return sketch


def ends_with(*lasts: Last) -> Callable[[Evidence], bool]:
    return behaves_like(*map(sketching, lasts))


right = sketching(lambda points, coordinates, leftovers: norms(leftovers, 2))


def verify(case: Case, value: Any) -> None:
    require_close(value, right(**case), distance_tolerance(case["points"]), "The table")


def random_points(rng: Generator) -> Iterator[Case]:
    for n, d, r in SHAPES * 2:
        yield {"points": cloud(rng, n, d, scale=10), "axes": random_axes(rng, r, d)}


def thin(rng: Generator) -> Iterator[Case]:
    for (n, d, r), scale in product(((2, 2, 1), (1, 3, 1), (1, 4, 2), (5, 5, 3)), SCALES):
        yield {"points": cloud(rng, n, d, scale=scale), "axes": random_axes(rng, r, d)}


def nothing_left_over(rng: Generator) -> Iterator[Case]:
    yield {"points": np.zeros((2, 3)), "axes": np.array([[0.6, 0.8, 0], [0, 0, 1]])}
    for (r, d), scale in product(((2, 2), (2, 3), (3, 4), (5, 5)), SCALES):
        axes = random_axes(rng, r, d)
        yield {"points": cloud(rng, 25, r, scale=scale) @ axes, "axes": axes}


def typed(rng: Generator) -> Iterator[Case]:
    for (points,) in other_types(rng, (4, 3)):
        axes = random_axes(rng, 2, 3)
        yield {"points": points, "axes": axes.tolist() if isinstance(points, list) else axes}
        yield {
            "points": points,
            "axes": np.array([[0, 1, 0], [1, 0, 0]], dtype=np.asarray(points).dtype),
        }
    # The coordinate, 128, does not fit the type of either argument.
    yield {
        "points": np.array([[-128, 5, 1], [3, 4, 0]], np.int8),
        "axes": np.array([[-1, 0, 0], [0, 1, 0]], np.int8),
    }


def is_nan_only_near_zero(evidence: Evidence) -> bool:
    got = np.asarray(evidence.value, dtype=float)
    return bool(np.isnan(got).any()) and evidence.accepts(evidence.case, np.nan_to_num(got))


def with_whole_leftovers(points: ArrayLike, axes: ArrayLike) -> np.ndarray:
    coordinates = right(points, axes)[:, :-1]
    return np.hstack([coordinates, points - coordinates @ np.asarray(axes)])


EXERCISE = Exercise(
    name="sketch",
    verify=verify,
    parts=(
        Part("the worked example", 1, examples(EXAMPLE)),
        Part("random points and axes", 2, random_points, gate=True),
        Part("one point, one axis, other scales", 1, thin),
        Part("points with nothing left over", 1, nothing_left_over),
        Part("lists and integer arrays", 1, typed),
        Part("inputs left unchanged", 1, random_points, unchanged=True),
    ),
    mistakes=(
        Mistake(
            "the leftover is missing",
            "The coordinates are right. Add one more column, the length of each point's leftover: "
            "`np.column_stack([coordinates, lengths])`.",
            behaves_like(lambda points, axes: right(points, axes)[:, :-1]),
            "return np.dot(points, np.transpose(axes))",
        ),
        Mistake(
            "the whole leftover is kept",
            "After the coordinates come all d numbers of the leftover. Keep only its length: "
            "`np.linalg.norm(leftovers, axis=1)`.",
            behaves_like(with_whole_leftovers),
            SKETCH.replace(LENGTHS, "x - c @ axes"),
        ),
        Mistake(
            "the leftover's length is squared",
            "The last column holds the sum of the leftover's squares. Take its square root.",
            ends_with(lambda points, coordinates, leftovers: norms(leftovers, 2) ** 2),
            SKETCH.replace(LENGTHS, "((x - c @ axes) ** 2).sum(1)"),
        ),
        Mistake(
            "lengths are subtracted",
            "The leftover is at right angles to the axes, so it is the squares of the lengths "
            "that add up. Subtract `coordinates @ axes` from the points, and then take the length.",
            ends_with(lambda points, coordinates, _: norms(points, 2) - norms(coordinates, 2)),
            SKETCH.replace("x - c @ axes", "x, axis=1) - np.linalg.norm(c"),
        ),
        Mistake(
            "the square root of a negative number",
            "When nothing is left over, rounding can push a difference of squares just below "
            "zero. Subtract first, `points - coordinates @ axes`, and take the length of that.",
            is_nan_only_near_zero,
            SKETCH.replace(LENGTHS, "np.sqrt((x**2).sum(1) - (c**2).sum(1))"),
        ),
    ),
    simplify=(fewer("points"), fewer("axes"), rounder("points")),
    hints=(
        "`points` has shape (n, d) and `axes` has shape (r, d). Which matrix product has shape "
        "(n, r), with every point's dot product with every axis?",
        "The coordinates are `points @ axes.T`. Then `coordinates @ axes` has shape (n, d) again: "
        "it is the part of each point that the axes can express. What is left?",
        "The lengths are `np.linalg.norm(points - coordinates @ axes, axis=1)`. Put them beside "
        "the coordinates with `np.column_stack`.",
    ),
    explanation=(
        "One product takes the points down to r coordinates, and another takes those back up to "
        "d features. What does not survive the trip is the leftover. By Pythagoras its squared "
        "length is also the point's squared length minus that of the coordinates. That saves a "
        "product, but like lesson 2's trick it loses digits when the two are nearly equal."
    ),
)
