from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import product
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.random import Generator

from knncourse.checks.answers import as_index_list, as_indices, as_tuple
from knncourse.checks.inputs import SCALES, cloud, examples, grid, other_types
from knncourse.checks.kdtree.ties import tie_mistakes, without_ties
from knncourse.checks.trees import rounder_apart
from knncourse.judge import Case, Evidence, Exercise, Mistake, Part, Verdict, Wrong
from knncourse.judge.display import show
from knncourse.judge.evidence import is_right_once

if TYPE_CHECKING:
    from knncourse.figures.picture import Picture

EXAMPLE = {"points": [[0, 9], [5, 5], [2, 7], [8, 1]], "indices": [0, 2, 3], "axis": 1}
SPLIT = """
i = np.asarray(indices)
x = np.asarray(points)[i, axis]
ordered = i[np.argsort(x)]
m = len(ordered) // 2
return ordered[:m], ordered[m], ordered[m + 1 :]
"""

Split = tuple[list[int], int, list[int]]


def read(case: Case, value: Any) -> Split:
    n = len(case["points"])
    left, median, right = as_tuple(value, "left_indices", "median_index", "right_indices")

    return (
        as_index_list(left, n, "`left_indices`"),
        int(as_indices(median, (), n, "`median_index`")),
        as_index_list(right, n, "`right_indices`"),
    )


def verify(case: Case, value: Any) -> None:
    left, median, right = read(case, value)
    asked, found = np.asarray(case["indices"]).tolist(), Counter([*left, median, *right])
    for row, times in found.items():
        if row not in asked:
            raise Wrong(f"Row {row} is in the result, but it is not one of `indices`.")
        if times > 1:
            raise Wrong(f"Row {row} is in the result {times} times.")
    for row in asked:
        if row not in found:
            raise Wrong(f"Row {row} is one of `indices`, but it is nowhere in the result.")
    values = np.asarray(case["points"], dtype=float)[:, case["axis"]]
    for side, rows, sign in (("left", left, 1), ("right", right, -1)):
        for row in rows:
            if sign * values[row] > sign * values[median]:
                raise Wrong(
                    f"Row {row} is on the {side}, but on axis {case['axis']} it has "
                    f"{show(values[row])}, and the median has {show(values[median])}."
                )
    if abs(len(left) - len(right)) > 1:
        raise Wrong(
            f"The sides have sizes {len(left)} and {len(right)}. They may differ by at most 1."
        )


def all_rows(rng: Generator) -> Iterator[Case]:
    for n, scale in product((3, 4, 7, 10, 41), SCALES):
        yield {"points": cloud(rng, n, 2, scale=scale), "indices": np.arange(n), "axis": 0}


def each_axis(rng: Generator) -> Iterator[Case]:
    for n, d in product((3, 6, 25), (2, 3, 5)):
        for axis in range(d):
            yield {"points": cloud(rng, n, d), "indices": np.arange(n), "axis": axis}


def some_rows(rng: Generator) -> Iterator[Case]:
    for (n, size), axis in product(((5, 3), (6, 4), (9, 9), (60, 30)), (0, 1)):
        yield {"points": cloud(rng, n, 2), "indices": rng.permutation(n)[:size], "axis": axis}


def few_rows(rng: Generator) -> Iterator[Case]:
    for n, d, size in ((1, 2, 1), (2, 2, 2), (4, 2, 1), (4, 2, 2), (9, 2, 2), (6, 1, 5)) * 2:
        yield {"points": cloud(rng, n, d), "indices": rng.permutation(n)[:size], "axis": 0}


def tied_rows(rng: Generator) -> Iterator[Case]:
    for n, side, axis in product((3, 4, 7, 30), (1, 2, 3), (0, 1)):
        yield {"points": grid(rng, n, 2, side=side), "indices": rng.permutation(n), "axis": axis}


def typed_rows(rng: Generator) -> Iterator[Case]:
    for (points,) in other_types(rng, (8, 2)):
        points = without_ties(points)
        yield {"points": points, "indices": list(range(len(points))), "axis": 0}


def arrays_and_lists(rng: Generator) -> Iterator[Case]:
    # On axis 0 the rows fall, so sorting either argument in place is sure to change it.
    points = np.column_stack([np.sort(cloud(rng, 7))[::-1], cloud(rng, 7)])
    for indices in (np.arange(7), np.array([1, 5, 0, 3])):
        yield {"points": points, "indices": indices, "axis": 0}
        yield {"points": points.tolist(), "indices": indices.tolist(), "axis": 0}


