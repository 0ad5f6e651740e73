"""Lesson 2: find the nearest points by measuring all of them.

In every function, an argument may be a list or an array of any real dtype,
uint8 included, and must be left as it was. Neighbours come nearest first.
Among equally distant points, any choice and any order is right, but no point
may appear twice.
"""

import numpy as np
from numpy.typing import ArrayLike

from knnlib.distances import minkowski, pairwise_distances
from knnlib.shortlist import shortlists
from knnlib.validation import as_points, as_queries, check_k, check_p


def scan_one(
    points: ArrayLike, target: ArrayLike, k: int, p: float = 2
) -> tuple[np.ndarray, np.ndarray]:
    """Return (distances, indices) of the target's k nearest, nearest first.

    points: shape (n, d).
    target: shape (d,).
    k: from 1 to n.
    p: 1 or more, or np.inf.

    Both results have shape (k,), and distances[j] is the Minkowski distance
    from the target to points[indices[j]]. A plain loop over the points is all
    that this needs.

    >>> scan_one([[6, 8], [0, 1], [9, 9], [3, 4]], [0, 0], k=2)
    (array([1., 5.]), array([1, 3]))
    """
    ### BEGIN SOLUTION
    distances = np.array([minkowski(x, target, p) for x in np.asarray(points)])
    indices = np.argsort(distances)[:k]
    return distances[indices], indices
    ### END SOLUTION


def k_smallest(values: ArrayLike, k: int) -> np.ndarray:
    """Return the indices of each row's k smallest values, smallest first.

    values: shape (n,) for a single row, or (m, n).
    k: from 1 to n.

    The result has shape (k,) or (m, k). Equal values may come in any order,
    but no index may appear twice in a row. Any method will do.

    >>> k_smallest([30, 10, 40, 20], k=3)
    array([1, 3, 0])
    >>> k_smallest([[30, 10, 40, 20], [7, 8, 6, 5]], k=2)
    array([[1, 3],
           [3, 2]])
    """
    ### BEGIN SOLUTION
    values = np.asarray(values)
    # With little to discard, it is quicker to sort it all.
    if values.shape[-1] <= 4 * k:
        return np.argsort(values, axis=-1)[..., :k]
    chosen = np.argpartition(values, k - 1, axis=-1)[..., :k]
    order = np.argsort(np.take_along_axis(values, chosen, axis=-1), axis=-1)
    return np.take_along_axis(chosen, order, axis=-1)
    ### END SOLUTION


def linear_scan(
    points: ArrayLike, queries: ArrayLike, k: int, p: float = 2
) -> tuple[np.ndarray, np.ndarray]:
    """Return (distances, indices) of each query's k nearest, nearest first.

    points: shape (n, d).
    queries: shape (m, d).
    k: from 1 to n.
    p: 1 or more, or np.inf.

    Both results have shape (m, k), and row i is the answer for queries[i].

    Keep memory bounded: take the queries a block at a time, or one at a time.
    The check allows 40 MB for m = 2000, n = 15 and d = 200, where one array of
    all the gaps would fill 48 MB.

    Measure with `pairwise_distances`. A loop over the points passes too, but
    is far slower, and the later lessons run on this function.

    >>> points = [[6, 8], [0, 1], [3, 4]]
    >>> distances, indices = linear_scan(points, [[0, 0], [6, 8]], k=2)
    >>> distances
    array([[1., 5.],
           [0., 5.]])
    >>> indices
    array([[1, 2],
           [0, 2]])
    """
    ### BEGIN SOLUTION
    points = np.asarray(points, dtype=float)
    queries = np.asarray(queries, dtype=float)
    distances = np.empty((len(queries), k))
    indices = np.empty((len(queries), k), dtype=int)
    size = max(1, 100_000 // points.size)  # About 100,000 gaps a block.
    for start in range(0, len(queries), size):
        block = slice(start, start + size)
        table = pairwise_distances(queries[block], points, p)
        indices[block] = k_smallest(table, k)
        rows = np.arange(len(table))[:, None]
        distances[block] = table[rows, indices[block]]
    return distances, indices
    ### END SOLUTION


class LinearScan:
    """Given: an index, which holds some points and answers queries about them.

    Every index in the course is made, and asked, in this way.

    >>> LinearScan([[6, 8], [0, 1], [3, 4]]).query([[0, 0]], k=2)
    (array([[1., 5.]]), array([[1, 2]]))
    """

    # With fewer coordinates than this in all, measuring every point costs
    # less than a shortlist.
    WORTH_A_SHORTLIST = 10_000

    def __init__(self, points: ArrayLike, p: float = 2) -> None:
        check_p(p)
        self.points, self.p = as_points(points), p

    def query(
        self, queries: ArrayLike, k: int
    ) -> tuple[np.ndarray, np.ndarray]:
        """Return (distances, indices), as `linear_scan` does."""
        points, p = self.points, self.p
        queries = as_queries(queries, points.shape[1])
        check_k(k, len(points))
        distances = np.empty((len(queries), k))
        indices = np.empty((len(queries), k), dtype=int)
        if p == 2 and points.size >= self.WORTH_A_SHORTLIST:
            for row, kept in enumerate(shortlists(points, queries, k)):
                # A shortlist's length depends on the other queries, so rank
                # all of it, and settle ties by row.
                query = queries[[row]]
                (found,), (places,) = linear_scan(
                    points[kept], query, len(kept), p
                )
                rows = kept.take(places)
                best = np.lexsort((rows, found))[:k]
                distances[row], indices[row] = np.take(found, best), rows[best]
        elif len(queries):
            distances[:], indices[:] = linear_scan(points, queries, k, p)
        return distances, indices
