"""Figures for lesson 7."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from knncourse.data.idx import IMAGE_SHAPE
from knncourse.figures.picture import Picture
from knncourse.figures.style import BLUE, GREY, INK, ORANGE, PALE, RED, canvas, plane
from knncourse.geometry.distances import norms


def gallery(images: np.ndarray, labels: Sequence[object]) -> Picture:
    figure, panels = canvas(len(images), size=(5.8, 1.1))
    for axes, image, label in zip(panels, images, labels, strict=True):
        _image(axes, image, str(label))
    return Picture.of(figure, f"Handwritten digits, labelled {', '.join(map(str, labels))}.")


def neighbours(
    queries: np.ndarray, truth: np.ndarray, images: np.ndarray, labels: np.ndarray
) -> Picture:
    """A row for each query, and then its neighbours: `images` is (m, k, 784), `labels` (m, k)."""
    m, k = labels.shape
    figure, rows = canvas(k + 1, m, size=(0.72 * (k + 1), 0.9 * m), squeeze=False)
    for row, (first, *others) in enumerate(rows):
        _image(first, queries[row], f"query: {truth[row]}", frame=INK)
        for axes, image, label in zip(others, images[row], labels[row], strict=True):
            is_same = label == truth[row]
            _image(axes, image, f"{label}" if is_same else f"{label} ✗", PALE if is_same else RED)
    return Picture.of(figure, f"{m} handwritten digits, each beside its {k} nearest known images.")


def confusions(counts: np.ndarray) -> Picture:
    figure, axes = canvas(size=(4.6, 4.4))
    mistakes = counts - np.diag(np.diag(counts))
    axes.imshow(mistakes, cmap="Oranges", vmin=0, vmax=1.6 * mistakes.max() + 1)
    for row, column in np.argwhere(counts):
        colour = GREY if row == column else INK
        axes.text(column, row, counts[row, column], ha="center", va="center", color=colour)
    digits = range(len(counts))
    axes.set(xticks=digits, yticks=digits, xlabel="predicted digit", ylabel="true digit")
    return Picture.of(figure, "Counts of each true digit against each prediction.")


def distance_histograms(distances: Mapping[str, np.ndarray]) -> Picture:
    """For each set of points, how its distances from one query compare with their mean."""
    figure, panels = canvas(len(distances), size=(5.8, 2.3), sharex=True)
    for axes, (title, values) in zip(panels, distances.items(), strict=True):
        shares = np.ravel(values) / np.mean(values)
        axes.hist(shares, bins=np.linspace(0, 2, 61), color=BLUE)
        axes.axvline(shares.min(), color=RED, ls="--")
        axes.set(title=f"{title}\nnearest: {shares.min():.2f}", yticks=[])
    panels[0].set(ylabel="number of points")
    figure.supxlabel("distance from the query, as a multiple of the mean distance", fontsize=10)
    return Picture.of(figure, "Histograms of distance, which narrow as the dimension rises.")


def shadows(points: np.ndarray, directions: Sequence[Sequence[float]]) -> Picture:
    """A cloud's shadow on each of some lines through the origin."""
    figure, panels = canvas(len(directions), size=(5.8, 3.1), sharex=True, sharey=True)
    reach = 1.1 * norms(points, 2).max()
    for axes, direction in zip(panels, np.asarray(directions), strict=True):
        coordinates = points @ direction
        feet = np.outer(coordinates, direction)
        axes.plot(*np.outer([-reach, reach], direction).T, color=GREY, lw=1)
        axes.plot(*np.stack([points, feet]).transpose(2, 0, 1), color=PALE, lw=1, zorder=0)
        axes.scatter(*points.T, color=BLUE, s=20, label="point")
        axes.scatter(*feet.T, color=ORANGE, marker="s", s=14, zorder=3, label="shadow")
        axes.set(title=f"Along {tuple(direction.tolist())}\nspread {coordinates.std():.1f}")
        plane(axes)
        axes.label_outer()
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside right center")
    return Picture.of(figure, "A long cloud casts a short shadow across it, a long one along it.")


def axes_as_images(directions: ArrayLike) -> Picture:
    directions = np.asarray(directions)
    figure, panels = canvas(len(directions), size=(5.8, 1.5))
    for number, (axes, direction) in enumerate(zip(panels, directions, strict=True)):
        reach = np.abs(direction).max()
        _image(axes, direction, f"axis {number}", colours="PuOr", limits=(-reach, reach))
    return Picture.of(figure, "The first principal axes of the digits, as blurred strokes.")


