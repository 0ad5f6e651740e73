from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from itertools import product
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.random import Generator

from knncourse.checks.answers import as_array, as_floats
from knncourse.checks.inputs import SCALES, cloud, examples, other_types
from knncourse.checks.projection.directions import random_axes
from knncourse.judge import Case, Evidence, Exercise, Mistake, Part, Wrong
from knncourse.judge.display import show
from knncourse.judge.shrinker import fewer, rounder, smaller

if TYPE_CHECKING:
    from knncourse.figures.picture import Picture

EXAMPLE = {"points": [[10, 0], [13, 4], [16, 8]], "r": 1}
SHAPES = ((4, 3, 2), (6, 3, 2), (9, 4, 3), (12, 5, 2), (40, 8, 4))
TOLERANCE = 1e-6
AXES = """
x = np.asarray(points, dtype=float)
x = x - x.mean(axis=0)
spreads, directions = np.linalg.eigh(x.T @ x)
return directions.T[::-1][:r]
"""


def centred(points: np.ndarray) -> np.ndarray:
    return points - points.mean(axis=0)


def directions(table: np.ndarray) -> np.ndarray:
    """All d, in rows: first the one along which the table's rows reach furthest from 0."""
    return np.linalg.svd(table).Vh


def spreads(table: np.ndarray, axes: np.ndarray) -> np.ndarray:
    """The variance along each axis, if the table is centred."""
    return np.mean((table @ axes.T) ** 2, axis=0)


def spread_alike(table: np.ndarray, axes: np.ndarray, others: np.ndarray) -> np.ndarray:
    """Comparing spreads, not directions, leaves signs and ties to the student."""
    total = np.mean(table**2, axis=0).sum()
    return np.abs(spreads(table, axes) - spreads(table, others)) <= TOLERANCE * total


def verify(case: Case, value: Any) -> None:
    table = centred(np.asarray(case["points"], dtype=float))
    expected = directions(table)[: case["r"]]
    axes = as_floats(value, expected.shape, expected=expected)
    lengths, dots = np.linalg.norm(axes, axis=1), np.triu(axes @ axes.T, 1)
    for (row,) in np.argwhere(~(np.abs(lengths - 1) <= TOLERANCE)):
        raise Wrong(f"Axis {row} has length {show(lengths[row])}, not 1.", expected)
    for i, j in np.argwhere(np.abs(dots) > TOLERANCE):
        raise Wrong(
            f"Axes {i} and {j} are not at right angles: their dot product is {show(dots[i, j])}.",
            expected,
        )
    for (row,) in np.argwhere(~spread_alike(table, axes, expected)):
        got, best = (np.sqrt(spreads(table, each)[row]).round(12) for each in (axes, expected))
        raise Wrong(
            f"Along axis {row} the points' standard deviation is {show(got)}, where the right "
            f"axis has {show(best)}. (Either sign of an axis is right.)",
            expected,
        )


def slanted(rng: Generator, n: int, d: int) -> np.ndarray:
    """A cloud about the origin, with clearly different spreads in d slanting directions."""
    round_cloud = np.linalg.qr(centred(cloud(rng, n, d))).Q * np.sqrt(n)
    return round_cloud * np.arange(d, 0, -1) @ random_axes(rng, d, d)


def about_the_origin(rng: Generator) -> Iterator[Case]:
    for (n, d, r), scale in product(SHAPES, SCALES):
        yield {"points": slanted(rng, n, d) * scale, "r": r}


def off_centre(rng: Generator) -> Iterator[Case]:
    for (n, d, r), distance in product(SHAPES, (10, 1000)):
        yield {"points": slanted(rng, n, d) + cloud(rng, d, scale=distance), "r": r}


def one_or_all(rng: Generator) -> Iterator[Case]:
    for n, d, r in ((4, 2, 1), (5, 2, 2), (9, 3, 3), (12, 5, 1)):
        yield {"points": slanted(rng, n, d), "r": r}
    yield {"points": cloud(rng, 4, 1), "r": 1}


def awkward(rng: Generator) -> Iterator[Case]:
    yield {"points": np.array([[1.0, 0], [0, 1], [-1, 0], [0, -1]]), "r": 2}
    # Like the blank pixels round a digit.
    yield {"points": np.insert(slanted(rng, 6, 2), 1, 0, axis=1), "r": 3}
    for n, d, r in ((3, 4, 2), (4, 9, 3), (10, 30, 5)):
        yield {"points": centred(cloud(rng, n, d)), "r": r}


