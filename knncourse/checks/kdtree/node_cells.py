from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import product
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.random import Generator

from knncourse.checks.answers import as_floats
from knncourse.checks.inputs import SCALES, cloud, examples, grid
from knncourse.checks.kdtree import harness
from knncourse.checks.trees import fewer_nodes, plant, replay_on_tree, rounder_apart
from knncourse.geometry.nodes import name_of
from knncourse.geometry.trees import Box, cells, lineage, tree_of
from knncourse.judge import Case, Evidence, Exercise, Malformed, Mistake, Part, Wrong
from knncourse.judge.display import show

if TYPE_CHECKING:
    from knncourse.figures.picture import Picture

EXAMPLE = plant([[4.5, 2.0], [1.0, 7.0]]) | {"low": [0, 0], "high": [10, 10]}
CELLS = """
found = {}
def visit(node, lo, hi):
    if node is None:
        return
    found[node.index] = (lo, hi)
    left_hi, right_lo = hi.copy(), lo.copy()
    left_hi[node.axis] = right_lo[node.axis] = node.point[node.axis]
    visit(node.left, lo, left_hi)
    visit(node.right, right_lo, hi)
low, high = np.asarray(low, dtype=float), np.asarray(high, dtype=float)
visit(root, low, high)
return found
"""


def expected_cells(case: Case) -> dict[int, Box]:
    tree = tree_of(case)
    boxes = cells(tree, case["low"], case["high"])
    return {entry.row: boxes[place] for place, entry in tree.items()}


def read_cell(case: Case, value: Any, row: int) -> np.ndarray:
    return as_floats(value[row], (2, len(case["low"])), f"The `(low, high)` of index {row}")


def verify(case: Case, value: Any) -> None:
    expected = expected_cells(case)
    if not isinstance(value, dict):
        raise Malformed("The result should be a dict, `{node.index: (low, high)}`.", expected)
    for key in value:
        if key not in expected:
            raise Malformed(f"The key {show(key)} is not the index of a node.", expected)
    boxes = {row: read_cell(case, value, row) for row in value}
    for row, box in expected.items():
        node = f"`{name_of(list(case['rows']).index(row) + 1)}`, index {row},"
        if row not in value:
            raise Wrong(f"{node} has no cell.", expected)
        if not np.array_equal(got := boxes[row], box):
            raise Wrong(
                f"The cell of {node} should run from {show(box[0])} to {show(box[1])}, not from "
                f"{show(got[0])} to {show(got[1])}.",
                expected,
            )


def boxed(points: np.ndarray, upper: bool = True) -> Case:
    margin = np.abs(points).max() or 1
    return plant(points, upper) | {"low": points.min(0) - margin, "high": points.max(0) + margin}


def in_the_plane(rng: Generator) -> Iterator[Case]:
    for turn, (n, scale) in enumerate(product((3, 2, 4, 7, 20), SCALES)):
        yield boxed(cloud(rng, n, 2, scale=scale), upper=turn % 2 == 0)


def other_trees(rng: Generator) -> Iterator[Case]:
    yield {"points": np.empty((0, 2)), "rows": [], "low": np.zeros(2), "high": np.ones(2)}
    for n, d in product((1, 6, 19), (2, 1, 3)):
        yield boxed(cloud(rng, n, d))
        yield boxed(grid(rng, n, d, side=3), upper=False)
    yield plant(cloud(rng, 9, 2)) | {"low": np.full(2, -np.inf), "high": np.full(2, np.inf)}


def typed_corners(rng: Generator) -> Iterator[Case]:
    tree = plant(rng.uniform(1, 9, (5, 2)))
    yield tree | {"low": [0.0, 0.5], "high": [10.0, 9.5]}
    yield tree | {"low": [0, 1], "high": [10, 9]}
    for dtype in (np.int64, np.uint8, np.float32):
        yield tree | {"low": np.array([0, 1], dtype), "high": np.array([10, 9], dtype)}


def draw(case: Case, value: Any) -> Picture | None:
    from knncourse.figures.kdtree import wrong_cell

    is_finite = np.isfinite([case["low"], case["high"]]).all()
    if not isinstance(value, dict) or len(case["low"]) != 2 or not is_finite:
        return None
    for place, entry in tree_of(case).items():
        try:
            got = read_cell(case, value, entry.row)
        except (Wrong, KeyError):
            return None
        if not np.array_equal(got, expected_cells(case)[entry.row]):
            is_drawable = np.abs(got).max() < 1e100 and len(case["points"]) <= 31
            box = (case["low"], case["high"])
            return wrong_cell(tree_of(case), box, place, got) if is_drawable else None
    return None


def each_cell_is(rule: Callable[[Case, int], Any]) -> Callable[[Evidence], bool]:
    """Fits code that gives the root's two children and their children these cells."""

    def fits(evidence: Evidence) -> bool:
        case = boxed(cloud(np.random.default_rng(0), 7, 2))
        value = evidence.answer_to(case)
        return evidence.is_wrong and all(
            np.array_equal(value.get(row), rule(case, place))
            for place, row in enumerate(case["rows"][1:], start=2)
        )

    return fits


