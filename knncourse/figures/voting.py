"""Figures for lesson 3."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.patches import Circle
from numpy.typing import ArrayLike

from knncourse.figures.picture import Picture
from knncourse.figures.style import (
    BLUE,
    COLOURS,
    GREY,
    INK,
    ORANGE,
    canvas,
    mark_query,
    plane,
    scatter_classes,
)

Predict = Callable[[np.ndarray], ArrayLike]
"""From a table of queries, to a prediction for each."""


def votes(
    vote: Callable[[np.ndarray], Any],
    index: Any,
    labels: np.ndarray,
    query: Sequence[float],
    ks: Sequence[int],
    names: Sequence[str],
) -> Picture:
    """One query's voters and their verdict, for each k."""
    figure, panels = canvas(len(ks), size=(5.8, 2.7), sharey=True)
    for axes, k in zip(panels, ks, strict=True):
        _, (voters,) = index.query([query], k)
        _voters(axes, index.points, labels, query, voters, "cultivar {}")
        winner = vote(labels[voters])
        share = f"{np.sum(labels[voters] == winner)} of {k}"
        x, y = query
        axes.set(xlim=(x - 1.2, x + 1.2), ylim=(y - 1.2, y + 1.2))
        axes.set(title=f"k = {k}\ncultivar {winner} ({share})")
        plane(axes, *names)
        axes.label_outer()
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=4)
    return Picture.of(figure, "A new wine is joined to its k nearest neighbours, which vote.")


def regions(
    predict: Predict,
    points: np.ndarray,
    labels: np.ndarray,
    names: Sequence[str],
    things: str = "wines",
    kind: str = "cultivar",
) -> Picture:
    """The plane, coloured by the label that is predicted at each place."""
    points = np.asarray(points)
    x, y, queries = _grid(points, side=128, margin=0.1)
    predicted = np.reshape(np.asarray(predict(queries)), x.shape)
    figure, axes = canvas(size=(5.2, 4.6))
    for colour, label in zip(COLOURS, np.unique(labels), strict=False):
        is_won = (predicted == label).astype(float)
        axes.contourf(x, y, is_won, [0.5, 1.5], colors=[colour], alpha=0.22)
        if 0 < is_won.mean() < 1:
            axes.contour(x, y, is_won, [0.5], colors=GREY, linewidths=0.6)
    scatter_classes(axes, points, labels, kind + " {}", s=34)
    plane(axes, *names)
    figure.legend(loc="outside lower center", ncols=3)
    return Picture.of(figure, f"The {things}, over the region in which each {kind} is predicted.")


def cells(index: Any, ks: Sequence[int]) -> Picture:
    """For each k, the plane divided by which points are the k nearest."""
    x, y, queries = _grid(index.points, side=200, margin=0.3)
    distances, nearest = index.query(queries, max(ks) + 1)
    to_frame = np.minimum(queries - queries[0], queries[-1] - queries).min(axis=1)
    letters = np.array([chr(ord("A") + number) for number in range(len(index.points))])
    figure, panels = canvas(len(ks), size=(5.8, 3.4), sharey=True)
    for axes, k in zip(panels, ks, strict=True):
        groups, owners = np.unique(np.sort(nearest[:, :k]), axis=0, return_inverse=True)
        # A cell's name goes where it is farthest from the frame, the points and the borders.
        room = np.min([to_frame, distances[:, 0], distances[:, k] - distances[:, k - 1]], axis=0)
        for number, group in enumerate(groups):
            inside = owners.reshape(x.shape) == number
            tint = np.mean([to_rgb(COLOURS[member]) for member in group], axis=0)
            axes.contourf(x, y, inside * 1.0, [0.5, 1.5], colors=[tint], alpha=0.25)
            axes.contour(x, y, inside * 1.0, [0.5], colors=GREY, linewidths=0.8)
            if k > 1:
                place = queries[(room * inside.ravel()).argmax()]
                axes.text(*place, "".join(letters[group]), ha="center", va="center", style="italic")
        axes.scatter(*index.points.T, color=INK, s=20, zorder=3)
        for letter, point in zip(letters, index.points, strict=True):
            axes.annotate(letter, point, (4, 4), textcoords="offset points", weight="bold")
        axes.set(title=f"k = {k}: {len(groups)} cells")
        plane(axes)
        axes.label_outer()
    return Picture.of(
        figure, "The plane cut into cells, in each of which the neighbours are fixed."
    )


def digits(images: np.ndarray, titles: Sequence[object]) -> Picture:
    """A row of 8 x 8 images."""
    figure, panels = canvas(len(images), size=(0.7 * len(images), 1.0))
    for axes, image, title in zip(panels, images, titles, strict=True):
        axes.imshow(image.reshape(8, 8), cmap="gray_r", vmin=0, vmax=16)
        axes.set(title=str(title))
        axes.set_axis_off()
    return Picture.of(figure, f"Handwritten digits: {', '.join(map(str, titles))}.")


def curves(
    predict: Callable[[np.ndarray, bool], ArrayLike],
    points: np.ndarray,
    values: np.ndarray,
    wave: Callable[[np.ndarray], np.ndarray],
) -> Picture:
    """What `predict(queries, weighted)` gives along a line, without weights and with them."""
    queries = np.sort(np.append(np.linspace(points.min() - 1, points.max() + 1, 500), points))
    figure, panels = canvas(2, size=(5.8, 2.6), sharey=True)
    for axes, weighted, colour in zip(panels, (False, True), (BLUE, ORANGE), strict=True):
        axes.plot(queries, wave(queries), ":", color=GREY)
        axes.plot(queries, predict(queries[:, None], weighted), color=colour, lw=1.8)
        axes.scatter(points, values, color=INK, s=12, zorder=3)
        axes.set(xlabel="x", ylabel="value", title="weighted mean" if weighted else "plain mean")
        axes.label_outer()
    return Picture.of(
        figure, "Noisy points on a dotted wave, and the two curves predicted from them."
    )


def missed_vote(
    points: ArrayLike, labels: ArrayLike, query: ArrayLike, voters: np.ndarray, winner: object
) -> Picture:
    figure, axes = canvas(size=(5.2, 3.0))
    _voters(axes, np.asarray(points, dtype=float), labels, query, voters, "label {}")
    axes.set(title=f"Label {winner} should win")
    axes.margins(0.1)
    plane(axes)
    figure.legend(loc="outside right center")
    return Picture.of(figure, f"The query, joined to its neighbours. Label {winner} should win.")


def _voters(
    axes: Axes,
    points: np.ndarray,
    labels: ArrayLike,
    query: ArrayLike,
    voters: np.ndarray,
    name: str,
) -> None:
    x, y = np.asarray(query)
    radius = np.hypot(*(points[voters] - (x, y)).T).max()
    axes.add_patch(Circle((x, y), radius, fill=False, color=GREY, ls="--"))
    for there in points[voters]:
        axes.plot([x, there[0]], [y, there[1]], color=INK, lw=0.8, zorder=1)
    scatter_classes(axes, points, labels, name, s=44)
    mark_query(axes, query)


def _grid(
    points: np.ndarray, side: int, margin: float
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Places that cover the points and a margin: as two tables for plotting, and as queries."""
    margin *= np.ptp(points, axis=0).max()
    x, y = np.meshgrid(
        *np.linspace(points.min(axis=0) - margin, points.max(axis=0) + margin, side).T
    )
    return x, y, np.column_stack([x.ravel(), y.ravel()])
