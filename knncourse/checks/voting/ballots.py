"""Judges a vote, and knows the ways in which one goes wrong."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.random import Generator

from knncourse.checks.answers import as_array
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


def wrong_tie(ballots: Ballots, example: str) -> Mistake:
    def picks_leaders(case: Case, value: Any) -> bool:
        rows = zip(np.ravel(value).tolist(), *np.atleast_2d(*ballots(case)), strict=True)
        return all(mine in leaders(labels, weights).tolist() for mine, labels, weights in rows)

    return Mistake(
        "a tie goes to the wrong label",
        "The label returned does have the most votes, but so has a smaller one, and the smaller "
        "should win. Go through the labels in sorted order, and keep the first that has the "
        "highest count.",
        lambda evidence: evidence.always(picks_leaders),
        example,
    )


def follows(ballots: Ballots, rule: Rule) -> Callable[[Evidence], bool]:
    return behaves_like(lambda **case: decide(*ballots(case), rule))
