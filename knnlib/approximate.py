"""Lesson 10: find most of the nearest points, and measure few.

The searches never see a point or the query. They are given `distance_to`, and
distance_to(i) measures how far the one point i is from the query. That is the
expensive step, so the checks count your calls. In every function, the
arguments must be left as they were.
"""

from abc import ABC, abstractmethod
from bisect import insort
from collections.abc import Callable, Sequence
from functools import partial
from math import isqrt

import numpy as np
from numpy.typing import ArrayLike

from knnlib.scan import LinearScan
from knnlib.validation import as_points, as_queries, check_k

Measure = Callable[[int], float]
"""From a point's index to its distance from the query."""

Graph = Sequence[Sequence[int]]
"""graph[i] lists the points that point i links to."""


def recall_at_k(found: ArrayLike, exact: ArrayLike) -> float:
    """Return the fraction of the neighbours found that are near enough.

    found: shape (m, k). Row i holds the distances of the k points that some
        search found for query i, nearest first.
    exact: shape (m, k), the same from an exact search.

    Either may be a list or an array. A point is near enough if it is no
    further than the last in its query's row of exact. To allow for rounding,
    multiply that limit by 1.000001.

    >>> recall_at_k(found=[[2, 3], [5, 5]], exact=[[1, 2], [5, 5]])
    0.75
    """
    raise NotImplementedError("Exercise recall_at_k: your code here")


def inverted_lists(cells: ArrayLike, count: int) -> list[list[int]]:
    """Turn each point's cell into each cell's points.

    cells: a list or an array of shape (n,). Point i is in cell cells[i].
    count: the number of cells. They are numbered from 0, and may be empty.

    The result has one list for each cell, with the indices of that cell's
    points in any order.

    >>> inverted_lists([2, 0, 2, 2, 0], count=4)
    [[1, 4], [], [0, 2, 3], []]
    """
    raise NotImplementedError("Exercise inverted_lists: your code here")


def search_lists(
    lists: Sequence[Sequence[int]],
    to_centres: ArrayLike,
    distance_to: Measure,
    k: int,
    probes: int,
) -> tuple[np.ndarray, np.ndarray]:
    """Return (distances, indices) of the k nearest in the nearest few cells.

    lists: for each of c cells, a list of the indices of its points.
    to_centres: shape (c,), the query's distance to each cell's centre.
    k: from 1 to the number of points.
    probes: how many cells to open, from 1 to c, nearest centre first. If they
        hold fewer than k points, go on opening cells until you have enough.

    Both results have shape (k,), nearest first. Where distances tie, any
    choice is right. Measure only the points of the cells that you open.

    >>> lists, to_centres = [[1, 4], [0, 2], [3]], [8.0, 3.0, 5.0]
    >>> distances = [4.0, 1.0, 2.0, 3.0, 9.0]
    >>> search_lists(lists, to_centres, lambda i: distances[i], k=2, probes=2)
    (array([2., 3.]), array([2, 3]))
    """
    raise NotImplementedError("Exercise search_lists: your code here")


def greedy_walk(graph: Graph, distance_to: Measure, start: int) -> list[int]:
    """Walk towards the query, and return the points stood on, start first.

    graph: graph[i] is a list of the points that point i links to. It may be
        empty, and a link may go one way only.

    At each step, go to whichever linked point is nearest to the query. Where
    several tie, any is right. Stop when none is strictly nearer than the point
    that you stand on. Measure only the points that you stand on or look at.

    >>> graph = [[1, 2], [0, 3], [0], [1]]
    >>> distances = [9.0, 6.0, 4.0, 1.0]
    >>> greedy_walk(graph, lambda i: distances[i], start=0)
    [0, 2]
    """
    raise NotImplementedError("Exercise greedy_walk: your code here")


def beam_search(
    graph: Graph, distance_to: Measure, start: int, k: int, width: int
) -> tuple[np.ndarray, np.ndarray]:
    """Return (distances, indices) of the k nearest that a beam can find.

    graph: as for `greedy_walk`. At least k points can be reached from start,
        counting start itself.
    width: k or more.

    The beam is the `width` nearest of the points measured so far. At first
    that is start alone. To expand a point is to measure those of its links
    that have not been measured. Keep expanding the nearest point of the beam
    that has not been expanded, and stop when the whole beam has been.

    Both results have shape (k,), nearest first. Where distances tie, any
    choice is right. Another order of expanding passes too, if it measures at
    most about twice as much.

    >>> graph = [[1, 2], [0, 3], [0], [1]]
    >>> distances = [9.0, 6.0, 4.0, 1.0]
    >>> beam_search(graph, lambda i: distances[i], start=0, k=1, width=2)
    (array([1.]), array([3]))
    """
    raise NotImplementedError("Exercise beam_search: your code here")


