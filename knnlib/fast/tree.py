"""Given: a kd-tree in flat arrays.

The root is node 1, and the children of node i are 2i and 2i + 1, so no links
are stored. Points live only in the leaves, a few dozen in each. They are
stored column by column and in the order of the leaves: each node's points are
those from `spans[node, 0]` up to `spans[node, 1]`. Where a node holds only
copies of one point, they are in the order of their rows.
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
WORTH_SORTING = 2**19  # coordinates to measure, which is worth a thread too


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
        self.axes = np.empty(self.leaves, np.intp)
        self.planes = np.empty(self.leaves)
        self.spans = np.empty((2 * self.leaves, 2), np.intp)
        # Each node's low and high corner.
        self.boxes = np.empty((2 * self.leaves, 2, dimension))
        self.spans[1, 0], self.spans[1, 1] = 0, n
        points_and_nodes = self.columns, self.order, self.axes, self.planes
        to_split = *points_and_nodes, self.spans, np.empty(n, np.intp)
        to_fit = self.columns, self.spans, self.boxes

        def grow(root: int) -> tuple[int, bool]:
            largest_leaf = split_subtree(root, self.leaves, *to_split)
            return largest_leaf, fit_boxes(root, self.leaves, *to_fit, True)

        if n < WORTH_A_THREAD:
            self.largest_leaf, has_copies = grow(1)
        else:
            # Split the top of the tree here, until each core has a subtree.
            threads = min(CORES, 1 + n // WORTH_A_THREAD)
            roots = min(self.leaves, 1 << (threads - 1).bit_length())
            split_subtree(1, roots, *to_split)
            grown = in_blocks(lambda one: grow(roots + one.start), roots, 1, 1)
            fit_boxes(1, roots, *to_fit, False)
            self.largest_leaf = max(size for size, _ in grown)
            has_copies = any(found for _, found in grown)
        if has_copies:
            self._sort_copies()
        # The coordinates that a query measures: each dimension about doubles
        # them, until it measures every point.
        self._cost = min(32 << dimension, n) * dimension

    def _sort_copies(self) -> None:
        """Sort the rows under each highest node whose box has no width."""
        are_copies = np.zeros(len(self.boxes), bool)
        are_copies[1:] = (self.boxes[1:, 0] == self.boxes[1:, 1]).all(axis=1)
        parent_is_too = are_copies[: self.leaves].repeat(2)
        for start, stop in self.spans[are_copies & ~parent_is_too]:
            self.order[start:stop].sort()

    def by_leaf(self, queries: np.ndarray) -> np.ndarray:
        """Return the queries' rows, sorted by the leaf that each lies in."""
        keys = np.empty(len(queries), np.intp)

        def work(rows: slice) -> None:
            block = queries[rows].astype(float, copy=False)
            find_leaves(block, self.axes, self.planes, keys[rows])

        in_blocks(work, len(queries), smallest=2**15, largest=2**15)
        # Sorting numbers made of a leaf and a row is several times quicker
        # than argsort.
        bits = len(queries).bit_length()
        keys = keys << bits | np.arange(len(queries))
        keys.sort()
        return keys & ((1 << bits) - 1)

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
        m, k = distances.shape
        if m * self._cost <= WORTH_SORTING:
            return self._search_block(queries, p, guide, distances, indices)
        # So each query finds its leaves already in the cache.
        rows = self.by_leaf(queries)

        def work(block: slice) -> int:
            taken = queries.take(rows[block], axis=0)
            shape = len(taken), k
            best = np.empty(shape), np.empty(shape, np.intp)
            measured = self._search_block(taken, p, guide, *best)
            deliver(*best, rows[block], distances, indices)
            return measured

        smallest = max(1, WORTH_SORTING // self._cost)
        # A block's answers should stay in the cache until they are delivered.
        largest = min(max(64, 16 * smallest), 1 + 2**15 // k)
        return sum(in_blocks(work, m, min(smallest, largest), largest))

    def _search_block(
        self,
        queries: np.ndarray,
        p: float,
        guide: float,
        distances: np.ndarray,
        indices: np.ndarray,
    ) -> int:
        m, k = distances.shape
        room = STACK + max(self.largest_leaf, k)
        return search_block(
            self.columns,
            self.order,
            self.axes,
            self.planes,
            self.spans,
            self.boxes,
            np.asarray(queries, float),
            p,
            guide,
            distances,
            indices,
            np.empty(room + len(self.columns)),
            np.empty(room + m, np.intp),
        )
