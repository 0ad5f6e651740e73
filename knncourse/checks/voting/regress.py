from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from numpy.random import Generator

from knncourse.checks.answers import require_close
from knncourse.checks.inputs import cloud, examples, other_types
from knncourse.checks.voting import predictions
from knncourse.checks.voting.harness import with_index
from knncourse.checks.voting.predictions import EXTREME, PLAIN, Combine, Sizes, neighbours
from knncourse.checks.voting.weighting import Weighting, inverse
from knncourse.judge import Case, Exercise, Mistake, Part, behaves_like

EXAMPLE = {"points": [[0], [4], [20]], "values": [10, 21, 90], "queries": [[1], [20]], "k": 2}
WEIGHTED = EXAMPLE | {"weighted": True}
MEAN = predictions.answer("values", "np.average(near, axis=1, weights=weights)")


def mean(values: np.ndarray, weights: np.ndarray) -> np.ndarray:
    return (values * weights).sum(axis=1) / weights.sum(axis=1)


def verify(case: Case, value: Any) -> None:
    tolerance = 1e-6 * np.abs(np.asarray(case["values"], dtype=float)).max()
    require_close(value, mean(*neighbours(case)), tolerance, "The prediction")


def random_cases(rng: Generator, sizes: Sizes = PLAIN, **options: bool) -> Iterator[Case]:
    return predictions.random_cases(rng, "values", partial(cloud, rng, scale=10), sizes, **options)


def edges(rng: Generator) -> Iterator[Case]:
    points, values = np.array([[1.0], [1], [2]]), np.array([2.0, 6, 9])
    for weighted in (True, False):
        yield {
            "points": points,
            "values": values,
            "queries": points[:1],
            "k": 3,
            "weighted": weighted,
        }
    yield from map(predictions.with_exact_matches, random_cases(rng, weighted=True))
    for weighted in (False, True):
        yield from random_cases(rng, EXTREME, weighted=weighted)


def typed(rng: Generator) -> Iterator[Case]:
    *_, case = random_cases(rng)
    for weighted in (False, True):
        case = case | {"weighted": weighted}
        yield case
        yield predictions.as_lists(case)
        yield from (case | {"values": v} for (v,) in other_types(rng, case["values"].shape))


def only_if(weighted: bool, wrong: Combine, weighting: Weighting = inverse) -> Any:
    """An implementation that goes wrong with weights, or without them, and is otherwise right."""

    def imitation(**case: Any) -> np.ndarray:
        is_affected = case.get("weighted", False) == weighted
        return wrong(*neighbours(case, weighting)) if is_affected else mean(*neighbours(case))

    return imitation


PROBES = predictions.both_ways(random_cases)

EXERCISE = Exercise(
    name="regress",
    verify=verify,
    parts=(
        Part("the worked examples", 1, examples(EXAMPLE, WEIGHTED | {"queries": [[1]]}, WEIGHTED)),
        Part("the plain mean", 2, random_cases, gate=True),
        Part("the weighted mean", 2, partial(random_cases, weighted=True)),
        Part(predictions.EDGES, 1, edges),
        Part("lists and integer arrays, left unchanged", 1, typed, unchanged=True),
    ),
    mistakes=(
        *predictions.prediction_mistakes(mean, PROBES, MEAN),
        Mistake(
            "a weighted sum is divided by k",
            "A weighted mean divides by the sum of the weights, not by k. The rows of "
            "`distance_weights` already sum to 1, so multiply, add, and stop there.",
            behaves_like(
                *(
                    only_if(True, lambda values, weights: (values * weights).mean(1), weighting)
                    for weighting in (inverse, np.reciprocal)
                ),
                on=PROBES,
            ),
            predictions.answer("values", "(near * weights if weighted else near).mean(axis=1)"),
        ),
        Mistake(
            "a sum in place of a mean",
            "The values are added up, but not divided: by k without weights, or by the sum of the "
            "weights with them.",
            behaves_like(
                *(
                    only_if(
                        weighted, lambda values, weights: (values * weights).sum(1), np.reciprocal
                    )
                    for weighted in (False, True)
                ),
                on=PROBES,
            ),
            predictions.answer("values", "(near * weights if weighted else near).sum(axis=1)"),
        ),
        Mistake(
            "averaged along the wrong axis",
            "The neighbours' values have shape (m, k), with a row for each query. Average each "
            "row: `axis=1`.",
            behaves_like(
                lambda **case: np.mean(neighbours(case)[0]),
                lambda **case: np.mean(mean(*neighbours(case))),
                lambda **case: np.mean(neighbours(case)[0], axis=0),
                only_if(False, lambda values, _: values.mean()),
                only_if(False, lambda values, _: values.mean(axis=0)),
                only_if(True, lambda values, weights: np.mean(mean(values, weights))),
                on=PROBES,
            ),
            MEAN.replace("axis=1, ", ""),
        ),
    ),
    simplify=predictions.simplify("values"),
    harness=with_index,
    replay=predictions.replay("regress"),
    hints=(
        "Start from your `classify`. Which one step has to change?",
        "The neighbours' values form an (m, k) table. Along which axis is the plain mean? With "
        "weights that sum to 1 in each row, is there anything left to divide by?",
        "Let `near = np.asarray(values, dtype=float)[indices]`. Return `near.mean(axis=1)`, or, "
        "if `weighted`, the sum along axis 1 of `near * distance_weights(distances)`.",
    ),
    explanation=(
        "The first two lines are those of `classify`: only the decision rule differs. "
        "`np.average` is the plain mean when `weights` is `None`. Otherwise it multiplies, adds, "
        "and divides by the sum of the weights, which here is 1."
    ),
)
