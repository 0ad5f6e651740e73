from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from knncourse.checks.answers import require_close
from knncourse.checks.inputs import examples
from knncourse.checks.records.labels import renamed, unequal_classes
from knncourse.judge import Case, Exercise, Mistake, Part, behaves_like

EXAMPLE = {"truth": ["well"] * 4 + ["ill"], "predicted": ["well"] * 3 + ["ill", "well"]}
MISMATCHED = (
    {"truth": np.array([0, 0, 0, 1]), "predicted": np.array([0, 0, 0, 0])},
    {"truth": np.array([0, 0, 1, 1]), "predicted": np.array([0, 2, 1, 1])},
    {"truth": np.array([0, 0, 0, 0]), "predicted": np.array([0, 1, 0, 0])},
)


def right(truth: ArrayLike, predicted: ArrayLike) -> float:
    _, classes, sizes = np.unique(truth, return_inverse=True, return_counts=True)
    return float(np.mean(np.bincount(classes, np.not_equal(truth, predicted)) / sizes))


def plain(truth: ArrayLike, predicted: ArrayLike) -> float:
    return float(np.mean(np.not_equal(truth, predicted)))


def verify(case: Case, value: Any) -> None:
    require_close(value, right(**case), 1e-6, "The balanced error")


def predictions(rng: Generator) -> Iterator[Case]:
    for truth in unequal_classes(rng):
        predicted = rng.integers(truth.max() + 1, size=len(truth))
        predicted[: truth.max() + 1] = rng.permutation(truth.max() + 1)  # Each class is predicted.
        yield {"truth": truth, "predicted": predicted}


_MEAN = (
    "t, p = np.asarray(truth), np.asarray(predicted)\n"
    "return np.mean([np.mean((t != p)[{} == c]) for c in np.unique({})])"
)

EXERCISE = Exercise(
    name="balanced_error",
    verify=verify,
    parts=(
        Part("the worked example", 1, examples(EXAMPLE)),
        Part("classes of unequal sizes", 3, predictions, gate=True),
        Part("a class that is never predicted, or is only predicted", 1, examples(*MISMATCHED)),
        Part("lists, and labels of other kinds", 1, renamed(predictions)),
        Part("inputs left unchanged", 1, predictions, unchanged=True),
    ),
    mistakes=(
        Mistake(
            "every point counts alike",
            "That lets the largest class decide the score. Divide each class's mistakes by the "
            "size of that class, and then take the mean of those rates.",
            behaves_like(plain, lambda truth, predicted: plain(truth, predicted) / len({*truth})),
            example="return np.mean(np.asarray(truth) != np.asarray(predicted))",
        ),
        Mistake(
            "points are grouped by their prediction",
            "That asks how often each prediction is wrong, so a class that is never predicted "
            "would cost nothing. Group the points by their true class: `truth == label`.",
            behaves_like(lambda truth, predicted: right(predicted, truth)),
            example=_MEAN.format("p", "p"),
        ),
        Mistake(
            "the classes are taken from the predictions",
            "The classes are those of `np.unique(truth)`. One that is never predicted still has "
            "an error rate, of 1. One that is only predicted has no members, and so no rate.",
            lambda evidence: set(evidence.original["truth"]) != set(evidence.original["predicted"]),
            example=_MEAN.format("t", "p"),
        ),
    ),
    hints=(
        "Suppose that you cared about only one class. Which points would you look at, and which "
        "of them would count as mistakes?",
        "With arrays, `truth == label` marks the members of a class, and "
        "`predicted[truth == label]` is what they were taken for.",
        "One class's rate is `np.mean(predicted[truth == label] != label)`. Take the mean of "
        "those, for each label in `np.unique(truth)`.",
    ),
    explanation=(
        "It is a mean of means, so a class of five counts for as much as one of five thousand. "
        "With c classes, any rule that ignores the features scores 1 - 1 / c on average. "
        "scikit-learn's `balanced_accuracy_score` is 1 minus this."
    ),
)
