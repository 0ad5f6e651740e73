"""Given: the k best so far, as a row of distances and a row of indices.

The worst of them is always the last. A short row is kept sorted, by your
`insert_neighbor`. That takes k steps for each newcomer, so a long row is kept
as a heap and sorted at the end.
"""

import numpy as np

from knnlib.fast.compiling import lean_kernel
from knnlib.fast.kernels import insert_neighbor
from knnlib.fast.threads import in_blocks

LONGEST_SORTED_ROW = 48


@lean_kernel
def _replace_in_heap(
    distances: np.ndarray, indices: np.ndarray, distance: float, index: int
) -> None:
    """Replace the top of a max-heap stored backwards: node i is entry -i."""
    k, node = len(distances), 1
    while 2 * node <= k:
        child = 2 * node
        child += child < k and distances[k - child - 1] > distances[k - child]
        if distances[k - child] <= distance:
            break
        distances[k - node], indices[k - node] = (
            distances[k - child],
            indices[k - child],
        )
        node = child
    distances[k - node], indices[k - node] = distance, index


@lean_kernel
def offer(
    distances: np.ndarray, indices: np.ndarray, distance: float, index: int
) -> None:
    """Keep a point if it is nearer than the worst so far."""
    if len(distances) <= LONGEST_SORTED_ROW:
        insert_neighbor(distances, indices, distance, index)
    elif distance < distances[-1]:
        _replace_in_heap(distances, indices, distance, index)


@lean_kernel
def clear(distances: np.ndarray, indices: np.ndarray) -> None:
    """Start a row: any point is better than none."""
    for slot in range(len(distances)):
        distances[slot], indices[slot] = np.inf, 0


@lean_kernel
def any_below(values: np.ndarray, limit: float) -> bool:
    """With no early exit, several values are tested at once."""
    found = False
    for j in range(len(values)):
        found |= values[j] < limit
    return found


def finish(distances: np.ndarray, indices: np.ndarray, squared: bool) -> None:
    """Turn (m, k) tables of best rows into true distances, nearest first."""

    def work(rows: slice) -> None:
        if k > LONGEST_SORTED_ROW:
            order = np.argsort(distances[rows])
            distances[rows] = np.take_along_axis(
                distances[rows], order, axis=1
            )
            indices[rows] = np.take_along_axis(indices[rows], order, axis=1)
        if squared:
            np.sqrt(distances[rows], out=distances[rows])

    m, k = distances.shape
    in_blocks(work, m, smallest=2**18 // k, largest=2**18 // k)
