"""Given: FastIndex, which checks its input and picks a method."""

from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from knnlib.fast.best import LONGEST_SORTED_ROW, sort_heaps
from knnlib.fast.compiling import driver, require_written
from knnlib.fast.kernels import (
    box_distance,
    insert_neighbor,
    leaf_distances,
    positions_below,
)
from knnlib.fast.metric import choose_guide
from knnlib.fast.scan import Scan
from knnlib.fast.sieve import FITS_FLOAT32, Sieve
from knnlib.fast.threads import no_fork
from knnlib.fast.tree import Tree
from knnlib.validation import as_table, check_k, check_p, check_values

CROWD = 2000  # queries in one call


class FastIndex:
    """Exact nearest neighbours, compiled and on all cores.

    >>> FastIndex([[0, 0], [3, 4], [6, 8]]).query([[0, 0]], k=2)
    (array([[0., 5.]]), array([[0, 1]]))

    The index keeps its own copy of the points. It scans until it has been
    asked enough to repay building something better; `method` names what
    answered the latest query. The method never changes the answer: of equally
    distant points, the earlier row comes first.
    """

    def __init__(self, points: ArrayLike, p: float = 2) -> None:
        check_p(p)
        require_written(
            positions_below, box_distance, leaf_distances, insert_neighbor
        )
        table = as_table(points, "points", compact=True)
        self.points, self.p = table.copy(), float(p)
        self.method = Scan.name
        with no_fork:
            self._size = _checked_size(self.points, "points")
        self._pairs = 0  # of a query and a point, that scans have measured
        self._built: Scan | Tree | Sieve | None = None

    def query(
        self, queries: ArrayLike, k: int
    ) -> tuple[np.ndarray, np.ndarray]:
        """Return (distances, indices), each (m, k), nearest first."""
        n, dimension = self.points.shape
        check_k(k, n)
        queries = as_table(queries, "queries", dimension, compact=True)
        # Each dtype and layout would be compiled afresh, so allow few.
        dtype = queries.dtype if queries.dtype == self.points.dtype else float
        if queries.dtype != dtype or not queries.flags.carray:
            queries = np.array(queries, dtype, order="C")
        m = len(queries)
        distances, indices = np.empty((m, k)), np.empty((m, k), np.intp)
        if m:
            with no_fork:
                size = max(self._size, _checked_size(queries, "queries"))
                searcher = self._searcher(m, size)
                guide = choose_guide(self.p, size)
                searcher.search(queries, self.p, guide, distances, indices)
                if k > LONGEST_SORTED_ROW:
                    sort_heaps(distances, indices)
            self.method = searcher.name
        return distances, indices

    def _searcher(self, m: int, size: float) -> Scan | Tree | Sieve:
        """Choose for m queries. Build once scans have cost as much."""
        if self._built is None:
            n, dimension = self.points.shape
            # Fetching the points costs as much as measuring them twice.
            self._pairs += (m + 2) * n
            few_dimensions = dimension <= 8 or 2 ** (dimension + 8) <= n
            build_cost = 16 * n if few_dimensions else 48 * n + 300_000
            if self._pairs < build_cost:
                return Scan(self.points)
            self._built = self._build(m, few_dimensions)
        if isinstance(self._built, Sieve) and not self._suits_sieve(size):
            return Scan(self.points)
        return self._built

    def _build(self, m: int, few_dimensions: bool) -> Scan | Tree | Sieve:
        dimension = self.points.shape[1]
        if self._suits_sieve(self._size):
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

    def _suits_sieve(self, size: float) -> bool:
        return self.p == 2 and FITS_FLOAT32[0] < size < FITS_FLOAT32[1]

    def _share_a_tree_measures(self) -> float:
        """Try a small tree on a sample: clusters may let it prune."""
        sample = self.points[:: 1 + len(self.points) // 4096]
        probes = sample[:: 1 + len(sample) // 48]
        best = np.empty((len(probes), 2)), np.empty((len(probes), 2), np.intp)
        guide = choose_guide(self.p, self._size)
        tree = Tree(sample, leaf_size=16)
        measured = tree.search(probes, self.p, guide, *best)
        return measured / (len(probes) * len(sample))


def _checked_size(table: np.ndarray, name: str) -> float:
    """Return a bound on the length of each row, and refuse bad values."""
    size = _length(table.ravel())
    if not size < np.inf:  # Only then is there anything to look for.
        check_values(table, name)
    return size


@partial(driver, fastmath={"reassoc"})  # This loop must notice NaN.
def _length(values: np.ndarray) -> float:
    total = 0.0
    for j in range(len(values)):
        total += np.float64(values[j]) * np.float64(values[j])
    return np.sqrt(total)
