from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.random import Generator

from knncourse.checks.answers import require_close
from knncourse.checks.inputs import examples
from knncourse.checks.voting.labels import in_every_kind
from knncourse.judge import Case, Evidence, Exercise, Mistake, Part
from knncourse.judge.evidence import same
from knncourse.judge.shrinker import fewer

EXAMPLE = {"truth": ["fig", "fig", "pear", "plum"], "predicted": ["fig", "pear", "pear", "plum"]}


def rate(truth: Any, predicted: Any) -> float:
    return np.count_nonzero(np.asarray(truth) != np.asarray(predicted)) / len(truth)


def guesses(rng: Generator, m: int, errors: int) -> Case:
    truth = rng.integers(10, size=m)
    slips = rng.integers(1, 10, m) * (rng.permutation(m) < errors)
    return {"truth": truth, "predicted": (truth + slips) % 10}


def random_guesses(rng: Generator) -> Iterator[Case]:
    for m in (3, 7, 11, 37, 301):
        yield from (guesses(rng, m, errors) for errors in rng.integers(m // 3, m, 3))


def other_kinds(rng: Generator) -> Iterator[Case]:
    for truth, predicted in in_every_kind(*guesses(rng, 41, 30).values()):
        yield {"truth": truth, "predicted": predicted}


def lists_and_extremes(rng: Generator) -> Iterator[Case]:
    extremes = [guesses(rng, m, errors) for m, errors in ((4, 0), (4, 4), (1, 0), (1, 1))]
    for case in (*random_guesses(rng), *extremes):
        yield {name: labels.tolist() for name, labels in case.items()}
        yield case


def subtracts(evidence: Evidence) -> bool:
    """Whether it is right when the labels are 0 and 1, and not when they are words."""
    truth, predicted = np.array([0, 0, 0, 1, 0]), np.array([1, 1, 1, 1, 0])
    arrays = {name: np.asarray(labels) for name, labels in evidence.case.items()}
    return (
        not evidence.passes(arrays)
        and evidence.passes({"truth": truth, "predicted": predicted})
        and not evidence.passes({"truth": truth.astype(str), "predicted": predicted.astype(str)})
    )


def counts_every_prediction(evidence: Evidence) -> bool:
    cases = random_guesses(np.random.default_rng(0))
    return all(same(evidence.run(case).value, 1) for case in cases)


EXERCISE = Exercise(
    name="error_rate",
    verify=lambda case, value: require_close(value, rate(**case), 1e-6, "The error rate"),
    parts=(
        Part("the worked example", 1, examples(EXAMPLE)),
        Part("random predictions", 1, random_guesses, gate=True),
        Part("labels of any kind", 1, other_kinds),
        Part(
            "all right or all wrong, and lists, left unchanged",
            1,
            lists_and_extremes,
            unchanged=True,
        ),
    ),
    mistakes=(
        Mistake(
            "equal labels count as errors",
            "Even a perfect prediction is called wrong. `is` and `is not` ask whether two things "
            "are one object in memory. To compare their values, use `==` and `!=`.",
            counts_every_prediction,
            "return np.mean([t is not p for t, p in zip(truth, predicted)])",
        ),
        Mistake(
            "labels are treated as numbers",
            "A label is a name, and may be a word. A prediction is either equal to the truth or "
            "not, so compare with `!=`, and do no arithmetic on the labels.",
            subtracts,
            "return np.abs(np.subtract(truth, predicted)).mean()",
        ),
    ),
    simplify=(fewer("truth", "predicted"),),
    hints=(
        "What does `!=` give between two arrays? And between two lists?",
        "In arithmetic, True is 1 and False is 0. What is the mean of `[False, True, False, "
        "False]`?",
        "Convert both with `np.asarray`, compare them with `!=`, and take `np.mean` of that.",
    ),
    explanation=(
        "The comparison gives the 0-1 loss of each prediction, and the mean of those is the "
        "fraction that is wrong. Without `np.asarray`, two lists would be compared as wholes, and "
        "a single slip would give an error rate of 1."
    ),
)
