"""What the checks of the three distances between two points share."""

from collections.abc import Callable, Iterator
from itertools import product
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.random import Generator

from knncourse.checks.answers import require_close
from knncourse.checks.inputs import SCALES, cloud, other_types
from knncourse.geometry.distances import distance_tolerance, norms
from knncourse.judge import Case
from knncourse.judge.shrinker import fewer, rounder

if TYPE_CHECKING:
    from knncourse.figures.picture import Picture

EDGES = "one coordinate, equal points, other scales"
GAPS = "d = np.subtract(a, b, dtype=float)\n"
"""How the examples of mistakes begin."""
SIMPLIFY = (fewer("a", "b", keep=lambda _: 2), rounder("a", "b"))


def random_pairs(rng: Generator) -> Iterator[Case]:
    for d, _ in product((2, 3, 7, 30), range(2)):
        yield {"a": cloud(rng, d, scale=10), "b": cloud(rng, d, scale=10)}


def edge_pairs(rng: Generator) -> Iterator[Case]:
    for d, scale in product((1, 1, 2, 7), SCALES):
        yield {"a": cloud(rng, d, scale=scale), "b": cloud(rng, d, scale=scale)}
    same = cloud(rng, 3)
    yield {"a": same, "b": same.copy()}


def typed_pairs(rng: Generator) -> Iterator[Case]:
    for d in (2, 5, 40):
        for a, b in other_types(rng, (d,), (d,)):
            yield {"a": a, "b": b}


def _difference(case: Case) -> np.ndarray:
    return np.asarray(case["a"], dtype=float) - np.asarray(case["b"], dtype=float)


def verifier(default_p: float) -> Callable[[Case, Any], None]:
    def verify(case: Case, value: Any) -> None:
        expected = float(norms(_difference(case), case.get("p", default_p)))
        require_close(value, expected, distance_tolerance(case["a"], case["b"]), "The distance")

    return verify


def drawer(default_p: float) -> Callable[[Case, Any], "Picture | None"]:
    def draw(case: Case, value: Any) -> "Picture | None":
        if len(case["a"]) != 2 or not isinstance(value, int | float):
            return None
        from knncourse.figures.distances import wrong_distance

        return wrong_distance(case["a"], case["b"], case.get("p", default_p), value)

    return draw
