from collections.abc import Iterator
from string import ascii_lowercase
from typing import Any

import numpy as np
from numpy.random import Generator

from knncourse.checks.answers import require_close
from knncourse.checks.inputs import SCALES, examples
from knncourse.judge import Case, Exercise, Mistake, Part, behaves_like

Counts = dict[str, float]


def right(a: Counts, b: Counts) -> float:
    x, y = (np.array([each.get(key, 0.0) for key in a | b]) for each in (a, b))
    return float(1 - x @ y / np.sqrt(x @ x * (y @ y))) if x.any() and y.any() else 1.0


def verify(case: Case, value: Any) -> None:
    require_close(value, right(**case), 1e-6, "The distance")


def counts(rng: Generator, keys: str) -> Counts:
    return {str(key): int(rng.integers(2, 10)) for key in rng.permutation(list(keys))}


def overlapping(rng: Generator) -> Iterator[Case]:
    for size in (2, 2, 3, 3, 4, 5, 8, 12):
        letters = "".join(rng.permutation(list(ascii_lowercase)))
        yield {"a": counts(rng, letters[:size]), "b": counts(rng, letters[1 : size + 2])}


def extremes(rng: Generator) -> Iterator[Case]:
    yield {"a": counts(rng, "xy"), "b": counts(rng, "z")}
    for scale in (*SCALES, 0.5):
        a = {key: scale * count for key, count in counts(rng, "xyz").items()}
        yield {"a": a, "b": {key: 3 * count for key, count in a.items()}}
    yield {"a": {"x": 1}, "b": {"x": 1}}


def without_length(rng: Generator) -> Iterator[Case]:
    for empty in ({}, {"x": 0}):
        yield from ({"a": empty, "b": counts(rng, "xy")}, {"a": counts(rng, "xy"), "b": empty})
    yield {"a": {}, "b": {}}


def on_shared_keys(a: Counts, b: Counts) -> float:
    return right({key: a[key] for key in a if key in b}, {key: b[key] for key in b if key in a})


_DOT = "dot = sum(a[key] * b[key] for key in a if key in b)\n"

EXERCISE = Exercise(
    name="cosine_distance",
    verify=verify,
    parts=(
        Part("the worked example", 1, examples({"a": {"x": 3, "y": 4}, "b": {"x": 2}})),
        Part("counts that share some keys", 3, overlapping, gate=True),
        Part("nothing shared, or the same direction", 1, extremes),
        Part("counts of length 0", 1, without_length),
        Part("inputs left unchanged", 1, overlapping, unchanged=True),
    ),
    mistakes=(
        Mistake(
            "a similarity is returned",
            "That is the cosine itself, which is largest for texts that are alike. A distance is "
            "smallest for those, so subtract it from 1.",
            behaves_like(lambda a, b: 1 - right(a, b)),
            example=_DOT + "return dot / math.hypot(*a.values()) / math.hypot(*b.values())",
        ),
        Mistake(
            "the lengths leave out keys",
            "Only the dot product may skip the keys that are not shared. Each length takes in all "
            "of its own dict, or any two texts with one trigram in common would be at distance 0.",
            behaves_like(on_shared_keys),
            example=_DOT + "x, y = zip(*[(a[key], b[key]) for key in a if key in b])\n"
            "return 1 - dot / (math.hypot(*x) * math.hypot(*y))",
        ),
        Mistake(
            "a length of 0 is not allowed for",
            "Counts that are empty, or all 0, point in no direction. Test the lengths before you "
            "divide, and return 1 if either is 0.",
            lambda evidence: not all(any(each.values()) for each in evidence.case.values()),
            example=_DOT + "return 1 - dot / math.hypot(*a.values()) / math.hypot(*b.values())",
        ),
    ),
    hints=(
        "You need three sums: the dot product, and the squares of each dict's values. Which of "
        "them needs a key to be in both dicts?",
        "`b.get(key, 0)` gives 0 for a key that `b` lacks. So the dot product is "
        "`sum(a[key] * b.get(key, 0) for key in a)`.",
        "A length is `math.sqrt(sum(count**2 for count in a.values()))`. If either is 0, return "
        "1. Otherwise return `1 - dot / (length_a * length_b)`.",
    ),
    explanation=(
        "The work grows with the keys that are there, and not with the thousands that could be. "
        "`math.hypot` is the square root of a sum of squares. Cosine distance is no metric: it "
        "is half a *squared* distance between unit vectors, and squares break the triangle "
        "inequality. That is why an index is given the unit vectors themselves."
    ),
)
