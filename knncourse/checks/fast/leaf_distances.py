from collections.abc import Callable, Iterator
from itertools import product
from typing import Any

import numpy as np
from numpy.random import Generator

from knncourse.checks.answers import require_close
from knncourse.checks.fast.harness import UNWRITTEN, leaf
from knncourse.checks.fast.kernels import (
    LIBRARIES,
    Reduce,
    compiled_parts,
    compiling_mistakes,
    reduced,
    reducing_mistakes,
    replaying,
)
from knncourse.checks.inputs import SCALES, cloud, examples
from knncourse.judge import Case, Evidence, Exercise, Mistake, Part, behaves_like
from knncourse.judge.shrinker import rounder, smaller

COLUMNS = np.array([[9.0, 3.0, 1.0], [9.0, 4.0, 1.0]])
RUBBISH = {"rubbish": float(UNWRITTEN)}
EXAMPLE = {"columns": COLUMNS, "start": 1, "query": np.zeros(2), "p": 2.0, "size": 2} | RUBBISH
LEAF = """
for j in range(len(out)):
    total = 0.0
    for a in range(len(query)):
        gap = columns[a, start + j] - query[a]
        total = add_gap(total, gap, p)
    out[j] = total
"""


def answer(reduce: Reduce = reduced) -> Callable[..., Any]:
    return lambda columns, start, query, p, size, **_: reduce(
        columns[:, start : start + size] - query[:, None], p
    )


def verify(case: Case, value: Any) -> None:
    expected = answer()(**case)
    require_close(value, expected, 1e-9 * expected, "`out`")


def leaves(rng: Generator, *shapes: tuple[int, int, int, int]) -> Iterator[Case]:
    for (d, n, start, size), scale in product(shapes, SCALES):
        columns, query = cloud(rng, d, n, scale=scale), cloud(rng, d, scale=scale)
        yield {"columns": columns, "start": start, "query": query, "p": 2.0, "size": size} | RUBBISH


def whole_tables(rng: Generator) -> Iterator[Case]:
    return leaves(rng, (2, 3, 0, 3), (2, 2, 0, 2), (3, 4, 0, 4), (8, 37, 0, 37))


def inner_leaves(rng: Generator) -> Iterator[Case]:
    return leaves(rng, (2, 4, 1, 2), (2, 4, 2, 2), (3, 5, 0, 2), (5, 60, 11, 35))


def thin_leaves(rng: Generator) -> Iterator[Case]:
    yield from leaves(rng, (1, 4, 0, 4), (3, 1, 0, 1), (2, 3, 3, 0))
    yield EXAMPLE | {"rubbish": np.nan}


def every_p(rng: Generator) -> Iterator[Case]:
    return (case | {"p": p} for case in whole_tables(rng) for p in (1.0, np.inf, 2.0))


def every_p_and_leaf(rng: Generator) -> Iterator[Case]:
    yield from every_p(rng)
    # `max` would hide rubbish that is below 0.
    for case, p in product(leaves(rng, (3, 6, 2, 3)), (1.0, np.inf)):
        yield case | {"p": p, "rubbish": 1e30}


def running_on(gaps: np.ndarray, p: float) -> np.ndarray:
    return (np.maximum if p == np.inf else np.add).accumulate(reduced(gaps, p))


def uncleared(rubbish: float, **case: Any) -> np.ndarray:
    return (np.maximum if case["p"] == np.inf else np.add)(rubbish, answer()(**case))


def keeps_nan(evidence: Evidence) -> bool:
    return np.isnan(evidence.case["rubbish"]) and evidence.passes(evidence.case | RUBBISH)


def writes_nothing(evidence: Evidence) -> bool:
    return evidence.is_wrong and bool(np.all(np.equal(evidence.value, UNWRITTEN)))


EXERCISE = Exercise(
    name="leaf_distances",
    verify=verify,
    harness=leaf,
    replay=replaying(
        "out = np.full({size}, {rubbish})\n"
        "leaf_distances{how}({columns}, {start}, {query}, {p}, out)\nout"
    ),
    libraries=LIBRARIES,
    parts=(
        Part("the worked example", 1, examples(EXAMPLE)),
        Part("a leaf that holds all the points", 1, whole_tables, gate=True),
        Part("a leaf among others", 2, inner_leaves),
        Part("one coordinate, one point or none, any rubbish in `out`", 1, thin_leaves),
        Part("p = 1 and inf, with inputs left unchanged", 2, every_p_and_leaf, unchanged=True),
        *compiled_parts(every_p),
    ),
    mistakes=(
        Mistake(
            "`out` is never written",
            "`out = ...` only points the name at a new array, and a returned value is ignored. "
            "The caller sees what you store in its array: `out[j] = ...`.",
            writes_nothing,
            f"out = np.zeros(len(out)){LEAF}",
        ),
        Mistake(
            "`out` is not cleared first",
            "`out` arrives holding rubbish, and the gaps are added on top. Set each entry to 0.0 "
            "before the first axis.",
            behaves_like(uncleared),
            LEAF.replace("0.0", "out[j]"),
        ),
        Mistake(
            "`out` is cleared by arithmetic",
            "The rubbish can be nan, and nan times 0 is still nan. Store 0.0 in each entry.",
            keeps_nan,
            LEAF.replace("0.0", "out[j] * 0"),
        ),
        Mistake(
            "one total runs on through all the points",
            "Each distance includes those before it. Start again from 0.0 for every point.",
            behaves_like(answer(running_on)),
            "total = 0.0" + LEAF.replace("    total = 0.0\n", ""),
        ),
        Mistake(
            "`add_gap` is given whole arrays",
            "It takes one total and one gap, both single numbers. Loop over the points as well as "
            "the axes: in a kernel that is the fast way.",
            lambda evidence: (
                evidence.reply.error == "ValueError"
                and evidence.case["p"] == np.inf
                and evidence.passes(evidence.case | {"size": 1})
            ),
            "out[:] = 0\n"
            "for a in range(len(query)):\n"
            "    out[:] = add_gap(out, columns[a, start : start + len(out)] - query[a], p)",
        ),
        *reducing_mistakes(answer, LEAF),
        *compiling_mistakes(LEAF),
    ),
    simplify=(smaller("size"), rounder("columns", "query")),
    hints=(
        "Which entry of `columns` holds the coordinate along `axis` of the leaf's j-th point? And "
        "which argument tells you how many points the leaf has?",
        "Let `out[j]` be the running total for point j. Set them all to 0.0, and then go through "
        "the axes, taking one more gap into every total.",
        "Inside `for axis in range(len(query))`, take `column = columns[axis, start:]`. Then, for "
        "each j, `out[j] = add_gap(out[j], column[j] - query[axis], p)`.",
    ),
    explanation=(
        "The loop over points is innermost, so it reads numbers that lie side by side, and no turn "
        "depends on the one before. The compiler can then do several turns in one instruction. "
        "Slicing `column` first matters too: `start + j` might be negative for all the compiler "
        "knows, and it would have to allow for that on every turn."
    ),
)
