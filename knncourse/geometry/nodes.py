"""Turns kd-trees into plain data and back, and watches which nodes a search reads.

A node is known by its place. The root is at 1, and the children of place s are at 2s and 2s + 1.
A case gives a tree as `points` and `rows`: the row at place 1, at place 2 and so on, with -1
where there is no node.
"""

import importlib
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import Any, NamedTuple, NoReturn

import numpy as np
from numpy.typing import ArrayLike


class Entry(NamedTuple):
    """What a node holds, apart from its children."""

    point: np.ndarray
    row: int
    axis: int


def depth(place: int) -> int:
    return place.bit_length() - 1


def name_of(place: int) -> str:
    """The code that leads to a place, such as `root.left.right`."""
    return "root" + "".join(".left" if bit == "0" else ".right" for bit in f"{place:b}"[1:])


def entry_at(points: np.ndarray, rows: Sequence[int], place: int) -> Entry | None:
    if place > len(rows) or (row := int(rows[place - 1])) < 0:
        return None
    return Entry(points[row], row, depth(place) % points.shape[1])


def tree_from(points: ArrayLike, rows: Sequence[int]) -> Any:
    """The very tree that a check used, made of ordinary nodes."""
    table, node_class = np.asarray(points, dtype=float), _node_class()

    def node_at(place: int) -> Any:
        entry = entry_at(table, rows, place)
        return entry and node_class(*entry, node_at(2 * place), node_at(2 * place + 1))

    return node_at(1)


def is_node(value: object) -> bool:
    # Not isinstance: a borrowed build_tree, or one from before a reload, has a class of its own.
    return all(hasattr(value, field) for field in ("point", "index", "axis", "left", "right"))


def walk(root: Any) -> Iterator[tuple[int, Any]]:
    """Each place with whatever is there, level by level. Endless if the links form a loop."""
    waiting = deque([(1, root)])
    while waiting:
        place, node = waiting.popleft()
        if node is not None:
            yield place, node
        if is_node(node):
            waiting += [(2 * place, node.left), (2 * place + 1, node.right)]


def watched(entries: Callable[[int], Entry | None], on_read: Callable[[int], None]) -> Any:
    """A read-only tree that reports the place of every read.

    Nodes are made as they are reached, so a search pays nothing for those that it skips.
    """

    @cache
    def node_at(place: int) -> Any:
        if (entry := entries(place)) is None:
            return None
        node: object = object.__new__(node_class)
        vars(node).update(_place=place, _entry=entry)
        return node

    def field(value: Callable[[Any], Any]) -> property:
        def read(node: Any) -> Any:
            on_read(node._place)
            return value(node)

        return property(read)

    def refuse(node: Any, name: str, value: object) -> NoReturn:
        raise AttributeError(f"the tree must be left as it was, so node.{name} cannot be set")

    members = {
        "point": field(lambda node: node._entry.point),
        "index": field(lambda node: node._entry.row),
        "axis": field(lambda node: node._entry.axis),
        "left": field(lambda node: node_at(2 * node._place)),
        "right": field(lambda node: node_at(2 * node._place + 1)),
        "__setattr__": refuse,
    }
    node_class = type("Node", (_node_class(),), members)
    return node_at(1)


def _node_class() -> Any:
    # Looked up at each use: the judge imports this module, and never imports knnlib.
    return importlib.import_module("knnlib.kdtree").Node