def drop_a_row(case: Case) -> Iterator[Case]:
    indices = np.asarray(case["indices"])
    for row in range(len(case["points"])):
        if len(kept := indices[indices != row]):
            points, kept = np.delete(case["points"], row, axis=0), kept - (kept > row)
            yield case | {
                name: new.tolist() if isinstance(case[name], list) else new
                for name, new in (("points", points), ("indices", kept))
            }


def draw(case: Case, value: Any) -> Picture | None:
    from knncourse.figures.kdtree import split_of

    with suppress(Wrong):
        if np.shape(case["points"])[1] == 2 and len(case["points"]) <= 31:
            return split_of(case["points"], case["axis"], *read(case, value))
    return None


def rows_in(case: Case, value: Any) -> list[int]:
    left, median, right = read(case, value)
    return [*left, median, *right]


def looked_up(case: Case, positions: Any) -> list[np.ndarray]:
    return [np.asarray(case["indices"])[np.asarray(part, dtype=int)] for part in positions]


def leaves_the_order(case: Case, value: Any) -> bool:
    return rows_in(case, value) in (list(case["indices"]), sorted(case["indices"]))


def needs_an_odd_number(evidence: Evidence) -> bool:
    def passes(*values: float) -> bool:
        points = np.column_stack([values, values])
        return evidence.passes({"points": points, "indices": np.arange(len(values)), "axis": 0})

    # With twins in the middle, their mean is a coordinate too, so the look-up no longer fails.
    twins = {"points": np.ones((2, 2)), "indices": np.arange(2), "axis": 0}
    is_even = len(evidence.case["indices"]) % 2 == 0
    fails_at_even = evidence.verdict is Verdict.ERROR and is_even and not passes(1, 2, 4, 9)
    return fails_at_even and passes(1, 2, 9) and not evidence.run(twins).verdict


EXERCISE = Exercise(
    name="median_split",
    verify=verify,
    parts=(
        Part("the worked example", 1, examples(EXAMPLE)),
        Part("all the rows, on axis 0", 1, all_rows, gate=True),
        Part("other axes", 1, each_axis),
        Part("some of the rows, in any order", 2, some_rows),
        Part("one or two rows, or one coordinate", 1, few_rows),
        Part("equal coordinates", 2, tied_rows),
        Part("lists and integer arrays", 1, typed_rows),
        Part("inputs left unchanged", 1, arrays_and_lists, unchanged=True),
    ),
    mistakes=(
        Mistake(
            "positions in place of indices",
            "`np.argsort` gives positions within what it sorted: 0, 1, 2 and so on. Turn them "
            "back into rows of `points` with `indices[order]`.",
            is_right_once(looked_up),
            SPLIT.replace("i[np.argsort(x)]", "np.argsort(x)"),
        ),
        Mistake(
            "the indices are not sorted with their points",
            "The indices are cut in the middle without being put in the order of their points. "
            "Sorting the coordinates does not move them: use `np.argsort`, and apply that order "
            "to `indices`.",
            lambda evidence: evidence.always(leaves_the_order),
            SPLIT.replace("i[np.argsort(x)]", "i"),
        ),
        *tie_mistakes(
            rows_in,
            looked_up=SPLIT.replace(
                "i[np.argsort(x)]", "[i[x == value][0] for value in sorted(x)]"
            ),
            compared=SPLIT.replace("ordered[:m],", "i[x < np.sort(x)[m]],"),
        ),
        Mistake(
            "the median is an average",
            "Of an even number of values, `np.median` gives the mean of the middle two, which "
            "is no point's coordinate. Take one of those two points, by its position in order.",
            needs_an_odd_number,
            SPLIT.replace("ordered[m],", "i[x == np.median(x)][0],"),
        ),
    ),
    simplify=(drop_a_row, rounder_apart("points")),
    draw=draw,
    hints=(
        "If the indices were lined up by their points' coordinate on this axis, where in the "
        "line would the median be? What would lie before it, and after it?",
        "With both as arrays, `points[indices, axis]` holds the coordinates that matter, and "
        "`np.argsort` of that gives their order. Those are positions in `indices`, not rows.",
        "Let `ordered = indices[order]` and `middle = len(ordered) // 2`. Return the slice before "
        "`middle`, the entry at it, and the slice after it.",
    ),
    explanation=(
        "The points never move: only their indices are sorted, so each stays tied to its row and "
        "its label. The cut is made by position, not by comparing with the median's value, so "
        "the sides are even however many coordinates are equal. `len // 2` picks the upper of two "
        "middle points, as the book's example does. A full sort is more than is needed: "
        "`np.argpartition` would do, in time proportional to the number of indices."
    ),
)
