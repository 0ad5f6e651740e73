from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from itertools import product
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.random import Generator

from knncourse.checks.answers import as_indices, as_tuple
from knncourse.checks.inputs import SCALES, disguising, examples, grid
from knncourse.checks.neighbours import require_neighbours_of_one
from knncourse.checks.projection.harness import with_counted_distances
from knncourse.judge import (
    Budget,
    Case,
    Evidence,
    Exercise,
    Mistake,
    Part,
    Verdict,
    Wrong,
    behaves_like,
)
from knncourse.judge.evidence import is_right_once
from knncourse.judge.shrinker import fewer, rounder, smaller

if TYPE_CHECKING:
    from knncourse.figures.picture import Picture

EXAMPLE = {"bounds": [7.0, 1.0, 2.0, 5.0, 3.5], "distances": [9.0, 6.0, 3.0, 8.0, 4.0], "k": 2}
REFINE = """
best = []
for i in np.argsort(bounds):
    if len(best) == k and bounds[i] >= best[-1][0]:
        break
    best = sorted([*best, (distance_to(i), i)])[:k]
return tuple(zip(*best))
"""


def search(bounds: Any, distances: Any, k: int) -> Case:
    return {"bounds": np.array(bounds, float), "distances": np.array(distances, float), "k": k}


def verify(case: Case, value: Any) -> None:
    # Points on a line, at these distances from 0, have the same neighbours.
    require_neighbours_of_one(value, np.reshape(case["distances"], (-1, 1)), [0], case["k"])


def needed(case: Case) -> int:
    """The points that no bound rules out. One whose bound just equals the k-th may be measured."""
    return int(np.sum(np.asarray(case["bounds"]) <= np.sort(case["distances"])[case["k"] - 1]))


def bounded(rng: Generator, n: int, k: int, least: float, scale: float = 1) -> Case:
    """Distances well apart, each with a bound that is at least this share of it."""
    distances = (1 + rng.permutation(n) + rng.uniform(0, 0.5, n)) * scale
    return search(distances * rng.uniform(least, 1, n), distances, k)


def close_bounds(rng: Generator) -> Iterator[Case]:
    """Only the second nearest has a loose bound: enough that the bounds alone are no answer."""
    for n in (2, 3, 4, 5, 6, 8, 12, 20, 30):
        case = bounded(rng, n, k=1, least=0.99)
        case["bounds"][np.argsort(case["distances"])[1]] = 0.5
        yield case


def loose_bounds(rng: Generator) -> Iterator[Case]:
    # The nearest point comes last, after some that bring no improvement.
    yield search([2, 1, 4, 3], [8, 7, 5, 9], 1)
    yield search([1, 3, 2], [2.5, 4, 9], 2)
    yield search([1, 3, 6], [2, 4, 7], 2)
    yield search([4, 1, 3, 2], [7, 5, 9, 6], 3)
    yield search([1, 2, 4, 3], [2, 9, 5, 3.5], 3)
    for (n, k), scale in product(((4, 1), (6, 2), (12, 5), (40, 1), (40, 12)), SCALES):
        yield bounded(rng, n, k, least=0, scale=scale)
    yield search(np.zeros(30), np.arange(30, 0, -1), 2)


@disguising
def in_disguise(rng: Generator, case: Case) -> Case:
    """Farther away, and shuffled unless the order of equal bounds would change."""
    n, shift = len(case["bounds"]), rng.integers(100)
    order = rng.permutation(n) if len(set(case["bounds"])) == n else np.arange(n)
    return search(case["bounds"][order] + shift, case["distances"][order] + shift, case["k"])


def nearly_all(rng: Generator) -> Iterator[Case]:
    for (n, k), least in product(((1, 1), (2, 2), (5, 5), (9, 8), (20, 20)), (0.99, 0)):
        yield bounded(rng, n, k, least)


def ties(rng: Generator) -> Iterator[Case]:
    yield search([1, 1, 1], [2, 2, 5], 2)
    yield search([0, 0, 0], [0, 0, 0], 2)
    for n, k in ((4, 1), (6, 3), (12, 4), (12, 12), (30, 9)):
        bounds = grid(rng, n, side=3)
        yield search(bounds, bounds + grid(rng, n, side=3), k)


def typed(rng: Generator) -> Iterator[Case]:
    for convert in (np.ndarray.tolist, np.array, np.uint8, np.float32):
        bounds = 10 * rng.permutation(12)
        yield {"bounds": convert(bounds), "distances": bounds + rng.uniform(0, 9, 12), "k": 3}