def typed(rng: Generator) -> Iterator[Case]:
    for (points,) in other_types(rng, (7, 3)):
        yield {"points": points, "r": 2}
    yield {"points": slanted(rng, 7, 3).astype(np.float16), "r": 2}


def finds(
    table_of: Callable[[np.ndarray], np.ndarray] = centred,
    *choices: Callable[[np.ndarray, int], np.ndarray],
) -> Callable[[Evidence], bool]:
    """Fits a function that takes the directions of some table, and chooses among them like this."""

    def fits_one(choose: Callable[[np.ndarray, int], np.ndarray], case: Case, value: Any) -> bool:
        table = table_of(np.asarray(case["points"], dtype=float))
        axes, imitated = np.asarray(value), choose(directions(table), case["r"])
        return (
            axes.shape == imitated.shape
            and np.allclose(np.linalg.norm(axes, axis=1), 1)
            and bool(spread_alike(table, axes, imitated).all())
        )

    return lambda evidence: any(
        evidence.always(partial(fits_one, choose))
        for choose in choices or [lambda rows, r: rows[:r]]
    )


def all_axes(evidence: Evidence) -> tuple[np.ndarray, np.ndarray]:
    """For one cloud in 4 dimensions: every axis that the function gives, and the right ones."""
    points = slanted(np.random.default_rng(0), 9, 4)
    got = np.asarray(evidence.answer_to({"points": points, "r": 4}))
    return got, directions(points)


def are_the_same_lines(axes: np.ndarray, others: np.ndarray) -> bool:
    """In any order, and pointing either way."""
    return axes.shape == others.shape and np.allclose(np.abs(axes @ others.T).max(axis=0), 1)


def takes_rows_for_columns(evidence: Evidence) -> bool:
    got, expected = all_axes(evidence)
    return evidence.is_wrong and any(are_the_same_lines(v.T, expected) for v in (got, got[::-1]))


def is_unsorted(evidence: Evidence) -> bool:
    everything = evidence.original | {"r": np.shape(evidence.original["points"])[1]}
    got = np.asarray(evidence.answer_to(everything))
    expected = directions(centred(np.asarray(everything["points"], dtype=float)))
    is_wrong = evidence.is_wrong and not evidence.passes(everything)
    return is_wrong and are_the_same_lines(got, expected)


def shape_of(case: Case) -> tuple[int, int]:
    return case["r"], np.shape(case["points"])[1]


def pairs_points(evidence: Evidence) -> bool:
    reply = evidence.run({"points": slanted(np.random.default_rng(0), 9, 4), "r": 2})
    return evidence.is_wrong and as_array(reply.value, (2, 9)) is not None


def picks_features(evidence: Evidence) -> bool:
    return evidence.is_wrong and are_the_same_lines(all_axes(evidence)[0], np.eye(4))


def is_given_a_bare_number(evidence: Evidence) -> bool:
    return np.shape(evidence.case["points"])[1] == 1 and "0-dimensional" in evidence.reply.detail


def draw(case: Case, value: Any) -> Picture | None:
    from knncourse.figures.digits import wrong_axis

    points = np.asarray(case["points"], dtype=float)
    try:
        first = as_floats(value, (case["r"], points.shape[1]))[0]
    except Wrong:
        return None
    if len(first) != 2 or not 1e-9 < np.abs(first).max() < 1e9:
        return None
    return wrong_axis(points, directions(centred(points))[0], first)


