from collections.abc import Iterator
from itertools import product

import numpy as np
from numpy.random import Generator

from knncourse.checks.inputs import examples
from knncourse.checks.voting.ballots import (
    adding_no_tie,
    clear_vote,
    require_winners,
    tied_vote,
    voting_mistakes,
)
from knncourse.checks.voting.labels import in_every_kind
from knncourse.judge import Case, Evidence, Exercise, Mistake, Part
from knncourse.judge.shrinker import fewer


def ballots(case: Case) -> tuple[np.ndarray, np.ndarray]:
    return np.asarray(case["labels"]), np.ones(len(case["labels"]))


def clear(rng: Generator) -> Iterator[Case]:
    return ({"labels": clear_vote(rng, k)} for _, k in product(range(4), (3, 5, 8, 15, 40)))


def tied(rng: Generator) -> Iterator[Case]:
    # A set of small whole numbers is often in order by luck, but {8, 1} is not.
    yield from ({"labels": np.array(labels)} for labels in ([8, 1], [1, 8], [2, 9, 9, 2]))
    for rivals, votes, _ in product((2, 3), (1, 2, 4), range(2)):
        yield {"labels": tied_vote(rng, rivals, votes)}


def unanimous(rng: Generator) -> Iterator[Case]:
    return ({"labels": np.full(k, label)} for k in (1, 3) for label in (rng.integers(1, 10), 0))


def other_kinds(rng: Generator) -> Iterator[Case]:
    votes = [clear_vote(rng, 7) for _ in range(3)] + [np.array([9, 1, 1]), np.array([0, 9, 9])]
    yield from ({"labels": labels} for kind in in_every_kind(*votes) for labels in kind)
    yield {"labels": np.append(np.arange(30), 27)}
    yield {"labels": np.repeat([3, 4], [200, 300]).astype(np.uint8)}


def arrays_and_lists(rng: Generator) -> Iterator[Case]:
    yield from clear(rng)
    yield from ({"labels": case["labels"].tolist()} for case in clear(rng))


def comes_with_its_count(evidence: Evidence) -> bool:
    value = evidence.value
    label, count = value[0] if len(value) == 1 else value
    return count == list(evidence.case["labels"]).count(label)


EXERCISE = Exercise(
    name="vote",
    verify=lambda case, value: require_winners(value, *ballots(case)),
    parts=(
        Part(
            "the worked examples",
            1,
            examples({"labels": ["pear", "fig", "plum", "pear"]}, {"labels": [7, 2, 7, 2, 1]}),
        ),
        Part("a clear winner", 2, clear, gate=True),
        Part("one voter, or all of one mind", 1, unanimous),
        Part("ties", 2, tied),
        Part("labels of any kind", 1, other_kinds),
        Part("lists and arrays, left unchanged", 1, arrays_and_lists, unchanged=True),
    ),
    mistakes=(
        Mistake(
            "the label comes with its count",
            "This is a (label, count) pair, as `most_common` and `items` give. Return only the "
            "label: the pair's `[0]`.",
            comes_with_its_count,
        ),
        *voting_mistakes(ballots, "labels"),
    ),
    simplify=adding_no_tie(ballots, fewer("labels")),
    hints=(
        "First count. What do `Counter(labels)` and `np.unique(labels, return_counts=True)` give "
        "for `[7, 2, 7, 2, 1]`?",
        "`max` and `np.argmax` both keep the first of several equals. In what order should the "
        "labels stand, so that the first of those tied is the smallest?",
        "`np.unique(labels, return_counts=True)` gives the labels in sorted order, and their "
        "counts. Return the label at the position `counts.argmax()`.",
    ),
    explanation=(
        "A `Counter` has a place for whichever labels turn up, so it needs no list of classes. "
        "Tuples are compared by their first entry and then by their second, so the key says the "
        "whole rule: most votes first, and among those the smallest label. `most_common` would "
        "not do, because it gives a tie to the label that it met first."
    ),
)
