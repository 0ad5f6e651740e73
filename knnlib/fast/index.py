"""Given: FastIndex, which checks its input and picks a method."""

import numpy as np
from numpy.typing import ArrayLike

from knnlib.fast.best import finish
from knnlib.fast.compiling import driver, require_written
from knnlib.fast.kernels import (
    box_distance,
    insert_neighbor,
    leaf_distances,
    positions_below,
)
from knnlib.fast.metric import choose_guide
from knnlib.fast.scan import Scan
from knnlib.fast.sieve import LARGEST_COORDINATE, Sieve
from knnlib.fast.tree import Tree
from knnlib.validation import as_points, as_queries, check_k, check_p

# A scan gets through so many coordinates before a tree has started.
TOO_LITTLE_WORK = 100_000
CROWD = 2000  # queries in one call
LIMIT = 1e300  # Beyond it, a distance might not fit in a float64.


class FastIndex:
    """Exact nearest neighbours, compiled and on all cores.

    >>> FastIndex([[0, 0], [3, 4], [6, 8]]).query([[0, 0]], k=2)
    (array([[0., 5.]]), array([[0, 1]]))

    The index keeps its own copy of the points. It scans until it has been
    asked enough to repay building something better; `method` names what
    answered the latest query.
    """

    def __init__(self, points: ArrayLike, p: float = 2) -> None:
        check_p(p)
        require_written(
            positions_below, box_distance, leaf_distances, insert_neighbor
        )
        self.points = np.array(as_points(points, compact=True), order="C")
        self.p = float(p)
        self.method = Scan.name
        self._magnitude = _magnitude(self.points, "points")
        self._pairs = 0  # of a query and a point, that scans have measured
        self._built: Scan | Tree | Sieve | None = None

    def query(
        self, queries: ArrayLike, k: int
    ) -> tuple[np.ndarray, np.ndarray]:
        """Return (distances, indices), each (m, k), nearest first."""
        n, dimension = self.points.shape
        check_k(k, n)
        queries = as_queries(queries, dimension, compact=True)
        # Each dtype and layout would be compiled afresh, so allow few.
        dtype = queries.dtype if queries.dtype == self.points.dtype else float
        if queries.dtype != dtype or not queries.flags.carray:
            queries = np.array(queries, dtype, order="C")
        distances = np.empty((len(queries), k))
        indices = np.empty((len(queries), k), np.intp)
        if len(queries):
            magnitude = max(self._magnitude, _magnitude(queries, "queries"))
            guide = choose_guide(self.p, magnitude)
            searcher = self._searcher(len(queries), magnitude)
            searcher.search(queries, self.p, guide, distances, indices)
            finish(distances, indices, squared=self.p == guide == 2)
            self.method = searcher.name
        return distances, indices

    def _searcher(self, m: int, magnitude: float) -> Scan | Tree | Sieve:
        """Choose for m queries. Build once scans have cost as much."""
        n, dimension = self.points.shape
        if m * n * (dimension + 8) < TOO_LITTLE_WORK:
            return Scan(self.points)
        if self._built is None:
            # Fetching the points costs as much as measuring them twice.
            self._pairs += (m + 2) * n
            few_dimensions = dimension <= 8 or 2 ** (dimension + 8) <= n
            build_cost = 16 * n if few_dimensions else 48 * n + 300_000
            if self._pairs < build_cost:
                return Scan(self.points)
            self._built = self._build(m, few_dimensions)
        if isinstance(self._built, Sieve) and not self._suits_sieve(magnitude):
            return Scan(self.points)
        return self._built

    def _build(self, m: int, few_dimensions: bool) -> Scan | Tree | Sieve:
        dimension = self.points.shape[1]
        if self._suits_sieve(self._magnitude):
            if not few_dimensions:
                return Sieve(self.points)
            # A crowd of queries shares the sieve's matrix products, which
            # then beat a tree that has to open many leaves.
            crowded = dimension > 6 and m >= CROWD
            if crowded and self._share_a_tree_measures() > 0.08:
                return Sieve(self.points)
        if few_dimensions or dimension <= 16:
            return Tree(self.points)
        if dimension <= 128 and self._share_a_tree_measures() < 0.25:
            return Tree(self.points)
        return Scan(self.points)

    def _suits_sieve(self, magnitude: float) -> bool:
        fits_float32 = 1 / LARGEST_COORDINATE < magnitude < LARGEST_COORDINATE
        return self.p == 2 and fits_float32

    def _share_a_tree_measures(self) -> float:
        """Try a small tree on a sample: clusters may let it prune."""
        sample = self.points[:: 1 + len(self.points) // 4096]
        probes = sample[:: 1 + len(sample) // 48]
        best = np.empty((len(probes), 2)), np.empty((len(probes), 2), np.intp)
        guide = choose_guide(self.p, self._magnitude)
        tree = Tree(sample, leaf_size=16)
        measured = tree.search(probes, self.p, guide, *best)
        return measured / (len(probes) * len(sample))


def _magnitude(table: np.ndarray, name: str) -> float:
    magnitude = float(_largest(table.ravel()))
    if magnitude > LIMIT:
        raise ValueError(
            f"{name} reach {magnitude:.3g} in size; the limit is {LIMIT:g}"
        )
    return magnitude


@driver
def _largest(values: np.ndarray) -> float:
    largest = abs(values[0])
    for j in range(len(values)):
        largest = max(largest, abs(values[j]))
    return largest
