from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from numpy.random import Generator

from knncourse.checks.approximate import harness, searches
from knncourse.checks.approximate.searches import Neighbours, nearest_among
from knncourse.checks.inputs import examples
from knncourse.judge import Case, Exercise, Maker, Mistake, Part, Wrong, behaves_like
from knncourse.judge.evidence import is_over_budget

EXAMPLE = {"lists": [[1, 4], [0, 2], [3]], "to_centres": [8.0, 3.0, 5.0]}
EXAMPLE |= {"distances": [4.0, 1.0, 2.0, 3.0, 9.0], "k": 2, "probes": 2}


def members(case: Case, cells: Iterable[int]) -> list[int]:
    return [index for cell in cells for index in case["lists"][cell]]


def opened(case: Case) -> list[int]:
    order = np.argsort(case["to_centres"]).tolist()
    enough = np.searchsorted(np.cumsum([len(case["lists"][cell]) for cell in order]), case["k"])
    return order[: max(case["probes"], enough + 1)]


def verify(case: Case, value: Any) -> None:
    candidates = members(case, opened(case))
    expected = nearest_among(case, candidates)
    for index in searches.indices_in(value, case, expected):
        if index not in candidates:
            reason = f"The cells to open are {opened(case)}, and point {index} is in none of them."
            raise Wrong(reason, expected)
    searches.require_nearest_among(value, case, candidates, expected)


def cells_of(*shapes: tuple[list[int], int, int], levels: int = 10_000) -> Maker:
    """A shape is the cells' sizes, nearest centre first, and then k and probes."""

    def cases(rng: Generator) -> Iterator[Case]:
        for sizes, k, probes in shapes * 6:
            order = rng.permutation(len(sizes))
            lists = np.split(rng.permutation(sum(sizes)), np.cumsum(np.take(sizes, order))[:-1])
            yield {
                "lists": [each.tolist() for each in lists],
                "to_centres": 2.0 * order + 3,
                "distances": (1.0 + rng.permutation(sum(sizes)) % levels).tolist(),
                "k": k,
                "probes": probes,
            }

    return cases


def positions(**case: Any) -> Neighbours:
    candidates = members(case, opened(case))
    distances, indices = nearest_among(case, candidates)
    return distances, np.array([candidates.index(index) for index in indices])


plain = cells_of(([2, 2, 3], 2, 2), ([3, 2, 2], 2, 1), ([3, 3, 4, 3], 3, 2), ([6] * 8, 4, 3))
sparse = cells_of(([1, 2, 2], 2, 1), ([0, 1, 0, 1, 3], 2, 1), ([2, 3], 2, 1), ([2, 0, 1], 3, 3))
_BEST = (
    "d = np.array([distance_to(i) for i in found])\nbest = np.argsort(d)[:k]\nreturn d[best], {}"
)
_NEAR = "found = [i for cell in np.argsort(to_centres)[:probes] for i in lists[cell]]\n"

EXERCISE = Exercise(
    name="search_lists",
    verify=verify,
    harness=harness.on_lists,
    replay=searches.replay_of("search_lists"),
    parts=(
        Part("the worked example", 1, examples(EXAMPLE)),
        Part("cells with points enough", 3, plain, gate=True),
        Part("cells that are small or empty", 1, sparse),
        Part("inputs left unchanged", 1, plain, unchanged=True),
        Part("equal distances", 1, cells_of(([3, 3, 2], 3, 2), levels=2)),
        Part(
            "only the open cells are measured",
            2,
            cells_of(([10] * 20, 3, 2)),
            budgets=searches.measuring_at_most(lambda case: 3 * len(members(case, opened(case)))),
        ),
    ),
    mistakes=(
        Mistake(
            "every cell is opened",
            "This is a linear scan: exact, and just as slow. Sort the cells by `to_centres`, and "
            "measure only the points of the first `probes` of them.",
            behaves_like(lambda **case: nearest_among(case, range(len(case["distances"])))),
            example="found = sum(lists, [])\n" + _BEST.format("np.array(found)[best]"),
        ),
        Mistake(
            "positions are returned for indices",
            "`np.argsort` gives places in your list of candidates, and those are not the points' "
            "own indices. Look them up: `np.array(candidates)[best]`.",
            behaves_like(positions),
            example=_NEAR + _BEST.format("best"),
        ),
        Mistake(
            "too few points are found",
            "The first `probes` cells hold fewer than k points. Go on opening cells, nearest "
            "centre first, until you have k candidates.",
            lambda evidence: (
                len(opened(evidence.case)) > evidence.case["probes"]
                and evidence.passes(evidence.case | {"probes": len(opened(evidence.case))})
            ),
            example=_NEAR + _BEST.format("np.array(found)[best]"),
        ),
        Mistake(
            "points are measured in advance",
            "Measuring every point is a linear scan, whatever is done with the distances. Gather "
            "the points of the open cells first, and call `distance_to` for those alone.",
            is_over_budget,
            example="pairs = sorted((distance_to(i), i) for cell in lists for i in cell)\n"
            f"while True:\n    {_NEAR}    if len(found) >= k:\n"
            "        return list(zip(*[pair for pair in pairs if pair[1] in found][:k]))\n"
            "    probes += 1",
        ),
    ),
    hints=(
        "There are two steps: gather the candidates, and then scan them. In what order should "
        "you take the cells, and what two things must both be true before you stop?",
        "Loop over `np.argsort(to_centres)`, and add each cell's list to your candidates. Stop "
        "when you have opened `probes` cells and also have k candidates.",
        "Measure them: `distances = np.array([distance_to(i) for i in candidates])`. With "
        "`best = np.argsort(distances)[:k]`, return `distances[best]` and "
        "`np.array(candidates)[best]`.",
    ),
    explanation=(
        "After the gathering, this is lesson 2's scan on a shorter list. With c cells of equal "
        "size, a query measures c centres and probes * n / c points. For one probe, that sum is "
        "least when c is the square root of n, which is what `ListIndex` chooses."
    ),
)
