"""Lesson 4: cut space into boxes, so that a search can skip most of them.

In every function, an argument may be a list or an array of any real dtype,
uint8 included, and must be left as it was.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike


@dataclass(eq=False, slots=True)
class Node:
    """Given: one point, and the plane through it that cuts its cell in two.

    On this node's axis, no point under `left` is larger than `point`, and no
    point under `right` is smaller. One that is equal may be on either side. A
    missing child is None.
    """

    point: np.ndarray  # Shape (d,).
    index: int  # Which row of the original points this is.
    axis: int  # Which coordinate it cuts: 0 for x, 1 for y, and so on.
    left: Node | None = None
    right: Node | None = None

    def __repr__(self) -> str:
        point = np.asarray(self.point).tolist()
        return f"Node({point}, index={self.index}, axis={self.axis})"


def median_split(
    points: ArrayLike, indices: ArrayLike, axis: int
) -> tuple[np.ndarray, int, np.ndarray]:
    """Split some of the points at their median on one axis.

    points: shape (n, d).
    indices: the rows to split: at least one, in any order, none twice.
    axis: the coordinate to compare, from 0 to d - 1.

    Return (left_indices, median_index, right_indices), which between them hold
    each of the indices once. On this axis, no left point is larger than the
    median point, and no right point is smaller. The two sides differ in size
    by at most 1, even when coordinates are equal.

    Of two middle points, either may be the median. Each side may be in any
    order.

    >>> median_split([[0, 9], [5, 5], [2, 7], [8, 1]], [0, 2, 3], axis=1)
    (array([3]), 2, array([0]))
    """
    raise NotImplementedError("Exercise median_split: your code here")


def build_tree(points: ArrayLike) -> Node | None:
    """Return the root of a balanced kd-tree, or None if there are no points.

    points: shape (n, d). The same point may occur many times.

    Each row gets exactly one Node, in which
      - point is that row, and index is its number;
      - axis is depth % d, where the root is at depth 0;
      - left and right hold the two sides of a median split on that axis, so
        their sizes differ by at most 1.

    >>> root = build_tree([[1, 8], [9, 4], [5, 2]])
    >>> root
    Node([5.0, 2.0], index=2, axis=0)
    >>> root.left, root.right
    (Node([1.0, 8.0], index=0, axis=1), Node([9.0, 4.0], index=1, axis=1))
    """
    raise NotImplementedError("Exercise build_tree: your code here")


def node_cells(
    root: Node | None, low: ArrayLike, high: ArrayLike
) -> dict[int, tuple[np.ndarray, np.ndarray]]:
    """Return {node.index: (low, high)}, the corners of each node's cell.

    root: a kd-tree. None is a tree with no nodes, and so no cells.
    low, high: shape (d,), the lowest and highest corner of the root's cell.
        They may be infinite.

    A node's plane cuts its cell in two. The lower part is its left child's
    cell, and the upper part is its right child's.

    >>> root = Node(np.array([4.5, 2.0]), index=0, axis=0)
    >>> root.left = Node(np.array([1.0, 7.0]), index=1, axis=1)
    >>> cells = node_cells(root, [0, 0], [10, 10])
    >>> cells[0]
    (array([0., 0.]), array([10., 10.]))
    >>> cells[1]
    (array([0., 0.]), array([ 4.5, 10. ]))
    """
    raise NotImplementedError("Exercise node_cells: your code here")
