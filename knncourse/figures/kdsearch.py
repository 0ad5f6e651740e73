"""Figures for lesson 5."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from knncourse.errors import CourseError
from knncourse.figures.picture import Picture
from knncourse.figures.replay import read_tree, record_search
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
    ball_outline,
    canvas,
    mark_query,
)
from knncourse.figures.trees import END, MOST_DRAWN, TwoViews, label, require_plane, square_around
from knncourse.geometry.distances import norms
from knncourse.geometry.searches import Outcome, Search, distances_in
from knncourse.geometry.trees import Tree, is_under, tree_of

_PINK = "#F6CDB3"


def descent(descend: Callable[..., Any], root: Any, target: ArrayLike) -> Picture:
    """The way down, and the ball that reaches its last point."""
    tree = _drawable(root, target)
    places = {entry.row: place for place, entry in tree.items()}
    nodes = descend(root, np.array(target, dtype=float))
    if not nodes or not all(isinstance(node, type(root)) for node in nodes):
        raise CourseError("`descend` should return a list of nodes, with at least the root in it.")
    path = [places[node.index] for node in nodes]
    last = tree[path[-1]].point
    views = _with_target(tree, target, f"The way down to {label(target)} ends at {label(last)}")
    views.shade(views.cells[path[-1]], "the last node's cell", color=SKY, alpha=0.3)
    _ball(views, target, float(norms(last - target, 2)), 2)
    _show_visits(views, path, "on the way down")
    return views.picture("The nodes on the way down, and a ball that reaches the last of them.")


def steps(search: Callable[..., Any], root: Any, target: ArrayLike, **arguments: Any) -> list[Any]:
    """The values for a slider over `replay`."""
    visited = record_search(search, _drawable(root, target), target, **arguments).visited
    return [*range(1, len(visited) + 1), END]


def replay(
    search: Callable[..., Any],
    root: Any,
    target: ArrayLike,
    step: int | str = END,
    **arguments: Any,
) -> Picture:
    """The first visits of `search(root, target, **arguments)`. It is run afresh each time."""
    tree = _drawable(root, target)
    recording = record_search(search, tree, target, **arguments)
    case = _as_case(tree, target) | arguments
    visited = [case["rows"][place - 1] for place in recording.visited]
    outcome = Outcome(case, {"answer": recording.answer, "after visiting": visited})
    if isinstance(step, str) or step > len(visited):
        return _ending(tree, outcome, recording.trouble)
    return _moment(tree, outcome, step)


def wrong_search(outcome: Outcome) -> Picture:
    return _ending(tree_of(outcome.case), outcome)


def wrong_descent(
    tree: Tree, target: ArrayLike, got: Sequence[int], expected: Sequence[int]
) -> Picture:
    views = _with_target(tree, target, f"The way down to {label(target)}")
    places = {entry.row: place for place, entry in tree.items()}
    _show_visits(views, [places[row] for row in got if row in places], "in your list")
    views.mark([places[row] for row in expected], "on the way down", "o", GREEN)
    return views.picture("The nodes that were returned, and those that are on the way down.")


def mean_visits(
    search: Callable[..., Any], root: Any, targets: ArrayLike, **arguments: Any
) -> float:
    tree, counts = read_tree(root), []
    for target in np.asarray(targets):
        recording = record_search(search, tree, target, **arguments)
        if recording.trouble:
            raise CourseError(f"The search for {label(target)} failed: {recording.trouble}.")
        counts.append(len(recording.visited))
    return float(np.mean(counts))


def visits_against_n(sizes: Sequence[int], visits: Mapping[str, Sequence[float]]) -> Picture:
    figure, axes = canvas(size=(5.6, 3.4))
    axes.loglog(sizes, sizes, ":", color=GREY, label="linear scan")
    for (name, counts), marker, dashes in zip(visits.items(), MARKERS, DASHES, strict=False):
        axes.loglog(sizes, counts, marker=marker, ls=dashes, label=name)
    axes.set(xlabel="number of points, n", ylabel="nodes visited for one target")
    axes.legend()
    return Picture.of(figure, "Nodes visited against the number of points, beside a linear scan.")


def world(places: ArrayLike) -> Picture:
    """Dots at each (latitude, longitude)."""
    latitudes, longitudes = np.asarray(places).T
    figure, axes = canvas(size=(5.8, 3.3))
    axes.scatter(longitudes, latitudes, s=1.5, color=BLUE, linewidths=0)
    axes.set(xlim=(-180, 180), ylim=(-90, 90), xlabel="longitude", ylabel="latitude", aspect=1)
    return Picture.of(figure, "The airports of the world, whose dots outline the continents.")


def _moment(tree: Tree, outcome: Outcome, step: int) -> Picture:
    """The ball and the skipped branches, just after one visit."""
    case, so_far, to_come = outcome.case, outcome.visited[:step], outcome.visited[step - 1 :]
    distances, k = distances_in(case), case.get("k", 1)
    ranked = sorted(so_far, key=lambda place: distances[tree[place].row])
    if "radius" in case:
        radius = case["radius"]
        held = [place for place in ranked if distances[tree[place].row] <= radius]
    else:
        held = ranked[:k]
        radius = distances[tree[held[-1]].row] if len(held) == k else np.inf
    row = tree[so_far[-1]].row
    ball = f"The ball's radius is {radius:.3g}" if radius < np.inf else "The ball is still endless"
    title = f"Visit {step}: point {row}, at distance {distances[row]:.3g}. {ball}"
    views = _with_target(tree, case["target"], title.replace(". ", "\n"))
    # A branch has been skipped for good once the search has left its parent behind.
    skipped = [
        top
        for top in _never_entered(tree, outcome.visited)
        if top // 2 in so_far and not any(is_under(place, top // 2) for place in to_come)
    ]
    views.shade(views.cells[so_far[-1]], "this node's cell", color=ORANGE, alpha=0.18)
    fills = _show_skipped(views, skipped) | {so_far[-1]: ORANGE}
    _ball(views, case["target"], radius, case.get("p", 2))
    _show_visits(views, so_far, "visited", fills)
    views.mark(held, "best so far" if "radius" not in case else "found so far", "o", GREEN)
    return views.picture(f"A search in the plane, and in the tree beneath it. {title}.")


def _ending(tree: Tree, outcome: Outcome, trouble: str = "") -> Picture:
    """What was returned, and if a point was missed, that point and the branch that held it."""
    case, returned = outcome.case, outcome.returned
    places = {entry.row: place for place, entry in tree.items()}
    missed, astray = (None, None) if trouble else (outcome.missed, outcome.skipped)
    listed = ", ".join(map(str, returned[:8])) + ", ..." * (len(returned) > 8)
    found = f"point{'s' * (len(returned) > 1)} {listed}" if returned else "no point"
    verdict = trouble or f"returned {found}"
    verdict += "" if missed is None else f", but missed point {missed}"
    title = f"Visited {len(outcome.visited)} of {len(tree)} nodes; {verdict}"
    views = _with_target(tree, case["target"], title)
    skipped = [] if trouble else _never_entered(tree, outcome.visited)
    fills = _show_skipped(views, [top for top in skipped if top != astray])
    if astray:
        look: dict[str, Any] = {"facecolor": _PINK, "edgecolor": "white", "hatch": "xx"}
        views.shade(views.cells[astray], "wrongly skipped", **look)
        fills |= views.branch(astray, _PINK)
    radius = case.get("radius", distances_in(case)[returned].max(initial=0))
    if len(returned) >= case.get("k", 0):  # Until k are held, the ball is endless.
        _ball(views, case["target"], radius, case.get("p", 2))
    _show_visits(views, outcome.visited, "visited", fills)
    views.mark([places[row] for row in returned], "returned", "o", GREEN)
    views.mark([] if missed is None else [places[missed]], "missed", "s", RED)
    return views.picture(f"A search in the plane, and in the tree beneath it. {title}.")


def _drawable(root: Any, target: ArrayLike) -> Tree:
    tree = read_tree(root, MOST_DRAWN)
    require_plane([target, *(entry.point for entry in tree.values())])
    if sorted(entry.row for entry in tree.values()) != list(range(len(tree))):
        raise CourseError("The indices in this tree should be 0, 1, 2 and so on, once each.")
    return tree


def _as_case(tree: Tree, target: ArrayLike) -> Search:
    points = np.array([entry.point for entry in sorted(tree.values(), key=lambda at: at.row)])
    rows = [tree[place].row if place in tree else -1 for place in range(1, max(tree) + 1)]
    return {"points": points, "rows": rows, "target": target}


def _with_target(tree: Tree, target: ArrayLike, title: str) -> TwoViews:
    views = TwoViews(tree, square_around([target, *(at.point for at in tree.values())]), title)
    views.cuts(tree, GREY, width=1)
    mark_query(views.plane, target)
    views.name("target", views.plane.collections[-1])
    return views


def _never_entered(tree: Tree, visited: Sequence[int]) -> list[int]:
    return [place for place in tree if place not in visited and place // 2 in visited]


def _show_skipped(views: TwoViews, tops: Sequence[int]) -> dict[int, str]:
    fills: dict[int, str] = {}
    for top in tops:
        views.shade(views.cells[top], "skipped", color=PALE)
        fills |= views.branch(top)
    return fills


def _show_visits(
    views: TwoViews, visited: Sequence[int], name: str, fills: Mapping[int, str] | None = None
) -> None:
    tree = views.tree
    others = [place for place in tree if place not in visited]
    views.points([tree[place] for place in others], GREY)
    views.points([tree[place] for place in visited], BLUE, name)
    views.nodes(dict.fromkeys(tree, "white") | dict.fromkeys(visited, BLUE) | dict(fills or {}))


def _ball(views: TwoViews, centre: ArrayLike, radius: float, p: float) -> None:
    if 0 < radius < np.inf:
        outline = ball_outline(centre, radius, p)
        views.name("ball", views.plane.plot(*outline, color=INK, lw=1.3)[0])
