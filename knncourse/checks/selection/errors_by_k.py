from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
from numpy.random import Generator

from knncourse.checks.answers import require_close
from knncourse.checks.inputs import examples
from knncourse.checks.selection.rates import (
    OTHER_CLASSES,
    TOLERANCE,
    error_rates,
    some_ks,
    winner,
)
from knncourse.checks.voting.labels import only_digits
from knncourse.judge import Case, Evidence, Exercise, Mistake, Part, behaves_like
from knncourse.judge.shrinker import fewer

EXAMPLE = {
    "neighbor_labels": np.array([[1, 0, 0], [0, 1, 1], [1, 1, 0], [0, 0, 0]]),
    "truth": np.array([0, 1, 1, 1]),
    "ks": [1, 3],
}
ERRORS = """
table = np.asarray(neighbor_labels)
return [error_rate(truth, majority_vote(table[:, :k])) for k in ks]
"""


def verify(case: Case, value: Any) -> None:
    require_close(value, error_rates(**case), TOLERANCE, "The list of error rates")


def table(rng: Generator, m: int, ks: list[int], classes: Any = (0, 1)) -> Case:
    labels = rng.choice(classes, (m, max(ks)))
    return {"neighbor_labels": labels, "truth": rng.choice(classes, m), "ks": ks}


def two_classes(rng: Generator) -> Iterator[Case]:
    for m, count in ((3, 2), (5, 3), (2, 2), (11, 3), (7, 4), (23, 5)) * 2:
        yield table(rng, m, some_ks(rng, range(1, 12, 2), count))


def thin(rng: Generator) -> Iterator[Case]:
    for m, ks in ((1, [1, 3]), (4, [5]), (5, [1]), (1, [3])) * 2:
        yield table(rng, m, ks)


def tied_votes(rng: Generator) -> Iterator[Case]:
    for m, classes in ((4, 2), (9, 2), (15, 3), (31, 2), (25, 4), (31, 3)):
        yield table(rng, m, [1, 2, 3, 4, 6], range(classes))


def any_order(rng: Generator) -> Iterator[Case]:
    for ks in ([3, 1], [5, 1, 3], [1, 7, 3], [9, 5, 3, 1]) * 2:
        yield table(rng, 21, ks)


def other_labels(rng: Generator) -> Iterator[Case]:
    for classes in OTHER_CLASSES * 2:
        yield table(rng, 12, [1, 2, 5], classes)
    for _ in range(3):
        case = table(rng, 9, [1, 3, 5])
        yield {name: np.asarray(value).tolist() for name, value in case.items()}
        yield case | {"ks": np.array(case["ks"])}


def fewer_ks(case: Case) -> Iterator[Case]:
    for simpler in fewer("ks")(case):
        labels = np.asarray(case["neighbor_labels"])[:, : max(simpler["ks"])]
        is_list = isinstance(case["neighbor_labels"], list)
        yield simpler | {"neighbor_labels": labels.tolist() if is_list else labels}


def using_ks(*changes: Callable[[list[int]], Any]) -> Callable[[Evidence], bool]:
    return behaves_like(
        *(
            lambda ks, change=change, **case: error_rates(ks=change(ks), **case)
            for change in changes
        )
    )


def deciding(*rules: Callable[[list[Any]], Any]) -> Callable[[Evidence], bool]:
    return behaves_like(*(partial(error_rates, decide=rule) for rule in rules))


EXERCISE = Exercise(
    name="errors_by_k",
    verify=verify,
    parts=(
        Part("the worked example", 1, examples(EXAMPLE)),
        Part("random tables", 2, two_classes, gate=True),
        Part("one query, or one k", 1, thin),
        Part("tied votes", 1, tied_votes),
        Part("ks in any order", 1, any_order),
        Part("other kinds of label, and lists", 1, other_labels),
        Part("inputs left unchanged", 1, any_order, unchanged=True),
    ),
    mistakes=(
        Mistake(
            "one k for all",
            "Every k gets the same vote. For each k, only the first k columns should take part.",
            using_ks(lambda ks: [max(ks)] * len(ks), lambda ks: [ks[0]] * len(ks)),
            ERRORS.replace("[:, :k]", ""),
        ),
        Mistake(
            "only the k-th neighbour is asked",
            "`[:, k - 1]` is one column. All of the first k columns vote: `[:, :k]`.",
            deciding(lambda labels: labels[-1]),
            ERRORS.replace("majority_vote(table[:, :k])", "table[:, k - 1]"),
        ),
        Mistake(
            "a tied vote goes to another label",
            "A tie goes to the smallest label. `majority_vote` sees to that, so call it.",
            deciding(
                lambda labels: winner(labels, max),
                lambda labels: winner(labels, lambda tied: tied[0]),
            ),
            "votes = [[max(r[:k], key=list(r[:k]).count) for r in neighbor_labels] for k in ks]\n"
            "return [error_rate(truth, each) for each in votes]",
        ),
        only_digits(
            "neighbor_labels",
            "truth",
            example=(
                "votes = [[np.bincount(row[:k]).argmax() for row in neighbor_labels] for k in ks]\n"
                "return [error_rate(truth, each) for each in votes]"
            ),
        ),
    ),
    simplify=(fewer("neighbor_labels", "truth"), fewer_ks),
    hints=(
        "Each row lists one query's neighbours, nearest first. Which part of the table would a "
        "search for only 3 neighbours have given you?",
        "For one k, the first k columns are an (m, k) table of labels. Which function from lesson "
        "3 turns that into m predictions, and which compares those with `truth`?",
        "Convert `neighbor_labels` to an array, `table`. For each k in `ks`, compute "
        "`error_rate(truth, majority_vote(table[:, :k]))`, and return the results as an array.",
    ),
    explanation=(
        "The k nearest neighbours are the first k of the max(ks) nearest, so a slice of one table "
        "stands in for a whole new search. A slice copies nothing, and a vote costs far less than "
        "a search. Calling `majority_vote` means that the k you choose is judged by the very rule "
        "that the classifier will use, ties included."
    ),
)
