"""Given: the plain scan. It builds nothing, and measures every point."""

import numpy as np

from knnlib.fast.best import clear, offer
from knnlib.fast.compiling import driver
from knnlib.fast.metric import guide_limit, reduced_distance, scaled_distance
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
            _scan(
                self.points,
                tile,
                queries[rows],
                p,
                guide,
                distances[rows],
                indices[rows],
            )

        smallest = WORTH_A_THREAD // self.points.size
        in_blocks(work, len(queries), smallest, largest=max(smallest, 64))


@driver
def _scan(
    points: np.ndarray,
    tile: int,
    queries: np.ndarray,
    p: float,
    guide: float,
    distances: np.ndarray,
    indices: np.ndarray,
) -> None:
    n, dimension = points.shape
    for row in range(len(queries)):
        clear(distances[row], indices[row])
    for start in range(0, n, tile):
        for row in range(len(queries)):
            query, best = queries[row], distances[row]
            limit = guide_limit(best[-1], p, guide, dimension)
            for index in range(start, min(start + tile, n)):
                distance = reduced_distance(points[index], query, guide)
                if distance < limit:
                    if guide != p:
                        distance = scaled_distance(points[index], query, p)
                    offer(best, indices[row], distance, index)
                    limit = guide_limit(best[-1], p, guide, dimension)
