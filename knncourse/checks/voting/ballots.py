"""Judges a vote, and knows the ways in which one goes wrong."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy.random import Generator

from knncourse.checks.answers import as_array
from knncourse.checks.voting.labels import as_digits
from knncourse.judge import Case, Evidence, Mistake, Wrong, behaves_like
from knncourse.judge.display import show
from knncourse.judge.model import Step

Ballots = Callable[[Case], tuple[np.ndarray, np.ndarray]]
"""The labels that vote in a case, and their weights: both of shape (k,), or both (m, k)."""

Rule = Callable[[np.ndarray, np.ndarray], Any]
"""Decides one vote, from its labels and their weights."""


def tally(labels: np.ndarray, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The classes in one vote, smallest first, and the total weight of each."""
    classes, positions = np.unique(labels, return_inverse=True)
    return classes, np.bincount(positions, weights)


def leaders(labels: np.ndarray, weights: np.ndarray) -> np.ndarray:
    classes, totals = tally(labels, weights)
    return classes[totals == totals.max()]


def winner(labels: np.ndarray, weights: np.ndarray) -> Any:
    return leaders(labels, weights)[0]


def decide(labels: np.ndarray, weights: np.ndarray, rule: Rule = winner) -> np.ndarray:
    results = list(map(rule, *np.atleast_2d(labels, weights)))
    return np.reshape(results, labels.shape[:-1])


def is_clear(labels: np.ndarray, weights: np.ndarray) -> bool:
    """Whether one vote is won by more than rounding could change."""
    _, totals = tally(labels, weights)
    return np.sum(totals > totals.max() * (1 - 1e-6)) == 1


def clear_vote(rng: Generator, k: int) -> np.ndarray:
    """k digits, not all alike, of which one is commoner than any other."""
    while True:
        labels = rng.choice(rng.permutation(10)[:4], k)
        if len(set(labels)) > 1 and is_clear(labels, np.ones(k)):
            return labels


def tied_vote(rng: Generator, tied: int, votes: int) -> np.ndarray:
    """Some digits with equally many votes, and a smaller one with fewer."""
    loser, *rivals = np.sort(rng.permutation(10)[: tied + 1])
    return rng.permutation(rivals * votes + [loser] * (votes - 1))


def adding_no_tie(ballots: Ballots, *steps: Step) -> tuple[Step, ...]:
    """Keeps a failure on a clear vote from shrinking into a tie, which has its own rule."""

    def is_untied(case: Case) -> bool:
        return all(map(is_clear, *np.atleast_2d(*ballots(case))))

    def careful(step: Step) -> Step:
        return lambda case: filter(is_untied, step(case)) if is_untied(case) else step(case)

    return tuple(map(careful, steps))


def require_winners(value: Any, labels: np.ndarray, weights: np.ndarray) -> None:
    expected = decide(labels, weights)
    got = as_array(value, expected.shape, expected=expected.tolist())
    for row, (mine, right) in enumerate(zip(got.ravel().tolist(), expected.flat, strict=True)):
        if not isinstance(mine, str | int | float) or mine != right.item():
            verdict = _verdict(np.atleast_2d(labels)[row], np.atleast_2d(weights)[row])
            where = f"In row {row}" if expected.ndim else "In this vote"
            raise Wrong(f"{where}, {verdict}, not {show(mine)}.", expected.tolist())


def _verdict(labels: np.ndarray, weights: np.ndarray) -> str:
    classes, totals = tally(labels, weights)
    ranked = np.argsort(-totals, kind="stable")[:5]
    count = ", ".join(f"label {show(classes[place])} gets {totals[place]:.4g}" for place in ranked)
    rule = "smallest of those tied" if len(leaders(labels, weights)) > 1 else "winner"
    return f"{count}. The {rule} is {show(classes[ranked[0]])}"


def _rarest(labels: np.ndarray, weights: np.ndarray) -> Any:
    classes, totals = tally(labels, weights)
    return classes[totals == totals.min()]


