"""Lesson 5: find neighbours without measuring most of the points.

In every function:
  - root is a Node, never None. A point that lies on a node's plane may be on
    either side of it.
  - target has shape (d,). It may be a list, or an array of any real dtype.
  - p is 1 or more, or np.inf.
  - The tree and the target must be left as they were.

To visit a node is to read any of its fields, and the checks count the visits
of each call. So do not begin with a pass over the whole tree, such as
node_cells makes.
"""

import heapq
from itertools import islice

import numpy as np
from numpy.typing import ArrayLike

from knnlib.distances import minkowski
from knnlib.kdtree import Node, build_tree
from knnlib.validation import as_points, as_queries, check_k, check_p


def descend(root: Node, target: ArrayLike) -> list[Node]:
    """Return the nodes on the way down to the target, the root first.

    At each node, compare the target with the node's point on the node's axis.
    Go left if the target is smaller, and right if it is equal or larger. Stop
    when the child on that side is missing, even if the other child is there.

    >>> root = build_tree([[1, 8], [9, 4], [5, 2]])
    >>> descend(root, [4, 0])
    [Node([5.0, 2.0], index=2, axis=0), Node([1.0, 8.0], index=0, axis=1)]
    """
    ### BEGIN SOLUTION
    target = np.asarray(target, dtype=float)
    path = []
    node: Node | None = root
    while node is not None:
        path.append(node)
        is_smaller = target[node.axis] < node.point[node.axis]
        node = node.left if is_smaller else node.right
    return path
    ### END SOLUTION


def nearest(root: Node, target: ArrayLike, p: float = 2) -> tuple[float, int]:
    """Return (distance, index) for the point nearest to the target.

    Among equally near points, any is right. Skip the branches that cannot hold
    a nearer point: of about 2,000 points in the plane, visit at most 300.

    >>> root = build_tree([[1, 8], [9, 4], [5, 2]])
    >>> nearest(root, [5, 11])
    (5.0, 0)
    """
    ### BEGIN SOLUTION
    target = np.asarray(target, dtype=float)
    best_distance, best_index = np.inf, root.index

    def search(node: Node | None) -> None:
        nonlocal best_distance, best_index
        if node is None:
            return
        distance = minkowski(node.point, target, p)
        if distance < best_distance:
            best_distance, best_index = distance, node.index
        gap = target[node.axis] - node.point[node.axis]
        near = node.left if gap < 0 else node.right
        far = node.right if gap < 0 else node.left
        search(near)
        if abs(gap) < best_distance:  # The ball crosses the plane.
            search(far)

    search(root)
    return best_distance, best_index
    ### END SOLUTION


def k_nearest(
    root: Node, target: ArrayLike, k: int, p: float = 2
) -> tuple[np.ndarray, np.ndarray]:
    """Return (distances, indices) for the k nearest points, nearest first.

    k: from 1 to the number of points in the tree.

    Both results have shape (k,). Among equally near points, any choice is
    right. Skip the branches that cannot matter: of about 2,000 points in the
    plane, with k = 3, visit at most 300.

    >>> root = build_tree([[1, 8], [9, 4], [5, 2]])
    >>> k_nearest(root, [5, 4], k=2)
    (array([2., 4.]), array([2, 1]))
    """
    ### BEGIN SOLUTION
    target = np.asarray(target, dtype=float)
    # A heap keeps its smallest entry in front. With the distances negated,
    # that is the farthest point.
    held: list[tuple[float, int]] = []

    def search(node: Node | None) -> None:
        if node is None:
            return
        heapq.heappush(held, (-minkowski(node.point, target, p), node.index))
        if len(held) > k:
            heapq.heappop(held)
        gap = target[node.axis] - node.point[node.axis]
        near = node.left if gap < 0 else node.right
        far = node.right if gap < 0 else node.left
        search(near)
        radius = -held[0][0] if len(held) == k else np.inf
        if abs(gap) < radius:
            search(far)

    search(root)
    negated, indices = zip(*sorted(held, reverse=True), strict=True)
    return -np.array(negated), np.array(indices)
    ### END SOLUTION


def within_radius(
    root: Node, target: ArrayLike, radius: float, p: float = 2
) -> list[int]:
    """Return the indices of all the points within radius of the target.

    radius: 0 or more. A point at exactly this distance is included.

    The indices may be in any order, and there may be none. Skip the branches
    that the ball does not reach: of about 2,000 points in the plane, with a
    handful in the ball, visit at most 300.

    >>> root = build_tree([[1, 8], [9, 4], [5, 2]])
    >>> sorted(within_radius(root, [5, 4], radius=4))
    [1, 2]
    """
    ### BEGIN SOLUTION
    target = np.asarray(target, dtype=float)
    found = []

    def search(node: Node | None) -> None:
        if node is None:
            return
        if minkowski(node.point, target, p) <= radius:
            found.append(node.index)
        gap = target[node.axis] - node.point[node.axis]
        near = node.left if gap < 0 else node.right
        far = node.right if gap < 0 else node.left
        search(near)
        if abs(gap) <= radius:  # The ball crosses the plane, or touches it.
            search(far)

    search(root)
    return found
    ### END SOLUTION


class KDTree:
    """Given: an index that builds your tree once, and then searches it.

    >>> index = KDTree([[1, 8], [9, 4], [5, 2]])
    >>> distances, indices = index.query([[5, 4], [1, 9]], k=1)
    >>> indices.tolist()
    [[2], [0]]
    """

    def __init__(self, points: ArrayLike, p: float = 2) -> None:
        check_p(p)
        self.points, self.p = as_points(points), p
        # No plane can part equal points, so a search would visit them all.
        # One node stands for all the rows that hold its point.
        rows_of: dict[bytes, list[int]] = {}
        for row, point in enumerate(self.points):
            rows_of.setdefault(point.tobytes(), []).append(row)
        self._copies = list(rows_of.values())
        root = build_tree(self.points[[rows[0] for rows in self._copies]])
        if root is None:
            raise ValueError(
                "build_tree returned None, although there are points"
            )
        self._root = root

    def query(
        self, queries: ArrayLike, k: int
    ) -> tuple[np.ndarray, np.ndarray]:
        """Return (distances, indices), each of shape (m, k), nearest first."""
        n, d = self.points.shape
        targets = as_queries(queries, d)
        check_k(k, n)
        distances = np.empty((len(targets), k))
        indices = np.empty((len(targets), k), dtype=int)
        for row, target in enumerate(targets):
            nodes = min(k, len(self._copies))
            lengths, found = k_nearest(self._root, target, nodes, self.p)
            neighbours = (
                (length, index)
                for length, node in zip(lengths, found, strict=True)
                for index in self._copies[node]
            )
            nearest_k = islice(neighbours, k)
            distances[row], indices[row] = zip(*nearest_k, strict=True)
        return distances, indices