def many_points(rng: Generator) -> Iterator[Case]:
    yield search([4, 1, 3], [6, 2, 5], 1)
    # The ball has to shrink after the first k, and then again.
    yield search([1, 2, 3, 5, 7], [9, 6, 4, 8, 8], 1)
    for n, k in ((8, 2), (30, 1), (200, 5), (500, 20)):
        yield bounded(rng, n, k, least=0.2)


def imitation(
    stops: Callable[[float, float, list[float], int], bool],
    order: Callable[[Any], Any] = np.argsort,
) -> Callable[..., tuple[np.ndarray, np.ndarray]]:
    """A search that ends when `stops(bound, distance, those measured in rising order, k)`."""

    def answer(bounds: Any, distances: Any, k: int) -> tuple[np.ndarray, np.ndarray]:
        held: list[tuple[float, int]] = []
        for i in order(bounds):
            if held and stops(bounds[i], distances[i], [each for each, _ in held], k):
                break
            held = sorted([*held, (distances[i], i)])
        found, indices = zip(*held[:k], strict=True)
        return np.array(found), np.array(indices)

    return answer


def beyond_the_kth(bound: float, distance: float, held: list[float], k: int) -> bool:
    return len(held) >= k and bound >= held[k - 1]


def returns_bounds(evidence: Evidence) -> bool:
    return evidence.always(
        lambda case, value: np.allclose(value[0], np.take(case["bounds"], value[1]))
    )


def is_mended_by(repair: Callable[[Case, Any, Any], Any]) -> Callable[[Evidence], bool]:
    return is_right_once(lambda case, answer: repair(case, *map(np.asarray, answer)))


def repeats_a_tied_point(evidence: Evidence) -> bool:
    distances, indices = evidence.value
    is_repeated = len(set(indices)) < len(indices)
    return is_repeated and np.allclose(
        distances, np.sort(evidence.case["distances"])[: len(indices)]
    )


def makes_calls(probe: Case, fits: Callable[[int], bool]) -> Callable[[Evidence], bool]:
    return lambda evidence: (
        evidence.verdict is Verdict.OVER_BUDGET
        and fits(evidence.run(probe).counts.get("distances", 0))
    )


def replay(code: Mapping[str, str]) -> str:
    return (
        f"true_distances = {code['distances']}\n"
        f"filter_and_refine({code['bounds']}, lambda i: true_distances[i], k={code['k']})"
    )


def draw(case: Case, value: Any) -> Picture | None:
    from knncourse.figures.digits import queue

    n = len(case["bounds"])
    try:
        indices = as_indices(as_tuple(value, "distances", "indices")[1], (case["k"],), n)
    except Wrong:
        return None
    return queue(case["bounds"], case["distances"], case["k"], indices) if n <= 20 else None


