from itertools import pairwise
from typing import Any

from knncourse.checks.answers import as_index_list
from knncourse.checks.approximate import graphs, harness, searches
from knncourse.checks.counting import IN_CIRCLES
from knncourse.checks.inputs import examples
from knncourse.judge import Case, Evidence, Exercise, Mistake, Part, Wrong
from knncourse.judge.evidence import error_says, is_over_budget

DEAD_ENDS = (
    {"graph": [[]], "distances": [2.0], "start": 0},
    {"graph": [[1], [], [1]], "distances": [5.0, 3.0, 0.0], "start": 0},
    {"graph": [[1], [0]], "distances": [0.0, 3.0], "start": 0},
)


def walk(case: Case) -> list[int]:
    path, distance = [case["start"]], case["distances"].__getitem__
    while nearer := [i for i in case["graph"][path[-1]] if distance(i) < distance(path[-1])]:
        path.append(min(nearer, key=distance))
    return path


def read(case: Case, value: Any) -> list[int]:
    return as_index_list(value, len(case["graph"]), "The path", walk(case))


def verify(case: Case, value: Any) -> None:
    path, distances, expected = read(case, value), case["distances"], walk(case)
    if path[:1] != [case["start"]]:
        raise Wrong(f"The path should begin with the start, point {case['start']}.", expected)
    for here, there in pairwise(path):
        if not (ahead := walk(case | {"start": here})[1:]):
            raise Wrong(f"The walk should stop at point {here}: no link is nearer.", expected)
        if there not in case["graph"][here]:
            raise Wrong(f"The walk steps from point {here} to {there}, with no link.", expected)
        if distances[there] > distances[ahead[0]]:
            step = f"The walk steps from point {here} to point {there}"
            raise Wrong(f"{step}, but point {ahead[0]} is linked too, and nearer.", expected)
    if ahead := walk(case | {"start": path[-1]})[1:]:
        raise Wrong(f"The walk stops at point {path[-1]}, but {ahead[0]} is nearer.", expected)


def settles_for_nearer(evidence: Evidence) -> bool:
    case, distances = evidence.case, evidence.case["distances"]
    path = read(case, evidence.value)
    steps = ((here, there, walk(case | {"start": here})[1:2]) for here, there in pairwise(path))
    return all(distances[there] < distances[here] for here, there in pairwise(path)) and any(
        there in case["graph"][here] and distances[there] > distances[best[0]]
        for here, there, best in steps
    )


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
        Part("equal distances", 1, graphs.renumbered(lambda rng: graphs.small(rng, levels=3))),
        Part("points with no links, and walks of no steps", 1, examples(*DEAD_ENDS)),
        Part("inputs left unchanged", 1, graphs.renumbered(graphs.small), unchanged=True),
        Part(
            "only the points on the way are measured",
            2,
            graphs.renumbered(graphs.large),
            budgets=searches.measuring_at_most(lambda case: 4 * links_looked_at(case)),
        ),
    ),
    mistakes=(
        Mistake(
            "a nearer link is taken, but not the nearest",
            "Look at all of a point's links before you move, or add anything to the path. Compare "
            "each with the best so far, and then take one step, to the best of them.",
            settles_for_nearer,
            example=_WALK.format("<", "nearer[0]"),
        ),
        Mistake(
            "the walk goes round in circles",
            "Each round must either stop, or move on to a point that is strictly nearer. Does "
            "the point that you stand on change? And if two points tie, does the walk go to and "
            "fro between them?",
            error_says(IN_CIRCLES),
            example=_WALK.format("<=", "min(nearer, key=distance_to)"),
        ),
        Mistake(
            "points are measured in advance",
            "A list of all the distances is a linear scan, and then the walk saves nothing. Call "
            "`distance_to` only for the point that you stand on, and for its links.",
            is_over_budget,
            example="distance_to = [distance_to(i) for i in range(len(graph))].__getitem__\n"
            + _WALK.format("<", "min(nearer, key=distance_to)"),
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