def cut(case: Case, places: list[int], on_every_axis: bool = False) -> np.ndarray:
    """The root's cell, cut as on the way into each of these places."""
    tree, box = tree_of(case), np.array([case["low"], case["high"]])
    for place in places:
        point, _, axis = tree[place // 2]
        moved = slice(None) if on_every_axis else axis
        box[1 - place % 2, moved] = point[moved]
    return box


def shares_corners(evidence: Evidence) -> bool:
    case = boxed(cloud(np.random.default_rng(0), 3, 2))
    value = evidence.answer_to(case)
    root, left, right = as_floats([value.get(row) for row in case["rows"]], (3, 2, 2))
    cut_at = case["points"][case["rows"][0], 0]
    is_flattened = any(np.all(child[:, 0] == cut_at) for child in (left, right))
    is_disturbed = cut_at in root[:, 0]
    is_changed = bool(evidence.run(case).changed)
    return evidence.is_wrong and (is_changed or is_flattened or is_disturbed)


def cuts_one_child_twice(evidence: Evidence) -> bool:
    case = boxed(cloud(np.random.default_rng(0), 3, 2))
    value, expected = evidence.answer_to(case), expected_cells(case)
    is_right = [np.array_equal(value.get(row), expected[row]) for row in case["rows"]]
    is_flat = any(np.array_equal(value.get(row), cut(case, [2, 3])) for row in case["rows"])
    return evidence.is_wrong and is_flat and is_right[0] and sum(is_right) == 2


EXERCISE = Exercise(
    name="node_cells",
    verify=verify,
    harness=harness.on_tree,
    replay=replay_on_tree("node_cells"),
    parts=(
        Part("the worked example", 1, examples(EXAMPLE)),
        Part("random trees in the plane", 3, in_the_plane, gate=True),
        Part("other dimensions, ties, endless cells and no tree", 2, other_trees),
        Part("corners as lists and integer arrays", 1, typed_corners),
        Part("inputs left unchanged", 1, in_the_plane, unchanged=True),
    ),
    mistakes=(
        Mistake(
            "some nodes have no cell",
            "Every node has a cell, whether it has children or not. If each recursive call "
            "returns a dict, merge both of them into your own.",
            lambda evidence: evidence.value.keys() < expected_cells(evidence.case).keys(),
            CELLS.replace("    found[", "    if node.left: found["),
        ),
        Mistake(
            "earlier cuts are forgotten",
            "Each cell here is the whole box, cut once. A child's cell is part of its parent's "
            "cell, so pass the parent's corners down, not the root's.",
            each_cell_is(lambda case, place: cut(case, [place])),
            CELLS.replace("= (lo, hi)", "= (lo, hi); lo, hi = low, high"),
        ),
        Mistake(
            "the whole corner is moved",
            "A cut is a plane, so it moves one coordinate of a corner: that on `node.axis`. The "
            "others stay as the parent has them.",
            each_cell_is(lambda case, place: cut(case, lineage(place)[1:], on_every_axis=True)),
            CELLS.replace("[node.axis]", "[:]"),
        ),
        Mistake(
            "a child gets its sibling's cut too",
            "One child has both corners moved to the cut, so its cell has no width. Each child "
            "gets one moved corner, in a copy of its own, and the other just as its parent has it.",
            cuts_one_child_twice,
            CELLS.replace("right_lo, hi)", "right_lo, left_hi)"),
        ),
        Mistake(
            "cells share their corners",
            "`left_high = high` is a second name for the same array, so moving one cell's corner "
            "moves the other's. Take a `.copy()` before you change a coordinate. Of an array, "
            "`high[:]` is not a copy.",
            shares_corners,
            CELLS.replace(".copy()", ""),
        ),
    ),
    simplify=(
        lambda case: fewer_nodes()(case) if len(case["points"]) else (),
        rounder_apart("points", "low", "high"),
    ),
    draw=draw,
    hints=(
        "The root's cell is given. Its left child's cell differs from it in just one number. "
        "Which corner is that number in, and on which axis?",
        "The left child keeps `low`, and its `high` is the parent's with one coordinate moved to "
        "the cut, `root.point[root.axis]`. For the right child it is `low` that moves.",
        "Return `{}` for `None`. Otherwise make float copies of the corners, move one coordinate "
        "in each copy, and merge `{root.index: (low, high)}` with what the two recursive calls "
        "return.",
    ),
    explanation=(
        "A node does not store its cell, because the cell follows from the cuts above it. Each "
        "step down moves one side of the box. The corners are copied before they are changed, "
        "since the parent and the sibling still need theirs, and they are floats, since an "
        "integer array would round the cut."
    ),
)
