"""Given: the plain scan. It builds nothing, and measures every point."""

import numpy as np

from knnlib.fast.best import any_below, clear, offer, sort_ties
from knnlib.fast.compiling import driver, lean_kernel
from knnlib.fast.metric import guide_limit, reduced_distance, true_distance
from knnlib.fast.threads import in_blocks

# A tile of points stays in the fastest cache while many queries use it.
TILE_BYTES = 2**14
WORTH_A_THREAD = 2**20  # coordinates


class Scan:
    name = "scan"

    def __init__(self, points: np.ndarray) -> None:
        self.points = points

    def search(
        self,
        queries: np.ndarray,
        p: float,
        guide: float,
        distances: np.ndarray,
        indices: np.ndarray,
    ) -> None:
        """Fill in each query's best row."""
        tile = max(1, TILE_BYTES // self.points[0].nbytes)

        def work(rows: slice) -> None:
            asked = queries[rows], p, guide
            answer = distances[rows], indices[rows]
            _scan(
                self.points,
                *asked,
                *answer,
                np.empty(tile),
                np.empty(queries.shape[1]),
            )

        smallest = WORTH_A_THREAD // self.points.size
        in_blocks(work, len(queries), smallest, largest=max(smallest, 64))


@lean_kernel
def _measure(
    tile: np.ndarray, query: np.ndarray, guide: float, out: np.ndarray
) -> None:
    """A loop that only measures is far quicker than one that also decides."""
    for j in range(len(tile)):
        out[j] = reduced_distance(tile[j], query, guide)


@driver
def _scan(
    points: np.ndarray,
    queries: np.ndarray,
    p: float,
    guide: float,
    distances: np.ndarray,
    indices: np.ndarray,
    rough: np.ndarray,
    scratch: np.ndarray,
) -> None:
    """Take tiles of len(rough) points past all of the queries."""
    n, dimension = points.shape
    for row in range(len(queries)):
        clear(distances[row], indices[row])
    for start in range(0, n, len(rough)):
        tile = points[start : start + len(rough)]
        measured = rough[: len(tile)]
        for row in range(len(queries)):
            query, best = queries[row], distances[row]
            if best[-1] == 0:  # No later point can beat k exact matches.
                continue
            limit = guide_limit(best[-1], p, guide, dimension)
            _measure(tile, query, guide, measured)
            if not any_below(measured, limit):
                continue
            for j in range(len(tile)):
                if measured[j] < limit:
                    distance = true_distance(tile[j], query, p, scratch)
                    offer(best, indices[row], distance, start + j)
                    limit = guide_limit(best[-1], p, guide, dimension)
    for row in range(len(queries)):
        sort_ties(distances[row], indices[row])
