from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator
from itertools import product
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.random import Generator

from knncourse.checks.answers import as_floats
from knncourse.checks.inputs import SCALES, cloud, examples, grid, other_types
from knncourse.checks.kdtree import harness
from knncourse.checks.kdtree.ties import tie_mistakes, without_ties
from knncourse.checks.trees import BOOK_POINTS, DOCSTRING_POINTS, rounder_apart
from knncourse.geometry.nodes import Entry, depth, name_of
from knncourse.geometry.trees import Tree, lineage
from knncourse.judge import Case, Evidence, Exercise, Malformed, Mistake, Part, Wrong
from knncourse.judge.display import show
from knncourse.judge.shrinker import fewer

if TYPE_CHECKING:
    from knncourse.figures.picture import Picture

FEWEST: list[Case] = [
    {"points": np.empty((0, 2))},
    {"points": []},
    {"points": np.array([[4.5, 2]])},
]
BUILD = """
x = np.asarray(points, dtype=float)
def build(i, depth):
    if len(i) == 0:
        return None
    axis = depth % x.shape[1]
    left, m, right = median_split(x, i, axis)
    return Node(x[m], m, axis, build(left, depth + 1), build(right, depth + 1))
return build(np.arange(len(x)), 0)
"""

Flaws = Iterator[tuple[str, list[int]]]
"""What is wrong with a tree, each time with the places that are to blame."""


def read(case: Case, value: Any) -> Tree:
    if not isinstance(value, dict) or "root" not in value or not len(case["points"]):
        raise Malformed("The result should be the root `Node`.")
    n, d = np.shape(case["points"])
    tree, places = {}, [1]
    for place in places:
        if (name := name_of(place)) not in value:
            continue
        node = value[name]
        if not isinstance(node, dict) or node.keys() != {"point", "index", "axis"}:
            raise Malformed(f"`{name}` is {show(node)}. It should be a `Node`, or `None` for none.")
        point = as_floats(node["point"], (d,), f"`{name}.point`")
        row = _whole_number(node["index"], n, f"`{name}.index`")
        tree[place] = Entry(point, row, _whole_number(node["axis"], d, f"`{name}.axis`"))
        places += [2 * place, 2 * place + 1]
    return tree


def _whole_number(value: Any, limit: int, what: str) -> int:
    if type(value) is int and 0 <= value < limit:
        return value
    raise Malformed(f"{what} is {show(value)}. It should be an `int` from 0 to {limit - 1}.")


def wrong_contents(points: np.ndarray, tree: Tree) -> Flaws:
    seen: dict[int, int] = {}
    for place, (point, row, _) in tree.items():
        if point.tolist() != points[row].tolist():
            holds = f"`{name_of(place)}` has index {row} and point {show(point)}"
            yield f"{holds}, but row {row} is {show(points[row])}.", [place]
        if (first := seen.setdefault(row, place)) != place:
            yield f"Row {row} is in both `{name_of(first)}` and `{name_of(place)}`.", [first, place]
    for row in range(len(points)):
        if row not in seen:
            yield f"Row {row}, {show(points[row])}, is in no node.", []


def wrong_axes(d: int, tree: Tree) -> Flaws:
    for place, entry in tree.items():
        if entry.axis != (expected := depth(place) % d):
            where = f"`{name_of(place)}` is at depth {depth(place)}"
            yield f"{where}, so its axis should be {expected}, not {entry.axis}.", [place]


