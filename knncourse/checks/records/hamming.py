from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.random import Generator

from knncourse.checks.answers import require_close
from knncourse.checks.inputs import examples
from knncourse.judge import Case, Exercise, Mistake, Part, behaves_like
from knncourse.judge.shrinker import fewer

EXAMPLE = {"a": ["red", "round", "sweet", 7], "b": ["red", "long", "sweet", 7]}
WORDS = np.array(["red", "green", "blue", "grey"])


def right(a: Sequence[Any], b: Sequence[Any]) -> float:
    return sum(x != y for x, y in zip(a, b, strict=True)) / len(a)


def verify(case: Case, value: Any) -> None:
    require_close(value, right(**case), 1e-6, "The distance")


def numbered(rng: Generator) -> Iterator[Case]:
    for d in (3, 3, 4, 5, 5, 7, 9, 20):
        a = rng.integers(4, size=d)
        differs = rng.permutation(d) < rng.integers(1, d)
        yield {"a": a, "b": (a + differs * rng.integers(1, 4, d)) % 4}


def words(rng: Generator) -> Iterator[Case]:
    for case in numbered(rng):
        yield {name: WORDS[codes].tolist() for name, codes in case.items()}


def other_kinds(rng: Generator) -> Iterator[Case]:
    yield from numbered(rng)
    yield {"a": WORDS, "b": WORDS[[0, 1, 3, 2]]}
    yield from ({"a": ["red"], "b": [other]} for other in ("red", "blue"))


EXERCISE = Exercise(
    name="hamming",
    verify=verify,
    parts=(
        Part("the worked example", 1, examples(EXAMPLE)),
        Part("lists of words", 2, words, gate=True),
        Part("arrays, numbered categories and single features", 1, other_kinds),
    ),
    mistakes=(
        Mistake(
            "the places are ignored",
            "A set, or `in`, asks whether a value is anywhere in the other record. Each place is a "
            "different feature, so compare first with first, and second with second.",
            behaves_like(
                lambda a, b: sum(x not in b for x in a) / len(a),
                lambda a, b: len({*a} - {*b}) / len(a),
                lambda a, b: 1 - len({*a} & {*b}) / len(a),
            ),
            example="return sum(x not in b for x in a) / len(a)",
        ),
    ),
    simplify=(fewer("a", "b", keep=lambda _: 3),),
    hints=(
        "How can a loop take the first value of both records, then the second of both, and so on?",
        "`zip(a, b)` gives the pairs, and `x != y` is True where they differ. In a sum, True "
        "counts as 1.",
        "Divide `sum(x != y for x, y in zip(a, b))` by the number of features.",
    ),
    explanation=(
        "It asks only whether two values are equal, so it does not matter how the categories are "
        "named or numbered. To use one of our indexes instead, give each category a column of "
        "its own that holds 1 or 0, which is called one-hot encoding. Manhattan distance then "
        "counts each differing feature twice."
    ),
)
