"""Given: a kd-tree in flat arrays.

The root is node 1, and the children of node i are 2i and 2i + 1, so no links
are stored. Points live only in the leaves, a few dozen in each. They are
stored column by column and in the order of the leaves: each node's points are
those from `spans[node, 0]` up to `spans[node, 1]`.
"""

import numpy as np

from knnlib.fast.best import any_below, clear, offer
from knnlib.fast.compiling import driver, lean_kernel, require_written
from knnlib.fast.kernels import (
    box_distance,
    insert_neighbor,
    leaf_distances,
    positions_below,
)
from knnlib.fast.metric import add_gap, guide_limit, scaled_distance
from knnlib.fast.threads import CORES, in_blocks

LEAF_SIZE = 80
SAMPLE = 32  # points, from which a node's axis and plane are chosen
WORTH_A_THREAD = 2**13  # points to build on
STACK = 64  # No tree that fits in memory is deeper.


class Tree:
    name = "tree"

    def __init__(self, points: np.ndarray, leaf_size: int = LEAF_SIZE) -> None:
        """Build a tree with at most `leaf_size` points in an average leaf."""
        require_written(positions_below)
        n, dimension = points.shape
        # How many leaves there are, which is also the first leaf's number.
        self.leaves = 1 << ((n - 1) // leaf_size).bit_length()
        self.columns = np.array(points.T, dtype=float, order="C")
        # The row of `points` that each stored point came from.
        self.order = np.arange(n)
        self.axes = np.zeros(self.leaves, np.intp)
        self.planes = np.zeros(self.leaves)
        self.spans = np.empty((2 * self.leaves, 2), np.intp)
        # Each node's low and high corner.
        self.boxes = np.empty((2 * self.leaves, 2, dimension))
        self.spans[1] = 0, n

        # Split the top of the tree here, until each core has a subtree.
        threads = min(CORES, 1 + n // WORTH_A_THREAD)
        subtrees = min(self.leaves, 1 << (threads - 1).bit_length())
        scratch = np.empty(n, np.intp)
        points_and_nodes = self.columns, self.order, self.axes, self.planes
        arrays = *points_and_nodes, self.spans, scratch

        def grow(block: slice) -> None:
            root = subtrees + block.start
            _split_subtree(root, self.leaves, *arrays)
            _fit_boxes(
                root, self.leaves, self.columns, self.spans, self.boxes, True
            )

        _split_subtree(1, subtrees, *arrays)
        in_blocks(grow, subtrees, smallest=1, largest=1)
        _fit_boxes(1, subtrees, self.columns, self.spans, self.boxes, False)
        self.largest_leaf = int(np.diff(self.spans[self.leaves :]).max())

    def by_leaf(self, queries: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return the queries' rows and leaves, sorted by leaf."""
        keys = np.empty(len(queries), np.intp)

        def work(rows: slice) -> None:
            block = queries[rows].astype(float, copy=False)
            _find_leaves(block, self.axes, self.planes, keys[rows])

        in_blocks(work, len(queries), smallest=2**15, largest=2**15)
        if len(queries) < 16:
            return np.arange(len(queries)), keys
        # Sorting numbers made of a leaf and a row is several times quicker
        # than argsort.
        bits = len(queries).bit_length()
        keys = keys << bits | np.arange(len(queries))
        keys.sort()
        return keys & ((1 << bits) - 1), keys >> bits

    def search(
        self,
        queries: np.ndarray,
        p: float,
        guide: float,
        distances: np.ndarray,
        indices: np.ndarray,
    ) -> int:
        """Fill in each query's best row, and count the points measured."""
        require_written(box_distance, leaf_distances, insert_neighbor)
        # So each query finds its leaves already in the cache.
        rows, homes = self.by_leaf(queries)
        nodes = self.axes, self.planes, self.spans, self.boxes
        k, room = distances.shape[1], STACK + self.largest_leaf
        measured = []

        def work(block: slice) -> None:
            taken = queries.take(rows[block], axis=0).astype(float, copy=False)
            asked = taken, homes[block], p, guide
            shape = len(taken), k
            best = np.empty(shape), np.empty(shape, np.intp)
            scratch = np.empty(room), np.empty(room, np.intp)
            count = _search(self.columns, *nodes, *asked, *best, *scratch)
            _deliver(*best, self.order, rows[block], distances, indices)
            measured.append(count)

        # Each dimension about doubles a query's work, until it measures every
        # point.
        coordinates = (
            min(2 ** queries.shape[1] * 32, len(self.order)) * queries.shape[1]
        )
        smallest = max(1, 2**19 // coordinates)
        # A block's answers should stay in the cache until they are delivered.
        largest = min(max(64, 16 * smallest), 1 + 2**15 // k)
        in_blocks(work, len(queries), min(smallest, largest), largest)
        return sum(measured)


# Building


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
def _split_subtree(
    root: int,
    leaves: int,
    columns: np.ndarray,
    order: np.ndarray,
    axes: np.ndarray,
    planes: np.ndarray,
    spans: np.ndarray,
    scratch: np.ndarray,
) -> None:
    """Split `root` and its descendants, down to the level of node `leaves`.

    A split is a quickselect that stops once it is near enough to the median,
    which the first plane usually is.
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


@driver
def _fit_boxes(
    root: int,
    leaves: int,
    columns: np.ndarray,
    spans: np.ndarray,
    boxes: np.ndarray,
    measure: bool,
) -> None:
    """Fit the smallest box round each node of a subtree, bottom level first.

    The bottom level's boxes are there already, unless `measure` asks to take
    them from the points.
    """
    first, width = root, 1
    while first < leaves:
        first, width = 2 * first, 2 * width
    for node in range(first, first + width if measure else first):
        for axis in range(len(columns)):
            values = columns[axis, spans[node, 0] : spans[node, 1]]
            low, high = np.inf, -np.inf
            for j in range(len(values)):
                low, high = min(low, values[j]), max(high, values[j])
            boxes[node, 0, axis], boxes[node, 1, axis] = low, high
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


# Searching


@driver
def _find_leaves(
    queries: np.ndarray, axes: np.ndarray, planes: np.ndarray, out: np.ndarray
) -> None:
    """Go down a level at a time, so that no step waits for the last."""
    for row in range(len(queries)):
        out[row] = 1
    while out[0] < len(axes):
        for row in range(len(queries)):
            node = out[row]
            out[row] = 2 * node + (queries[row, axes[node]] >= planes[node])


@driver
def _search(
    columns: np.ndarray,
    axes: np.ndarray,
    planes: np.ndarray,
    spans: np.ndarray,
    boxes: np.ndarray,
    queries: np.ndarray,
    homes: np.ndarray,
    p: float,
    guide: float,
    distances: np.ndarray,
    indices: np.ndarray,
    floats: np.ndarray,
    integers: np.ndarray,
) -> int:
    """Lesson 5's search, from the query's leaf, with a stack for recursion.

    A query probably reaches about as far as those just before it did. So it
    looks no farther than a guess, which spares it many neighbours that would
    only be pushed out again. If the guess proves too short, it searches again
    with twice as much, and then with no limit.
    """
    leaves, dimension, k = len(axes), len(columns), distances.shape[1]
    gaps, leaf = floats[:STACK], floats[STACK:]
    nodes, near = integers[:STACK], integers[STACK:]
    depth = int(np.log2(leaves) + 0.5)
    # The ball of the guess is this much wider, to expect k + 2 √k points in
    # it.
    margin = (1 + 2 / k**0.5) ** ((2 if guide == 2 else 1) / dimension)
    i, measured, guess, typical = 0, 0, np.inf, np.inf
    while i < len(queries):
        query, limit, reach = queries[i], guess, np.inf
        best, found = distances[i], indices[i]
        clear(best, found)
        # Stack the far side of each plane above the query's leaf.
        for level in range(depth):
            child = homes[i] >> (depth - 1 - level)
            gap = query[axes[child >> 1]] - planes[child >> 1]
            nodes[level], gaps[level] = child ^ 1, add_gap(0.0, gap, guide)
        nodes[depth], gaps[depth], waiting = homes[i], 0.0, depth + 1
        while waiting:
            waiting -= 1
            node = nodes[waiting]
            if gaps[waiting] >= limit:
                continue
            if (
                box_distance(boxes[node, 0], boxes[node, 1], query, guide)
                >= limit
            ):
                continue
            while node < leaves:
                gap = query[axes[node]] - planes[node]
                node = 2 * node + (gap >= 0)
                nodes[waiting], gaps[waiting] = (
                    node ^ 1,
                    add_gap(0.0, gap, guide),
                )
                waiting += 1
            start, size = spans[node, 0], spans[node, 1] - spans[node, 0]
            leaf_distances(columns, start, query, guide, leaf[:size])
            measured += size
            if not any_below(leaf[:size], limit):
                continue
            for j in range(positions_below(leaf[:size], limit, near)):
                position, distance = start + near[j], leaf[near[j]]
                if guide != p:
                    distance = scaled_distance(columns[:, position], query, p)
                offer(best, found, distance, position)
            reach = guide_limit(best[-1], p, guide, dimension)
            limit = min(guess, reach)
        if reach > guess:
            is_a_first_miss = 0 < guess < 1.5 * margin * typical
            guess = 2 * guess if is_a_first_miss else np.inf
            continue
        typical = min(2 * reach, 0.75 * typical + 0.25 * reach)
        i, guess = i + 1, typical * margin
    return measured


@driver
def _deliver(
    best: np.ndarray,
    found: np.ndarray,
    order: np.ndarray,
    rows: np.ndarray,
    distances: np.ndarray,
    indices: np.ndarray,
) -> None:
    """Copy answers to the queries' own rows, which are scattered in memory.

    In a loop of its own, the waits for those rows overlap.
    """
    for i in range(len(rows)):
        row = rows[i]
        for slot in range(best.shape[1]):
            distances[row, slot] = best[i, slot]
            indices[row, slot] = order[found[i, slot]]