_WRONG: dict[str, tuple[str, list[Rule]]] = {
    "the largest label wins": (
        "`max` of the labels, or of a dictionary or its items, compares the labels themselves. "
        "Compare how many votes each has.",
        [lambda labels, _: np.sort(labels)[-1]],
    ),
    "the smallest label wins": (
        "The smallest label should win only a tie. Compare how many votes each label has first.",
        [lambda labels, _: np.sort(labels)[0]],
    ),
    "a tie is settled among all the labels": (
        "Your code gives a tie to the smallest label of all, even one with fewer votes. Take the "
        "smallest of those that are tied for the most.",
        [
            lambda labels, w: (
                np.sort(labels)[0] if len(leaders(labels, w)) > 1 else winner(labels, w)
            )
        ],
    ),
    "the count in place of the label": (
        "This is how many votes the winner has. Return the label that received them.",
        [lambda labels, weights: tally(labels, weights)[1].max()],
    ),
    "a position in place of the label": (
        "`argmax` says where the largest count is. Use that position to look up the label, as in "
        "`classes[position]`.",
        [lambda labels, weights: tally(labels, weights)[1].argmax()],
    ),
    "only the nearest neighbour votes": (
        "This is always the label of the first neighbour. All k have a vote.",
        [lambda labels, _: labels[0]],
    ),
}


def voting_mistakes(ballots: Ballots, argument: str) -> tuple[Mistake, ...]:
    """`argument` is the name under which a case holds its labels."""

    def follows(*rules: Rule) -> Callable[[Evidence], bool]:
        return behaves_like(*(lambda r=rule, **case: decide(*ballots(case), r) for rule in rules))

    def picks_among(candidates: Rule, evidence: Evidence) -> bool:
        return evidence.is_wrong and all(
            mine in candidates(labels, weights).tolist()
            for case, reply in evidence.samples
            for mine, labels, weights in zip(
                np.reshape(reply.value, np.shape(ballots(case)[0])[:-1]).ravel().tolist(),
                *np.atleast_2d(*ballots(case)),
                strict=True,
            )
        )

    def averages(evidence: Evidence) -> bool:
        # A mean of words is an error, so ask about numbers.
        cases = evidence.trial.cases(evidence.trial.exercise.gate)
        answers = [(evidence.run(case).value, ballots(case)[0]) for case in cases]
        return any(
            all(np.all(np.abs(got - mean(labels, axis=-1)) < 1) for got, labels in answers)
            for mean in (np.mean, np.median)
        ) and not all(map(evidence.passes, evidence.trial.cases(evidence.trial.exercise.gate)))

    def cuts_words(evidence: Evidence) -> bool:
        got, expected = np.asarray(evidence.value), decide(*ballots(evidence.case))
        is_text = got.dtype.kind == "U" and got.shape == expected.shape
        return is_text and bool(np.strings.startswith(expected, got).all())

    def needs_digits(evidence: Evidence) -> bool:
        labels = np.asarray(evidence.case[argument])
        are_digits = labels.dtype.kind in "iu" and 0 <= labels.min() <= labels.max() <= 9
        cases = [evidence.case, evidence.original, *(case for case, _ in evidence.samples)]
        return not are_digits and all(
            evidence.passes(case | {argument: as_digits(case[argument])}) for case in cases
        )

    return (
        *(Mistake(name, advice, follows(*rules)) for name, (advice, rules) in _WRONG.items()),
        Mistake(
            "a tie goes to the wrong label",
            "The label returned does have the most votes, but so has a smaller one, and the "
            "smaller should win. Go through the labels in sorted order, and keep the first that "
            "has the highest count.",
            partial(picks_among, leaders),
        ),
        Mistake(
            "the rarest label wins",
            "This label has the fewest votes. Sorting by count puts the smallest count first, so "
            "take the other end, or use `max`.",
            partial(picks_among, _rarest),
        ),
        Mistake(
            "the labels are averaged",
            "A label is a name, even when it is written as a number: a 1 and a 7 do not make a 4. "
            "Count how often each one occurs.",
            averages,
        ),
        Mistake(
            "words are cut short",
            "An array of strings has a fixed width, and silently cuts anything longer. Collect "
            "the winners in a list, and call `np.array` on it at the end.",
            cuts_words,
        ),
        Mistake(
            "labels are taken to be small whole numbers",
            "The same vote comes out right when the labels are renamed 0, 1, 2 and so on. Do not "
            "use a label as a position, as `np.bincount` does, or store it as an integer or a "
            "float. `np.unique` and `Counter` work with labels of any kind.",
            needs_digits,
        ),
    )
