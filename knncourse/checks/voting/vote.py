from collections.abc import Iterator
from itertools import product

import numpy as np
from numpy.random import Generator

from knncourse.checks.answers import as_floats, as_list, as_tuple
from knncourse.checks.inputs import examples
from knncourse.checks.voting.ballots import (
    adding_no_tie,
    clear_vote,
    follows,
    leaders,
    require_winners,
    tally,
    tied_vote,
    winner,
    wrong_tie,
)
from knncourse.checks.voting.labels import in_every_kind, only_digits
from knncourse.judge import Case, Evidence, Exercise, Mistake, Part, behaves_like
from knncourse.judge.evidence import same
from knncourse.judge.shrinker import fewer


def ballots(case: Case) -> tuple[np.ndarray, np.ndarray]:
    return np.asarray(case["labels"]), np.ones(len(case["labels"]))


def clear(rng: Generator) -> Iterator[Case]:
    return ({"labels": clear_vote(rng, k)} for _, k in product(range(4), (3, 5, 8, 15, 40)))


def tied(rng: Generator) -> Iterator[Case]:
    # A set of small whole numbers is often in order by luck, but {8, 1} is not.
    yield from ({"labels": np.array(labels)} for labels in ([8, 1], [1, 8], [2, 9, 9, 2]))
    yield {"labels": np.array([10, 2])}  # As text, 10 comes first.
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
    items = as_list(evidence.reply.value)
    label, count = as_tuple(items[0] if len(items) == 1 else items, "label", "count")
    return same(count, sum(same(label, each) for each in evidence.case["labels"]))


def averages(evidence: Evidence) -> bool:
    # A mean of words is an error, so ask about numbers.
    cases = list(clear(np.random.default_rng(0)))
    answers = [(as_floats(evidence.answer_to(case), ()), case["labels"]) for case in cases]
    return not all(map(evidence.passes, cases)) and any(
        all(abs(got - mean(labels)) < 1 for got, labels in answers) for mean in (np.mean, np.median)
    )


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
            "return Counter(sorted(labels)).most_common(1)[0]",
        ),
        Mistake(
            "the labels are compared, not their counts",
            "`max` or `min` of the labels, or of a dictionary or its items, compares the labels "
            "themselves. Compare how many votes each has.",
            behaves_like(lambda labels: max(labels), lambda labels: min(labels)),
            "return max(Counter(labels))",
        ),
        Mistake(
            "the count in place of the label",
            "This is how many votes the winner has. Return the label that received them.",
            follows(ballots, lambda *vote: tally(*vote)[1].max()),
            "return max(Counter(labels).values())",
        ),
        Mistake(
            "a position in place of the label",
            "`argmax` says where the largest count is. Use that position to look up the label, as "
            "in `classes[position]`.",
            follows(ballots, lambda *vote: tally(*vote)[1].argmax()),
            "return np.unique(labels, return_counts=True)[1].argmax()",
        ),
        Mistake(
            "a tie is settled among all the labels",
            "Your code gives a tie to the smallest label of all, even one with fewer votes. Take "
            "the smallest of those that are tied for the most.",
            follows(
                ballots, lambda *vote: min(vote[0]) if leaders(*vote).size > 1 else winner(*vote)
            ),
            "classes, counts = np.unique(labels, return_counts=True)\n"
            "is_tied = sum(counts == counts.max()) > 1\n"
            "return min(labels) if is_tied else classes[counts.argmax()]",
        ),
        Mistake(
            "only the nearest neighbour votes",
            "This is always the label of the first neighbour. All k have a vote.",
            behaves_like(lambda labels: labels[0]),
            "return labels[0]",
        ),
        wrong_tie(ballots, "return Counter(labels).most_common(1)[0][0]"),
        Mistake(
            "the labels are averaged",
            "A label is a name, even when it is written as a number: a 1 and a 7 do not make a 4. "
            "Count how often each one occurs.",
            averages,
            "return round(np.mean(labels))",
        ),
        only_digits("labels", example="return np.bincount(labels).argmax()"),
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
