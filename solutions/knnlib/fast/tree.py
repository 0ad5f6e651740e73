"""Given: a kd-tree in flat arrays.

The root is node 1, and the children of node i are 2i and 2i + 1, so no links
are stored. Points live only in the leaves, a few dozen in each. They are
stored column by column and in the order of the leaves: each node's points are
those from `spans[node, 0]` up to `spans[node, 1]`.
"""

import numpy as np

from knnlib.fast.compiling import require_written
from knnlib.fast.kernels import (
    box_distance,
    insert_neighbor,
    leaf_distances,
    positions_below,
)
from knnlib.fast.threads import CORES, in_blocks
from knnlib.fast.tree_build import fit_boxes, split_subtree
from knnlib.fast.tree_search import STACK, deliver, find_leaves, search_block

LEAF_SIZE = 80
WORTH_A_THREAD = 2**13  # points to build on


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
            split_subtree(root, self.leaves, *arrays)
            fit_boxes(
                root, self.leaves, self.columns, self.spans, self.boxes, True
            )

        split_subtree(1, subtrees, *arrays)
        in_blocks(grow, subtrees, smallest=1, largest=1)
        fit_boxes(1, subtrees, self.columns, self.spans, self.boxes, False)
        self.largest_leaf = int(np.diff(self.spans[self.leaves :]).max())

    def by_leaf(self, queries: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return the queries' rows and leaves, sorted by leaf."""
        keys = np.empty(len(queries), np.intp)

        def work(rows: slice) -> None:
            block = queries[rows].astype(float, copy=False)
            find_leaves(block, self.axes, self.planes, keys[rows])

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
            count = search_block(self.columns, *nodes, *asked, *best, *scratch)
            deliver(*best, self.order, rows[block], distances, indices)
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
