"""Given: a scan for p = 2 that measures only what two bounds let through.

The points' sketches are grouped into the large leaves of a shallow tree. A
block of queries takes the leaves one by one, nearest first:

1. A query skips a leaf whose box is farther than its k-th best.
2. For the rest, one float32 matrix product bounds each point of the leaf.
3. A point whose bound beats the k-th best is measured exactly.

The block goes round twice. First each query takes only the leaves whose boxes
hold it, so that it meets all the others with a good k-th best.
"""

import numpy as np

from knnlib.fast.best import any_below, clear, offer, sort_ties
from knnlib.fast.compiling import driver, kernel, lean_kernel
from knnlib.fast.kernels import box_distance, positions_below
from knnlib.fast.metric import guide_limit, reduced_distance, true_distance
from knnlib.fast.sketch import ROUNDING, Sketcher, squared_lengths
from knnlib.fast.threads import in_blocks, one_blas_thread
from knnlib.fast.tree import Tree

LEAF_SIZE = 512
MOST_LEAVES = 1024  # Each query is compared with every leaf's box.
BLOCK = 512  # queries. Their bounds for one leaf stay in the cache.
TREE_AXES = 16  # The tree sees only the leading columns of the sketches.
STRIP = 64  # So many bounds are tested at once, since nearly all fail.
# Within this range of sizes, squares are ordinary float32 numbers.
FITS_FLOAT32 = (1e-10, 1e16)
UNDERFLOW = 1e-30  # More than float32 can lose on numbers too small for it.


