from collections.abc import Callable
from itertools import pairwise
from typing import Any

import numpy as np

from knncourse.checks.answers import as_indices
from knncourse.checks.approximate import graphs, harness, searches
from knncourse.checks.counting import IN_CIRCLES
from knncourse.checks.inputs import examples
from knncourse.judge import Case, Exercise, Malformed, Mistake, Part, Wrong, behaves_like

DEAD_ENDS = (
    {"graph": [[]], "distances": [2.0], "start": 0},
    {"graph": [[1], [], [1]], "distances": [5.0, 3.0, 0.0], "start": 0},
    {"graph": [[1], [0]], "distances": [0.0, 3.0], "start": 0},
)


def walk(case: Case, choose: Callable[[list[int]], int] | None = None) -> list[int]:
    path, distance = [case["start"]], case["distances"].__getitem__
    while nearer := [i for i in case["graph"][path[-1]] if distance(i) < distance(path[-1])]:
        path.append(choose(nearer) if choose else min(nearer, key=distance))
    return path


def read(case: Case, value: Any) -> list[int]:
    if not isinstance(value, list | tuple | np.ndarray) or not len(value):
        raise Malformed("The result should be a list of points, start first.", walk(case))
    return as_indices(value, (len(value),), len(case["graph"]), "The path", walk(case)).tolist()


def verify(case: Case, value: Any) -> None:
    path, distances, expected = read(case, value), case["distances"], walk(case)
    if path[0] != case["start"]:
        raise Wrong(f"The path should begin with the start, point {case['start']}.", expected)
    for here, there in pairwise([*path, None]):
        _, best, *_ = *walk(case | {"start": here}), here
        if there is None and best != here:
            reason = f"The walk stops at point {here}, but that links to {best}, which is nearer."
        elif there is not None and there not in case["graph"][here]:
            reason = f"The walk steps from point {here} to {there}, but there is no such link."
        elif there is not None and best == here:
            reason = f"The walk should stop at point {here}, because none of its links is nearer."
        elif there is not None and distances[there] > distances[best]:
            reason = f"From point {here} the walk steps to {there}, but {best} is nearer still."
        else:
            continue
        raise Wrong(reason, expected)


def links_looked_at(case: Case) -> int:
    return sum(1 + len(case["graph"][point]) for point in walk(case))


_WALK = (
    "path = [start]\nwhile True:\n    here = distance_to(path[-1])\n"
    "    nearer = [i for i in graph[path[-1]] if distance_to(i) {} here]\n"
    "    if not nearer:\n        return path\n    path.append({})"
)

EXERCISE = Exercise(
    name="greedy_walk",
    verify=verify,
    harness=harness.on_a_walk,
    replay=searches.replay_of("greedy_walk"),
    draw=lambda case, value: graphs.picture(case, read(case, value), "on your path"),
    parts=(
        Part("the worked example", 1, examples(graphs.EXAMPLE)),
        Part("small graphs", 3, graphs.renumbered(graphs.small), gate=True),
        Part(
            "equal distances",
            1,
            graphs.renumbered(lambda rng: graphs.small(rng, levels=3)),
            unchanged=True,
        ),
        Part("points with no links, and walks of no steps", 1, examples(*DEAD_ENDS)),
        Part(
            "only the points on the way are measured",
            2,
            graphs.renumbered(graphs.large),
            budgets=searches.measuring_at_most(lambda case: 4 * links_looked_at(case)),
        ),
    ),
    mistakes=(
        Mistake(
            "the first nearer link is taken",
            "The walk steps as soon as it sees a nearer point. Measure all the links first, and "
            "then step to the nearest of them.",
            behaves_like(lambda **case: walk(case, lambda nearer: nearer[0])),
            example=_WALK.format("<", "nearer[0]"),
        ),
        Mistake(
            "the walk goes round in circles",
            "Step only to a point that is strictly nearer than the one that you stand on, and "
            "otherwise stop. Then no point can come twice. With `<=`, the walk goes to and fro "
            "for ever between two points that tie.",
            lambda evidence: IN_CIRCLES in evidence.reply.detail,
            example=_WALK.format("<=", "min(nearer, key=distance_to)"),
        ),
    ),
    hints=(
        "You stand on the last point of your path. Which points could come next, and how do you "
        "know that it is time to stop?",
        "`min(points, key=distance_to)` is the nearest of some points. Take care, for "
        "`graph[here]` may be empty.",
        "In a `while True` loop, let `best = min([here, *graph[here]], key=distance_to)`. If "
        "that is `here`, return the path. If not, append it and go round again.",
    ),
    explanation=(
        "Letting the present point compete with its links settles three things at once: when to "
        "stop, what a tie does, and a point with no links. The distance falls at every step, so "
        "no point can come twice, and the walk must end. It measures some points again, which "
        "the beam search will avoid."
    ),
)
