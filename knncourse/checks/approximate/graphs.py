"""Graphs to search. Each keeps its shape on every seed, so that no search passes by luck."""

from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING

import numpy as np
from numpy.random import Generator

from knncourse.checks.inputs import cloud, disguising
from knncourse.geometry.distances import distance_table
from knncourse.judge import Case

if TYPE_CHECKING:
    from knncourse.figures.picture import Picture

EXAMPLE = {"graph": [[1, 2], [0, 3], [0], [1]], "distances": [9.0, 6.0, 4.0, 1.0], "start": 0}


def _renumber(rng: Generator, case: Case) -> Case:
    """Other numbers for the points and the distances, and the same order of links."""
    old = rng.permutation(len(case["graph"])).tolist()
    new = np.argsort(old).tolist()
    scale = float(rng.choice([0.25, 1, 3]))
    return case | {
        "graph": [[new[link] for link in case["graph"][point]] for point in old],
        "distances": [scale * case["distances"][point] for point in old],
        "start": new[case["start"]],
    }


renumbered = disguising(_renumber)


def small(rng: Generator, levels: int | None = None) -> Iterator[Case]:
    """Connected graphs that can be searched by hand. With few `levels`, distances tie."""
    for n in np.repeat(range(4, 13), 5):
        links = np.zeros((n, n), dtype=bool)
        links[range(1, n), rng.integers(range(1, n))] = True
        links[*rng.choice(n, 2, replace=False)] = True
        distances = 1.0 + rng.permutation(n) % (levels or n)
        start = int(distances.argmax())
        yield {"graph": _lists(links), "distances": distances.tolist(), "start": start}


def large(rng: Generator) -> Iterator[Case]:
    """Each has a lure: the nearest point of all, which only a scan will find.

    The one way to it is through the furthest point of all, which no beam has room for. So a scan
    shows in the answer itself, and not only in a count that is taken beside the student's code.
    """
    points, graph = _neighbourhood()
    n = len(points)
    for distances in distance_table(cloud(rng, 6, points.shape[1]), points):
        ranks = 2.0 + distances.argsort().argsort()
        edge, start = np.argsort(-distances)[[0, n // 2]].tolist()
        linked = [*graph[:edge], [*graph[edge], n], *graph[edge + 1 :], [edge, n + 1], [n]]
        yield {"graph": linked, "distances": [*ranks.tolist(), n + 2.0, 1.0], "start": start}


def reachable(case: Case, avoiding: int | None = None) -> set[int]:
    found, waiting = {case["start"]}, [case["start"]]
    while waiting:
        new = set(case["graph"][waiting.pop()]) - found - {avoiding}
        found |= new
        waiting += new
    return found


def picture(case: Case, marked: list[int], meaning: str) -> "Picture | None":
    from knncourse.figures.approximate import links_by_distance

    if len(case["graph"]) > 12:
        return None
    return links_by_distance(case["graph"], case["distances"], case["start"], marked, meaning)


@cache
def _neighbourhood() -> tuple[np.ndarray, list[list[int]]]:
    points = cloud(np.random.default_rng(0), 500, 5)
    table = distance_table(points, points)
    return points, _lists((table > 0) & (table <= np.sort(table)[:, [4]]))


def _lists(links: np.ndarray) -> list[list[int]]:
    return [np.flatnonzero(row).tolist() for row in links | links.T]
