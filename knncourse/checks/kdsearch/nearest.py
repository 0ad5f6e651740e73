from typing import Any

from knncourse.checks.answers import NEAR, as_floats, as_indices, as_tuple
from knncourse.checks.inputs import examples
from knncourse.checks.kdsearch import harness
from knncourse.checks.kdsearch.cases import Cases
from knncourse.checks.kdsearch.outcome import draw, judged_by
from knncourse.checks.kdsearch.probing import mistake
from knncourse.checks.kdsearch.shrinking import shrinking_mistakes
from knncourse.checks.kdsearch.symptoms import prunes_on_its_own_distance
from knncourse.checks.kdsearch.traps import in_handier_units
from knncourse.checks.kdsearch.walks import NEAREST
from knncourse.checks.trees import (
    BOOK_POINTS,
    DOCSTRING_POINTS,
    fewer_nodes,
    plant,
    replay_on_tree,
    rounder_apart,
)
from knncourse.geometry.distances import distance_tolerance
from knncourse.geometry.searches import distances_in
from knncourse.judge import Case, Exercise, NearMiss, Part, Wrong
from knncourse.judge.display import show

CASES = Cases(pose=lambda search, k, p: {}, ks=(1,))
EXAMPLES = (
    plant(DOCSTRING_POINTS) | {"target": [5, 11]},
    plant(BOOK_POINTS) | {"target": [3, 4.5]},
)


def require_nearest(case: Case, answer: Any) -> None:
    table, tolerance = distances_in(case), distance_tolerance(case["points"], case["target"])
    expected = (table.min(), table.argmin())
    distance, index = as_tuple(answer, "distance", "index", expected=expected)
    distance = float(as_floats(distance, (), "The distance", expected))
    index = int(as_indices(index, (), len(table), "The index", expected))
    found = f"Point {index} is at distance {show(table[index])}"
    mismatch = f"{found}, but the distance returned with it is {show(distance)}."
    if not (error := abs(distance - table[index])) <= tolerance + NEAR * table[index]:
        raise Wrong(mismatch, expected)
    if table[index] > table.min() + tolerance:
        raise Wrong(
            f"{found}, but point {expected[1]} is nearer, at {show(expected[0])}.", expected
        )
    if error > tolerance:
        raise NearMiss(mismatch, expected)


EXERCISE = Exercise(
    name="nearest",
    verify=judged_by(require_nearest),
    harness=harness.search,
    replay=replay_on_tree("nearest"),
    parts=(
        Part("the worked examples", 1, examples(*EXAMPLES)),
        Part("a neighbour on the way down", 1, CASES.on_the_way_down, gate=True),
        Part("a neighbour across a plane, at several scales", 3, CASES.across_planes),
        *CASES.shared_parts(),
    ),
    mistakes=(
        mistake(
            "prunes on this node's distance",
            "A node's point lies on its plane, so it is never nearer than the plane is, and this "
            "test hardly ever skips anything. Compare the gap with the best distance so far.",
            CASES,
            prunes_on_its_own_distance,
            NEAREST.replace("<= reach()", "< minkowski(node.point, t, p)"),
        ),
        *shrinking_mistakes(CASES, "the best distance so far", NEAREST),
    ),
    simplify=(fewer_nodes(), in_handier_units, rounder_apart("points", "target")),
    draw=draw,
    hints=(
        "First write a search that visits every node and keeps the best, going to the target's "
        "side first. Then ask: how near could a point on the other side possibly be?",
        "Write an inner `search(node)` that returns at once for `None`, and keep the best "
        "distance and index outside it, as `nonlocal`. Let `gap = target[node.axis] - "
        "node.point[node.axis]`. Its sign says which child is near, and its size is the distance "
        "to the plane.",
        "In `search`: measure `node.point` with `minkowski` and keep it if it is the best; call "
        "`search(near)`; then, only if `abs(gap)` is less than the best distance as it is now, "
        "call `search(far)`.",
    ),
    explanation=(
        "The calls on `near` are the book's descent, and the returns from them are its climb. "
        "The plane is tested after the near side, when the ball is as small as it is going to "
        "get. Every point on the far side differs from the target by at least `abs(gap)` in one "
        "coordinate, so it is at least that far away, whatever p is. A missing child needs no "
        "case of its own: `search(None)` returns, and the far side is still considered."
    ),
)
