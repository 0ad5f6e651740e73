from collections.abc import Iterable, Iterator
from itertools import product
from typing import Any

import numpy as np
from numpy.random import Generator

from knncourse.checks.answers import as_indices
from knncourse.checks.inputs import SCALES, cloud, examples, grid, other_types
from knncourse.checks.scan.selections import selection_mistakes
from knncourse.judge import Case, Evidence, Exercise, Maker, Mistake, Part, Wrong
from knncourse.judge.shrinker import fewer, rounder, smaller

EXAMPLES = (
    {"values": [30, 10, 40, 20], "k": 3},
    {"values": [[30, 10, 40, 20], [7, 8, 6, 5]], "k": 2},
)


def verify(case: Case, value: Any) -> None:
    values = np.asarray(case["values"])
    expected = np.argsort(values, kind="stable")[..., : case["k"]]
    chosen = as_indices(value, expected.shape, values.shape[-1], "The array of indices", expected)
    for number, (row, got, right) in enumerate(
        zip(*np.atleast_2d(values, chosen, expected), strict=True)
    ):
        subject = f"In row {number}, the indices" if values.ndim == 2 else "The indices"
        if len(set(got)) < len(got):
            raise Wrong(f"{subject} include {np.bincount(got).argmax()} more than once.", expected)
        if not np.array_equal(np.sort(row[got]), row[right]):
            raise Wrong(f"{subject} are not those of the smallest values.", expected)
        if not np.array_equal(row[got], row[right]):
            raise Wrong(
                f"{subject} are the right ones, but the smallest must come first.", expected
            )


def single_rows(rng: Generator) -> Iterator[Case]:
    for n, k in ((4, 2), (5, 2), (9, 4), (20, 3), (60, 11)) * 3:
        yield {"values": cloud(rng, n), "k": k}


def tables(rng: Generator) -> Iterator[Case]:
    for m, n, k in ((2, 4, 2), (3, 3, 2), (7, 4, 3), (5, 40, 6)):
        yield {"values": cloud(rng, m, n), "k": k}


def tied(rng: Generator) -> Iterator[Case]:
    yield {"values": np.array([1.0, 1, 5]), "k": 2}
    yield {"values": np.zeros(4), "k": 3}
    for shape, k in product(((12,), (40,), (3, 12), (3, 40)), (2, 5, 9)):
        yield {"values": grid(rng, *shape), "k": k}


def extremes(rng: Generator) -> Iterator[Case]:
    for (shape, k), scale in product((((4,), 1), ((3, 3), 1), ((1, 5), 3), ((20,), 6)), SCALES):
        yield {"values": cloud(rng, *shape, scale=scale), "k": k}
    for shape, k in (((3,), 3), ((1,), 1), ((2, 6), 6), ((2, 1), 1), ((9,), 8)):
        yield {"values": cloud(rng, *shape), "k": k}
    # NumPy's partition happens to sort short arrays, so it takes long ones to tell.
    for shape, k in (((1000,), 300), ((2000,), 400), ((4, 1500), 300), ((30, 400), 60)):
        yield {"values": cloud(rng, *shape), "k": k}


def typed(rng: Generator) -> Iterator[Case]:
    for arguments in other_types(rng, (9,), (2, 20)):
        yield from ({"values": values, "k": 4} for values in arguments)


def both_shapes(rng: Generator) -> Iterator[Case]:
    yield from single_rows(rng)
    yield from tables(rng)


def fewer_rows(case: Case) -> Iterable[Case]:
    return fewer("values")(case) if np.ndim(case["values"]) == 2 else ()


def knows_only_a_row(evidence: Evidence) -> bool:
    def passes(cases: Maker) -> bool:
        return all(map(evidence.passes, cases(np.random.default_rng(0))))

    return np.ndim(evidence.case["values"]) == 2 and passes(single_rows) and not passes(tables)


def by_row(lines: str) -> str:
    return (
        "if np.ndim(values) == 2:\n"
        "    return [k_smallest(row, k) for row in values]\n"
        f"d = list(values)\n{lines}\nreturn i"
    )


EXERCISE = Exercise(
    name="k_smallest",
    verify=verify,
    parts=(
        Part("the worked examples", 1, examples(*EXAMPLES)),
        Part("a single row", 1, single_rows, gate=True),
        Part("a table of rows", 2, tables),
        Part("equal values", 1, tied),
        Part("k from 1 to n, a table of one row, other scales", 1, extremes, seconds=5),
        Part("lists and integer arrays", 1, typed),
        Part("inputs left unchanged", 1, both_shapes, unchanged=True),
    ),
    mistakes=(
        Mistake(
            "only a single row works",
            "In a table, `[:k]` and `values[indices]` pick rows, not places within each row. Use "
            "`[..., :k]`, `axis=-1` and `np.take_along_axis`, or treat the rows one by one.",
            knows_only_a_row,
            "return np.argsort(values)[:k]",
        ),
        *selection_mistakes(lambda case, value: (np.asarray(case["values"], float), value), by_row),
    ),
    simplify=(
        fewer_rows,
        smaller("k"),
        fewer("values", axis=-1, keep=lambda case: case["k"]),
        rounder("values"),
    ),
    hints=(
        "You did this for one row in `scan_one`. Given a table, along which axis does "
        "`np.argsort` work?",
        "`[:k]` keeps the first k rows of a table, but you want the first k of each row. What "
        "does `[..., :k]` do to a table, and to a single row?",
        "`np.argsort`, then `[..., :k]`, is a full answer. For a faster one, take the first k of "
        "`np.argpartition(values, k - 1)`, fetch their values with `np.take_along_axis`, and "
        "reorder those k indices by the `np.argsort` of their values.",
    ),
    explanation=(
        "The sort alone earns full marks. The last three lines are the faster way when k is much "
        "less than n. `np.argpartition` puts the indices of the k smallest in front, in no "
        "particular order, so they are then sorted among themselves. `order` holds positions "
        "within `chosen`, and the last line turns them back into positions within `values`."
    ),
)
