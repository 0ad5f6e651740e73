"""Figures for lesson 8."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.patches import Patch, Rectangle
from matplotlib.ticker import NullLocator, StrMethodFormatter
from numpy.typing import ArrayLike

from knncourse.figures.picture import Picture
from knncourse.figures.style import (
    BLUE,
    DASHES,
    GREY,
    INK,
    MARKERS,
    ORANGE,
    PALE,
    RED,
    ball_outline,
    canvas,
    mark_query,
    plane,
)
from knncourse.geometry.distances import norms

_OPENED: dict[str, Any] = {"facecolor": ORANGE + "55", "edgecolor": INK, "linewidth": 1.3}
_SKIPPED: dict[str, Any] = {"facecolor": PALE + "66", "edgecolor": GREY, "linewidth": 0.6}


def leaves_opened(
    box_distance: Callable[..., float], tree: Any, query: ArrayLike, k: int, p: float = 2
) -> Picture:
    """The leaves of a flat tree that, by `box_distance`, reach into the ball of the k nearest."""
    query, points = np.asarray(query, dtype=float), tree.columns.T
    radius = np.sort(norms(points - query, p))[k - 1]
    limit = (radius**2 if p == 2 else radius) * (1 + 1e-9)
    figure, axes = canvas(size=(5.0, 5.0))
    opened = measured = 0
    for leaf in range(tree.leaves, 2 * tree.leaves):
        (low, high), (start, stop) = tree.boxes[leaf], tree.spans[leaf]
        if start == stop:
            continue
        is_open = box_distance(low, high, query, float(p)) <= limit
        opened, measured = opened + is_open, measured + is_open * (stop - start)
        axes.add_patch(Rectangle(low, *(high - low), **(_OPENED if is_open else _SKIPPED)))
        axes.scatter(*points[start:stop].T, s=7, color=INK if is_open else GREY, linewidths=0)
    ball = ball_outline(query, radius, p).T
    axes.plot(*ball.T, color=BLUE, label=f"the {k} nearest")
    mark_query(axes, query)
    plane(axes)
    title = f"{opened} of {tree.leaves} leaves opened, {measured} of {len(points)} points measured"
    axes.set_title(title)
    handles = [Patch(label="opened", **_OPENED), Patch(label="skipped", **_SKIPPED)]
    handles += axes.get_legend_handles_labels()[0]
    figure.legend(handles=handles, loc="outside lower center", ncols=4, columnspacing=1)
    return Picture.of(figure, f"Points in boxes, and a ball around a query: {title}.")


def query_and_box(low: np.ndarray, high: np.ndarray, query: np.ndarray) -> Picture:
    figure, axes = canvas(size=(4.2, 3.4))
    closest = np.clip(query, low, high)
    axes.add_patch(Rectangle((low[0], low[1]), *(high - low), label="the box", **_OPENED))
    axes.plot(*np.transpose([query, closest]), "--", color=RED)
    axes.scatter(*closest, s=130, facecolors="none", edgecolors=RED, label="its nearest point")
    mark_query(axes, query)
    plane(axes)
    axes.margins(0.2)
    axes.set_adjustable("datalim")
    figure.legend(loc="outside lower center", ncols=3, columnspacing=1)
    return Picture.of(figure, "A box, a query, and the point of the box that is nearest to it.")


def timings(
    x: Sequence[float], lines: Mapping[str, Sequence[float]], across: str, log: bool = False
) -> Picture:
    """Milliseconds against something else, one line for each name."""
    figure, axes = canvas(size=(5.8, 3.2))
    for (name, times), marker, dashes in zip(lines.items(), MARKERS, DASHES, strict=False):
        axes.plot(x, times, marker=marker, linestyle=dashes, label=name)
    if log:
        axes.set(xscale="log", xticks=x)
        axes.xaxis.set(major_formatter=StrMethodFormatter("{x:,g}"), minor_locator=NullLocator())
    axes.set(xlabel=across, ylabel="milliseconds", ylim=(0, None))
    axes.legend()
    return Picture.of(figure, f"Time against {across}, for {' and '.join(lines)}.")


def race(results: Mapping[str, Mapping[str, float]]) -> Picture:
    """A panel for each task, with a bar for each library. The first library is the student's."""
    figure, panels = canvas(rows=len(results), size=(5.8, 1.6 * len(results)), squeeze=False)
    for axes, (task, times) in zip(panels[:, 0], results.items(), strict=True):
        colours = [BLUE] + [GREY] * (len(times) - 1)
        bars = axes.barh(list(times), list(times.values()), color=colours)
        axes.bar_label(bars, fmt="{:,.0f} ms", padding=3)
        axes.set_title(task, loc="left")
        axes.margins(x=0.18)
        axes.invert_yaxis()
    panels[-1, 0].set_xlabel("milliseconds to build and query (shorter is better)")
    return Picture.of(figure, f"Bars compare each library's time on: {'; '.join(results)}.")
