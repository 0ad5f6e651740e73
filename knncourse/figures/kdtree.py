"""Figures for lesson 4."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.lines import Line2D
from numpy.typing import ArrayLike

from knncourse.figures.picture import Picture
from knncourse.figures.replay import read_tree, record_construction
from knncourse.figures.style import BLUE, GREEN, GREY, INK, ORANGE, PALE, RED, SKY, canvas, plane
from knncourse.figures.trees import (
    AXIS_COLOURS,
    END,
    MOST_DRAWN,
    TwoViews,
    require_plane,
    square_around,
)
from knncourse.geometry.nodes import Entry, depth, name_of
from knncourse.geometry.trees import Tree

_NODE_FILLS = (SKY, ORANGE)


def numbered_points(points: ArrayLike) -> Picture:
    figure, axes = canvas(size=(3.6, 3.4))
    table = np.asarray(points, dtype=float)
    axes.scatter(*table.T, color=INK, zorder=3)
    _number(axes, table)
    axes.grid(color=PALE)
    return Picture.of(figure, f"{len(table)} points in the plane, each with its row number.")


def split(median_split: Callable[..., Any], points: ArrayLike, axis: int) -> Picture:
    table = np.array(points, dtype=float)
    return split_of(table, axis, *median_split(table, np.arange(len(table)), axis))


def split_of(
    points: ArrayLike, axis: int, left: Sequence[int], median: int, right: Sequence[int]
) -> Picture:
    table = np.asarray(points, dtype=float)
    figure, axes = canvas(size=(4.8, 3.2))
    (axes.axhline if axis else axes.axvline)(table[median, axis], color=GREY)
    groups = {
        "left": (left, BLUE, "v" if axis else "<"),
        "median": ([median], INK, "o"),
        "right": (right, ORANGE, "^" if axis else ">"),
        "in none": (sorted(set(range(len(table))) - {*left, median, *right}), GREY, "x"),
    }
    for name, (rows, colour, marker) in groups.items():
        if len(rows):
            axes.scatter(*table[list(rows)].T, s=55, color=colour, marker=marker, label=name)
    _number(axes, table)
    figure.legend(loc="outside right center")
    return Picture.of(
        figure,
        f"A cut on axis {axis} through row {median}, with {len(left)} points sent left and "
        f"{len(right)} right.",
    )


def steps(points: Sequence[Any]) -> list[int | str]:
    """The values for a slider over `construction`."""
    return [*range(1, len(points) + 1), END]


def construction(
    build_tree: Callable[..., Any], points: ArrayLike, step: int | str = END
) -> Picture:
    """The first cuts that `build_tree` makes, in its own order. It is run afresh each time."""
    table = np.asarray(points, dtype=float)
    require_plane(table)
    tree, order = record_construction(build_tree, table, MOST_DRAWN)
    done = order if isinstance(step, str) else order[:step]
    is_finished = isinstance(step, str) or step > len(order)
    point, row, axis = tree[done[-1]]
    title = (
        f"{len(tree)} nodes on {depth(max(tree)) + 1} levels"
        if is_finished
        else f"Step {step}: row {row} becomes {name_of(done[-1])}, "
        f"and cuts its cell at {'xy'[axis]} = {point[axis]:.3g}"
    )
    views = _as_built(tree, table, done, title)
    if not is_finished:
        views.shade(views.cells[done[-1]], "its cell", color=GREEN, alpha=0.15)
        views.mark([done[-1]], "new node", "o", GREEN)
    return views.picture(f"The cuts in the plane, and the tree beneath them. {title}.")


def cells_at_depth(node_cells: Callable[..., Any], root: Any, level: int) -> Picture:
    """The cells that `node_cells` gives for the nodes at one depth."""
    tree = read_tree(root)
    points = np.array([entry.point for entry in tree.values()])
    low, high = square_around(points)
    found = node_cells(root, low.copy(), high.copy())
    boxes = [found[entry.row] for place, entry in tree.items() if depth(place) == level]
    outlines = [[(a, b), (c, b), (c, d), (a, d)] for (a, b), (c, d) in boxes]
    figure, axes = canvas(size=(5, 5))
    axes.add_collection(PolyCollection(outlines, facecolors="none", edgecolors=BLUE, lw=0.7))
    axes.scatter(*points.T, s=9, color=ORANGE, linewidths=0, zorder=0)
    title = f"Depth {level}: {len(boxes)} cell{'s' * (len(boxes) != 1)}"
    axes.set(xlim=(low[0], high[0]), ylim=(low[1], high[1]), title=title)
    plane(axes)
    return Picture.of(figure, f"{title}, small where the points are dense and large elsewhere.")


def wrong_tree(points: ArrayLike, tree: Tree, blamed: Sequence[int]) -> Picture:
    views = _as_built(tree, np.asarray(points, dtype=float), list(tree), "The tree that you built")
    views.mark(blamed, "look here", "s", RED)
    return views.picture("The tree that was built, with the nodes at fault marked.")


def wrong_cell(
    tree: Tree, box: tuple[ArrayLike, ArrayLike], place: int, got: np.ndarray
) -> Picture:
    low, high = np.asarray(box, dtype=float)
    views = TwoViews(tree, (low, high), f"The cell of {name_of(place)}, index {tree[place].row}")
    views.cuts(tree, GREY)
    views.shade(views.cells[place], "its cell", color=SKY, alpha=0.4)
    outline: dict[str, Any] = {"fill": False, "edgecolor": RED, "lw": 2.5, "ls": "--", "zorder": 3}
    views.shade((got[0], got[1]), "the cell that you gave", **outline)
    views.points(list(tree.values()))
    views.nodes(dict.fromkeys(tree, "white") | {place: SKY})
    return views.picture("One node's cell, and the different box that was returned for it.")


def _as_built(tree: Tree, points: np.ndarray, done: Sequence[int], title: str) -> TwoViews:
    views = TwoViews(tree, square_around([*points, *(at.point for at in tree.values())]), title)
    placed = [tree[place] for place in done]
    views.cuts(done)
    for name, colour in zip(("cuts x (axis 0)", "cuts y (axis 1)"), AXIS_COLOURS, strict=True):
        views.name(name, Line2D([], [], color=colour))
    views.points(placed)
    # By position, because a wrong tree may hold the right points under the wrong indices.
    taken = {tuple(entry.point) for entry in placed}
    waiting = [Entry(at, row, 0) for row, at in enumerate(points) if tuple(at) not in taken]
    views.points(waiting, "#AAAAAA", "in no node")
    views.nodes({place: _NODE_FILLS[tree[place].axis] for place in done})
    return views


def _number(axes: Axes, points: np.ndarray) -> None:
    # Twins share a label, which would otherwise be printed over itself.
    for spot in dict.fromkeys(map(tuple, points.tolist())):
        rows = ", ".join(map(str, np.flatnonzero((points == spot).all(axis=1))))
        axes.annotate(rows, spot, (5, 5), textcoords="offset points")
    low, high = square_around(points)
    axes.set(xlim=(low[0], high[0]), ylim=(low[1], high[1]))
    plane(axes)
