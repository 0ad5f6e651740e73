from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.random import Generator

from knncourse.checks.inputs import examples
from knncourse.checks.voting.ballots import (
    adding_no_tie,
    clear_vote,
    decide,
    is_clear,
    require_winners,
    tied_vote,
    winner,
    wrong_tie,
)
from knncourse.checks.voting.labels import in_every_kind, only_digits
from knncourse.judge import Case, Evidence, Exercise, Mistake, Part, behaves_like
from knncourse.judge.shrinker import fewer

EXAMPLE = {"neighbor_labels": [[7, 2, 2], [9, 5, 8]]}
SHARES = """
classes = np.unique(neighbor_labels)
shares = vote_shares(neighbor_labels, classes, weights)
"""
SHAPES = ((2, 3), (3, 3), (4, 5), (6, 4), (12, 7), (5, 20), (20, 9))


def ballots(case: Case) -> tuple[np.ndarray, np.ndarray]:
    labels = np.asarray(case["neighbor_labels"])
    return labels, np.asarray(case.get("weights", np.ones(labels.shape)), dtype=float)


def clear(rng: Generator) -> Iterator[Case]:
    for m, k in SHAPES:
        yield {"neighbor_labels": np.array([clear_vote(rng, k) for _ in range(m)])}


def thin(rng: Generator) -> Iterator[Case]:
    for labels in (clear_vote(rng, 5)[None], rng.integers(10, size=(4, 1))):
        yield from plain_and_evenly_weighted(labels)


def tied(rng: Generator) -> Iterator[Case]:
    yield {"neighbor_labels": np.array([[8, 1], [1, 8]])}
    for rivals, votes in ((2, 1), (2, 2), (3, 2), (4, 3)):
        labels = np.array([tied_vote(rng, rivals, votes) for _ in range(6)])
        yield {"neighbor_labels": labels}
    # Tied with the weights or without them, so that ignoring them costs only its own part.
    labels = np.array([[5, 3, 3, 5], [3, 5, 5, 3]])
    weights = np.array([[3.0, 2, 2, 1], [2, 3, 1, 2]])
    yield {"neighbor_labels": labels, "weights": weights}


def weighted(rng: Generator) -> Iterator[Case]:
    # Weights are sixteenths, so their sums are exact in any order.
    for m, k in (*SHAPES, (40, 6)):
        labels = rng.choice(rng.permutation(10)[:3], (m, k))
        weights = rng.integers(1, 16, (m, k)) / 16
        while not all(map(is_clear, labels, weights)):
            weights += rng.integers(2, size=(m, k)) / 256
        yield {"neighbor_labels": labels, "weights": weights}
    labels, weights = np.array([[1, 1, 4], [3, 5, 5]]), np.array([[0, 0, 1], [3, 1, 1]])
    for scale in (1.0, 2.0**-40, 2.0**40):
        yield {"neighbor_labels": labels, "weights": weights * scale}


def plain_and_evenly_weighted(labels: np.ndarray) -> Iterator[Case]:
    """Even weights change no result, so a mistake in weighting costs only its own part."""
    yield {"neighbor_labels": labels}
    yield {"neighbor_labels": labels, "weights": np.full(labels.shape, 0.5)}


def other_kinds(rng: Generator) -> Iterator[Case]:
    digits = np.array([[0] * 7, *(clear_vote(rng, 7) for _ in range(6)), [9] * 7])
    for (labels,) in in_every_kind(digits):
        yield from plain_and_evenly_weighted(labels)
    yield {"neighbor_labels": np.arange(30).repeat(2).reshape(20, 3)}


def typed(rng: Generator) -> Iterator[Case]:
    for table in clear(rng):
        for case in plain_and_evenly_weighted(table["neighbor_labels"]):
            yield case
            yield {name: array.tolist() for name, array in case.items()}
    weights = np.array([[200, 100, 250]] * 2, dtype=np.uint8)
    yield {"neighbor_labels": np.array([[4, 4, 1]] * 2), "weights": weights}


def fewer_neighbours(case: Case) -> Iterator[Case]:
    candidates = fewer("neighbor_labels", "weights", axis=-1)(case)
    return (smaller for smaller in candidates if ballots(smaller)[1].any(axis=1).all())


def without_weights(**case: Any) -> np.ndarray:
    return decide(*ballots({"neighbor_labels": case["neighbor_labels"]}))


def is_by_heaviest(evidence: Evidence) -> bool:
    def holds(case: Case, value: Any) -> bool:
        rows = zip(np.asarray(value).tolist(), *ballots(case), strict=True)
        return all(mine in labels[w == w.max()].tolist() for mine, labels, w in rows)

    return "weights" in evidence.case and evidence.always(holds, on=weighted)


