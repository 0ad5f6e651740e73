"""Harnesses for lesson 5."""

from collections import deque
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

from knncourse.geometry.nodes import entry_at, is_node, tree_from, watched
from knncourse.worker import meters


def descent(function: Callable[..., Any], points: Any, rows: Sequence[int], target: Any) -> Any:
    """For `descend`: the rows of the nodes that it returns, if that is what it returns."""
    path = function(tree_from(points, rows), target)
    if isinstance(path, list | tuple | deque | np.ndarray) and all(map(is_node, path)):
        return {"nodes with index": [node.index for node in path]}
    return path


def search(function: Callable[..., Any], points: Any, rows: Sequence[int], *rest: Any) -> Any:
    """For a search: its answer, and the rows that it visited, in order."""
    visited: dict[int, None] = {}

    root = watched(partial(entry_at, np.asarray(points, dtype=float), rows), visited.setdefault)
    try:
        answer = function(root, *rest)
    finally:
        meters.counts["nodes"] = len(visited)
    if answer is None:
        return None
    return {"answer": answer, "after visiting": [int(rows[place - 1]) for place in visited]}
