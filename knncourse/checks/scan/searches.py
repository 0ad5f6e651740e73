"""What the checks of `scan_one` and `linear_scan` share.

A case has `points`, then either one `target` or several `queries`, then `k` and perhaps `p`.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.random import Generator

from knncourse.checks.answers import as_indices, as_tuple
from knncourse.checks.inputs import SCALES, cloud, examples, grid, other_types
from knncourse.checks.neighbours import require_neighbours, require_neighbours_of_one
from knncourse.checks.scan.selections import always, is_right, on_every_sample, selection_mistakes
from knncourse.geometry.distances import distance_table
from knncourse.judge import Case, Evidence, Mistake, Part, Wrong, behaves_like
from knncourse.judge.evidence import same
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


def is_answer(case: Case, value: Any) -> bool:
    try:
        verify(case, value)
    except Wrong:
        return False
    return True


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


def _read(case: Case, value: Any) -> tuple[np.ndarray, Any]:
    return table_of(case), as_tuple(value, "distances", "indices")[1]


def _has_float_indices(evidence: Evidence) -> bool:
    distances, indices = evidence.value
    whole = np.asarray(indices).astype(int)
    is_right = np.array_equal(whole, indices) and is_answer(evidence.case, (distances, whole))
    return evidence.is_wrong and is_right


def _is_swapped(evidence: Evidence) -> bool:
    return on_every_sample(evidence, lambda case, value: is_answer(case, value[::-1]))


def _ignores_p(evidence: Evidence) -> bool:
    return on_every_sample(evidence, lambda case, value: is_answer(case | {"p": 2}, value))


def _has_no_root(evidence: Evidence) -> bool:
    def is_a_power(case: Case, value: Any) -> bool:
        expected = answer_to(case)[0]
        return any(same(value[0], expected**power) for power in (2, case.get("p", 2)))

    return always(_read, is_right, evidence) and on_every_sample(evidence, is_a_power)


def _has_other_distances(evidence: Evidence) -> bool:
    def come_from_the_table(case: Case, value: Any) -> bool:
        return bool(np.isclose(np.reshape(value[0], (-1, 1)), table_of(case).ravel()).any(1).all())

    return always(_read, is_right, evidence) and come_from_the_table(evidence.case, evidence.value)


def _with_points(**case: Any) -> tuple[np.ndarray, np.ndarray]:
    distances, indices = answer_to(case)
    return distances, np.asarray(case["points"])[indices]


MISTAKES = (
    Mistake(
        "distances and indices are swapped",
        "Both are right, but the distances come first: `return distances, indices`.",
        _is_swapped,
    ),
    Mistake(
        "only one of the two results",
        "What came back is right, but it is half of the answer: `return distances, indices`.",
        behaves_like(lambda **case: answer_to(case)[0], lambda **case: answer_to(case)[1]),
    ),
    Mistake(
        "a list of pairs",
        "This is one (distance, index) pair for each neighbour. Return all the distances, and "
        "then all the indices. `zip(*pairs)` turns one form into the other.",
        behaves_like(lambda **case: np.stack(answer_to(case), axis=-1)),
    ),
    Mistake(
        "points in place of indices",
        "These are the right points, but return their row numbers. The caller needs those to "
        "look up whatever else is known about each point.",
        behaves_like(_with_points),
    ),
    Mistake(
        "indices are stored as floats",
        "The numbers are right, but an array holds one type: `np.zeros` makes floats, and so does "
        "`np.array` of (distance, index) pairs. Give the indices an array of their own, with "
        "`dtype=int`.",
        _has_float_indices,
    ),
    Mistake(
        "p is not passed on",
        "This is the right answer for p = 2. Hand `p` to whatever measures the distances.",
        _ignores_p,
    ),
    Mistake(
        "the root is missing",
        "Sums of powers put the points in the right order, but they are not the distances. Take "
        "the root of the k that you return.",
        _has_no_root,
    ),
    Mistake(
        "the distances belong to other points",
        "The indices are right. Now use them to pick the distances: `distances[indices]` in a "
        "single row, or `np.take_along_axis(table, indices, axis=1)` in a table.",
        _has_other_distances,
    ),
    *selection_mistakes(_read),
)
