from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.random import Generator

from knncourse.checks.answers import require_close
from knncourse.checks.inputs import examples
from knncourse.judge import Case, Exercise, Maker, Mistake, Part, behaves_like

Record = list[Any]
EXAMPLE = {"a": ["red", 10, None], "b": ["blue", 30, 7], "spans": [None, 40, 5]}


def differences(a: Record, b: Record, spans: Record) -> list[float]:
    shared = [each for each in zip(a, b, spans, strict=True) if None not in each[:2]]
    return [abs(x - y) / span if span else float(x != y) for x, y, span in shared]


def right(a: Record, b: Record, spans: Record) -> float:
    return float(np.mean(differences(a, b, spans) or 1))


def zeros_as_gaps(a: Record, b: Record, spans: Record) -> float:
    return right([x or None for x in a], [y or None for y in b], spans)


def verify(case: Case, value: Any) -> None:
    require_close(value, right(**case), 1e-6, "The distance")


def beside_others(*features: tuple[Any, Any, Any]) -> Maker:
    """Records with random words and measurements, and among them each feature in turn."""

    def cases(rng: Generator) -> Iterator[Case]:
        for feature in features * 3:
            low, high = sorted(rng.choice(range(1, 20), 2, replace=False).tolist())
            columns = [feature, (low, high, 20), (high / 4, low / 4, 5.0), ("red", "blue", None)]
            chosen = [columns[place] for place in rng.permutation(4)]
            yield dict(zip(EXAMPLE, map(list, zip(*chosen, strict=True)), strict=True))

    return cases


complete = beside_others(("dry", "dry", None), ("dry", "wet", None), (7, 7, 10))
with_gaps = beside_others((None, 3, 8), (3, None, 8), (None, "dry", None), (None, None, None))
unusual = beside_others((0, 3, 8), (-2, 0.0, 8), (0, 0, 1), (30, 2, 10))
ALIKE = {"a": ["red", 3], "b": ["red", 3], "spans": [None, 8]}
NOTHING_SHARED = {"a": ["red", None], "b": [None, 3], "spans": [None, 8]}
_LOOP = "parts = [x != y if s is None else abs(x - y) / s for x, y, s in zip(a, b, spans) if {}]\n"
_MEAN = "return np.mean(parts) if parts else 1"

EXERCISE = Exercise(
    name="gower",
    verify=verify,
    parts=(
        Part("the worked example", 1, examples(EXAMPLE)),
        Part("words and measurements", 3, complete, gate=True),
        Part("records with gaps", 1, with_gaps),
        Part("inputs left unchanged", 1, with_gaps, unchanged=True),
        Part(
            "equal records, and ones with no feature in common", 1, examples(NOTHING_SHARED, ALIKE)
        ),
        Part("measurements of 0 or less, or beyond the span", 1, unusual),
        Part("numbered categories", 1, beside_others((1, 4, None), (2, 2, None))),
    ),
    mistakes=(
        Mistake(
            "a gap counts as a match",
            "The sum leaves out the features with a gap, but it is divided by the number of all "
            "of them. Then each gap makes two records look more alike. Divide by the number that "
            "you compared.",
            behaves_like(lambda a, b, spans: sum(differences(a, b, spans)) / len(a)),
            example=_LOOP.format("None not in (x, y)") + "return sum(parts) / len(a)",
        ),
        Mistake(
            "0 is taken for a gap",
            "`if x` and `if not x` treat 0 as they treat None, but 0 is a measurement like any "
            "other. Test for a gap with `x is None`.",
            behaves_like(zeros_as_gaps),
            example=_LOOP.format("x is not None and y is not None and x and y") + _MEAN,
        ),
        Mistake(
            "a numbered category is measured",
            "A number can be a category, such as a postcode. It is the span that tells you: a "
            "feature is a category if its span is None, whatever its values look like.",
            lambda evidence: any(
                span is None and isinstance(x, int)
                for x, span in zip(evidence.case["a"], evidence.case["spans"], strict=True)
            ),
            example=_LOOP.format("None not in (x, y)").replace("s is None", "type(x) is str")
            + _MEAN,
        ),
    ),
    hints=(
        "Go through the features with `zip(a, b, spans)`. Each is one of three kinds: which test "
        "must come first, so that the other two never meet a None?",
        "Skip the feature if `x is None or y is None`. Otherwise add its difference to a list: "
        "`x != y` if the span is None, and `abs(x - y) / span` if not.",
        "If the list is empty, return 1. Otherwise return `sum(differences) / len(differences)`.",
    ),
    explanation=(
        "The list holds one difference for each feature that both records have, so its mean "
        "needs no separate count. With only categories, this is Hamming distance. With only "
        "measurements, it is Manhattan distance in units of the spans, divided by d. A query "
        "outside the training set's span can differ by more than 1, which does no harm."
    ),
)
