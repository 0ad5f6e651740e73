"""A kd-tree as a table of its nodes. Places, `points` and `rows` are as in `nodes`."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from knncourse.geometry.nodes import Entry, depth, entry_at

Tree = dict[int, Entry]
"""The nodes by place, parents before their children."""

Box = tuple[np.ndarray, np.ndarray]


def tree_of(case: Mapping[str, Any]) -> Tree:
    points, rows = case["points"], case["rows"]
    entries = ((place, entry_at(points, rows, place)) for place in range(1, len(rows) + 1))
    return {place: entry for place, entry in entries if entry}


def lineage(place: int) -> list[int]:
    """The places from the root down to this one."""
    return [place >> up for up in range(depth(place), -1, -1)]


def is_under(place: int, top: int) -> bool:
    """Whether a place is in the branch that starts at `top`."""
    return place >= top and place >> (depth(place) - depth(top)) == top


def cells(tree: Tree, low: ArrayLike, high: ArrayLike) -> dict[int, Box]:
    """The cell of each node, and of each missing child."""
    boxes = {1: (np.array(low, dtype=float), np.array(high, dtype=float))}
    for place, (point, _, axis) in tree.items():
        lowest, highest = boxes[place]
        # Clipped, so that a wrong tree can be drawn too.
        cut = min(max(point[axis], lowest[axis]), highest[axis])
        left_high, right_low = highest.copy(), lowest.copy()
        left_high[axis] = right_low[axis] = cut
        boxes[2 * place], boxes[2 * place + 1] = (lowest, left_high), (right_low, highest)
    return boxes
