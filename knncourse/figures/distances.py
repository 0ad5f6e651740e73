"""Figures for lesson 1."""

from collections.abc import Callable, Sequence

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from knncourse.figures.picture import Picture
from knncourse.figures.style import (
    BLUE,
    COLOURS,
    DIRECTIONS,
    GREY,
    INK,
    ORANGE,
    PALE,
    RED,
    ball_outline,
    canvas,
    mark_query,
    plane,
    scatter_classes,
)
from knncourse.geometry.distances import norms

Distance = Callable[[ArrayLike, ArrayLike, float], float]


def routes(a: Sequence[float], b: Sequence[float]) -> Picture:
    """The straight line and the walk along the axes between two points."""
    figure, axes = canvas(size=(3.6, 3.4))
    axes.plot([a[0], b[0]], [a[1], b[1]], color=BLUE, lw=2.5, label="Euclidean")
    axes.plot([a[0], b[0], b[0]], [a[1], a[1], b[1]], "--", color=ORANGE, lw=2.5, label="Manhattan")
    _name_points(axes, {"a": a, "b": b})
    axes.grid(color=PALE)
    axes.margins(0.2)
    axes.locator_params(integer=True)
    plane(axes)
    figure.legend(loc="outside upper center", ncols=2)
    return Picture.of(figure, "Two points, joined by a straight line and by a walk along the axes.")


def unit_ball(distance: Distance, p: float) -> Picture:
    figure, axes = canvas(size=(3.8, 3.8))
    for landmark in (1, 2, np.inf):
        axes.plot(*ball_outline((0, 0), 1, landmark), color=PALE)
    _ball(axes, distance, p, centre=(0, 0), radius=1)
    axes.plot(0, 0, "o", color=INK)
    axes.set(xlim=(-1.3, 1.3), ylim=(-1.3, 1.3), title=f"Points within 1 of the origin, p = {p:g}")
    plane(axes)
    return Picture.of(figure, f"The unit ball for p = {p:g}, over those for p = 1, 2 and infinity.")


def nearest_by_p(
    distance: Distance,
    query: Sequence[float],
    points: Sequence[Sequence[float]],
    ps: Sequence[float],
) -> Picture:
    """For each p, the ball around the query that just reaches its nearest point."""
    figure, panels = canvas(len(ps), size=(5.8, 2.5), sharex=True, sharey=True)
    for axes, p in zip(panels, ps, strict=True):
        nearest = min(points, key=lambda point: distance(query, point, p))
        _ball(axes, distance, p, query, distance(query, nearest, p))
        axes.scatter(*np.transpose(points), color=INK, s=24, zorder=4)
        axes.scatter(*nearest, s=170, facecolors="none", edgecolors=RED, lw=2, zorder=4)
        mark_query(axes, query)
        axes.set(title=f"p = {p:g}\nnearest is {tuple(nearest)}")
        axes.margins(0.1)
        plane(axes)
        axes.label_outer()
    return Picture.of(
        figure, "For each p, a ball grows around the query until it touches the nearest point."
    )


def neighbour_in_two_units(
    pairwise: Callable[..., np.ndarray],
    tables: dict[str, np.ndarray],
    labels: np.ndarray,
    names: Sequence[str],
    query: int,
) -> Picture:
    """One row's five nearest neighbours under each scaling, drawn on the first table's axes."""
    shown = next(iter(tables.values()))
    figure, panels = canvas(len(tables), size=(5.8, 3.2), sharey=True)
    for axes, (title, table) in zip(panels, tables.items(), strict=True):
        scatter_classes(axes, shown, labels, "cultivar {}", s=24, zorder=2)
        ranked = np.argsort(np.asarray(pairwise(table[[query]], table))[0], kind="stable")
        neighbours = shown[ranked[ranked != query][:5]]
        for point in neighbours:
            axes.plot(*np.transpose([shown[query], point]), color=INK, lw=0.8, zorder=1)
        axes.scatter(
            *neighbours.T, s=80, facecolors="none", edgecolors=INK, label="five nearest", zorder=3
        )
        colour = COLOURS[labels[query]]
        name = f"wine {query}, of cultivar {labels[query]}"
        axes.scatter(
            *shown[query], marker="*", s=170, c=colour, edgecolors=INK, label=name, zorder=3
        )
        axes.set(title=f"Nearest {title}", xlabel=names[0], ylabel=names[1])
        axes.label_outer()
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=3)
    return Picture.of(
        figure, "One wine's five nearest neighbours, in the original units and standardised."
    )


def wrong_distance(a: ArrayLike, b: ArrayLike, p: float, returned: float) -> Picture:
    """The ball around `a` that reaches `b`, and the one whose radius was returned."""
    a, b = np.asarray(a, dtype=float), np.asarray(b, dtype=float)
    expected = float(norms(a - b, p))
    figure, axes = canvas(size=(5, 2.8))
    axes.plot(
        *ball_outline(a, expected, p),
        color=BLUE,
        label=f"at {expected:.4g} from a:\npasses through b",
    )
    if 0 <= returned < 20 * expected:
        label = f"at {returned:.4g} from a:\nyour answer"
        axes.plot(*ball_outline(a, returned, p), "--", color=RED, label=label)
    axes.plot(*np.transpose([a, [b[0], a[1]], b]), ":", color=GREY)
    _name_points(axes, {"a": a, "b": b})
    plane(axes)
    figure.legend(loc="outside right center")
    return Picture.of(figure, f"The point b is {expected:.4g} from a, not {returned:.4g}.")


def _ball(axes: Axes, distance: Distance, p: float, centre: ArrayLike, radius: float) -> None:
    # Going twice as far in a direction doubles the distance, so one measurement finds the edge.
    lengths = np.array([distance([0, 0], direction, p) for direction in DIRECTIONS])
    x, y = (np.asarray(centre) + radius * DIRECTIONS / lengths[:, None]).T
    axes.fill(x, y, color=BLUE, alpha=0.15)
    axes.plot(x, y, color=BLUE, lw=2)


def _name_points(axes: Axes, points: dict[str, ArrayLike]) -> None:
    for name, point in points.items():
        x, y = np.asarray(point)
        axes.plot(x, y, "o", color=INK)
        axes.annotate(name, (x, y), (-11, 6), textcoords="offset points", fontsize=12)
