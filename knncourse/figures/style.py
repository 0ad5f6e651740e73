"""The look that all figures share."""

from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler
from numpy.typing import ArrayLike

# Okabe and Ito's palette, which colour-blind readers can tell apart.
BLUE, ORANGE, GREEN, RED, PURPLE, SKY = (
    "#0072B2",
    "#E69F00",
    "#009E73",
    "#D55E00",
    "#CC79A7",
    "#56B4E9",
)
INK, GREY, PALE = "#222222", "#888888", "#DDDDDD"
COLOURS = (BLUE, ORANGE, GREEN, PURPLE, SKY, RED)
MARKERS = ("o", "s", "^", "D", "v", "P")
DASHES = ("-", "--", "-.", ":")

_ANGLES = np.linspace(0, 2 * np.pi, 241)
DIRECTIONS = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])

matplotlib.rcParams.update(
    {
        # A white card of its own keeps a figure legible in the dark theme.
        "figure.facecolor": "white",
        "axes.facecolor": "white",
        "axes.edgecolor": GREY,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.titlesize": 11,
        "axes.prop_cycle": cycler(color=COLOURS),
        "font.size": 10,
        "legend.fontsize": 9,
        "legend.frameon": False,
    }
)


def canvas(
    columns: int = 1, rows: int = 1, size: tuple[float, float] = (5.8, 3.4), **options: Any
) -> tuple[Figure, Any]:
    """A figure and its axes. Past 5.8 inches wide, its labels are too small on a laptop."""
    figure = Figure(figsize=size, layout="constrained")
    return figure, figure.subplots(rows, columns, **options)


def plane(axes: Axes, x: str = "x", y: str = "y") -> None:
    """Axes on which distance can be judged by eye."""
    axes.set(xlabel=x, ylabel=y, aspect="equal")


def scatter_classes(
    axes: Axes, points: ArrayLike, labels: ArrayLike, name: str = "{}", **options: Any
) -> None:
    """Each class in its own colour and shape."""
    points, labels = np.asarray(points), np.asarray(labels)
    look: dict[str, Any] = {"s": 26, "edgecolors": "white", "linewidths": 0.5} | options
    for colour, marker, label in zip(COLOURS, MARKERS, np.unique(labels), strict=False):
        x, y = points[labels == label].T
        axes.scatter(x, y, color=colour, marker=marker, label=name.format(label), **look)


def mark_query(axes: Axes, point: ArrayLike, label: str = "query") -> None:
    x, y = np.asarray(point)
    axes.scatter(x, y, marker="*", s=190, color=INK, edgecolors="white", zorder=5, label=label)


def ball_outline(centre: ArrayLike, radius: float, p: float) -> np.ndarray:
    """The x and the y of points around a ball, with shape (2, n)."""
    lengths = np.linalg.norm(DIRECTIONS, p, axis=1, keepdims=True)
    return np.transpose(np.asarray(centre) + radius * DIRECTIONS / lengths)
