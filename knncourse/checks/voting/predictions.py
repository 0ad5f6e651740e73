"""What the checks of `classify` and `regress` share.

A case has `points`, their `labels` or `values`, `queries`, `k` and perhaps `weighted`.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

import numpy as np
from numpy.random import Generator

from knncourse.checks.inputs import cloud
from knncourse.checks.voting.weighting import Weighting, distance_as_weight, inverse, normalised
from knncourse.geometry.distances import distance_table
from knncourse.judge import Case, Evidence, Maker, Mistake, behaves_like
from knncourse.judge.evidence import error_says
from knncourse.judge.model import Step
from knncourse.judge.shrinker import fewer, rounder, smaller

Combine = Callable[[np.ndarray, np.ndarray], np.ndarray]
"""Makes the predictions from the neighbours' labels or values, and their weights."""

EDGES = "a query on a point, one query, one neighbour, other scales"
# Each is n, m, d, k and a scale.
Sizes = Iterable[tuple[int, int, int, int, float]]
PLAIN = (
    (5, 4, 2, 3, 9),
    (8, 4, 2, 4, 9),
    (7, 7, 3, 5, 9),
    (30, 20, 2, 5, 9),
    (40, 30, 5, 9, 9),
) * 2
EXTREME = (
    (6, 1, 2, 3, 1),
    (6, 3, 2, 1, 1),
    (7, 3, 1, 7, 1),
    (30, 9, 2, 5, 1e-3),
    (9, 9, 2, 5, 1e3),
)


def known(case: Case) -> str:
    return "labels" if "labels" in case else "values"


def search(case: Case) -> tuple[np.ndarray, np.ndarray]:
    table = distance_table(case["queries"], case["points"])
    return np.sort(table)[:, : case["k"]], np.argsort(table, kind="stable")[:, : case["k"]]


def neighbours(case: Case, weighting: Weighting = inverse) -> tuple[np.ndarray, np.ndarray]:
    """The labels or values of each query's neighbours, and their weights."""
    distances, indices = search(case)
    weights = weighting(distances) if case.get("weighted") else np.ones(distances.shape)
    return np.asarray(case[known(case)])[indices], weights


def random_cases(
    rng: Generator, name: str, make: Callable[[int], np.ndarray], sizes: Sizes, **options: bool
) -> Iterator[Case]:
    """`make(n)` gives the labels or values of n points."""
    for n, m, d, k, scale in sizes:
        points, queries = cloud(rng, n, d, scale=scale), cloud(rng, m, d, scale=scale)
        yield {"points": points, name: make(n), "queries": queries, "k": k, **options}


def with_exact_matches(case: Case) -> Case:
    return case | {"queries": np.vstack([case["points"][:8], case["queries"][:2]])}


def as_lists(case: Case) -> Case:
    return {name: np.asarray(value).tolist() for name, value in case.items()}


def simplify(name: str) -> tuple[Step, ...]:
    """Steps that never leave a tie for the k-th place, which each index may settle its own way."""

    def is_untied(case: Case) -> bool:
        ranked, k = np.sort(distance_table(case["queries"], case["points"])), case["k"]
        return not np.isclose(ranked[:, k - 1 : k], ranked[:, k : k + 1], 1e-9, 0).any()

    steps = (
        fewer("queries"),
        smaller("k"),
        fewer("points", name, keep=lambda case: case["k"]),
        fewer("points", "queries", axis=-1),
        rounder("points", "queries"),
        rounder("values"),
    )

    def untied(step: Step) -> Step:
        return lambda case: filter(is_untied, step(case))

    return tuple(map(untied, steps))


def replay(function: str) -> Callable[[Mapping[str, str]], str]:
    def line(code: Mapping[str, str]) -> str:
        points, targets, queries, *_ = code.values()
        options = "".join(f", {name}={code[name]}" for name in ("k", "weighted") if name in code)
        return f"index = LinearScan({points})\n{function}(index, {targets}, {queries}{options})"

    return line


def both_ways(cases: Callable[..., Iterable[Case]]) -> Maker:
    return lambda rng: [*cases(rng), *cases(rng, weighted=True)]


def answer(targets: str, prediction: str) -> str:
    return (
        "distances, indices = index.query(queries, k)\n"
        f"near = np.asarray({targets})[indices]\n"
        "weights = distance_weights(distances) if weighted else None\n"
        f"return {prediction}"
    )


def prediction_mistakes(combine: Combine, probes: Maker, right: str) -> tuple[Mistake, ...]:
    """The examples are made from `right`, an `answer`."""

    def as_if(**changes: Any) -> Callable[[Evidence], bool]:
        return behaves_like(lambda **case: combine(*neighbours(case | changes)), on=probes)

    def weighted_by(weighting: Weighting) -> Callable[..., np.ndarray]:
        return lambda **case: combine(*neighbours(case, weighting))

    def fails_only_at_zero(evidence: Evidence) -> bool:
        case = evidence.case
        is_exact = not distance_table(case["queries"], case["points"]).all()
        nudged = case | {"queries": np.add(case["queries"], 0.3 * (np.ptp(case["points"]) or 1))}
        others = [nudged, *probes(np.random.default_rng(0))]
        return is_exact and case.get("weighted", False) and all(map(evidence.passes, others))

    return (
        Mistake(
            "the weights are ignored",
            "This is the answer for `weighted=False`. When `weighted` is true, make weights from "
            "the distances with `distance_weights`, and use them.",
            as_if(weighted=False),
            right.replace("if weighted", "if False"),
        ),
        Mistake(
            "always weighted",
            "This is the answer for `weighted=True`. When `weighted` is false, every neighbour "
            "counts the same.",
            as_if(weighted=True),
            right.replace(" if weighted else None", ""),
        ),
        distance_as_weight(
            behaves_like(weighted_by(normalised), on=probes),
            right.replace("distance_weights(distances)", "distances"),
        ),
        Mistake(
            "looks inside the index",
            "Indexes keep their points in different ways, and the one in this check shows "
            "nothing but `query`. Ask it: `index.query(queries, k)`.",
            error_says("'BareIndex' object"),
            "table = np.asarray(queries)[:, None] - index.points",
        ),
        Mistake(
            "an exact match does not take all the weight",
            "This goes wrong only when a query is exactly one of the points. There 1 / distance "
            "is infinite, and a small number added to the distance still leaves the others a say. "
            "Your `distance_weights` deals with that, so call it.",
            fails_only_at_zero,
            right.replace("distance_weights(distances)", "1 / distances"),
        ),
    )
