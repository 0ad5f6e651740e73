"""Harnesses for lesson 4."""

from collections.abc import Callable, Sequence
from itertools import islice
from typing import Any

from knncourse.geometry.nodes import is_node, name_of, tree_from, walk


def build(function: Callable[..., Any], points: Any) -> Any:
    """For `build_tree`: what each node holds, by the name of its place."""
    most = 2 * len(points) + 1
    nodes = {
        name_of(place): (
            {"point": node.point, "index": node.index, "axis": node.axis} if is_node(node) else node
        )
        for place, node in islice(walk(function(points)), most)
    }
    return nodes or None


def on_tree(function: Callable[..., Any], points: Any, rows: Sequence[int], *rest: Any) -> Any:
    return function(tree_from(points, rows), *rest)