class Sieve:
    name = "sieve"

    def __init__(self, points: np.ndarray) -> None:
        self.points = points
        with one_blas_thread():
            self.sketcher = Sketcher(points)
            self.allowance = self.sketcher.allowance
            table = self.sketcher.sketch(points)
        self.tree_axes = min(TREE_AXES, self.sketcher.width)
        # Where sketches are short, boxes prune well, and small leaves pay.
        leaf_size = LEAF_SIZE if self.sketcher.axes is None else LEAF_SIZE // 2
        self.tree = Tree(
            table[:, : self.tree_axes],
            max(leaf_size, len(points) // MOST_LEAVES),
        )
        del self.tree.columns  # Only the tree's own search would read them.
        self.spans = self.tree.spans[self.tree.leaves :]
        self.boxes = self.tree.boxes[self.tree.leaves :]
        # |q - x|² = |q|² + (q, 1)·(-2x, |x|²), so a row of the table becomes
        # (-2x, |x|²).
        self.table = table.take(self.tree.order, axis=0)
        lengths = squared_lengths(self.table[:, :-1]).astype(float)
        self.table *= -2
        self.table[:, -1] = lengths * (1 - self.allowance)
        self.box_allowances = self.allowance * np.maximum.reduceat(
            lengths, self.spans[:, 0]
        )

    def search(
        self,
        queries: np.ndarray,
        p: float,
        guide: float,
        distances: np.ndarray,
        indices: np.ndarray,
    ) -> None:
        """Fill in each query's best row. p and guide are 2."""

        def work(block: slice) -> None:
            chosen = rows[block]
            m, k = len(chosen), distances.shape[1]
            sketches = table[chosen]
            lengths = squared_lengths(sketches[:, :-1]).astype(float)
            to_boxes = np.empty((len(self.boxes), m))
            _box_bounds(self.boxes, leading[chosen], to_boxes)
            leaves = np.argsort(to_boxes.sum(axis=1))
            to_boxes -= self.box_allowances[:, None]
            to_boxes -= self.allowance * lengths + UNDERFLOW
            best, found = np.empty((m, k)), np.empty((m, k), np.intp)
            _sift(
                self.points,
                self.tree.order,
                self.table,
                self.spans,
                leaves,
                to_boxes,
                queries[chosen],
                sketches,
                lengths * (1 - self.allowance) - UNDERFLOW,
                best,
                found,
                integers=np.empty(m + STRIP, np.intp),
                limits=np.empty(m),
                scratch=np.empty(queries.shape[1]),
                gathered=np.empty_like(sketches),
                space=np.empty(m * self.tree.largest_leaf, np.float32),
            )
            distances[chosen], indices[chosen] = best, found

        with one_blas_thread():
            table = self.sketcher.sketch(queries)
            leading = table[:, : self.tree_axes].astype(float)
            rows = self.tree.by_leaf(leading)
            in_blocks(work, len(queries), smallest=64, largest=BLOCK)


@driver
def _box_bounds(
    boxes: np.ndarray, queries: np.ndarray, out: np.ndarray
) -> None:
    for leaf in range(len(boxes)):
        for row in range(len(queries)):
            out[leaf, row] = box_distance(
                boxes[leaf, 0], boxes[leaf, 1], queries[row], 2.0
            )


@kernel
def _multiply(a: np.ndarray, b: np.ndarray, space: np.ndarray) -> np.ndarray:
    """Return a @ b.T, written at the start of the flat array `space`."""
    product = space[: len(a) * len(b)].reshape(len(a), len(b))
    if len(a) == 1:  # BLAS has a quicker routine for a single row.
        np.dot(b, a[0], product[0])
    else:
        np.dot(a, b.T, product)
    return product


@lean_kernel
def _may_be_within(a: np.ndarray, b: np.ndarray, limit: float) -> bool:
    """Compare a squared distance with a limit; in float32, if both are."""
    if not a.itemsize == b.itemsize == 4:
        return reduced_distance(a, b, 2.0) < limit
    total = np.float32(0)
    for axis in range(len(a)):
        total += np.float32(a[axis] - b[axis]) ** 2
    rounding = 2 * (len(a) + 3) * ROUNDING
    return float(total) < limit * (1 + rounding) + UNDERFLOW


@driver
def _sift(
    points: np.ndarray,
    order: np.ndarray,
    table: np.ndarray,
    spans: np.ndarray,
    leaves: np.ndarray,
    to_boxes: np.ndarray,
    queries: np.ndarray,
    sketches: np.ndarray,
    lengths: np.ndarray,
    distances: np.ndarray,
    indices: np.ndarray,
    integers: np.ndarray,
    limits: np.ndarray,
    scratch: np.ndarray,
    gathered: np.ndarray,
    space: np.ndarray,
) -> None:
    """The three steps at the top of this file, for one block of queries."""
    near, active = integers[:STRIP], integers[STRIP:]
    for row in range(len(queries)):
        limits[row] = np.inf  # A squared distance, just above the k-th best.
        clear(distances[row], indices[row])
    for turn in range(2 * len(leaves)):
        leaf, at_home = leaves[turn % len(leaves)], turn < len(leaves)
        if at_home and not any_below(to_boxes[leaf], 0.0):
            continue
        count = 0
        for row in range(len(queries)):
            bound = to_boxes[leaf, row]
            is_near = bound < limits[row]
            active[count] = row
            count += is_near & (at_home == (bound < 0))
        if count == 0:
            continue
        for i in range(count):
            sketch = sketches[active[i]]
            for column in range(len(sketch)):
                gathered[i, column] = sketch[column]
        start, stop = spans[leaf, 0], spans[leaf, 1]
        bounds = _multiply(gathered[:count], table[start:stop], space)
        for i in range(count):
            row = active[i]
            query, best, found = queries[row], distances[row], indices[row]
            limit = np.float32(limits[row] - lengths[row])
            if not any_below(bounds[i], limit):
                continue
            for first in range(0, stop - start, STRIP):
                strip = bounds[i, first : first + STRIP]
                limit = np.float32(limits[row] - lengths[row])
                if not any_below(strip, limit):
                    continue
                for j in range(positions_below(strip, limit, near)):
                    if strip[near[j]] >= limits[row] - lengths[row]:
                        continue
                    index = order[start + first + near[j]]
                    if best[-1] == 0 and index > found[-1]:
                        continue  # At best it ties, and comes too late.
                    point = points[index]
                    if _may_be_within(point, query, limits[row]):
                        distance = true_distance(point, query, 2.0, scratch)
                        offer(best, found, distance, index)
                        limits[row] = guide_limit(best[-1], 2, 2, len(query))
    for row in range(len(queries)):
        sort_ties(distances[row], indices[row])
