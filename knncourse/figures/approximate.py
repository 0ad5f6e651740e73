"""Figures for lesson 10. A search is drawn from the distances that it asks for."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.patches import Wedge
from matplotlib.ticker import NullLocator, PercentFormatter, StrMethodFormatter
from numpy.typing import ArrayLike
from scipy.spatial import Voronoi

from knncourse.data import lake
from knncourse.errors import CourseError
from knncourse.figures.picture import Picture
from knncourse.figures.style import (
    BLUE,
    DASHES,
    GREEN,
    GREY,
    INK,
    MARKERS,
    ORANGE,
    PALE,
    RED,
    SKY,
    canvas,
    mark_query,
    plane,
)
from knncourse.geometry.distances import norms

Graph = Sequence[Sequence[int]]
Search = Callable[..., Any]

END = "end"


class _Log:
    """What one search measures, in order. One that goes round in circles is stopped."""

    def __init__(self, points: np.ndarray, query: ArrayLike) -> None:
        self.distances = norms(points - np.asarray(query), 2)
        self.calls: list[int] = []

    def distance_to(self, index: int) -> float:
        if len(self.calls) > 1_000 * len(self.distances):
            raise CourseError("This search goes round in circles. Its check will say more.")
        self.calls.append(int(index))
        return float(self.distances[index])

    @property
    def measured(self) -> list[int]:
        return list(dict.fromkeys(self.calls))


def cells(
    search_lists: Search,
    points: np.ndarray,
    centres: np.ndarray,
    lists: Graph,
    query: ArrayLike,
    k: int,
    probes: int,
) -> Picture:
    log, to_centres = _Log(points, query), norms(centres - np.asarray(query), 2)
    _, found = search_lists(lists, to_centres, log.distance_to, k, probes)
    figure, axes = _map(points, query)
    _borders(axes, centres, opened=np.argsort(to_centres)[:probes])
    _dots(axes, points[log.measured], "measured", color=BLUE, s=14)
    summary = _verdict(axes, points, log, found)
    return _finish(figure, axes, summary, "The plane, cut into cells around centres.")


def partition(points: np.ndarray, centres: np.ndarray, query: ArrayLike) -> Picture:
    figure, axes = _map(points, query, "point")
    _borders(axes, centres, opened=())
    summary = f"{len(points)} points in {len(centres)} cells"
    return _finish(figure, axes, summary, "The plane, cut into cells around centres.")


def walks(
    greedy_walk: Search, points: np.ndarray, graph: Graph, query: ArrayLike, starts: Sequence[int]
) -> Picture:
    figure, axes = _map(points, query, "point", graph)
    endings = []
    for start in starts:
        log = _Log(points, query)
        path = points[list(greedy_walk(graph, log.distance_to, start))]
        arrives = np.array_equal(path[-1], points[log.distances.argmin()])
        colour, end, ending = (GREEN, "o", "arrives") if arrives else (RED, "X", "gets stuck")
        axes.plot(*path.T, ".-", color=colour, lw=2)
        _dots(axes, path[:1], "start", color=INK, marker="s")
        _dots(axes, path[-1:], ending, color=colour, marker=end, s=80)
        endings.append(f"{ending} after {len(path) - 1} steps")
    summary = "One " + "; one ".join(endings)
    return _finish(figure, axes, summary, "Greedy walks along the links of a graph.")


def replay(
    beam_search: Search,
    points: np.ndarray,
    graph: Graph,
    query: ArrayLike,
    start: int,
    width: int,
    step: int | str = END,
) -> Picture:
    """A search for the one nearest point, when it has measured `step` points."""
    log = _Log(points, query)
    _, found = beam_search(graph, log.distance_to, start, 1, width)
    seen = log.measured if isinstance(step, str) else log.measured[:step]
    figure, axes = _map(points, query, graph=graph)
    axes.add_collection(LineCollection(_trail(points, graph, log, seen), color=BLUE, lw=1.4))
    _dots(axes, points[seen], "measured", color=BLUE, s=14)
    beam = sorted(seen, key=log.distances.__getitem__)[:width]
    _dots(axes, points[beam], "the beam", color=ORANGE, marker="D", s=26)
    _dots(axes, points[[start]], "start", color=INK, marker="s")
    is_over = seen == log.measured
    summary = _verdict(axes, points, log, found) if is_over else f"{len(seen)} measured so far"
    return _finish(figure, axes, f"Width {width}: {summary}", "A beam search on a graph.")


def links_by_distance(
    graph: Graph,
    distances: Sequence[float],
    start: int,
    marked: Sequence[int] = (),
    meaning: str = "",
) -> Picture:
    """A small graph that has no map: its points in a row, nearest first, with arcs for links."""
    order = np.argsort(distances, kind="stable")
    places = np.argsort(order)
    figure, axes = canvas(size=(5.4, 2.3))
    for here, links in enumerate(graph):
        for there in links:
            bend = f"arc3,rad={0.45 if places[here] > places[there] else -0.45}"
            arc = {"arrowstyle": "->", "connectionstyle": bend, "shrinkA": 11, "shrinkB": 11}
            axes.annotate("", (places[there], 0), (places[here], 0), arrowprops=arc | {"ec": GREY})
        axes.text(places[here], 0, here, ha="center", va="center_baseline", zorder=4)
    axes.scatter(places, 0 * places, s=330, color="white", edgecolors=GREY)
    chosen = places[list(marked)]
    axes.scatter(chosen, 0 * chosen, s=330, color=SKY, edgecolors=INK, lw=2, label=meaning)
    axes.annotate("start", (places[start], 0), (0, -23), textcoords="offset points", ha="center")
    axes.set_xticks(range(len(order)), [f"{distances[point]:g}" for point in order])
    axes.set(xlabel="distance from the query", xlim=(-0.5, len(order) - 0.5), ylim=(-0.42, 1))
    axes.set_yticks([])
    axes.spines["left"].set_visible(False)
    if len(chosen):
        figure.legend(loc="outside upper right", markerscale=0.6)
    return Picture.of(figure, f"A graph of {len(order)} points, in order of their distance.")


def trade(curves: Mapping[str, Sequence[tuple[int, float, float]]], n: int) -> Picture:
    """Each method's (setting, distances measured, recall), beside a scan of n points."""
    figure, axes = canvas(size=(5.6, 3.5))
    for (name, rows), marker, dashes in zip(curves.items(), MARKERS, DASHES, strict=False):
        _, costs, recalls = np.transpose(rows)
        (line,) = axes.semilogx(costs, recalls, marker=marker, ls=dashes, label=name)
        offset = (5, -13) if dashes == "-" else (-12, 7)
        for setting, *place in rows:
            axes.annotate(setting, place, offset, textcoords="offset points", c=line.get_color())
    axes.plot(n, 1, "^", color=INK, label="linear scan")
    axes.set_xticks([n // 2**halvings for halvings in range(6)])
    axes.xaxis.set(major_formatter=StrMethodFormatter("{x:,.0f}"), minor_locator=NullLocator())
    axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.set(xlabel="distances measured for each query", ylabel="recall")
    axes.margins(y=0.1)
    axes.grid(color=PALE, lw=0.5)
    axes.legend(loc="lower right")
    return Picture.of(figure, "Recall against distances measured, for each method and a scan.")


def _map(
    points: np.ndarray, query: ArrayLike, label: str = "not measured", graph: Graph = ()
) -> tuple[Figure, Axes]:
    # Laid out by hand, so that the map stays still as a slider changes the legend.
    figure = Figure(figsize=(5.6, 4.4))
    axes = figure.add_axes((0.1, 0.2, 0.88, 0.73))
    water = Wedge(lake.CENTRE, lake.OUTER, -90, 90, width=lake.OUTER - lake.INNER)
    axes.add_patch(water).set(color=(SKY, 0.3), lw=0)
    links = [points[[here, there]] for here, row in enumerate(graph) for there in row]
    axes.add_collection(LineCollection(links, color=PALE, lw=0.8))
    _dots(axes, points, label, color=GREY, s=7)
    mark_query(axes, query)
    (left, bottom), (right, top) = points.min(axis=0) - 0.03, points.max(axis=0) + 0.03
    axes.set(xlim=(left, right), ylim=(bottom, top))
    plane(axes)
    return figure, axes


def _dots(axes: Axes, places: np.ndarray, label: str, **look: Any) -> None:
    axes.scatter(*places.T, label=label, zorder=3, **look)


def _borders(axes: Axes, centres: np.ndarray, opened: Iterable[int]) -> None:
    # Four centres far away close the outer cells.
    far = 100 * np.ptp(centres) * np.array([[1, 1], [1, -1], [-1, 1], [-1, -1]])
    diagram, shaded = Voronoi(np.vstack([centres, far])), set(opened)
    for cell, region in enumerate(diagram.point_region[: len(centres)]):
        x, y = diagram.vertices[diagram.regions[region]].T
        axes.fill(x, y, facecolor=(ORANGE, 0.2 * (cell in shaded)), edgecolor=GREY, lw=0.8)
    _dots(axes, centres, "centre", color=ORANGE, marker="P", s=80, edgecolors="white", lw=0.5)


def _trail(points: np.ndarray, graph: Graph, log: _Log, seen: list[int]) -> list[np.ndarray]:
    """For each point, the link to it from the nearest of those that were measured before it."""
    trail = []
    for moment, there in enumerate(seen):
        if sources := [here for here in seen[:moment] if there in graph[here]]:
            trail.append(points[[min(sources, key=log.distances.__getitem__), there]])
    return trail


def _verdict(axes: Axes, points: np.ndarray, log: _Log, found: ArrayLike) -> str:
    """Mark the points returned and the true neighbours missed, and say how many there are."""
    found = np.asarray(found, dtype=int)
    k = len(found)
    missed = np.setdiff1d(np.argsort(log.distances)[:k], found)
    _dots(axes, points[found], "returned", s=100, facecolors="none", edgecolors=GREEN, lw=1.8)
    if len(missed):
        _dots(axes, points[missed], "missed", color=RED, marker="X", s=55)
    one = "the nearest is missed" if len(missed) else "the nearest is found"
    several = f"{k - len(missed)} of the nearest {k} found"
    return f"{len(log.measured)} of {len(points)} measured, {one if k == 1 else several}"


def _finish(figure: Figure, axes: Axes, summary: str, scene: str) -> Picture:
    axes.set(title=summary)
    handles, labels = axes.get_legend_handles_labels()
    entries = dict(zip(labels, handles, strict=True))
    figure.legend(entries.values(), entries, loc="lower center", ncols=4, borderaxespad=0)
    return Picture.of(figure, f"{scene} {summary}.")
