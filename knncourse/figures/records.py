"""Figures for lesson 9."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter
from numpy.typing import ArrayLike

from knncourse.figures.picture import Picture
from knncourse.figures.style import (
    BLUE,
    COLOURS,
    DASHES,
    DIRECTIONS,
    GREY,
    INK,
    MARKERS,
    ORANGE,
    PALE,
    canvas,
    plane,
)

Ranking = Sequence[tuple[float, str]]
"""Distances and names, nearest first."""

_LETTERS = 42


def matches(
    trigrams: Callable[[str], Mapping[str, int]], query: str, **rankings: Ranking
) -> Picture:
    """Each distance's nearest names, with the trigrams that they share with the query marked."""
    rows = sum(map(len, rankings.values()))
    size = (5.6, 0.27 * rows + 0.45 * len(rankings))
    figure, panels = canvas(rows=len(rankings), size=size, squeeze=False)
    wanted = trigrams(query)
    for (axes,), (metric, ranking) in zip(panels, rankings.items(), strict=True):
        for row, (distance, name) in enumerate(ranking):
            axes.text(-1.5, row, f"{distance:.2f}", ha="right", va="center", color=GREY)
            _spell(axes, row, name, wanted)
        axes.set(xlim=(-5, _LETTERS), ylim=(len(ranking) - 0.4, -0.6))
        axes.set_title(f"Nearest to “{query}” by {metric} distance", loc="left", parse_math=False)
        axes.set_axis_off()
    firsts = (f"by {metric} distance, {ranking[0][1]}" for metric, ranking in rankings.items())
    return Picture.of(figure, f"The names nearest to {query}: {'; '.join(firsts)}.")


def _spell(axes: Axes, row: int, name: str, wanted: Mapping[str, int]) -> None:
    shown = name if len(name) <= _LETTERS else name[: _LETTERS - 1] + "…"
    padded = f" {name.lower()} "
    is_shared = [padded[middle : middle + 3] in wanted for middle in range(len(shown))]
    for place, letter in enumerate(shown):
        is_marked = any(is_shared[max(place - 1, 0) : place + 2])
        weight = "bold" if is_marked else "normal"
        axes.text(place, row + 0.2, letter, ha="center", family="monospace", size=12, weight=weight)
        if is_marked:
            axes.barh(row, 1, 0.84, left=place - 0.5, color=(ORANGE, 0.4))


def arrows(counts: Mapping[str, Sequence[float]], units: ArrayLike | None = None) -> Picture:
    """Texts as arrows of two counts each, and beside them the same arrows at length 1."""
    views = {"The counts": np.array(list(counts.values()))}
    if units is not None:
        views["Their unit vectors"] = np.asarray(units)
    figure, (panels,) = canvas(len(views), size=(2.8 + 1.4 * len(views), 2.9), squeeze=False)
    for axes, (title, tips) in zip(panels, views.items(), strict=True):
        for name, tip, colour, marker in zip(counts, tips, COLOURS, MARKERS, strict=False):
            ends = np.outer(tip, [0, 1])
            axes.plot(*ends, color=colour, marker=marker, markevery=[1], label=name, clip_on=False)
        right, top = 1.12 * tips.max(axis=0)
        axes.set(title=title, xlim=(0, right), ylim=(0, top))
        plane(axes, "one trigram", "another trigram")
    for axes in panels[1:]:
        axes.plot(*DIRECTIONS.T, color=PALE, zorder=0)
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=3)
    return Picture.of(figure, "The query points the same way as a long name, far from its tip.")


def categories(names: Sequence[str]) -> Picture:
    """Three categories, numbered along a line and then all equally far apart."""
    layouts = {
        "Numbered 0, 1 and 2": np.array([[0, 0.4], [1, 0.4], [2, 0.4]]),
        "Same or different": np.array([[0.5, 0], [1, 0.75**0.5], [1.5, 0]]),
    }
    figure, panels = canvas(2, size=(5.6, 1.8))
    for axes, (title, places) in zip(panels, layouts.items(), strict=True):
        for a, b in ((0, 1), (1, 2), (0, 2)):
            length = np.linalg.norm(places[a] - places[b])
            ends = places[[a, b]] - [0, 0.25 * round(length - 1)]  # The long one goes below.
            axes.plot(*ends.T, color=GREY, lw=1, zorder=0)
            _boxed(axes, ends.mean(axis=0), f"{length:.0f}", INK, "white")
        for name, place in zip(names, places, strict=True):
            _boxed(axes, place, name, "white", BLUE)
        axes.set(title=title, xlim=(-0.4, 2.4), ylim=(-0.2, 1.05), aspect="equal")
        axes.set_axis_off()
    return Picture.of(figure, "On a line, one island is between the others. In a triangle none is.")


def _boxed(axes: Axes, place: np.ndarray, text: str, colour: str, ground: str) -> None:
    box = {"boxstyle": "round", "facecolor": ground, "edgecolor": "none"}
    axes.annotate(text, tuple(place), ha="center", va="center", color=colour, bbox=box, size=9)


def errors_against_k(
    ks: Sequence[int], scores: Mapping[str, Mapping[str, Sequence[float]]]
) -> Picture:
    """A panel for each way to score, and in it a line for each way to vote."""
    figure, panels = canvas(len(scores), size=(5.6, 2.9), sharey=True)
    for axes, (score, lines) in zip(panels, scores.items(), strict=True):
        for (rule, errors), marker, dashes in zip(lines.items(), MARKERS, DASHES, strict=False):
            axes.plot(ks, errors, marker=marker, ls=dashes, label=rule)
        axes.set(title=score, xlabel="number of neighbours, k", ylim=(0, 0.55))
    panels[0].yaxis.set_major_formatter(PercentFormatter(1))
    panels[0].set(ylabel="error")
    panels[0].legend()
    return Picture.of(figure, "Error rate and balanced error against k, for two kinds of vote.")
