"""Tiny trees, each of which defeats one kind of wrong search.

The parts use them so that no seed lets a known mistake through. A diagnosis uses them as probes.
"""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.random import Generator

from knncourse.checks.inputs import disguising
from knncourse.geometry.nodes import depth
from knncourse.judge import Case


def _trap(target: Sequence[float], *nodes: Sequence[float] | None) -> Case:
    """Nodes are listed by place, with None for a missing one."""
    points = [node for node in nodes if node]
    rows = [points.index(node) if node else -1 for node in nodes]
    return {"points": np.array(points, float), "rows": rows, "target": np.array(target, float)}


# The answer is on the way down, but only for a search that compares y at the second level.
SECOND_AXIS = _trap((5, 8), (0, 5), (-3, 1), (20, 3), (-6, -5), (-1, 2), (21, -4), (5, 9))
# Two points are held when the root's plane is tested. It is beyond the one, and not the other.
SECOND_IS_ACROSS = _trap((3, 0), (0, 30), (-20, 25), (3, 1), (-1, 0), (-21, 40), (9, -9), (9, 12))
# The answer is on the way down, beneath a plane that is far outside the ball.
BENEATH_A_FAR_PLANE = _trap((3, 0), (0, 0), (-5, 1), (9, 20), (-6, -5), (-7, 9), (3, 1), (12, 30))
# The ball crosses the root's plane, but the point that is met last is not the nearest.
NOTHING_ACROSS = _trap((1, 0), (0, 50), (-9, 0), (4, 0))

# In all of the rest the target goes right at the root, and its nearest point is on the left.
SIBLING = _trap((1, 0), (0, 5), (-1, 0), (7, -4))
BARELY_ACROSS = _trap((50, 0), (0, 90), (0, 0), (101, 0))
TARGET_ON_THE_PLANE = _trap((0, 0), (0, 5), (0, 1), (3, 0))
ONLY_CHILD = _trap((2, 0), (1, 5), (0, 0), None)
# Each point on the way to the answer is nearer than the last.
LURE = _trap((1, 0), (0, 5), (-2, 1), (8, 3), (-1, 0), (-6, 9), (7, -4), (9, 12))
# The answer lies beneath points that are far away.
HIDDEN = _trap((1, 0), (0, 30), (-20, 25), (8, 3), (-1, 0), (-21, 40), (7, -4), (9, 12))
# The answer is across a second plane, inside the far branch.
TWO_PLANES = _trap((1, 0), (0, 5), (-3, 1), (8, 3), (-6, -5), (-1, 2), (7, -4), (9, 12))


def mirror_place(place: int) -> int:
    return place ^ ((1 << depth(place)) - 1)


def mirrored(trap: Case) -> Case:
    """The same trap with left and right exchanged."""
    places = range(1, len(trap["rows"]) + 1)
    rows = [trap["rows"][mirror_place(place) - 1] for place in places]
    return {"points": 0.0 - trap["points"], "rows": rows, "target": 0.0 - trap["target"]}


def scaled(case: Case, factor: float) -> Case:
    lengths = {"points", "target", "radius"} & case.keys()
    return case | {name: np.multiply(case[name], factor) for name in lengths}


def in_handier_units(case: Case) -> Iterator[Case]:
    """A step that brings very small or large numbers near to 1, unless the mistake needs them."""
    largest = np.abs(case["points"]).max()
    if largest and not 0.1 <= largest < 200:
        yield scaled(case, 10.0 ** -np.floor(np.log10(largest)))


def disguised(rng: Generator, case: Case) -> Case:
    """The same case, moved and with its rows shuffled, so that its answer cannot be memorised."""
    n, d = case["points"].shape
    unit = 1.0 if np.abs(case["points"]).max() >= 0.5 else 1e-3
    shift, order = unit * rng.integers(10, size=d), rng.permutation(n)
    new_rows = [*np.argsort(order).tolist(), -1]
    return case | {
        "points": case["points"][order] + shift,
        "rows": [new_rows[row] for row in case["rows"]],
        "target": case["target"] + shift,
    }


in_disguise = disguising(disguised)
