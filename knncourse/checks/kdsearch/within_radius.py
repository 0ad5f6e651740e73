from collections.abc import Iterator
from itertools import product
from typing import Any

import numpy as np
from numpy.random import Generator

from knncourse.checks.answers import as_index_list
from knncourse.checks.inputs import cloud, examples, grid
from knncourse.checks.kdsearch import harness, traps
from knncourse.checks.kdsearch.cases import Cases
from knncourse.checks.kdsearch.mistakes import search_mistakes
from knncourse.checks.kdsearch.outcome import draw, judged_by
from knncourse.checks.kdsearch.probing import Probe, at_place, mistake
from knncourse.checks.kdsearch.traps import in_disguise, in_handier_units
from knncourse.checks.kdsearch.walks import WITHIN_RADIUS
from knncourse.checks.trees import (
    DOCSTRING_POINTS,
    fewer_nodes,
    plant,
    replay_on_tree,
    rounder_apart,
)
from knncourse.geometry.searches import distances_in
from knncourse.judge import Case, Exercise, Part, Wrong
from knncourse.judge.display import show
from knncourse.judge.shrinker import rounder

EXAMPLE = plant(DOCSTRING_POINTS) | {"target": [5, 4], "radius": 4}


def radius_for(search: Case, k: int, p: float) -> Case:
    """A ball that holds the k nearest, with no point close to its boundary."""
    distances = np.sort(distances_in(search, p))
    last = distances[k - 1]
    beyond = distances[distances > last * 1.000001].min(initial=2 * last + distances[-1] + 1e-9)
    # Kept tight, so that a search which is too quick to prune is caught out.
    return {"radius": float(f"{min(1.25 * last or beyond, (last + beyond) / 2):.9g}")}


CASES = Cases(pose=radius_for, ks=(1, 2, 3))


def is_exact(case: Case, row: int) -> bool:
    """Whether any sound formula gives this distance exactly, even one that scales the gaps."""
    gaps = np.abs(case["points"][row] - case["target"])
    is_whole = not np.any(gaps % 1) and not np.any(4 * gaps % (gaps.max() or 1))
    return is_whole and case.get("p", 2) in (1, 2, np.inf)


def require_all_within(case: Case, answer: Any) -> None:
    table, radius = distances_in(case), case["radius"]
    expected = np.flatnonzero(table <= radius).tolist()
    rows = as_index_list(answer, len(table), "The result", expected)
    if len(set(rows)) < len(rows):
        raise Wrong(f"Point {max(rows, key=rows.count)} is returned more than once.", expected)
    for row in sorted(set(rows) ^ set(expected), key=table.__getitem__):
        is_a_matter_of_rounding = abs(table[row] - radius) <= 1e-9 * radius
        if not is_a_matter_of_rounding or (table[row] == radius and is_exact(case, row)):
            fate = "is left out" if row in expected else "is returned"
            where = f"Point {row}, at distance {show(table[row])},"
            raise Wrong(f"{where} {fate}, although the radius is {show(radius)}.", expected)


def on_the_boundary(rng: Generator) -> Iterator[Case]:
    touching = plant([[0, 0], [0, 7], [9, 3]]) | {"target": np.array([3.0, 0.0])}
    yield plant([[3, 4]]) | {"target": np.zeros(2), "radius": 5}
    for trap in (touching, traps.mirrored(touching)):
        yield trap | {"radius": 3}
    yield plant(np.ones((7, 2))) | {"target": np.ones(2), "radius": 0}
    for p, radius in ((2, 5), (2, 2), (1, 3), (np.inf, 2)):
        search = plant(grid(rng, 31, 2, side=7)) | {"target": grid(rng, 2, side=7)}
        yield search | {"radius": radius, "p": p}


def all_or_none(rng: Generator) -> Iterator[Case]:
    for n, radius in product((3, 15), (1e-9, 100.0)):
        yield plant(cloud(rng, n, 2)) | {"target": cloud(rng, 2), "radius": radius}


def rounder_ball(case: Case) -> Iterator[Case]:
    """Round, but move no point on to the boundary, which has mistakes of its own."""

    def on_it(case: Case) -> int:
        return int(np.isclose(distances_in(case), case["radius"], atol=0).sum())

    simpler = (*rounder_apart("points", "target")(case), *rounder("radius")(case))
    return (rounded for rounded in simpler if on_it(rounded) == on_it(case))


def stops_outside_the_ball(probe: Probe) -> bool:
    is_stopped = probe.has_skipped and probe.visits(traps.NOTHING_ACROSS) == {1}
    return is_stopped and probe.finds(at_place(traps.LURE, 6), k=7)


def shrinks_the_ball(probe: Probe) -> bool:
    everything = traps.LURE | {"target": np.array([7.0, -3.0]), "radius": 100.0}
    is_cut_short = 0 < len(probe.run(everything).visited) < 7
    return probe.has_skipped and is_cut_short and probe.finds(traps.TWO_PLANES)


EXERCISE = Exercise(
    name="within_radius",
    verify=judged_by(require_all_within),
    harness=harness.search,
    replay=replay_on_tree("within_radius"),
    parts=(
        Part("the worked example", 1, examples(EXAMPLE)),
        Part("points on the way down", 1, CASES.on_the_way_down, gate=True),
        Part("points across a plane, at several scales", 3, CASES.across_planes),
        Part("a ball that holds everything, or nothing", 1, in_disguise(all_or_none)),
        Part("points on the boundary", 1, in_disguise(on_the_boundary)),
        *CASES.shared_parts(),
    ),
    mistakes=(
        mistake(
            "stops at a point outside the ball",
            "A point outside the ball can have points inside it beneath it. Whether or not you "
            "keep a node's point, go on to its near side, and test its plane for the far side.",
            CASES,
            stops_outside_the_ball,
            WITHIN_RADIUS.replace("    gap =", "    if held[-1][0] > radius: return\n    gap ="),
        ),
        *search_mistakes(CASES, "`radius`", WITHIN_RADIUS),
        mistake(
            "the ball shrinks",
            "Here a close point is no reason to skip a farther one. The radius stays as it was "
            "given, from the first node to the last.",
            CASES,
            shrinks_the_ball,
            WITHIN_RADIUS.replace("return radius", "return min(radius, min(held)[0])"),
        ),
    ),
    simplify=(fewer_nodes(), in_handier_units, rounder_ball),
    draw=draw,
    hints=(
        "In `nearest` the ball shrank as you went. What is its radius here? Is there still a best "
        "point to keep?",
        "Keep a list outside the inner `search`, and append `node.index` whenever the node's "
        "point is in the ball. The near side must always be searched.",
        "Keep a point if `minkowski(node.point, target, p) <= radius`, and search the far side if "
        "`abs(gap) <= radius`. Both comparisons include equality.",
    ),
    explanation=(
        "The same walk once more, with a ball that never changes, so the order of the two sides "
        "no longer matters. The pruning test has `<=` where `nearest` had `<`. There, a point "
        "exactly on the boundary was no improvement. Here it is part of the answer, and it may "
        "lie on the plane and be stored on the far side."
    ),
)
