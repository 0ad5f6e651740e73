from collections.abc import Iterator
from itertools import product
from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from knncourse.checks.answers import require_close
from knncourse.checks.inputs import SCALES, cloud, examples, other_types
from knncourse.geometry.distances import norms
from knncourse.judge import Case, Exercise, Mistake, Part, behaves_like
from knncourse.judge.evidence import error_says
from knncourse.judge.shrinker import fewer, rounder


def undefended(points: ArrayLike) -> np.ndarray:
    return points / norms(points, 2)[:, None]


def verify(case: Case, value: Any) -> None:
    require_close(value, np.nan_to_num(undefended(**case)), 1e-6, "The table")


def random_points(rng: Generator) -> Iterator[Case]:
    for shape, scale in product(((2, 2), (3, 2), (2, 3), (20, 7)), SCALES):
        yield {"points": cloud(rng, *shape, scale=scale)}


def with_zeros(rng: Generator) -> Iterator[Case]:
    for case in random_points(rng):
        case["points"][rng.integers(len(case["points"]))] = 0
        yield case
    yield {"points": np.array([[3.0, -3.0], [0.0, 2.0], [-1.0, 0.0]])}  # None of these is one.


def typed(rng: Generator) -> Iterator[Case]:
    return ({"points": points} for (points,) in other_types(rng, (3, 8)))


EXERCISE = Exercise(
    name="unit_vectors",
    verify=verify,
    parts=(
        Part("the worked example", 1, examples({"points": [[3, 4], [0, -2], [0, 0]]})),
        Part("random points", 2, random_points, gate=True),
        Part("rows of zeros", 1, with_zeros),
        Part("lists and integer arrays", 1, typed),
        Part("inputs left unchanged", 1, random_points, unchanged=True),
    ),
    mistakes=(
        Mistake(
            "a row of zeros is divided by 0",
            "0 / 0 is `nan`, and one `nan` spoils every distance that it enters. Where a length "
            "is 0, divide by 1 instead: `np.where(lengths > 0, lengths, 1)`.",
            behaves_like(undefended),
            example="return points / np.linalg.norm(points, axis=1, keepdims=True)",
        ),
        Mistake(
            "the lengths are not those of the rows",
            "Each point is a row, and has a length of its own. "
            "`np.linalg.norm(points, axis=1, keepdims=True)` gives them as a column, of shape "
            "(n, 1), which divides each row by the right one.",
            behaves_like(
                lambda points: points / np.linalg.norm(points),
                lambda points: points / np.linalg.norm(points, axis=0),
            ),
            example="return points / np.linalg.norm(points, axis=0)",
        ),
        Mistake(
            "the lengths are a row",
            "NumPy lines up an array of shape (n,) with each row of the table. To divide each row "
            "by its own length, make the lengths a column: `lengths[:, None]`.",
            error_says("could not be broadcast"),
            example="return points / np.linalg.norm(points, axis=1)",
        ),
    ),
    simplify=(fewer("points"), rounder("points")),
    hints=(
        "The points have shape (n, d). What shape must their lengths have, if each is to divide "
        "a whole row?",
        "`np.linalg.norm(points, axis=1, keepdims=True)` has shape (n, 1). What will the division "
        "do to a row whose length is 0?",
        "Replace each length of 0 by 1, with `np.where(lengths > 0, lengths, 1)`, and then divide.",
    ),
    explanation=(
        "`keepdims` leaves the lengths as a column, which broadcasts along each row. A row of "
        "zeros is the one place where the lesson's formula fails: it stays at the origin, 1 away "
        "from every unit vector, so it is best kept out of an index."
    ),
)