def bounds_against_distances(
    sketch: Callable[..., ArrayLike], directions: ArrayLike, points: np.ndarray, query: np.ndarray
) -> Picture:
    """What a sketch keeps of one image, and which points it rules out as that image's nearest."""
    directions, centre = np.asarray(directions), points.mean(axis=0)
    (own,) = np.asarray(sketch([query - centre], directions))
    bounds = norms(np.asarray(sketch(points - centre, directions)) - own, 2)
    distances = norms(points - query.astype(float), 2)
    is_left = bounds <= distances.min()

    figure, _ = canvas(size=(5.8, 3.3))
    figure.clear()
    panels = figure.subplot_mosaic("ac;bc", width_ratios=[1, 3])
    _image(panels["a"], query, "the query")
    _image(panels["b"], centre + own[:-1] @ directions, f"rebuilt from r = {len(directions)}")
    axes, top = panels["c"], 1.05 * distances.max()
    axes.plot(distances[~is_left], bounds[~is_left], ".", ms=2, color=GREY, label="ruled out")
    axes.plot(distances[is_left], bounds[is_left], "x", ms=3, color=BLUE, label="still possible")
    axes.plot([0, top], [0, top], color=INK, lw=1, label="bound = distance")
    axes.axhline(distances.min(), color=RED, ls="--", lw=1, label="distance of the nearest")
    summary = f"{is_left.sum():,} of {len(points):,} images are still possible"
    axes.set(xlim=(0, top), ylim=(0, top), xlabel="true distance", ylabel="bound", title=summary)
    axes.legend(loc="upper left", markerscale=2)
    return Picture.of(figure, f"Each image's bound against its true distance. {summary}.")


def wrong_axis(points: np.ndarray, expected: np.ndarray, returned: np.ndarray) -> Picture:
    centre = points.mean(axis=0)
    reach = 1.2 * norms(points - centre, 2).max()
    figure, axes = canvas(size=(5, 3))
    for direction, dashes, colour, label in (
        (expected, "-", BLUE, "greatest spread"),
        (returned / norms(returned, 2), "--", RED, "your first axis"),
    ):
        ends = centre + np.outer([-reach, reach], direction)
        axes.plot(*ends.T, dashes, color=colour, label=label)
    axes.scatter(*points.T, color=INK, s=20, zorder=3)
    plane(axes)
    axes.set(adjustable="datalim")
    figure.legend(loc="outside right center")
    return Picture.of(figure, "The points, their direction of greatest spread, and your axis.")


def queue(
    bounds: ArrayLike, distances: ArrayLike, k: int, returned: np.ndarray | None = None
) -> Picture:
    """Each point's bound and true distance, in order of the bounds."""
    order = np.argsort(bounds, kind="stable")
    bounds, distances = np.asarray(bounds)[order], np.asarray(distances)[order]
    rows = np.arange(len(order))
    figure, axes = canvas(size=(5.8, 1.5 + 0.22 * len(rows)))
    axes.hlines(rows, bounds, distances, color=PALE, lw=3)
    axes.plot(bounds, rows, ">", color=ORANGE, label="bound")
    axes.plot(distances, rows, "o", color=BLUE, label="true distance")
    kth = np.sort(distances)[k - 1]
    axes.axvline(kth, color=INK, ls="--", lw=1, label=f"k-th least distance, k = {k}")
    if returned is not None:
        mine = np.isin(order, returned)
        axes.plot(distances[mine], rows[mine], "o", ms=13, mfc="none", color=RED, label="returned")
    axes.set_yticks(rows, [f"point {index}" for index in order])
    axes.set(xlabel="distance from the query", ylim=(len(rows) - 0.4, -0.6))
    figure.legend(loc="outside right center")
    return Picture.of(figure, "Each point's bound and true distance, the least bound first.")


def _image(
    axes: Axes,
    pixels: np.ndarray,
    title: str,
    frame: str = PALE,
    colours: str = "gray_r",
    limits: tuple[float, float] = (0, 255),
) -> None:
    axes.imshow(pixels.reshape(IMAGE_SHAPE), cmap=colours, clim=limits)
    axes.set(xticks=[], yticks=[])
    axes.set_title(title, fontsize=10, pad=3)
    axes.spines[:].set(visible=True, color=frame)
