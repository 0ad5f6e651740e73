from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.random import Generator

from knncourse.checks.answers import as_floats, as_tuple
from knncourse.checks.inputs import cloud, examples
from knncourse.checks.kdsearch import harness, traps
from knncourse.checks.kdsearch.cases import Cases
from knncourse.checks.kdsearch.outcome import draw, judged_by
from knncourse.checks.kdsearch.probing import Probe, at_place, mistake
from knncourse.checks.kdsearch.shrinking import gives, shrinking_mistakes
from knncourse.checks.kdsearch.traps import in_disguise, in_handier_units
from knncourse.checks.kdsearch.walks import K_NEAREST
from knncourse.checks.neighbours import require_neighbours_of_one
from knncourse.checks.trees import (
    BOOK_POINTS,
    DOCSTRING_POINTS,
    fewer_nodes,
    plant,
    replay_on_tree,
    rounder_apart,
)
from knncourse.geometry.searches import distances_in
from knncourse.judge import Case, Exercise, Mistake, Part
from knncourse.judge.evidence import is_right_once
from knncourse.judge.shrinker import smaller

CASES = Cases(pose=lambda search, k, p: {"k": k}, ks=(1, 2, 3))
EXAMPLES = (
    plant(DOCSTRING_POINTS) | {"target": [5, 4], "k": 2},
    plant(BOOK_POINTS) | {"target": [3, 4.5], "k": 3},
)
# The root's plane is exactly as far away as the farthest point on the way down.
IN_LINE = plant([[0, 0], [-4, 0], [5, 0]]) | {"target": np.array([4.0, 0.0]), "k": 3}


def require_k_nearest(case: Case, answer: Any) -> None:
    require_neighbours_of_one(answer, case["points"], case["target"], case["k"], case.get("p", 2))


def large_k(rng: Generator) -> Iterator[Case]:
    yield IN_LINE
    for n in (7, 31):
        tree = plant(cloud(rng, n, 2))
        for k in (n, n - 1, n // 2):
            yield tree | {"target": cloud(rng, 2), "k": k}


def is_out_of_order(probe: Probe) -> bool:
    table, k = distances_in(probe.evidence.case), probe.evidence.case["k"]
    found = table[probe.failure.returned]
    is_right_set = len(found) == k and np.allclose(np.sort(found), np.sort(table)[:k], atol=0)
    return is_right_set and bool(np.any(np.diff(found) < 0)) and gives(probe, table)


def gives_float_indices(probe: Probe) -> bool:
    distances, indices = as_tuple(probe.failure.answer, "distances", "indices")
    floats = as_floats(indices, (probe.evidence.case["k"],))
    require_k_nearest(probe.evidence.case, (distances, floats.astype(int)))
    return probe.is_wrong


def drops_the_nearest(probe: Probe) -> bool:
    outcome = probe.run(at_place(traps.LURE, 6) | {"k": 2})
    measured = [traps.LURE["rows"][place - 1] for place in outcome.visited]
    nearest = min(measured, key=distances_in(outcome.case).__getitem__, default=None)
    is_full = len(outcome.returned) == 2
    return probe.is_wrong and is_full and len(measured) > 2 and nearest not in outcome.returned


def needs_a_larger_k(probe: Probe) -> bool:
    """Whether it skips too much, although it is a right search for one neighbour."""
    is_sound = (probe.finds(trap) for trap in (traps.TWO_PLANES, traps.HIDDEN, traps.SECOND_AXIS))
    return probe.has_skipped and probe.evidence.case["k"] > 1 and all(is_sound)


def prunes_too_early(probe: Probe) -> bool:
    return needs_a_larger_k(probe) and len(probe.visits(IN_LINE, k=3)) < 3


def prunes_on_the_best(probe: Probe) -> bool:
    return needs_a_larger_k(probe) and 2 not in probe.visits(traps.SECOND_IS_ACROSS, k=2)


EXERCISE = Exercise(
    name="k_nearest",
    verify=judged_by(require_k_nearest),
    harness=harness.search,
    replay=replay_on_tree("k_nearest"),
    parts=(
        Part("the worked examples", 1, examples(*EXAMPLES)),
        Part("neighbours on the way down", 1, CASES.on_the_way_down, gate=True),
        Part("neighbours across a plane, at several scales", 3, CASES.across_planes),
        Part("k up to the number of points", 2, in_disguise(large_k)),
        *CASES.shared_parts(),
    ),
    mistakes=(
        Mistake(
            "pairs in place of two arrays",
            "This is a pair for each neighbour. Part them: all the distances in one array, and "
            "all the indices in another.",
            is_right_once(lambda _, value: {"answer": tuple(zip(*value["answer"], strict=True))}),
            K_NEAREST.replace("tuple(zip(*held))", "held"),
        ),
        mistake(
            "the indices have become floats",
            "An array has one dtype, so an index that shares an array with distances becomes a "
            "float. Make the array of indices by itself, or convert it with `.astype(int)`.",
            CASES,
            gives_float_indices,
            K_NEAREST.replace("tuple(zip(*held))", "np.array(held).T"),
        ),
        mistake(
            "the neighbours are not in order",
            "A heap promises only its first entry. Sort what you hold, nearest first, at the end.",
            CASES,
            is_out_of_order,
            K_NEAREST.replace("zip(*held)", "zip(*held[::-1])"),
        ),
        *shrinking_mistakes(CASES, "the k-th best distance so far", K_NEAREST),
        mistake(
            "the nearest is dropped, not the farthest",
            "`heapq` keeps its smallest entry in front, and that is the one that `heappop` "
            "removes. Store `-distance`, so that the one in front is the farthest. If you do, "
            "then use only `heappush` and `heappop`: `append` and `pop` know nothing of the order.",
            CASES,
            drops_the_nearest,
            K_NEAREST.replace("sorted(held)[:k]", "sorted(held)[-k:]"),
        ),
        mistake(
            "prunes on the best, not on the k-th best",
            "A point across the plane need not beat the nearest that you hold, only the farthest. "
            "The ball's radius is the k-th best distance.",
            CASES,
            prunes_on_the_best,
            K_NEAREST.replace("held[-1][0]", "held[0][0]"),
        ),
        mistake(
            "prunes before k points are held",
            "Until you hold k points, any point at all is welcome, however far away. The ball's "
            "radius is `np.inf` until then.",
            CASES,
            prunes_too_early,
            K_NEAREST.replace(" if len(held) == k else np.inf", "").replace("<=", "<"),
        ),
    ),
    simplify=(
        smaller("k"),
        fewer_nodes(lambda case: case["k"]),
        in_handier_units,
        rounder_apart("points", "target"),
    ),
    draw=draw,
    hints=(
        "Start from your `nearest`. If you hold the k best so far, which of them must a new point "
        "beat? What if you hold fewer than k?",
        "Keep a list of `(distance, index)` pairs. After adding one, sort it and cut it to k. (A "
        "heap of `(-distance, index)` does the same with less work.) The ball reaches to the "
        "farthest pair.",
        "After `search(near)`, let the radius be the largest distance held if you hold k, and "
        "`np.inf` if you hold fewer. Search the far side if `abs(gap) < radius`. At the end, sort "
        "the pairs and part them into distances and indices.",
    ),
    explanation=(
        "This is `nearest` with a different memory. Each point is pushed on to the heap, and if "
        "that makes k + 1, the farthest is popped; `heapq` pops the smallest, hence the minus "
        "signs. The second item of each entry is an index, so equal distances can still be "
        "compared. The ball reaches to the farthest point held, and is endless until k are."
    ),
)
