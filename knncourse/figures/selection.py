"""Figures for lesson 6."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator, PercentFormatter
from numpy.typing import ArrayLike

from knncourse.data.island import is_land
from knncourse.figures.picture import Picture
from knncourse.figures.style import (
    BLUE,
    COLOURS,
    DASHES,
    GREY,
    INK,
    ORANGE,
    PALE,
    canvas,
    plane,
    scatter_classes,
)


def maps(
    predict: Callable[[np.ndarray, np.ndarray, np.ndarray, int], ArrayLike],
    surveys: Sequence[tuple[np.ndarray, np.ndarray]],
    ks: Sequence[int],
) -> Picture:
    """The island as `predict(places, readings, queries, k)` sees it, for each survey and k."""
    side = np.linspace(0, 1, 50)
    queries = np.stack(np.meshgrid(side, side), axis=-1).reshape(-1, 2)
    coast = np.linspace(0, 1, 300)
    land = is_land(np.stack(np.meshgrid(coast, coast), axis=-1)).T
    views = [(survey, k) for survey in surveys for k in ks]
    figure, panels = canvas(len(views), size=(5.8, 2.9), sharey=True, squeeze=False)
    for axes, ((places, readings), k) in zip(panels.flat, views, strict=True):
        predicted = np.reshape(np.asarray(predict(places, readings, queries, k)), (len(side), -1))
        axes.contourf(side, side, predicted, [-0.5, 0.5, 1.5], colors=[BLUE, ORANGE], alpha=0.25)
        axes.contour(coast, coast, land * 1.0, [0.5], colors=INK, linewidths=1, linestyles="--")
        scatter_classes(axes, places, np.array(["0: sea", "1: land"])[readings], s=14)
        axes.set(title=f"k = {k}", xticks=[0, 1], yticks=[0, 1], xlim=(0, 1), ylim=(0, 1))
        plane(axes)
        axes.label_outer()
    axes.plot([], [], color=INK, lw=1, ls="--", label="the true coast")
    figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=3)
    return Picture.of(figure, "Maps of an island, drawn by the vote of k noisy readings.")


def error_curves(
    ks: Sequence[int], curves: Mapping[str, ArrayLike], measure: str = "error rate"
) -> Picture:
    figure, axes = canvas(size=(5.8, 3.2))
    for (name, errors), colour, dashes in zip(curves.items(), COLOURS, DASHES, strict=False):
        axes.plot(ks, errors, color=colour, ls=dashes, lw=2, label=name)
    _against_k(axes, ks)
    axes.set(ylabel=measure)
    figure.legend(loc="outside right center")
    return Picture.of(figure, f"Error against k: {', '.join(curves)}.")


def folds(splits: Sequence[tuple[ArrayLike, ArrayLike]], n: int) -> Picture:
    """A row for each split, and a column for each index."""
    roles = np.zeros((len(splits), n))
    for row, (train, validation) in zip(roles, splits, strict=True):
        row[np.asarray(train, dtype=int)] = 1
        row[np.asarray(validation, dtype=int)] = 2
    figure, axes = canvas(size=(5.8, 2.3))
    shades = ListedColormap(["white", PALE, BLUE])
    axes.pcolormesh(range(n), range(len(splits)), roles, cmap=shades, vmin=0, vmax=2, ec="white")
    axes.set(xlabel="index", ylabel="split", yticks=range(len(splits)))
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.invert_yaxis()
    key = [Patch(color=PALE, label="training"), Patch(color=BLUE, label="validation")]
    figure.legend(handles=key, loc="outside right center")
    return Picture.of(figure, "For each split, which indices train and which validate.")


def validation_curves(ks: Sequence[int], errors: ArrayLike, chosen: int) -> Picture:
    """Each split's errors, their mean, and the k that was chosen."""
    figure, axes = canvas(size=(5.8, 3.2))
    axes.plot(ks, errors, color=GREY, lw=0.7, alpha=0.6)[0].set_label("one split")
    axes.plot(ks, np.asarray(errors).mean(axis=1), color=BLUE, lw=2.4, label="mean")
    axes.axvline(chosen, color=INK, ls="--", lw=1, label=f"chosen: k = {chosen}")
    _against_k(axes, ks)
    figure.legend(loc="outside right center")
    return Picture.of(figure, f"Validation error against k. The choice is k = {chosen}.")


def one_split(
    points: np.ndarray, labels: np.ndarray, validation: ArrayLike, neighbours: np.ndarray
) -> Picture:
    """Each validation point, joined to the training points that should vote on it."""
    figure, axes = canvas(size=(5.2, 3.0))
    held = points[np.asarray(validation)]
    for start, ends in zip(held, points[neighbours], strict=True):
        for end in ends:
            axes.plot(*np.transpose([start, end]), color=GREY, lw=0.8, zorder=1)
    scatter_classes(axes, points, labels, "label {}", s=44)
    axes.scatter(*held.T, s=190, facecolors="none", edgecolors=INK, label="validation")
    for row, point in enumerate(points):
        axes.annotate(str(row), point, (8, 6), textcoords="offset points")
    axes.set_title(f"Who should vote when k = {neighbours.shape[1]}", pad=16)
    axes.margins(0.2)
    axes.set_adjustable("datalim")
    plane(axes)
    figure.legend(loc="outside right center")
    return Picture.of(figure, "Each validation point, joined to its nearest training points.")


def _against_k(axes: Axes, ks: Sequence[int]) -> None:
    ticks = [k for k in (1, 3, 10, 30, 100) if k <= max(ks)]
    axes.set(xscale="log", xlabel="k (log scale)", ylabel="error rate", ylim=(-0.01, None))
    axes.set_xticks(ticks, map(str, ticks))
    axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
