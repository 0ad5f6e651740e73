from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from knncourse.checks.answers import as_index_list, as_list
from knncourse.checks.inputs import examples
from knncourse.judge import Case, Evidence, Exercise, Mistake, Part, Wrong, behaves_like
from knncourse.judge.shrinker import fewer


def right(cells: ArrayLike, count: int) -> list[list[int]]:
    return [np.flatnonzero(np.equal(cells, cell)).tolist() for cell in range(count)]


def verify(case: Case, value: Any) -> None:
    expected = right(**case)
    for cell, got in enumerate(as_list(value, expected=expected, length=case["count"])):
        what = f"The list for cell {cell}"
        if sorted(as_index_list(got, len(case["cells"]), what, expected)) != expected[cell]:
            raise Wrong(f"{what} should hold the points {expected[cell]}.", expected)


def all_in_use(rng: Generator) -> Iterator[Case]:
    for n, count in ((3, 2), (4, 2), (5, 3), (7, 3), (9, 4), (40, 6)) * 2:
        yield {"cells": rng.permutation(n) % count, "count": count}


def some_empty(rng: Generator) -> Iterator[Case]:
    for case in all_in_use(rng):
        yield {"cells": 2 * case["cells"] + 1, "count": 2 * case["count"] + 1}


def leaves_out_empty_cells(evidence: Evidence) -> bool:
    is_short = len(as_list(evidence.reply.value)) < evidence.case["count"]
    return is_short and all(
        len(as_list(reply.value)) == len({*case["cells"]})
        for case, reply in evidence.samples(some_empty)
    )


EXERCISE = Exercise(
    name="inverted_lists",
    verify=verify,
    parts=(
        Part("the worked example", 1, examples({"cells": [2, 0, 2, 2, 0], "count": 4})),
        Part("cells that all have points", 2, all_in_use, gate=True),
        Part("empty cells", 1, some_empty),
        Part("inputs left unchanged", 1, all_in_use, unchanged=True),
    ),
    mistakes=(
        Mistake(
            "all the cells share one list",
            "`[[]] * count` makes one list, and names it `count` times, so every point lands in "
            "every cell. Make a new list for each: `[[] for _ in range(count)]`.",
            behaves_like(lambda cells, count: [range(len(cells))] * count),
            example="lists = [[]] * count\n"
            "for i, cell in enumerate(cells):\n    lists[cell].append(i)\nreturn lists",
        ),
        Mistake(
            "empty cells are left out",
            "A search finds a cell's list by the cell's number. If an empty one is left out, the "
            "rest have the wrong numbers. Make a list for each cell in `range(count)`.",
            leaves_out_empty_cells,
            example="return [np.flatnonzero(np.asarray(cells) == c) for c in np.unique(cells)]",
        ),
    ),
    simplify=(fewer("cells", keep=lambda _: 2),),
    hints=(
        "Think of sorting letters into pigeonholes. What must be there before the first letter?",
        "Begin with an empty list for each cell, `[[] for _ in range(count)]`. Then go through "
        "the points once.",
        "`for index, cell in enumerate(cells)` gives each point with its cell. Append the index "
        "to `lists[cell]`.",
    ),
    explanation=(
        "One pass puts each point in its place, however many cells there are. A text search "
        "engine keeps the same structure, with a list of documents for each word. Lesson 9's "
        "search could keep a list of names for each trigram, and skip those that share none."
    ),
)
