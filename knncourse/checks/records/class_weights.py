from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from knncourse.checks.answers import as_array, require_close
from knncourse.checks.inputs import examples
from knncourse.checks.records.labels import renamed, unequal_classes
from knncourse.judge import Case, Evidence, Exercise, Mistake, Part, behaves_like
from knncourse.judge.evidence import error_says

EXAMPLE = {"labels": ["well", "ill", "well", "well", "well"]}


def right(labels: ArrayLike) -> np.ndarray:
    _, classes, sizes = np.unique(labels, return_inverse=True, return_counts=True)
    return 1 / sizes[classes]


def verify(case: Case, value: Any) -> None:
    require_close(value, right(**case), 1e-6, "The array of weights")


def numbered(rng: Generator) -> Iterator[Case]:
    return ({"labels": labels} for labels in unequal_classes(rng))


def is_one_for_each_class(evidence: Evidence) -> bool:
    return evidence.is_wrong and all(
        as_array(reply.value, np.unique(case["labels"]).shape) is not None
        for case, reply in evidence.samples()
    )


EXERCISE = Exercise(
    name="class_weights",
    verify=verify,
    parts=(
        Part("the worked example", 1, examples(EXAMPLE)),
        Part("classes of unequal sizes", 2, numbered, gate=True),
        Part("lists, and labels of other kinds", 1, renamed(numbered)),
        Part("inputs left unchanged", 1, numbered, unchanged=True),
    ),
    mistakes=(
        Mistake(
            "one weight for each class",
            "A vote looks up its weights by the neighbours' indices, so every point needs one. "
            "Give each point the weight of its class, in the order of `labels`.",
            is_one_for_each_class,
            example="return 1 / np.unique(labels, return_counts=True)[1]",
        ),
        Mistake(
            "the weights are in another order",
            "These are the right weights, but grouped by class. Weight i must be that of "
            "`labels[i]`, so go through `labels` as they stand, and look each one up.",
            lambda evidence: evidence.always(
                lambda case, value: np.allclose(np.sort(value), np.sort(right(**case)))
            ),
            example="return np.sort([1 / list(labels).count(x) for x in labels])[::-1]",
        ),
        Mistake(
            "a weight is given before the counting is done",
            "Each point gets 1 over the number of its class so far. Finish counting all the "
            "labels first, and give out the weights in a second pass.",
            behaves_like(
                lambda labels: [1 / list(labels[: i + 1]).count(x) for i, x in enumerate(labels)]
            ),
            example="return [1 / list(labels[: i + 1]).count(x) for i, x in enumerate(labels)]",
        ),
        Mistake(
            "a label is used as a position",
            "`np.bincount` and `sizes[label]` on an array work only for labels 0, 1, 2 and so on. "
            "A `Counter` can count labels of any kind.",
            error_says("invalid literal for int", "no negative elements"),
            example="return 1 / np.bincount(labels)[labels]",
        ),
    ),
    hints=(
        "It takes two passes over the labels. What must the first find out, before the second "
        "can give any point its weight?",
        "`sizes = Counter(labels)` counts each class, and `sizes[label]` looks one up.",
        "Make an array of `1 / sizes[label]`, for each label in `labels`.",
    ),
    explanation=(
        "Count once, and then look up. With these weights, a class's total in a vote is the "
        "fraction of that whole class which is among the neighbours. scikit-learn's 'balanced' "
        "weights are the same but for a constant factor, which changes no vote."
    ),
)
