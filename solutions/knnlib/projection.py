"""Lesson 7: exact search in many dimensions, by way of a few.

Distance here is Euclidean. An argument may be a list or an array of any real
dtype, uint8 included, and must be left as it was.
"""

import math
from bisect import insort
from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from knnlib.validation import as_points, as_queries, check_k


def principal_axes(points: ArrayLike, r: int) -> np.ndarray:
    """Return the r directions along which the points are most spread out.

    points: shape (n, d).
    r: from 1 to min(n, d).

    The result has shape (r, d), with one axis in each row. Each has length 1,
    and they are at right angles to each other. The first is the direction of
    greatest spread about the points' mean, the second is the best of those at
    right angles to it, and so on. An axis may point either way along its line,
    and where directions tie, any is right. You may use `np.linalg`.

    >>> axes = principal_axes([[10, 0], [13, 4], [16, 8]], r=1)
    >>> np.abs(axes)
    array([[0.6, 0.8]])
    """
    ### BEGIN SOLUTION
    points = np.asarray(points, dtype=float)
    centred = points - points.mean(axis=0)
    # eigh puts the directions in columns, the least spread first.
    _, directions = np.linalg.eigh(centred.T @ centred)
    return directions.T[::-1][:r]
    ### END SOLUTION


def sketch(points: ArrayLike, axes: ArrayLike) -> np.ndarray:
    """Return each point's coordinates along some axes, and what they miss.

        coordinates[j] = the point's dot product with axes[j]
        leftover       = point - (coordinates[0] * axes[0]
                                  + coordinates[1] * axes[1] + ...)

    points: shape (n, d). Use them as they are, without centring.
    axes: shape (r, d), with r from 1 to d. The rows have length 1, and are at
        right angles to each other.

    The result has shape (n, r + 1): r coordinates, and last the length of the
    leftover.

    >>> sketch([[2, 3, 4], [-1, 0, 0]], axes=[[1, 0, 0]])
    array([[ 2.,  5.],
           [-1.,  0.]])
    """
    ### BEGIN SOLUTION
    points = np.asarray(points, dtype=float)
    coordinates = points @ np.transpose(axes)
    leftovers = points - coordinates @ axes
    return np.column_stack([coordinates, np.linalg.norm(leftovers, axis=1)])
    ### END SOLUTION


def filter_and_refine(
    bounds: ArrayLike, distance_to: Callable[[int], float], k: int
) -> tuple[np.ndarray, np.ndarray]:
    """Return (distances, indices) of one query's k nearest, measuring few.

    bounds: shape (n,). Point i is at least bounds[i] from the query, and may
        be much further.
    distance_to: distance_to(i) measures the true distance to the one point i.
        It is expensive, and the check counts your calls.
    k: from 1 to n.

    Both results have shape (k,), nearest first. Among equally distant points
    any choice is right. Take the points in order of their bounds, measure each
    at most once, and stop when no other can be among the k nearest.

    >>> bounds = [7.0, 1.0, 2.0, 5.0, 3.5]
    >>> distances = [9.0, 6.0, 3.0, 8.0, 4.0]
    >>> filter_and_refine(bounds, lambda i: distances[i], k=2)
    (array([3., 4.]), array([2, 4]))
    """
    ### BEGIN SOLUTION
    bounds = np.asarray(bounds)
    best: list[tuple[float, int]] = []  # (distance, index), nearest first
    for index in np.argsort(bounds):
        if len(best) == k and bounds[index] >= best[-1][0]:
            break
        insort(best, (distance_to(index), index))
        del best[k:]
    distances, indices = np.transpose(best)
    return distances, indices.astype(int)
    ### END SOLUTION


class ProjectedScan:
    """Given: an exact index that measures only what sketches cannot rule out.

    r is the number of axes, or as many as the points allow. `measured` counts
    the true distances that queries have needed so far.

    >>> ProjectedScan([[6, 8], [0, 1], [3, 4]], r=1).query([[0, 0]], k=2)
    (array([[1., 5.]]), array([[1, 2]]))
    """

    # Rounding can put a computed bound just above the true distance. The error
    # is at most about 1e-8 of the two points' lengths (if `sketch` subtracts
    # squares), so we allow far more.
    SLACK = 1e-6
    # A length below this may have been lost, because its square vanishes.
    TINY = 1e-150

    def __init__(self, points: ArrayLike, p: float = 2, r: int = 40) -> None:
        if p != 2:
            raise ValueError(
                f"sketches bound Euclidean distance, so p must be 2, not {p!r}"
            )
        if not isinstance(r, int | np.integer) or r < 1:
            raise ValueError(f"r must be a whole number, 1 or more, not {r!r}")
        self.points = as_points(points)
        self.centre = self.points.mean(axis=0)
        # Sketches are made in this unit, so that their squares fit in a float.
        self.unit = np.abs(self.points - self.centre).max() or 1.0
        self.axes = principal_axes(
            self._moved(self.points), min(r, *self.points.shape)
        )
        self.sketches = self._sketch(self.points)
        self.lengths = np.linalg.norm(self.sketches, axis=1)
        self.measured = 0

    def query(
        self, queries: ArrayLike, k: int
    ) -> tuple[np.ndarray, np.ndarray]:
        """Return (distances, indices), each of shape (m, k), nearest first."""
        queries = as_queries(queries, self.points.shape[1])
        check_k(k, len(self.points))
        distances = np.empty((len(queries), k))
        indices = np.empty((len(queries), k), dtype=int)
        for row, query in enumerate(queries):
            distances[row], indices[row] = filter_and_refine(
                self.bounds(query), partial(self._measure, query), k
            )
        return distances, indices

    def bounds(self, query: ArrayLike) -> np.ndarray:
        """Return a lower bound on one query's distance to each point."""
        with np.errstate(all="ignore"):
            (own,) = self._sketch(np.asarray(query)[None])
            gaps = self.sketches - own
            slack = self.SLACK * (self.lengths + np.linalg.norm(own))
            bounds = np.sqrt(np.vecdot(gaps, gaps)) - slack - self.TINY
        # A query too far away to square gets no bounds.
        return self.unit * np.where(np.isfinite(bounds), bounds, 0).clip(0)

    def _moved(self, points: np.ndarray) -> np.ndarray:
        # Moving every point alike changes no distance, and centring keeps the
        # leftovers short.
        return (points - self.centre) / self.unit

    def _sketch(self, points: np.ndarray) -> np.ndarray:
        return np.asarray(sketch(self._moved(points), self.axes))

    def _measure(self, query: np.ndarray, index: int) -> float:
        self.measured += 1
        gaps = self.points[index] - query
        length = math.sqrt(np.vdot(gaps, gaps))
        # hypot is slow, but copes where the squares vanish or overflow.
        return length if self.TINY < length < np.inf else math.hypot(*gaps)
