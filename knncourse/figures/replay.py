"""Records what the student's own code does, with no tracing calls for the student to write."""

import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import islice
from types import FrameType
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from knncourse.errors import CourseError
from knncourse.geometry.nodes import Entry, is_node, name_of, walk, watched
from knncourse.geometry.trees import Tree, lineage

MOST_NODES = 200_000


@dataclass
class Recording:
    """One run of a search."""

    visited: list[int] = field(default_factory=list)
    """Places, in the order in which they were first read."""
    answer: Any = None
    trouble: str = ""
    """Why there is no answer, if there is none."""


class _GoingInCircles(BaseException):
    """Not an Exception, so that no `except` in the search can swallow it."""


def read_tree(root: Any, most: int = MOST_NODES) -> Tree:
    if root is None:
        raise CourseError("This tree is `None`. Does `build_tree` return its root?")
    tree, seen = {}, set()
    for place, node in islice(walk(root), most + 1):
        if not is_node(node):
            raise CourseError(f"`{name_of(place)}` should be a Node, not a {type(node).__name__}.")
        if id(node) in seen:
            raise CourseError(f"`{name_of(place)}` is a node that is already in the tree.")
        if np.ndim(node.point) != 1:
            raise CourseError(f"`{name_of(place)}.point` should be one point, not {node.point!r}.")
        if node.axis not in range(len(node.point)):
            raise CourseError(
                f"`{name_of(place)}.axis` is {node.axis!r}, but its point has "
                f"{len(node.point)} coordinates, which are counted from 0."
            )
        seen.add(id(node))
        tree[place] = Entry(np.array(node.point, dtype=float), int(node.index), int(node.axis))
    if len(tree) > most:
        raise CourseError(f"This shows trees of up to {most:,} nodes. Try fewer points.")
    return tree


def record_construction(
    build_tree: Callable[..., Any], points: ArrayLike, most: int
) -> tuple[Tree, list[int]]:
    """The tree, and its places in the order in which their cuts were made."""
    made: list[object] = []

    def on_call(frame: FrameType, event: str, _: object) -> None:
        if event == "call" and frame.f_code.co_name == "__init__":
            made.append(frame.f_locals.get("self"))

    before = sys.getprofile()
    sys.setprofile(on_call)
    try:
        root = build_tree(np.array(points, dtype=float))
    finally:
        sys.setprofile(before)
    tree = read_tree(root, most)
    moment = {id(node): number for number, node in enumerate(made)}
    born = {place: moment.get(id(node), len(made)) for place, node in walk(root)}
    # Recursion may make a node after its children, but its cut came before any of theirs.
    started: dict[int, None] = {}
    for place in sorted(born, key=born.__getitem__):
        started |= dict.fromkeys(lineage(place))
    return tree, list(started)


def record_search(
    search: Callable[..., Any], tree: Tree, target: ArrayLike, **arguments: Any
) -> Recording:
    """Run a search on a watched copy of the tree. One that fails is recorded as far as it got."""
    recording = Recording()
    visited: dict[int, None] = {}
    reads_left = 1_000 * len(tree)

    def on_read(place: int) -> None:
        nonlocal reads_left
        visited[place] = None
        if (reads_left := reads_left - 1) < 0:
            raise _GoingInCircles

    try:
        root = watched(tree.get, on_read)
        recording.answer = search(root, np.array(target, dtype=float), **arguments)
    except NotImplementedError:
        raise  # The notebook says which exercise the cell waits for.
    except _GoingInCircles:
        recording.trouble = "it went round in circles, and was stopped"
    except Exception as error:
        if not visited:
            raise
        recording.trouble = f"it raised {type(error).__name__}"
    recording.visited = list(visited)
    return recording
