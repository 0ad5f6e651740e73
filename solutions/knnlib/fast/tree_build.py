"""Given: the compiled loops that build the tree of `tree.py`."""

import numpy as np

from knnlib.fast.compiling import driver, lean_kernel
from knnlib.fast.kernels import positions_below

SAMPLE = 32  # points, from which a node's axis and plane are chosen


@lean_kernel
def _widest_axis(
    columns: np.ndarray, start: int, stop: int
) -> tuple[int, float]:
    """Return the axis along which a sample spreads most, and its mean."""
    step = max(1, (stop - start) // SAMPLE)
    count = (stop - start) // step
    widest, widest_spread, widest_mean = 0, -1.0, 0.0
    for axis in range(len(columns)):
        values = columns[axis, start:stop]
        mean = spread = 0.0
        for j in range(count):
            mean += values[j * step]
        mean /= max(count, 1)
        for j in range(count):
            spread += abs(values[j * step] - mean)
        if spread > widest_spread:
            widest, widest_spread, widest_mean = axis, spread, mean
    return widest, widest_mean


@lean_kernel
def _swap(values: np.ndarray, positions: np.ndarray) -> None:
    """Bring the values at `positions`, which ascend, to the front."""
    for j in range(len(positions)):
        # Unsigned, so numba need not test for a negative index.
        position = np.uintp(positions[j])
        values[j], values[position] = values[position], values[j]


@lean_kernel
def _partition(
    columns: np.ndarray,
    order: np.ndarray,
    start: int,
    stop: int,
    axis: int,
    plane: float,
    scratch: np.ndarray,
) -> int:
    """Move points below the plane to the front; return where they end."""
    count = positions_below(
        columns[axis, start:stop], plane, scratch[start:stop]
    )
    below = scratch[start : start + count]
    for column in range(len(columns)):
        _swap(columns[column, start:stop], below)
    _swap(order[start:stop], below)
    return start + count


@driver
def split_subtree(
    root: int,
    leaves: int,
    columns: np.ndarray,
    order: np.ndarray,
    axes: np.ndarray,
    planes: np.ndarray,
    spans: np.ndarray,
    scratch: np.ndarray,
) -> int:
    """Split `root` and its descendants, down to the level of node `leaves`.

    A split is a quickselect that stops once it is near enough to the median,
    which the first plane usually is. Return the size of the largest leaf.
    """
    first, width, lottery = root, 1, root
    while first < leaves:
        for node in range(first, first + width):
            start, stop = spans[node, 0], spans[node, 1]
            middle, slack = (start + stop) // 2, (stop - start) // 10
            axis, plane = _widest_axis(columns, start, stop)
            low, high, ties = start, stop, False
            while True:
                limit = np.nextafter(plane, np.inf) if ties else plane
                cut = _partition(
                    columns, order, low, high, axis, limit, scratch
                )
                # Points on the plane may go to either side.
                if ties and cut >= middle:
                    cut = middle
                if abs(cut - middle) <= slack:
                    break
                low, high = (cut, high) if cut < middle else (low, cut)
                ties = cut < middle and not ties
                if not ties:
                    # Random enough, and repeatable.
                    lottery = lottery * 48271 % (2**31 - 1)
                    plane = columns[axis, low + lottery % (high - low)]
            axes[node], planes[node] = axis, plane
            spans[2 * node, 0], spans[2 * node, 1] = start, cut
            spans[2 * node + 1, 0], spans[2 * node + 1, 1] = cut, stop
        first, width = 2 * first, 2 * width
    largest = 0
    for leaf in range(first, first + width):
        largest = max(largest, spans[leaf, 1] - spans[leaf, 0])
    return largest


@lean_kernel
def holds_copies(box: np.ndarray) -> bool:
    """A box with no width holds only copies of one point."""
    axis = 0
    while axis < box.shape[1] and box[0, axis] == box[1, axis]:
        axis += 1
    return axis == box.shape[1]


@driver
def fit_boxes(
    root: int,
    leaves: int,
    columns: np.ndarray,
    spans: np.ndarray,
    boxes: np.ndarray,
    measure: bool,
) -> bool:
    """Fit the smallest box round each node of a subtree, bottom level first.

    The bottom level's boxes are there already, unless `measure` asks to take
    them from the points. Return whether one of those holds only copies.
    """
    first, width, has_copies = root, 1, False
    while first < leaves:
        first, width = 2 * first, 2 * width
    for node in range(first, first + width if measure else first):
        for axis in range(len(columns)):
            values = columns[axis, spans[node, 0] : spans[node, 1]]
            low, high = np.inf, -np.inf
            for j in range(len(values)):
                low, high = min(low, values[j]), max(high, values[j])
            boxes[node, 0, axis], boxes[node, 1, axis] = low, high
        has_copies |= holds_copies(boxes[node])
    while first > root:
        first, width = first // 2, width // 2
        for node in range(first, first + width):
            for axis in range(len(columns)):
                boxes[node, 0, axis] = min(
                    boxes[2 * node, 0, axis], boxes[2 * node + 1, 0, axis]
                )
                boxes[node, 1, axis] = max(
                    boxes[2 * node, 1, axis], boxes[2 * node + 1, 1, axis]
                )
    return has_copies
