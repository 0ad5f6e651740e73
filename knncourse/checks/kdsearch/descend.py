from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import product
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.random import Generator

from knncourse.checks.inputs import SCALES, cloud, examples, grid
from knncourse.checks.kdsearch import harness, traps
from knncourse.checks.trees import (
    DOCSTRING_POINTS,
    fewer_nodes,
    plant,
    replay_on_tree,
    rounder_apart,
    way_down,
)
from knncourse.geometry.trees import tree_of
from knncourse.judge import Case, Exercise, Malformed, Mistake, Part, Wrong, behaves_like
from knncourse.judge.display import show

if TYPE_CHECKING:
    from knncourse.figures.picture import Picture

NODES = "nodes with index"
EXAMPLE = plant(DOCSTRING_POINTS) | {"target": [4, 0]}
DESCENT = """
path, node = [], root
while node is not None:
    path.append(node)
    node = node.left if target[node.axis] < node.point[node.axis] else node.right
return path
"""


def expected_rows(points: np.ndarray, rows: list[int], target: Any) -> list[int]:
    return [rows[place - 1] for place in way_down(points, rows, target)]


def read(value: Any) -> list[int] | None:
    rows = value.get(NODES) if isinstance(value, dict) else None
    return rows if isinstance(rows, list) and all(type(row) is int for row in rows) else None


def verify(case: Case, value: Any) -> None:
    got, expected = read(value), expected_rows(**case)
    if got is None:
        raise Malformed(
            "The result should be a list that holds nodes, and nothing else.", {NODES: expected}
        )
    if got == expected:
        return
    agreed = next(n for n in range(len(expected), -1, -1) if got[:n] == expected[:n])
    if agreed == 0:
        raise Wrong(f"The list should begin with the root, index {expected[0]}.", {NODES: expected})
    row, axis = expected[agreed - 1], (agreed - 1) % len(case["target"])
    here, there = case["target"][axis], case["points"][row][axis]
    ahead = (
        f"to index {expected[agreed]}"
        if agreed < len(expected)
        else "where there is no child, so it ends"
    )
    raise Wrong(
        f"At index {row}, on axis {axis}, the target has {show(here)} and the node {show(there)}. "
        f"The way goes {'left' if here < there else 'right'}, {ahead}.",
        {NODES: expected},
    )


def full_trees(rng: Generator) -> Iterator[Case]:
    for (n, d), scale in product(((3, 2), (7, 2), (15, 2), (31, 2)), SCALES):
        yield plant(cloud(rng, n, d, scale=scale)) | {"target": cloud(rng, d, scale=scale)}


def other_dimensions(rng: Generator) -> Iterator[Case]:
    for d in (3, 1, 5):
        tree = plant(cloud(rng, 31, d))
        yield from (tree | {"target": cloud(rng, d)} for _ in range(3))


def missing_children(rng: Generator) -> Iterator[Case]:
    yield traps.disguised(rng, traps.ONLY_CHILD)
    yield traps.disguised(rng, traps.mirrored(traps.ONLY_CHILD))
    for n, upper in product((1, 4, 10), (True, False)):
        yield plant(cloud(rng, n, 2), upper) | {"target": cloud(rng, 2)}


def on_a_plane(rng: Generator) -> Iterator[Case]:
    yield traps.disguised(rng, traps.TARGET_ON_THE_PLANE)
    for n in (7, 15, 15):
        tree = plant(grid(rng, n, 2))
        yield tree | {"target": tree["points"][tree["rows"][0]].copy()}


def typed_targets(rng: Generator) -> Iterator[Case]:
    tree, target = plant(rng.uniform(0, 100, (15, 2))), rng.integers(100, size=2)
    for typed in (target.astype(float), target.tolist(), target, target.astype(np.uint8)):
        yield tree | {"target": typed}


def draw(case: Case, value: Any) -> Picture | None:
    from knncourse.figures.kdsearch import wrong_descent

    got = read(value)
    if got is None or case["points"].shape[1] != 2:
        return None
    return wrong_descent(tree_of(case), case["target"], got, expected_rows(**case))


def turning(persists: bool = False, axes: int | None = None) -> Callable[..., Any]:
    """A descent by another rule.

    One that `persists` takes the other child when its own is missing. One that is given a number
    of `axes` cycles through that many, whatever the nodes say.
    """

    def descend(**case: Any) -> dict[str, list[int]]:
        tree, place = tree_of(case), 1
        path: list[int] = []
        while place in tree:
            node = tree[place]._replace(axis=len(path) % axes) if axes else tree[place]
            path.append(node.row)
            place = 2 * place + int(case["target"][node.axis] >= node.point[node.axis])
            place ^= persists and place not in tree
        return {NODES: path}

    return descend


EXERCISE = Exercise(
    name="descend",
    verify=verify,
    harness=harness.descent,
    replay=replay_on_tree("descend"),
    parts=(
        Part("the worked example", 1, examples(EXAMPLE)),
        Part("random trees in the plane", 2, full_trees, gate=True),
        Part("other dimensions", 1, other_dimensions),
        Part("nodes with a missing child", 1, missing_children),
        Part("a target on a plane", 1, on_a_plane),
        Part("targets of any type, left unchanged", 1, typed_targets, unchanged=True),
    ),
    mistakes=(
        Mistake(
            "the descent takes the other child",
            "When the child on the target's side is missing, stop. The target is not in the "
            "other child's cell. Whether that child matters is a question for `nearest`.",
            behaves_like(turning(persists=True)),
            DESCENT.replace("= node.left", "= (node.left").replace(
                "node.right", "node.right) or node.left or node.right"
            ),
        ),
        Mistake(
            "the axis is not the node's own",
            "Each node says which coordinate it cuts. Compare `target[node.axis]` with "
            "`node.point[node.axis]`.",
            behaves_like(turning(axes=1), turning(axes=2)),
            DESCENT.replace("node.axis", "0"),
        ),
    ),
    simplify=(fewer_nodes(), rounder_apart("points", "target")),
    draw=draw,
    hints=(
        "At one node, which two numbers decide the way? How do you know that you have arrived?",
        "No recursion is needed. Keep a variable `node`, starting at the root, and loop while it "
        "is not `None`.",
        "In the loop, append `node` to the path. Then move to `node.left` if `target[node.axis] < "
        "node.point[node.axis]`, and otherwise to `node.right`.",
    ),
    explanation=(
        "One comparison at each level, as in a binary search. The loop tests the node and not its "
        "children, so a leaf and a node with one child need no cases of their own: the walk ends "
        "when it steps off the tree. Every node on the path has the target in its cell."
    ),
)
