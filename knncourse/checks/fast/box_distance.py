from collections.abc import Callable, Iterator
from itertools import accumulate, product
from typing import Any

import numpy as np
from numpy.random import Generator

from knncourse.checks.answers import require_close
from knncourse.checks.fast.harness import box
from knncourse.checks.fast.kernels import (
    LIBRARIES,
    Reduce,
    compiled_parts,
    compiling_mistakes,
    reduced,
    reducing_mistakes,
    replaying,
)
from knncourse.checks.inputs import SCALES, cloud, examples, grid
from knncourse.judge import Case, Exercise, Mistake, Part, behaves_like
from knncourse.judge.shrinker import fewer, rounder

EXAMPLE = {"low": np.zeros(2), "high": np.full(2, 2.0), "query": np.array([5.0, -4.0]), "p": 2.0}
BOX = """
total = 0.0
for a in range(len(query)):
    gap = max(low[a] - query[a], query[a] - high[a], 0.0)
    total = add_gap(total, gap, p)
return total
"""
GAP = "max(low[a] - query[a], query[a] - high[a], 0.0)"


def to_box(low: np.ndarray, high: np.ndarray, query: np.ndarray) -> np.ndarray:
    return query - np.clip(query, low, high)


def answer(reduce: Reduce = reduced, gaps: Callable[..., Any] = to_box) -> Callable[..., Any]:
    return lambda low, high, query, p, **_: reduce(gaps(low, high, query), p)


def verify(case: Case, value: Any) -> None:
    expected = answer()(**case)
    require_close(value, expected, 1e-9 * expected, "The reduced distance")


def past_a_corner(rng: Generator) -> Iterator[Case]:
    for d, scale, _ in product((2, 3, 8), SCALES, range(3)):
        low, high = np.sort(cloud(rng, 2, d, scale=scale), axis=0)
        beyond = np.abs(cloud(rng, d, scale=scale))
        query = np.where(rng.random(d) < 0.5, low - beyond, high + beyond)
        yield {"low": low, "high": high, "query": query, "p": 2.0}


def beside_a_wall(rng: Generator) -> Iterator[Case]:
    for case in past_a_corner(rng):
        axis = rng.integers(len(case["query"]))
        case["query"][axis] = rng.uniform(case["low"][axis], case["high"][axis])
        yield case


def anywhere(rng: Generator) -> Iterator[Case]:
    # Beyond each wall, on it and between the two, on both axes.
    for query in product((5.0, 1.0, -4.0, 0.0, 2.0), repeat=2):
        yield EXAMPLE | {"query": np.array(query)}
    for d in (2, 1, 3, 6):
        for _ in range(6):
            low, high = np.sort(grid(rng, 2, d, side=7), axis=0)
            yield {"low": low, "high": high, "query": grid(rng, d, side=7), "p": 2.0}
        low, high = np.sort(cloud(rng, 2, d), axis=0)
        yield {"low": low, "high": high, "query": (low + high) / 2, "p": 2.0}


def every_p(rng: Generator) -> Iterator[Case]:
    cases = (*past_a_corner(rng), *beside_a_wall(rng))
    return (case | {"p": p} for case in cases[::3] for p in (1.0, np.inf, 2.0))


def every_p_anywhere(rng: Generator) -> Iterator[Case]:
    return (case | {"p": p} for case in anywhere(rng) for p in (2.0, 1.0, np.inf))


def stale_gaps(low: np.ndarray, high: np.ndarray, query: np.ndarray) -> np.ndarray:
    gaps = to_box(low, high, query)
    return np.array(list(accumulate(gaps, lambda last, gap: gap or last)))


def draw(case: Case, value: Any) -> Any:
    from knncourse.figures.fast import query_and_box

    is_flat = len(case["query"]) == 2
    return query_and_box(case["low"], case["high"], case["query"]) if is_flat else None


def with_gaps(*rules: Callable[..., Any]) -> Any:
    return behaves_like(*(answer(gaps=rule) for rule in rules))


EXERCISE = Exercise(
    name="box_distance",
    verify=verify,
    harness=box,
    replay=replaying("box_distance{how}({low}, {high}, {query}, {p})"),
    draw=draw,
    libraries=LIBRARIES,
    parts=(
        Part("the worked example", 1, examples(EXAMPLE)),
        Part("a query beyond a corner", 2, past_a_corner, gate=True),
        Part("a query beside a wall", 2, beside_a_wall),
        Part("p = 1 and inf, with inputs left unchanged", 1, every_p, unchanged=True),
        Part("on a wall, inside the box, one coordinate", 1, every_p_anywhere, unchanged=True),
        *compiled_parts(every_p),
    ),
    mistakes=(
        Mistake(
            "a gap is counted where there is none",
            "Along an axis on which the query lies between `low` and `high`, the nearest point of "
            "the box is level with it. The gap there is 0, not the distance to the nearer wall.",
            with_gaps(lambda low, high, query: np.maximum(low - query, query - high)),
            BOX.replace(GAP, "min(abs(query[a] - low[a]), abs(query[a] - high[a]))"),
        ),
        Mistake(
            "a gap is left over from the axis before",
            "When the query lies between `low` and `high`, your gap keeps its last value. There "
            "are three cases on every axis: below, above, and between, where the gap is 0.",
            with_gaps(stale_gaps),
            BOX.replace("total = 0.0", "total = gap = 0.0").replace(GAP, f"{GAP} or gap"),
        ),
        Mistake(
            "measured to the centre",
            "Points near the box's edge are closer than its centre is, so a search would skip "
            "them wrongly. Measure to the nearest point of the box.",
            with_gaps(lambda low, high, query: query - (low + high) / 2),
            BOX.replace(GAP, "query[a] - (low[a] + high[a]) / 2"),
        ),
        *reducing_mistakes(answer, BOX),
        *compiling_mistakes(BOX),
    ),
    simplify=(
        fewer("low", "high", "query", keep=lambda _: 2),
        rounder("low", "high", "query"),
    ),
    hints=(
        "Take one axis. The box runs from 2 to 5. How far from it is a query at 1? At 3? At 9?",
        "Of `low[axis] - query[axis]` and `query[axis] - high[axis]`, at most one is positive, and "
        "that one is the gap. What is the gap if neither is?",
        "Start with `total = 0.0`. For each axis, the gap is the `max` of those two differences "
        "and 0.0; then `total = add_gap(total, gap, p)`.",
    ),
    explanation=(
        "The nearest point of a box can be chosen one axis at a time: keep the query's coordinate "
        "if it is within the box's range, and otherwise take the nearer end. `max` of three "
        "numbers covers all the cases with no `if` for the processor to guess. No point in the box "
        "has a smaller gap on any axis, so the result is a lower bound for all of them."
    ),
)
