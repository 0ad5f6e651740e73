from collections.abc import Callable, Iterator
from itertools import product
from typing import Any

import numpy as np
from numpy.random import Generator

from knncourse.checks.answers import as_indices
from knncourse.checks.fast.harness import UNWRITTEN, positions
from knncourse.checks.fast.kernels import LIBRARIES, compiled_parts, compiling_mistakes, replaying
from knncourse.checks.inputs import SCALES, cloud, examples, grid
from knncourse.judge import Case, Evidence, Exercise, Malformed, Mistake, Part, Wrong
from knncourse.judge.evidence import same
from knncourse.judge.shrinker import fewer, rounder

EXAMPLE = {"values": np.array([7.0, 2.0, 5.0, 1.0]), "limit": 5.0, "room": 4}
BELOW = """
count = 0
for j in range(len(values)):
    if values[j] < limit:
        out[count] = j; count += 1
return count
"""


def verify(case: Case, value: Any) -> None:
    below = np.flatnonzero(case["values"] < case["limit"])
    expected, (count, out) = (len(below), below), pair(value)
    if as_indices(count, (), case["room"] + 1, "The count", expected) != len(below):
        raise Wrong(f"The count is {count}, not {len(below)}.", expected)
    if not np.array_equal(out[: len(below)], below):
        raise Wrong(f"`out` should begin with {below.tolist()}.", expected)


def pair(value: Any) -> tuple[Any, np.ndarray]:
    match value:
        case (count, np.ndarray(ndim=1) as out):
            return count, out
    raise Malformed("`out` should still be a row of positions.")


def random_values(rng: Generator) -> Iterator[Case]:
    for n, scale, _ in product((3, 5, 9, 40), SCALES, range(2)):
        values = cloud(rng, n, scale=scale)
        yield {
            "values": values,
            "limit": float(np.sort(values)[n // 2 :][:2].mean()),
            "room": n + 3,
        }


def ties(rng: Generator) -> Iterator[Case]:
    for n in (2, 3, 6, 6, 20, 70):
        values = grid(rng, n)
        yield {"values": values, "limit": float(rng.choice(values)), "room": n}


def all_or_none(rng: Generator) -> Iterator[Case]:
    for n, limit in product((1, 3, 0, 17), (np.inf, -99.0)):
        yield {"values": cloud(rng, n), "limit": limit, "room": n}


def selects(rule: Callable[[np.ndarray, float], np.ndarray]) -> Callable[[Evidence], bool]:
    """Fits a kernel that lists what `rule` gives, whatever it leaves in the rest of `out`."""

    def holds(case: Case, value: Any) -> bool:
        count, out = value
        return np.array_equal(out[:count], rule(case["values"], case["limit"]))

    return lambda evidence: evidence.always(holds)


def stays_in_place(evidence: Evidence) -> bool:
    return same(pair(evidence.run(EXAMPLE).value)[1][1::2], [1, 3])


EXERCISE = Exercise(
    name="positions_below",
    verify=verify,
    harness=positions,
    replay=replaying(
        f"out = np.full({{room}}, {UNWRITTEN})\n"
        "positions_below{how}({values}, {limit}, out), out"
    ),
    libraries=LIBRARIES,
    parts=(
        Part("the worked example", 1, examples(EXAMPLE)),
        Part("random values", 2, random_values, gate=True),
        Part("values equal to the limit, and inputs left unchanged", 2, ties, unchanged=True),
        Part("all of them, none of them, and no values", 2, all_or_none),
        *compiled_parts(random_values),
    ),
    mistakes=(
        Mistake(
            "it stops at the first value that fails",
            "The values are in no order, so a small one can follow a large one. Look at them all.",
            selects(lambda values, limit: np.flatnonzero(np.cumprod(values < limit))),
            BELOW.replace("return", "    else: break\nreturn"),
        ),
        Mistake(
            "the positions are not packed at the front",
            "Position j is stored at `out[j]`, which leaves holes. Store it at `out[count]`, the "
            "first place not yet used.",
            stays_in_place,
            BELOW.replace("out[count]", "out[j]"),
        ),
        *compiling_mistakes(BELOW),
    ),
    simplify=(fewer("values"), rounder("values")),
    hints=(
        "You need two counters: one for the value that you are looking at, and one for how many "
        "have passed. Which of them says where in `out` to write?",
        "With an `if`: when `values[j] < limit`, store j at `out[count]` and add 1 to `count`. "
        "That passes. To do without the `if`, ask what harm it does to store a j that fails.",
        "None, since the next j overwrites it. So always do `out[count] = j`, and then "
        "`count += values[j] < limit`: True counts as 1. Return `count`.",
    ),
    explanation=(
        "Every position is written at the first free place, but the place is kept only if the "
        "value passes. The comparison has become a number to add, so there is no branch to guess "
        "and the time does not depend on the data. `count` never exceeds `j`, so the write is "
        "always within `out`."
    ),
)
