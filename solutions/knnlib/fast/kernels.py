"""Lesson 8: the four inner loops of FastIndex.

`@kernel` compiles a function with numba, so write plain loops over numbers:
here they are the fast way. These loops run millions of times, so they must
make no arrays or lists, not even by `a - b` on whole arrays. (A slice is fine:
it copies nothing.) They write into arrays that they are handed. Put `@kernel`
on any helper of your own, too.

Compiled code does not check indices. An index past the end reads or damages
other memory, so let `check` try a kernel before you run it yourself.

Here p is 1, 2 or inf, and distances are *reduced*: the sum of the gaps, the
sum of their squares (no root), or the largest gap. Start from 0.0, and take in
each axis with the given `total = add_gap(total, gap, p)`. The gap may have
either sign.
"""

import numpy as np

from knnlib.fast.compiling import kernel
from knnlib.fast.metric import add_gap


@kernel
def positions_below(values: np.ndarray, limit: float, out: np.ndarray) -> int:
    """List in `out` each j for which values[j] < limit, and return how many.

    `values` has shape (n,), and n may be 0. `out` holds integers and has room
    for n or more. The positions go at its front, in ascending order; what you
    leave in the rest of `out` does not matter.

    >>> out = np.empty(4, dtype=int)
    >>> positions_below(np.array([7.0, 2.0, 5.0, 1.0]), 5.0, out)
    2
    >>> out[:2]
    array([1, 3])
    """
    ### BEGIN SOLUTION
    count = 0
    for j in range(len(values)):
        out[count] = j  # Always write it down, but move on only if it belongs.
        count += values[j] < limit
    return count
    ### END SOLUTION


@kernel
def box_distance(
    low: np.ndarray, high: np.ndarray, query: np.ndarray, p: float
) -> float:
    """Return the reduced distance from `query` to a box: 0.0 from inside.

    `low`, `high` and `query` have shape (d,). Along each axis the box runs
    from `low` to `high`.

    >>> low, high = np.array([0.0, 0.0]), np.array([2.0, 2.0])
    >>> box_distance(low, high, np.array([5.0, -4.0]), 2.0)
    25.0
    """
    ### BEGIN SOLUTION
    total = 0.0
    for axis in range(len(query)):
        gap = max(low[axis] - query[axis], query[axis] - high[axis], 0.0)
        total = add_gap(total, gap, p)
    return total
    ### END SOLUTION


@kernel
def leaf_distances(
    columns: np.ndarray,
    start: int,
    query: np.ndarray,
    p: float,
    out: np.ndarray,
) -> None:
    """Set out[j] to the reduced distance from `query` to point start + j.

    `columns` has shape (d, n): point i is columns[:, i]. `query` has shape
    (d,). `out` has one entry for each point of the leaf, and arrives holding
    rubbish, perhaps nan. Change nothing but `out`.

    >>> columns = np.array([[9.0, 3.0, 1.0], [9.0, 4.0, 1.0]])
    >>> out = np.empty(2)
    >>> leaf_distances(columns, 1, np.array([0.0, 0.0]), 2.0, out)
    >>> out
    array([25.,  2.])
    """
    ### BEGIN SOLUTION
    for j in range(len(out)):
        out[j] = 0.0
    for axis in range(len(query)):
        column, coordinate = columns[axis, start:], query[axis]
        for j in range(len(out)):
            out[j] = add_gap(out[j], column[j] - coordinate, p)
    ### END SOLUTION


@kernel
def insert_neighbor(
    distances: np.ndarray, indices: np.ndarray, distance: float, index: int
) -> None:
    """Put a newcomer in its place among the k best so far, and drop the worst.

    `distances` has shape (k,) and ascends; places not yet filled hold inf.
    `indices` says which point each distance belongs to. Change both in place.
    A newcomer that is farther than all k changes nothing. Among equal
    distances any order, and any choice to drop, is right.

    >>> distances, indices = np.array([1.0, 4.0, 9.0]), np.array([10, 40, 90])
    >>> insert_neighbor(distances, indices, 2.0, 20)
    >>> distances, indices
    (array([1., 2., 4.]), array([10, 20, 40]))
    """
    ### BEGIN SOLUTION
    if distance >= distances[-1]:
        return
    # Walk along with one neighbour in hand. At each place, leave the nearer
    # and carry the farther.
    for place in range(len(distances)):
        here, owner = distances[place], indices[place]
        nearer = distance < here
        indices[place], index = (index, owner) if nearer else (owner, index)
        distances[place], distance = min(distance, here), max(distance, here)
    ### END SOLUTION
