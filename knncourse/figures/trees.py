"""A kd-tree drawn twice: as cuts in the plane and, beneath them, as a tree."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from textwrap import fill
from typing import Any

import numpy as np
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle
from numpy.typing import ArrayLike

from knncourse.errors import CourseError
from knncourse.figures.picture import Picture
from knncourse.figures.style import BLUE, GREY, INK, ORANGE, PALE, plane
from knncourse.geometry.nodes import Entry, depth
from knncourse.geometry.trees import Box, Tree, cells, is_under

MOST_DRAWN = 63
AXIS_COLOURS = (BLUE, ORANGE)
_ROW_NUMBER: dict[str, Any] = {
    "textcoords": "offset points",
    "fontsize": 9.5,
    "bbox": {"facecolor": "white", "edgecolor": "none", "alpha": 0.7, "pad": 0.4},
}
END = "end"
"""The last step of a replay, however many steps the code now takes."""


def square_around(points: Iterable[ArrayLike]) -> Box:
    table = np.array(list(points), dtype=float)
    low, high = table.min(axis=0), table.max(axis=0)
    half = 0.62 * ((high - low).max() or np.abs(high).max() or 1)
    return (low + high) / 2 - half, (low + high) / 2 + half


def require_plane(points: Iterable[ArrayLike]) -> None:
    if any(np.shape(point) != (2,) for point in points):
        raise CourseError("Only points with two coordinates can be drawn.")


def label(point: ArrayLike) -> str:
    return "(" + ", ".join(f"{number:.4g}" for number in np.asarray(point)) + ")"


class TwoViews:
    """The layout is fixed, which is quicker to draw and keeps a replay still between steps."""

    def __init__(self, tree: Tree, box: Box, title: str) -> None:
        self.tree, self.cells = tree, cells(tree, *box)
        self.figure = Figure(figsize=(5.2, 5.7))
        title = title if "\n" in title else fill(title, 58)
        self.figure.text(0.5, 0.965, title, ha="center", va="center", fontsize=10.5)
        self.plane = self.figure.add_axes((0.105, 0.385, 0.59, 0.54))
        self.plane.set(xlim=(box[0][0], box[1][0]), ylim=(box[0][1], box[1][1]))
        self.plane.spines[:].set_visible(True)
        self.plane.locator_params(nbins=5)
        self.plane.tick_params(labelsize=9.5)
        plane(self.plane)

        # Left to right as the tree is read, so that no two nodes share a column.
        in_order = sorted(tree, key=lambda place: (2 * place + 1) / 2 ** (depth(place) + 1))
        self.spots = {place: (column, -depth(place)) for column, place in enumerate(in_order)}
        levels = max(3, depth(max(tree)) + 1)
        self.diagram = self.figure.add_axes((0.01, 0.005, 0.98, 0.3))
        self.diagram.set(
            xlim=(-0.9, len(tree) - 0.1), ylim=((0.25 if len(tree) <= 7 else 0.45) - levels, 0.55)
        )
        self.diagram.set_axis_off()
        self.node_size = 250 if len(tree) <= 31 else 70
        self._key: dict[str, Any] = {}

    def cuts(self, places: Iterable[int], colour: str | None = None, width: float = 1.4) -> None:
        """Without a colour, each cut takes that of its axis."""
        segments, colours = [], []
        for place in places:
            segments.append([self.cells[2 * place + 1][0], self.cells[2 * place][1]])
            colours.append(colour or AXIS_COLOURS[self.tree[place].axis])
        self.plane.add_collection(LineCollection(segments, colors=colours, linewidths=width))

    def shade(self, box: Box, name: str = "", **look: Any) -> None:
        (x, y), (width, height) = box[0], box[1] - box[0]
        patch = Rectangle((x, y), width, height, lw=0, zorder=0)
        patch.set(**look)
        self.plane.add_patch(patch)
        self.name(name, patch)

    def points(self, entries: Sequence[Entry], colour: str = INK, name: str = "") -> None:
        """Dots in the plane, each with its row number."""
        if not entries:
            return
        x, y = np.array([entry.point for entry in entries]).T
        self.name(name, self.plane.scatter(x, y, s=22, color=colour, zorder=5.5))
        for point, row, _ in entries if len(self.tree) <= 31 else ():
            self.plane.annotate(str(row), tuple(point), (5, 5), **_ROW_NUMBER)

    def nodes(self, fills: Mapping[int, str]) -> None:
        """These nodes of the diagram, each in its colour, with the links to their parents."""
        if not fills:
            return
        links = [[self.spots[place // 2], self.spots[place]] for place in fills if place > 1]
        self.diagram.add_collection(LineCollection(links, colors=GREY, linewidths=1, zorder=1))
        x, y = np.array([self.spots[place] for place in fills]).T
        self.diagram.scatter(x, y, self.node_size, list(fills.values()), edgecolors=GREY, zorder=2)
        for place, colour in fills.items():
            point, row, _ = self.tree[place]
            column, level = self.spots[place]
            ink = "white" if colour == BLUE else INK
            if len(self.tree) <= 31:
                centred: dict[str, Any] = {"ha": "center", "va": "center_baseline"}
                self.diagram.text(column, level, str(row), color=ink, fontsize=9.5, **centred)
            if len(self.tree) <= 7:
                card = {"facecolor": "white", "edgecolor": "none", "pad": 1}
                under: dict[str, Any] = {"textcoords": "offset points", "ha": "center", "va": "top"}
                self.diagram.annotate(label(point), (column, level), (0, -12), bbox=card, **under)

    def mark(self, places: Collection[int], name: str, marker: str, colour: str) -> None:
        """An outline around some points, in both views."""
        if not places:
            return
        look: dict[str, Any] = {"marker": marker, "facecolors": "none", "edgecolors": colour}
        look |= {"linewidths": 1.8, "zorder": 6}
        x, y = np.array([self.tree[place].point for place in places]).T
        self.name(name, self.plane.scatter(x, y, s=100, **look))
        columns, levels = np.array([self.spots[place] for place in places]).T
        self.diagram.scatter(columns, levels, s=self.node_size * 1.7, **look)

    def branch(self, top: int, colour: str = PALE) -> dict[int, str]:
        return {place: colour for place in self.tree if is_under(place, top)}

    def name(self, name: str, artist: Any) -> None:
        if name:
            self._key.setdefault(name, artist)

    def picture(self, alt: str) -> Picture:
        if self._key:
            self.figure.legend(
                self._key.values(),
                [fill(name, 15) for name in self._key],
                loc="center left",
                bbox_to_anchor=(0.71, 0.655),
                borderaxespad=0.1,
                handletextpad=0.4,
                handlelength=1.4,
                fontsize=9.5,
            )
        return Picture.of(self.figure, alt)
