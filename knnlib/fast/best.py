"""Given: the k best so far, as a row of distances and a row of indices.

Of two points that are equally far, the one with the lower index is the better,
so the order in which a search meets them cannot change its answer.

The worst is always the last. A short row is kept sorted, by your
`insert_neighbor`. That takes k steps for each newcomer, so a long row is kept
as a heap and sorted at the end.
"""

import numpy as np

from knnlib.fast.compiling import lean_kernel
from knnlib.fast.kernels import insert_neighbor
from knnlib.fast.threads import in_blocks

LONGEST_SORTED_ROW = 48


@lean_kernel
def _beats(distance: float, index: int, other: float, its_index: int) -> bool:
    return index < its_index if distance == other else distance < other


@lean_kernel
def _replace_in_heap(
    distances: np.ndarray, indices: np.ndarray, distance: float, index: int
) -> None:
    """Replace the top of a max-heap stored backwards: node i is entry -i."""
    k, node = len(distances), 1
    while 2 * node <= k:
        a, b = k - 2 * node, max(k - 2 * node - 1, 0)
        worse = a - _beats(distances[a], indices[a], distances[b], indices[b])
        if not _beats(distance, index, distances[worse], indices[worse]):
            break
        distances[k - node] = distances[worse]
        indices[k - node] = indices[worse]
        node = k - worse
    distances[k - node], indices[k - node] = distance, index


@lean_kernel
def _replace_in_sorted_row(
    distances: np.ndarray, indices: np.ndarray, distance: float, index: int
) -> None:
    """`insert_neighbor` may settle ties in any way, so leave it no choice."""
    distances[-1] = np.inf
    insert_neighbor(distances, indices, distance, index)
    slot = len(distances) - 2
    while slot >= 0 and distances[slot] == distances[-1] < np.inf:
        if indices[slot] > indices[-1]:
            indices[slot], indices[-1] = indices[-1], indices[slot]
        slot -= 1


@lean_kernel
def offer(
    distances: np.ndarray, indices: np.ndarray, distance: float, index: int
) -> None:
    """Keep a point if it is better than the worst so far."""
    if not _beats(distance, index, distances[-1], indices[-1]):
        return
    if len(distances) <= LONGEST_SORTED_ROW:
        _replace_in_sorted_row(distances, indices, distance, index)
    else:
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


@lean_kernel
def sort_ties(distances: np.ndarray, indices: np.ndarray) -> None:
    """Finish a short row: among equal distances, the lower index first."""
    if len(distances) <= LONGEST_SORTED_ROW:
        for slot in range(1, len(distances)):
            while slot and distances[slot - 1] == distances[slot]:
                a, b = indices[slot - 1], indices[slot]
                indices[slot - 1], indices[slot] = min(a, b), max(a, b)
                slot -= 1


def sort_heaps(distances: np.ndarray, indices: np.ndarray) -> None:
    """Finish (m, k) tables of long rows: the best first."""

    def work(block: slice) -> None:
        best, found = distances[block], indices[block]
        order = np.argsort(best)
        ascending = np.take_along_axis(best, order, axis=1)
        # Sorting by two keys is slow, so only rows with ties get it.
        tied = (ascending[:, 1:] == ascending[:, :-1]).any(axis=1)
        order[tied] = np.lexsort((found[tied], best[tied]))
        best[:], found[:] = ascending, np.take_along_axis(found, order, axis=1)

    m, k = distances.shape
    in_blocks(work, m, smallest=2**16 // k, largest=2**16 // k)
