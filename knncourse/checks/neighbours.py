"""Judges a `(distances, indices)` answer, whichever search it came from."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from knncourse.checks.answers import NEAR, as_floats, as_indices, as_tuple
from knncourse.geometry.distances import distance_table, distance_tolerance
from knncourse.judge import NearMiss, Wrong
from knncourse.judge.display import show


def require_neighbours(
    value: Any, points: ArrayLike, queries: ArrayLike, k: int, p: float = 2
) -> None:
    """Demand each query's k nearest, as two (m, k) tables. Ties may fall in any way."""
    # A few queries at a time: all the gaps at once are what the exercises must not hold either.
    size = max(1, 100_000 // np.size(points))
    rows = np.asarray(queries)
    blocks = [distance_table(rows[at : at + size], points, p) for at in range(0, len(rows), size)]
    _require(value, np.concatenate(blocks), k, distance_tolerance(points, queries))


def require_neighbours_of_one(
    value: Any, points: ArrayLike, target: ArrayLike, k: int, p: float = 2
) -> None:
    """The same for a single target, whose distances and indices have shape (k,)."""
    (row,) = distance_table(np.asarray(target)[None], points, p)
    _require(value, row, k, distance_tolerance(points, target))


def _require(value: Any, table: np.ndarray, k: int, tolerance: float) -> None:
    nearest = np.argsort(table, axis=-1, kind="stable")[..., :k]
    least = np.take_along_axis(table, nearest, axis=-1)
    expected = (least, nearest)
    distances, indices = as_tuple(value, "distances", "indices", expected=expected)
    distances = as_floats(distances, nearest.shape, "The array of distances", expected)
    indices = as_indices(indices, nearest.shape, table.shape[-1], "The array of indices", expected)

    is_single = table.ndim == 1
    table, least, distances, indices = np.atleast_2d(table, least, distances, indices)
    actual = np.take_along_axis(table, indices, axis=1)

    def wrong(row: int, reason: str, kind: type[Wrong] = Wrong) -> Wrong:
        return kind(reason.capitalize() if is_single else f"For query {row}, {reason}", expected)

    def require_distances(within: float, kind: type[Wrong]) -> None:
        for row, place in np.argwhere(~(np.abs(distances - actual) <= within)):
            raise wrong(
                row,
                f"point {indices[row, place]} is at distance {show(actual[row, place])}, but the "
                f"distance returned with it is {show(distances[row, place])}.",
                kind,
            )

    ranked = np.sort(indices, axis=1)
    for row, place in np.argwhere(ranked[:, 1:] == ranked[:, :-1]):
        raise wrong(row, f"point {ranked[row, place]} is returned more than once.")
    require_distances(tolerance + NEAR * actual.max(), Wrong)
    for row, _ in np.argwhere(np.sort(actual, axis=1) > least + tolerance):
        left_out = np.setdiff1d(np.arange(table.shape[1]), indices[row])
        missed, kept = left_out[table[row, left_out].argmin()], indices[row, actual[row].argmax()]
        raise wrong(
            row,
            f"point {missed}, at distance {show(table[row, missed])}, is left out, although it "
            f"is nearer than point {kept}, at {show(table[row, kept])}.",
        )
    for row, _ in np.argwhere(np.abs(actual - least) > tolerance):
        raise wrong(row, "these are the right points, but they do not come nearest first.")
    require_distances(tolerance, NearMiss)