EXERCISE = Exercise(
    name="filter_and_refine",
    verify=verify,
    harness=with_counted_distances,
    replay=replay,
    parts=(
        Part("the worked example", 1, examples(EXAMPLE)),
        Part("k = 1, with close bounds", 2, close_bounds, gate=True),
        Part("other k, loose bounds, several scales", 3, loose_bounds),
        Part("k as large as n", 1, in_disguise(nearly_all)),
        Part("ties, and bounds that are exact", 1, in_disguise(ties)),
        Part("bounds of any type, left unchanged", 1, typed, unchanged=True),
        Part(
            "no needless measuring",
            3,
            in_disguise(many_points),
            budgets=(Budget("distances", needed, "calls of `distance_to`"),),
        ),
    ),
    mistakes=(
        Mistake(
            "places in the queue, not indices",
            "These numbers say where each point stands once the bounds are sorted. Return its "
            "index in the original `bounds`: the `i` that you gave to `distance_to`.",
            is_mended_by(lambda case, found, places: (found, np.argsort(case["bounds"])[places])),
            REFINE.replace("(i), i)", "(i), sorted(bounds).index(bounds[i]))"),
        ),
        Mistake(
            "bounds are returned as distances",
            "A bound says only that a point is at least so far away. Keep, compare and return "
            "what `distance_to` gives.",
            returns_bounds,
            REFINE.replace("distance_to(i)", "bounds[i]"),
        ),
        Mistake(
            "only the k least bounds are measured",
            "A point with a small bound may really be far away. After the first k, go on for as "
            "long as the next bound is below the k-th best distance so far.",
            behaves_like(imitation(lambda bound, distance, held, k: len(held) == k)),
            REFINE.replace(" and bounds[i] >= best[-1][0]", ""),
        ),
        Mistake(
            "it stops before k are held",
            "Until you hold k points, any point is good enough. Test the bound only after that.",
            behaves_like(
                imitation(lambda bound, distance, held, k: bound >= held[:k][-1]),
                imitation(lambda bound, distance, held, k: bound > held[:k][-1]),
            ),
            REFINE.replace("len(best) == k", "best"),
        ),
        Mistake(
            "it stops on the best, not the k-th",
            "A point need not beat the nearest to be among the k nearest. Compare its bound with "
            "the furthest of the k that you hold.",
            behaves_like(
                imitation(lambda bound, distance, held, k: len(held) >= k and bound >= held[0]),
                imitation(lambda bound, distance, held, k: len(held) >= k and bound > held[0]),
            ),
            REFINE.replace("best[-1]", "best[0]"),
        ),
        Mistake(
            "it stops on a distance, not a bound",
            "One point that proves to be far away says nothing about the next. Only the bounds "
            "are in order, so only a bound can end the search.",
            behaves_like(
                imitation(lambda bound, distance, held, k: beyond_the_kth(distance, 0, held, k))
            ),
            REFINE.replace("bounds[i]", "distance_to(i)"),
        ),
        Mistake(
            "the bounds are not taken in order",
            "One large bound rules out the points after it only if their bounds are larger still. "
            "Loop over `np.argsort(bounds)`.",
            lambda evidence: (
                behaves_like(imitation(beyond_the_kth, lambda b: range(len(b))))(evidence)
                or (
                    makes_calls(search([3, 5, 1], [4, 6, 2], 1), lambda calls: calls == 2)(evidence)
                    and evidence.passes(search([1, 3, 5], [2, 4, 6], 1))
                )
            ),
            REFINE.replace("np.argsort(bounds)", "range(len(bounds))"),
        ),
        Mistake(
            "a tied point is returned twice",
            "Looking an index up by its distance finds the first of two tied points both times. "
            "Keep each index together with its distance, as a pair.",
            repeats_a_tied_point,
            "d = [distance_to(i) for i in range(len(bounds))]\n"
            "return sorted(d)[:k], [d.index(x) for x in sorted(d)[:k]]",
        ),
        Mistake(
            "a point is measured more than once",
            "Every call of `distance_to` is counted. Keep its result in a variable, and use that.",
            makes_calls(search([1, 2, 3], [6, 5, 4], 1), lambda calls: calls > 3),
            REFINE.replace("    best = sorted", "    print(distance_to(i))\n    best = sorted"),
        ),
        Mistake(
            "every point is measured",
            "The bounds have saved nothing. Once you hold k points, stop at the first bound that "
            "is no less than the k-th best distance so far.",
            makes_calls(search([1, 3, 5, 7], [2, 4, 6, 8], 1), lambda calls: calls == 4),
            REFINE.replace("break", "pass"),
        ),
        Mistake(
            "it measures before it tests the bound",
            "The search ends one point late. Look at a point's bound first, and call "
            "`distance_to` only if that point still has a chance.",
            makes_calls(search([1, 3, 5, 7], [2, 4, 6, 8], 1), lambda calls: calls == 2),
            REFINE.replace("distance_to(i)", "d").replace(
                "    if", "    d = distance_to(i)\n    if"
            ),
        ),
        Mistake(
            "the limit never tightens",
            "Each nearer point that you find lowers the k-th best distance, and so rules out more "
            "of the rest. Work out that distance again after every point that you measure.",
            makes_calls(search([1, 2, 5, 7], [9, 3, 8, 8], 1), lambda calls: calls == 4),
            "limit = []"
            + REFINE.replace("best[-1][0]", "limit[-1][0]").replace(
                "[:k]\n", "[:k]\n    limit = limit if len(limit) == k else best\n"
            ),
        ),
    ),
    simplify=(
        smaller("k"),
        fewer("bounds", "distances", keep=lambda case: case["k"]),
        # Rounded together, no bound can pass its distance.
        rounder("bounds", "distances"),
    ),
    draw=draw,
    hints=(
        "You hold k points, and the furthest of them is at distance 4. The next bound is 5. Can "
        "that point get in? Can any point whose bound is larger still?",
        "Loop over `np.argsort(bounds)`. Keep a list `best` of `(distance, index)` pairs, sorted "
        "and never longer than k. Then `best[-1][0]` is the distance to beat.",
        "In the loop: `break` if `len(best) == k and bounds[i] >= best[-1][0]`. Otherwise add "
        "`(distance_to(i), i)` to `best`, sort it, and cut it to k. Last, split the pairs into "
        "distances and indices.",
    ),
    explanation=(
        "This is lesson 5's pruning without the tree. The bounds rise and the k-th best distance "
        "falls, and where they meet the search is over. `insort` keeps the list sorted as it "
        "grows. No exact search with these bounds could measure fewer points, ties aside: each "
        "one that is measured has a bound below the final k-th distance, and so might have been "
        "a neighbour."
    ),
)