def wrong_sides(tree: Tree) -> Flaws:
    for place, entry in tree.items():
        for child in lineage(place)[1:]:
            cut, _, axis = tree[child // 2]
            side, sign = ("right", -1) if child % 2 else ("left", 1)
            if sign * entry.point[axis] > sign * cut[axis]:
                yield (
                    f"`{name_of(child // 2)}` cuts axis {axis} at {show(cut[axis])}, but row "
                    f"{entry.row}, which has {show(entry.point[axis])} there, is on its {side}.",
                    [child // 2, place],
                )


def wrong_sizes(tree: Tree) -> Flaws:
    sizes = Counter(top for place in tree for top in lineage(place))
    for place in tree:
        left, right = sizes[2 * place], sizes[2 * place + 1]
        if abs(left - right) > 1:
            sides = f"The sides of `{name_of(place)}` have sizes {left} and {right}"
            yield f"{sides}. They may differ by at most 1.", [place]


def flaws(case: Case, tree: Tree) -> Flaws:
    points = np.asarray(case["points"], dtype=float)
    yield from wrong_contents(points, tree)
    yield from wrong_axes(points.shape[1], tree)
    yield from wrong_sides(tree)
    yield from wrong_sizes(tree)


def verify(case: Case, value: Any) -> None:
    if len(case["points"]) == 0:
        if value is not None:
            raise Wrong("With no points, the result should be `None`.")
        return
    for reason, _ in flaws(case, read(case, value)):
        raise Wrong(reason)


def in_the_plane(rng: Generator) -> Iterator[Case]:
    for n, scale in product((3, 2, 4, 7, 12, 33), SCALES):
        yield {"points": cloud(rng, n, 2, scale=scale)}


def other_dimensions(rng: Generator) -> Iterator[Case]:
    return ({"points": cloud(rng, n, d)} for n, d in product((5, 18, 70), (3, 1, 5)))


def with_ties(rng: Generator) -> Iterator[Case]:
    for n, side in product((2, 3, 5, 9, 40), (1, 2, 4)):
        yield {"points": grid(rng, n, 2, side=side)}


def typed_points(rng: Generator) -> Iterator[Case]:
    return ({"points": without_ties(points)} for (points,) in other_types(rng, (9, 2)))


def arrays_and_lists(rng: Generator) -> Iterator[Case]:
    for n in (3, 8, 20):
        yield {"points": cloud(rng, n, 2)}
        yield {"points": cloud(rng, n, 2).tolist()}


def draw(case: Case, value: Any) -> Picture | None:
    from knncourse.figures.kdtree import wrong_tree

    if not 0 < len(case["points"]) <= 31 or np.shape(case["points"])[1] != 2:
        return None
    try:
        tree = read(case, value)
    except Wrong:
        return None
    _, blamed = next(flaws(case, tree), ("", []))
    is_drawable = all(np.abs(entry.point).max() < 1e100 for entry in tree.values())
    return wrong_tree(case["points"], tree, blamed) if is_drawable else None


def of_the_tree(test: Callable[[np.ndarray, Tree], bool]) -> Callable[[Evidence], bool]:
    """Fits code whose failing tree passes a test."""
    return lambda evidence: (
        evidence.is_wrong
        and test(np.asarray(evidence.case["points"], float), read(evidence.case, evidence.value))
    )


def of_every_tree(test: Callable[[np.ndarray, Tree], bool]) -> Callable[[Evidence], bool]:
    return lambda evidence: evidence.is_wrong and all(verdicts(evidence, test))


def verdicts(evidence: Evidence, test: Callable[[np.ndarray, Tree], bool]) -> Iterator[bool]:
    for case, reply in evidence.samples():
        yield test(np.asarray(case["points"], float), read(case, reply.value))


def holds_the_points(points: np.ndarray, tree: Tree) -> bool:
    return sorted(entry.point.tolist() for entry in tree.values()) == sorted(points.tolist())


def mixes_coordinates(points: np.ndarray, tree: Tree) -> bool:
    held = np.array([entry.point for entry in tree.values()])
    has_the_columns = np.array_equal(np.sort(held, axis=0), np.sort(points, axis=0))
    return has_the_columns and not holds_the_points(points, tree)


def is_ordered_by_x(points: np.ndarray, tree: Tree) -> bool:
    return not any(wrong_sides({place: entry._replace(axis=0) for place, entry in tree.items()}))


def passes_with(evidence: Evidence, n: int, d: int) -> bool:
    return evidence.passes({"points": cloud(np.random.default_rng(0), n, d)})


def never_wraps(evidence: Evidence) -> bool:
    # Three levels need no second lap in five dimensions. In two they do.
    is_deep = len(evidence.case["points"]) >= 2 ** np.shape(evidence.case["points"])[-1]
    return is_deep and passes_with(evidence, 7, 5) and not passes_with(evidence, 7, 2)


EXERCISE = Exercise(
    name="build_tree",
    verify=verify,
    harness=harness.build,
    parts=(
        Part(
            "the worked examples",
            1,
            examples({"points": DOCSTRING_POINTS}, {"points": BOOK_POINTS}),
        ),
        Part("random points in the plane", 4, in_the_plane, gate=True),
        Part("other dimensions", 2, other_dimensions),
        Part("equal coordinates and repeated points", 2, with_ties),
        Part("no points, or one", 1, examples(*FEWEST)),
        Part("lists and integer arrays", 1, typed_points),
        Part("inputs left unchanged", 1, arrays_and_lists, unchanged=True),
    ),
    mistakes=(
        *tie_mistakes(
            lambda case, value: [entry.row for entry in read(case, value).values()],
            looked_up=BUILD.replace("x[m], m,", "x[m], x.tolist().index(x[m].tolist()),"),
            compared=BUILD.replace("build(left,", "build(i[x[i, axis] < x[m, axis]],"),
        ),
        Mistake(
            "each column is sorted by itself",
            "The tree holds points that are not in the data. `np.sort(points, axis=0)` sorts "
            "every column separately, which tears the points apart. Find one order, from one "
            "column, and apply it to the indices.",
            lambda evidence: any(verdicts(evidence, mixes_coordinates)),
            BUILD.replace("np.asarray(points, dtype=float)", "np.sort(points, axis=0)"),
        ),
        Mistake(
            "indices come apart from their points",
            "The right points are here, under the wrong row numbers. A position in a sorted or "
            "sliced copy is not a row of the original. Leave `points` whole, and pass only "
            "indices down the recursion.",
            of_the_tree(
                lambda points, tree: (
                    holds_the_points(points, tree)
                    and any(wrong_contents(points, tree))
                    and not any(wrong_axes(points.shape[1], tree))
                )
            ),
            BUILD.replace("x[m], m,", "x[m], len(left),"),
        ),
        Mistake(
            "points are lost",
            "Stop only when there are no indices left: a single point still needs its node. And "
            "keep what each recursive call returns, as `left` or `right`.",
            of_the_tree(lambda points, tree: len(tree) < len(points)),
            BUILD.replace(", build(left, depth + 1), build(right, depth + 1)", ""),
        ),
        Mistake(
            "the axis never changes",
            "Every level is sorted by the first coordinate, which cuts the plane into strips. "
            "Pass `depth + 1` down, and use `depth % d` both to split and as the node's `axis`.",
            of_every_tree(
                lambda points, tree: len(tree) == len(points) and is_ordered_by_x(points, tree)
            ),
            BUILD.replace("depth + 1", "depth"),
        ),
        Mistake(
            "the axis does not wrap around",
            "After the last coordinate, start again from the first: the axis is `depth % d`, "
            "where d is the number of columns of `points`, not of rows.",
            never_wraps,
            BUILD.replace(" % x.shape[1]", ""),
        ),
        Mistake(
            "the axes take the wrong turns",
            "The root is at depth 0 and cuts axis 0, although the book counts from 1. Both of a "
            "node's children are one level deeper, and each node's axis is `depth % d`.",
            of_the_tree(
                lambda points, tree: (
                    any(wrong_axes(points.shape[1], tree)) and not any(wrong_sides(tree))
                )
            ),
            BUILD.replace("depth % x.shape[1]", "x[i].var(axis=0).argmax()"),
        ),
    ),
    simplify=(fewer("points"), rounder_apart("points")),
    draw=draw,
    hints=(
        "A tree is a node with two smaller trees beneath it. What would a helper need to be told "
        "in order to build just one of those? When has it nothing to do?",
        "Write an inner function `build(indices, depth)` that returns a `Node`, or `None` when "
        "`indices` is empty. Convert `points` once, outside it, and never slice or sort them.",
        "In `build`, let `axis = depth % d` and call `median_split`. Return a `Node` for the "
        "median, whose children are `build` of each side at `depth + 1`. Start with "
        "`np.arange(n)` at depth 0.",
    ),
    explanation=(
        "Each call splits its indices, keeps the median, and leaves the two sides to two more "
        "calls. The sides are at most half as large, so the recursion is only about log2(n) "
        "deep, even if every point is the same. The points are converted once and then stay "
        "put, so `median` is always a row of the original table."
    ),
)