def k_means(points: np.ndarray, count: int, rounds: int = 5) -> np.ndarray:
    """Given: return `count` centres that lie where the points are thick.

    Begin with some of the points. In each round, give every point to its
    nearest centre, and move each centre to the mean of its points.
    """
    # Twenty points for each centre are enough to place it.
    sample = np.random.default_rng(0).permutation(len(points))[: 20 * count]
    points = np.asarray(points[sample], dtype=float)
    centres = points[:count].copy()
    for _ in range(rounds):
        cells = LinearScan(centres).query(points, 1)[1][:, 0]
        for cell in np.unique(cells):
            centres[cell] = points[cells == cell].mean(axis=0)
    return centres


def two_way(graph: Graph) -> list[list[int]]:
    """Given: return the graph with every link going both ways.

    >>> two_way([[1], [2], []])
    [[1], [0, 2], [1]]
    """
    linked: list[set[int]] = [set() for _ in graph]
    for here, links in enumerate(graph):
        for there in map(int, links):
            linked[here].add(there)
            linked[there].add(here)
    return [sorted(links - {here}) for here, links in enumerate(linked)]


class ApproximateIndex(ABC):
    """Given: what the two indexes share.

    `measured` counts the distances that the last call of `query` needed.
    """

    def __init__(self, points: ArrayLike, p: float, **sizes: int) -> None:
        if p != 2:
            raise ValueError(f"this index needs p to be 2, not {p!r}")
        for name, size in sizes.items():
            if not isinstance(size, int | np.integer) or size < 1:
                raise ValueError(
                    f"{name} must be a whole number, 1 or more, not {size!r}"
                )
        self.points = as_points(points)
        self.measured = 0

    def query(
        self, queries: ArrayLike, k: int
    ) -> tuple[np.ndarray, np.ndarray]:
        """Return (distances, indices), each of shape (m, k), nearest first."""
        queries = as_queries(queries, self.points.shape[1])
        check_k(k, len(self.points))
        distances = np.empty((len(queries), k))
        indices = np.empty((len(queries), k), dtype=int)
        self.measured = 0
        for row, query in enumerate(queries):
            distance_to = partial(self._measure, query)
            distances[row], indices[row] = self._search(query, distance_to, k)
        return distances, indices

    def _measure(self, query: np.ndarray, index: int) -> float:
        self.measured += 1
        gaps = self.points[index] - query
        return float(gaps @ gaps) ** 0.5

    @abstractmethod
    def _search(
        self, query: np.ndarray, distance_to: Measure, k: int
    ) -> tuple[np.ndarray, np.ndarray]:
        """Return one query's (distances, indices)."""


class ListIndex(ApproximateIndex):
    """Given: inverted lists, with about as many cells as points in a cell.

    `probes` may be changed between queries.

    >>> ListIndex([[6, 8], [0, 1], [3, 4]]).query([[0, 0]], k=2)
    (array([[1., 5.]]), array([[1, 2]]))
    """

    def __init__(
        self, points: ArrayLike, p: float = 2, probes: int = 8
    ) -> None:
        super().__init__(points, p, probes=probes)
        self.probes = probes
        self.centres = k_means(self.points, isqrt(len(self.points)))
        _, cells = LinearScan(self.centres).query(self.points, 1)
        self.lists = inverted_lists(cells[:, 0], len(self.centres))

    def _search(
        self, query: np.ndarray, distance_to: Measure, k: int
    ) -> tuple[np.ndarray, np.ndarray]:
        self.measured += len(self.centres)
        to_centres = np.linalg.norm(self.centres - query, axis=1)
        probes = min(self.probes, len(self.centres))
        return search_lists(self.lists, to_centres, distance_to, k, probes)


class GraphIndex(ApproximateIndex):
    """Given: a graph of each point's nearest `links`, and some long links.

    `width` may be changed between queries. Building takes a scan for each
    point, so its cost grows as the square of their number.

    >>> GraphIndex([[6, 8], [0, 1], [3, 4]]).query([[0, 0]], k=2)
    (array([[1., 5.]]), array([[1, 2]]))
    """

    def __init__(
        self, points: ArrayLike, p: float = 2, width: int = 40, links: int = 8
    ) -> None:
        super().__init__(points, p, width=width, links=links)
        self.width, n = width, len(self.points)
        # A point is its own nearest, so ask for one more.
        _, near = LinearScan(self.points).query(self.points, min(links + 1, n))
        # One tour of all the points, in random order, gives each a long link,
        # and leaves none cut off.
        tour = np.random.default_rng(0).permutation(n)
        far = np.empty(n, dtype=int)
        far[tour] = np.roll(tour, 1)
        self.graph = two_way(np.column_stack([near, far]).tolist())

    def _search(
        self, query: np.ndarray, distance_to: Measure, k: int
    ) -> tuple[np.ndarray, np.ndarray]:
        return beam_search(self.graph, distance_to, 0, k, max(k, self.width))
