"""Figures for lesson 2."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import NullLocator, StrMethodFormatter
from numpy.typing import ArrayLike

from knncourse.figures.picture import Picture
from knncourse.figures.style import (
    BLUE,
    GREY,
    INK,
    RED,
    ball_outline,
    canvas,
    mark_query,
    plane,
)
from knncourse.geometry.distances import norms

ScanOne = Callable[..., tuple[Any, Any]]


def scan_so_far(
    scan_one: ScanOne,
    points: np.ndarray,
    target: ArrayLike,
    k: int,
    stages: Sequence[int],
    p: float = 2,
) -> Picture:
    """The best k among the first so many points: one panel for each number in `stages`."""
    size = (7.2, 3.0) if len(stages) > 1 else (4.6, 4.4)
    figure, panels = canvas(len(stages), size=size, sharey=True, squeeze=False)
    for axes, seen in zip(panels[0], stages, strict=True):
        distances, indices = scan_one(points[:seen], target, min(k, seen), p)
        _ball(axes, target, distances[-1], p)
        axes.scatter(*points[seen:].T, s=16, facecolors="none", edgecolors=GREY, label="not yet")
        axes.scatter(*points[:seen].T, s=16, color=INK, label="measured")
        _ring(axes, points[np.asarray(indices)], f"best {k} so far")
        mark_query(axes, target)
        low, high = points.min() - 0.05 * np.ptp(points), points.max() + 0.05 * np.ptp(points)
        axes.set(xlim=(low, high), ylim=(low, high), title=f"{seen} of {len(points)} measured")
        plane(axes)
        axes.label_outer()
    legend = panels[0, 0].get_legend_handles_labels()
    figure.legend(*legend, loc="outside lower center", ncols=4, columnspacing=1, handletextpad=0.2)
    return Picture.of(
        figure, f"A ball around the query holds the best {k} of the points measured so far."
    )


def costs(by_n: Mapping[int, float], by_d: Mapping[int, float]) -> Picture:
    """Milliseconds against the number of points, and against the dimension."""
    figure, panels = canvas(2, size=(5.8, 2.8), sharey=True)
    names = ("number of points, n", "dimension, d")
    for axes, timings, name in zip(panels, (by_n, by_d), names, strict=True):
        sizes, times = np.array(list(timings)), np.array(list(timings.values()))
        axes.loglog(sizes, times, "o-", color=BLUE, label="measured")
        axes.loglog(
            sizes, np.median(times / sizes) * sizes, "--", color=GREY, label="in proportion"
        )
        axes.set_xticks(sizes, [f"{size:,}" for size in sizes])
        axes.xaxis.set_minor_locator(NullLocator())
        axes.yaxis.set_major_formatter(StrMethodFormatter("{x:g}"))
        axes.set(xlabel=name, ylabel="milliseconds for one query")
        axes.label_outer()
    panels[0].legend()
    return Picture.of(figure, "The time of a scan, against n and against d, on logarithmic axes.")


def shortlist(estimates: Sequence[float], slack: float, k: int) -> Picture:
    """Which points can be ruled out when each squared distance is known only roughly."""
    values, rows = np.asarray(estimates), np.arange(len(estimates))
    reach = np.sort(values + slack)[k - 1]
    is_out = values - slack > reach
    figure, axes = canvas(size=(5.8, 3.2))
    for chosen, look, label in (
        (~is_out, (BLUE, "o"), "shortlist"),
        (is_out, (GREY, "x"), "ruled out"),
    ):
        colour, marker = look
        axes.errorbar(
            values[chosen],
            rows[chosen],
            xerr=slack,
            fmt=marker,
            color=colour,
            capsize=3,
            label=label,
        )
    axes.axvline(reach, color=RED, ls="--", label=f"{k} points are\ncertainly within this")
    axes.set(
        xlabel="estimated squared distance, give or take the slack", ylabel="point", yticks=rows
    )
    figure.legend(loc="outside right center")
    return Picture.of(
        figure, f"Of {len(rows)} estimates with error bars, {is_out.sum()} are certainly too far."
    )


def wrong_neighbours(
    points: np.ndarray, target: np.ndarray, chosen: np.ndarray, p: float
) -> Picture:
    """The points that were returned, and the ball that holds the true neighbours."""
    distances, k = norms(points - target, p), len(chosen)
    figure, axes = canvas(size=(5.4, 3.0))
    _ball(axes, target, np.sort(distances)[k - 1], p, label=f"reaches the nearest {k}")
    axes.scatter(*points.T, s=16, color=INK)
    for place in np.unique(points, axis=0):
        names = ", ".join(map(str, np.flatnonzero((points == place).all(axis=1))))
        axes.annotate(names, place, (7, 6), textcoords="offset points")
    _ring(axes, points[chosen], "you returned")
    mark_query(axes, target)
    axes.margins(0.15)
    plane(axes)
    figure.legend(loc="outside right center")
    return Picture.of(figure, f"The points returned, {chosen.tolist()}, and the nearest {k}.")


def _ball(axes: Axes, centre: ArrayLike, radius: float, p: float, label: str | None = None) -> None:
    x, y = ball_outline(centre, radius, p)
    axes.fill(x, y, facecolor=(BLUE, 0.12), edgecolor=BLUE, label=label)


def _ring(axes: Axes, points: np.ndarray, label: str) -> None:
    x, y = points.T
    axes.scatter(x, y, s=110, facecolors="none", edgecolors=RED, lw=1.8, label=label)
