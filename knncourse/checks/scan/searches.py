"""What the checks of `scan_one` and `linear_scan` share.

A case has `points`, then either one `target` or several `queries`, then `k` and perhaps `p`.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import product
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.random import Generator

from knncourse.checks.answers import as_floats, as_indices, as_tuple
from knncourse.checks.inputs import SCALES, cloud, examples, grid, other_types
from knncourse.checks.neighbours import require_neighbours, require_neighbours_of_one
from knncourse.checks.scan.selections import always, is_right
from knncourse.geometry.distances import distance_table
from knncourse.judge import Case, Evidence, Mistake, Part, Wrong
from knncourse.judge.shrinker import fewer, rounder, smaller

if TYPE_CHECKING:
    from knncourse.figures.picture import Picture

SIMPLIFY = (
    smaller("k"),
    fewer("points", keep=lambda case: case["k"]),
    fewer("points", "target", "queries", axis=-1, keep=lambda _: 2),
    rounder("points", "target", "queries"),
)


@dataclass(frozen=True)
class Searches:
    """Makes cases for one target if `single`, and otherwise for several queries."""

    single: bool

    def parts(self, example: Case) -> tuple[Part, ...]:
        return (
            Part("the worked example", 1, examples(example)),
            Part("random points, p = 2", 1, self.random, gate=True),
            Part("other values of p", 1, self.other_p),
            Part("ties and duplicates", 1, self.tied),
            Part("k from 1 to n", 1, self.any_k, seconds=5),
            Part(
                f"one coordinate, {'' if self.single else 'one query, '}other scales", 1, self.thin
            ),
            Part("lists and integer arrays", 1, self.typed),
            Part("inputs left unchanged", 1, self.random, unchanged=True),
        )

    def case(self, points: Any, queries: Any, k: int) -> Case:
        asked = {"target": queries[0]} if self.single else {"queries": queries}
        return {"points": points, **asked, "k": k}

    def random(self, rng: Generator) -> Iterator[Case]:
        for n, m, d, k in (
            (5, 2, 2, 2),
            (6, 3, 2, 3),
            (9, 2, 3, 4),
            (7, 7, 2, 2),
            (30, 4, 6, 5),
        ) * 3:
            yield self.case(cloud(rng, n, d), cloud(rng, m, d), k)

    def thin(self, rng: Generator) -> Iterator[Case]:
        for (n, m, d, k), scale in product(((9, 1, 3, 4), (7, 7, 1, 2), (30, 4, 6, 5)), SCALES):
            yield self.case(cloud(rng, n, d, scale=scale), cloud(rng, m, d, scale=scale), k)

    def other_p(self, rng: Generator) -> Iterator[Case]:
        for (n, d, k), p in product(((6, 2, 2), (40, 5, 12)), (1, 3, 1.5, np.inf)):
            yield self.case(cloud(rng, n, d), cloud(rng, 3, d), k) | {"p": p}

    def tied(self, rng: Generator) -> Iterator[Case]:
        yield self.case(np.array([[3.0, 4], [5, 0], [6, 8]]), np.zeros((2, 2)), 2)
        yield self.case(np.array([[3.0, 4], [7, 0], [6, 8]]), np.zeros((2, 2)), 2) | {"p": 1}
        for (n, k), p in product(((4, 3), (12, 2), (12, 9), (30, 7)), (2, 1)):
            points = grid(rng, n, 2, side=3)
            points[-1] = points[0]
            yield self.case(points, points[:3].copy(), k) | {"p": p}

    def any_k(self, rng: Generator) -> Iterator[Case]:
        # NumPy's partition happens to sort short arrays, so it takes a long one to tell.
        for n, k in ((5, 1), (3, 3), (1, 1), (20, 1), (8, 7), (8, 8), (1000, 300), (1500, 200)):
            yield self.case(cloud(rng, n, 2), cloud(rng, 2, 2), k)

    def typed(self, rng: Generator) -> Iterator[Case]:
        for points, queries in other_types(rng, (8, 3), (3, 3)):
            case = self.case(points, queries, 5)
            if np.diff(np.sort(table_of(case))).all():  # Ties have a part of their own.
                yield case


def verify(case: Case, value: Any) -> None:
    (require_neighbours_of_one if "target" in case else require_neighbours)(value, **case)


def table_of(case: Case) -> np.ndarray:
    """Shape (n,) for a target, and (m, n) for queries."""
    queries = [case["target"]] if "target" in case else case["queries"]
    table = distance_table(queries, case["points"], case.get("p", 2))
    return table[0] if "target" in case else table


def answer_to(case: Case) -> tuple[np.ndarray, np.ndarray]:
    table = table_of(case)
    indices = np.argsort(table, kind="stable")[..., : case["k"]]
    return np.take_along_axis(table, indices, axis=-1), indices


def draw(case: Case, value: Any) -> "Picture | None":
    points, k = np.asarray(case["points"], dtype=float), case["k"]
    target = np.ravel(case["target" if "target" in case else "queries"]).astype(float)
    if points.shape[1] != 2 or len(target) != 2 or len(points) > 30:
        return None
    try:
        _, indices = as_tuple(value, "distances", "indices")
        chosen = as_indices(indices, (k,) if "target" in case else (1, k), len(points))
    except Wrong:
        return None
    from knncourse.figures.scan import wrong_neighbours

    return wrong_neighbours(points, target, chosen.ravel(), case.get("p", 2))


def read(case: Case, value: Any) -> tuple[np.ndarray, Any]:
    return table_of(case), as_tuple(value, "distances", "indices")[1]


def _has_other_distances(evidence: Evidence) -> bool:
    found = np.reshape(evidence.value[0], (-1, 1))
    are_in_the_table = np.isclose(found, table_of(evidence.case).ravel()).any(axis=1).all()
    return bool(are_in_the_table) and always(read, is_right, evidence)


def _has_float_indices(evidence: Evidence) -> bool:
    distances, indices = as_tuple(evidence.reply.value, "distances", "indices")
    floats = as_floats(indices, answer_to(evidence.case)[1].shape)
    is_whole = evidence.is_wrong and np.all(floats % 1 == 0)
    return bool(is_whole) and evidence.accepts(evidence.case, (distances, floats.astype(int)))


float_indices = partial(
    Mistake,
    "indices are stored as floats",
    "The numbers are right, but an array holds one type: `np.zeros` makes floats, and so does "
    "`np.array` of (distance, index) pairs. Give the indices an array of their own, with "
    "`dtype=int`.",
    _has_float_indices,
)
other_distances = partial(
    Mistake,
    "the distances belong to other points",
    "The indices are right. Now use them to pick the distances: `distances[indices]` in a single "
    "row, or `np.take_along_axis(table, indices, axis=1)` in a table.",
    _has_other_distances,
)
