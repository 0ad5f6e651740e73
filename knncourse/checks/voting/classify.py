from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.random import Generator

from knncourse.checks.inputs import examples
from knncourse.checks.voting import predictions
from knncourse.checks.voting.ballots import (
    adding_no_tie,
    decide,
    follows,
    is_clear,
    require_winners,
)
from knncourse.checks.voting.harness import with_index
from knncourse.checks.voting.labels import in_every_kind, only_digits
from knncourse.checks.voting.predictions import EXTREME, PLAIN, Sizes, neighbours
from knncourse.judge import Case, Exercise, Mistake, Part, behaves_like

if TYPE_CHECKING:
    from knncourse.figures.picture import Picture

EXAMPLE = {"points": [[0], [4], [5], [20]], "labels": [7, 2, 2, 7], "queries": [[1], [19]], "k": 3}
VOTE = predictions.answer("labels", "majority_vote(near, weights)")


def random_cases(rng: Generator, sizes: Sizes = PLAIN, **options: bool) -> Iterator[Case]:
    def labels(n: int) -> np.ndarray:
        return rng.permutation(np.resize(rng.permutation(10)[:3], n))

    return predictions.random_cases(rng, "labels", labels, sizes, **options)


def clear_cases(rng: Generator, sizes: Sizes = PLAIN, **options: bool) -> Iterator[Case]:
    """Without the queries whose vote is tied, or so close that rounding could decide it."""
    for case in random_cases(rng, sizes, **options):
        clear = list(map(is_clear, *neighbours(case)))
        if sum(clear) >= min(2, len(clear)):
            yield case | {"queries": case["queries"][clear]}


def tied(rng: Generator) -> Iterator[Case]:
    return (case | {"k": 2, "weighted": False} for case in random_cases(rng))


def edges(rng: Generator) -> Iterator[Case]:
    # Among points at one place, the many outvote the first, the last, and the smallest label.
    points = np.array([[1.0], [1], [1], [1], [2], [3]])
    labels = np.array([2, 5, 5, 3, 2, 2])
    yield {"points": points, "labels": labels, "queries": points[:1], "k": 6, "weighted": True}
    yield from map(predictions.with_exact_matches, clear_cases(rng, weighted=True))
    for weighted in (False, True):
        yield from clear_cases(rng, EXTREME * 2, weighted=weighted)


def other_kinds(rng: Generator) -> Iterator[Case]:
    *_, plain = clear_cases(rng)
    *_, weighted = clear_cases(rng, weighted=True)
    for case in (plain, weighted):
        yield from (case | {"labels": labels} for (labels,) in in_every_kind(case["labels"]))
        yield predictions.as_lists(case)


def voted_by_index(**case: Any) -> np.ndarray:
    winners = decide(*neighbours(case | {"labels": np.arange(len(case["points"]))}))
    return np.asarray(case["labels"])[winners]


def draw(case: Case, value: Any) -> "Picture | None":
    if np.shape(case["queries"]) != (1, 2) or len(np.unique(case["labels"])) > 6:
        return None
    from knncourse.figures.voting import missed_vote

    _, (voters,) = predictions.search(case)
    (winner,) = decide(*neighbours(case))
    return missed_vote(case["points"], case["labels"], case["queries"][0], voters, winner)


EXERCISE = Exercise(
    name="classify",
    verify=lambda case, value: require_winners(value, *neighbours(case)),
    parts=(
        Part("the worked examples", 1, examples(EXAMPLE, EXAMPLE | {"weighted": True})),
        Part("random points", 2, clear_cases, gate=True),
        Part("tied votes", 1, tied),
        Part("weighted votes", 2, partial(clear_cases, weighted=True)),
        Part(predictions.EDGES, 1, edges),
        Part("labels of any kind and lists, left unchanged", 1, other_kinds, unchanged=True),
    ),
    mistakes=(
        *predictions.prediction_mistakes(decide, predictions.both_ways(clear_cases), VOTE),
        Mistake(
            "only the nearest neighbour votes",
            "This is always the label of the first neighbour. All k have a vote.",
            follows(neighbours, lambda labels, _: labels[0]),
            predictions.answer("labels", "near[:, 0]"),
        ),
        Mistake(
            "the indices vote, not their labels",
            "Each index occurs once, so a vote among indices finds no majority. Look up the "
            "neighbours' labels first, and let those vote.",
            behaves_like(voted_by_index),
            predictions.answer("labels", "np.asarray(labels)[majority_vote(indices, weights)]"),
        ),
        only_digits("labels", example=VOTE + ".astype(int)"),
    ),
    simplify=adding_no_tie(neighbours, *predictions.simplify("labels")),
    harness=with_index,
    replay=predictions.replay("classify"),
    draw=draw,
    hints=(
        "You have written every piece. What does `index.query` give you, and what does "
        "`majority_vote` need?",
        "If `labels` is an array of shape (n,) and `indices` has shape (m, k), what is "
        "`labels[indices]`? Would that work if `labels` were a list?",
        "Get `distances, indices` from the index. The weights are `distance_weights(distances)` "
        "if `weighted`, and otherwise `None`. Pass `np.asarray(labels)[indices]` and the weights "
        "to `majority_vote`.",
    ),
    explanation=(
        "This is the whole method: find the neighbours, look up their labels, and vote. It never "
        "sees the points or the metric, which belong to the index. So when a later lesson builds "
        "a faster index, `classify` gets faster without a change."
    ),
)