EXERCISE = Exercise(
    name="principal_axes",
    verify=verify,
    parts=(
        Part("the worked example", 1, examples(EXAMPLE)),
        Part("random clouds about the origin", 2, about_the_origin, gate=True),
        Part("one axis, or all of them", 1, one_or_all),
        Part("clouds far from the origin", 2, off_centre),
        Part("ties, blank features, few points", 1, awkward),
        Part("lists, and arrays of other types", 1, typed),
        Part("inputs left unchanged", 1, off_centre, unchanged=True),
    ),
    mistakes=(
        Mistake(
            "the axes are complex numbers",
            "`np.linalg.eig` is for any matrix, and may answer in complex numbers. A scatter "
            "matrix is symmetric, so use `np.linalg.eigh`, whose answers are real.",
            lambda evidence: np.iscomplexobj(
                as_array(evidence.reply.value, shape_of(evidence.case))
            ),
            AXES.replace("x.T @ x", "x.T @ x + 0j"),
        ),
        Mistake(
            "one feature gives no matrix",
            "For a single feature `np.cov` returns a bare number, where `np.linalg` needs shape "
            "(1, 1). Wrap it in `np.atleast_2d`, or use `centred.T @ centred`.",
            is_given_a_bare_number,
            AXES.replace("x.T @ x", "np.cov(x.T)"),
        ),
        Mistake(
            "the least spread comes first",
            "`np.linalg.eigh` lists the directions from the least spread to the greatest. Reverse "
            "their order, and only then take the first r.",
            finds(
                centred,
                lambda rows, r: rows[::-1][:r],
                lambda rows, r: rows[:r][::-1],
                lambda rows, r: rows[-r:],
            ),
            AXES.replace("[::-1]", ""),
        ),
        Mistake(
            "the points are not centred",
            "Spread is measured about the points' mean. Without centring, the first axis points "
            "from the origin to the cloud. Subtract `points.mean(axis=0)` first.",
            finds(lambda points: points),
            AXES.replace(" - x.mean(axis=0)", ""),
        ),
        Mistake(
            "the columns are rescaled",
            "Dividing each column by its spread changes the cloud's shape, and so its axes. Only "
            "centre the points.",
            finds(lambda points: centred(points) / np.where(np.ptp(points, 0), points.std(0), 1)),
            AXES.replace("x - x.mean(axis=0)", "(x - x.mean(axis=0)) / (x.std(axis=0) + 1e-30)"),
        ),
        Mistake(
            "the axes are single features",
            "These axes are those of the original coordinates. The direction of greatest spread "
            "usually slants across many features. `np.linalg.eigh` finds it.",
            picks_features,
            "return np.eye(len(points[0]))[np.argsort(-np.var(points, axis=0))[:r]]",
        ),
        Mistake(
            "rows are taken for columns",
            "`np.linalg.eigh` puts each direction in a column, `directions[:, j]`, and the rows "
            "of that table mean nothing. Transpose it before you reverse it or slice it. "
            "(`np.linalg.svd` gives rows already.)",
            takes_rows_for_columns,
            AXES.replace("directions.T", "directions"),
        ),
        Mistake(
            "the axes are not in order of spread",
            "`np.linalg.eig` gives the directions in no particular order. Use `np.linalg.eigh`, "
            "which sorts them, and put the greatest spread first.",
            is_unsorted,
            AXES.replace("eigh", "eig").replace(".T[::-1]", ".real.T"),
        ),
        Mistake(
            "points are paired, not features",
            "Each of these axes has a number for every point, not for every feature. The scatter "
            "matrix is `centred.T @ centred`, of shape (d, d). (`np.cov` needs `rowvar=False`.)",
            pairs_points,
            AXES.replace("x.T @ x", "np.cov(x)"),
        ),
    ),
    simplify=(
        smaller("r"),
        # More points than features, so that no axis is a matter of choice.
        fewer("points", keep=lambda case: np.shape(case["points"])[1] + 1),
        rounder("points"),
    ),
    draw=draw,
    hints=(
        "Spread is measured about the mean. What must you do to the points first? And what shape "
        "should their scatter matrix have?",
        "`spreads, directions = np.linalg.eigh(centred.T @ centred)`. Try it on the worked "
        "example and print both. Is a direction a row or a column? Which end has the greatest "
        "spread?",
        "`directions.T` has a direction in each row, the least spread first. Reverse the rows "
        "with `[::-1]`, and keep the first r.",
    ),
    explanation=(
        "For a direction `u` of length 1, `centred @ u` holds the points' coordinates along it, "
        "and the sum of their squares is `u @ S @ u`, where S is the scatter matrix. The `u` that "
        "makes this greatest is the eigenvector of S with the largest eigenvalue. The rest is "
        "bookkeeping: `eigh` gives columns in rising order, and we want rows in falling order. "
        "`np.linalg.svd(centred, full_matrices=False).Vh[:r]` gives the same axes, and is the "
        "quicker way when there are fewer points than features."
    ),
)