def with_one_tally(**case: Any) -> np.ndarray:
    labels, weights = ballots(case)
    ends = range(1, len(labels) + 1)
    return np.array([winner(labels[:end].ravel(), weights[:end].ravel()) for end in ends])


def by_position_among_all(**case: Any) -> np.ndarray:
    return np.searchsorted(np.unique(case["neighbor_labels"]), decide(*ballots(case)))


def cuts_words(evidence: Evidence) -> bool:
    got, expected = np.asarray(evidence.value), decide(*ballots(evidence.case))
    is_text = evidence.is_wrong and got.dtype.kind == expected.dtype.kind == "U"
    return is_text and bool(np.strings.startswith(expected, got).all())


EXERCISE = Exercise(
    name="majority_vote",
    verify=lambda case, value: require_winners(value, *ballots(case)),
    parts=(
        Part(
            "the worked examples",
            1,
            examples(EXAMPLE, EXAMPLE | {"weights": [[3, 1, 1], [1, 1, 2]]}),
        ),
        Part("clear winners", 1, clear, gate=True),
        Part("one row, or one neighbour", 1, thin),
        Part("ties", 1, tied),
        Part("weighted votes", 2, weighted),
        Part("labels of any kind", 1, other_kinds),
        Part("lists and arrays, left unchanged", 1, typed, unchanged=True),
    ),
    mistakes=(
        Mistake(
            "the weights are ignored",
            "Every neighbour has counted once. When there are weights, a label's total is the sum "
            "of its neighbours' weights. `vote_shares` takes them as its third argument.",
            behaves_like(without_weights, on=weighted),
            "return [vote(row) for row in neighbor_labels]",
        ),
        Mistake(
            "a position in place of the label",
            "`argmax` says which column holds the largest share. Use those positions to look up "
            "the labels, as in `classes[positions]`.",
            behaves_like(by_position_among_all),
            SHARES + "return shares.argmax(axis=1)",
        ),
        Mistake(
            "the heaviest neighbour decides alone",
            "Several light neighbours can outvote one heavy one. Add up the weights of each "
            "label, and compare the totals.",
            is_by_heaviest,
            "if weights is None:\n"
            "    return [vote(row) for row in neighbor_labels]\n"
            "return [row[np.argmax(w)] for row, w in zip(neighbor_labels, weights)]",
        ),
        Mistake(
            "votes are carried into the next row",
            "The first row is right, but its votes are still there when the next is counted. "
            "Start a new, empty tally inside the loop over the rows.",
            behaves_like(with_one_tally),
            "tally, winners = Counter(), []\n"
            "for i, row in enumerate(neighbor_labels):\n"
            "    for j, label in enumerate(row):\n"
            "        tally[label] += 1 if weights is None else weights[i][j]\n"
            "    winners.append(max(sorted(tally), key=tally.get))\n"
            "return winners",
        ),
        wrong_tie(ballots, SHARES + "return classes[::-1][shares[:, ::-1].argmax(axis=1)]"),
        Mistake(
            "words are cut short",
            "An array of strings has a fixed width, and silently cuts anything longer. Collect "
            "the winners in a list, and call `np.array` on it at the end.",
            cuts_words,
            SHARES + "winners = np.full(len(shares), classes[0].item())\n"
            "winners[:] = classes[shares.argmax(axis=1)]\n"
            "return winners",
        ),
        only_digits(
            "neighbor_labels", example=SHARES + "return classes[shares.argmax(axis=1)].astype(int)"
        ),
    ),
    simplify=adding_no_tie(
        ballots,
        fewer("neighbor_labels", "weights"),
        fewer_neighbours,
    ),
    hints=(
        "The given `vote_shares` does the counting, with or without weights. What does it need "
        "from you, and what is the shape of its result?",
        "`np.unique(neighbor_labels)` lists the classes, smallest first. In each row of the "
        "shares, how do you find the column of the largest? Which column do you get in a tie?",
        "Call `vote_shares(neighbor_labels, classes, weights)`. Its `argmax(axis=1)` gives a "
        "position for each row, and indexing `classes` by those gives the labels.",
    ),
    explanation=(
        "`vote_shares` makes a column for each class, so the winner of a row is the class of its "
        "largest column. The tie rule costs nothing: `np.unique` sorts, and `argmax` takes the "
        "first of equals. Indexing `classes` gives back labels of the kind that came in. A loop "
        "over the rows earns full marks too."
    ),
)
