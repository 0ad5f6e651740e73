"""A beam search may expand in any order, so no one answer is the right one.

An answer that is as near as the docstring's method gets is accepted. So is a worse one, if what
was measured shows that the whole beam was expanded. A scan gives itself away: see `graphs.large`.
"""

from collections.abc import Iterator
from itertools import chain, cycle
from typing import Any

import numpy as np
from numpy.random import Generator

from knncourse.checks.answers import as_index_list
from knncourse.checks.approximate import graphs, harness, searches
from knncourse.checks.approximate.searches import nearest_among
from knncourse.checks.inputs import examples
from knncourse.judge import Case, Evidence, Exercise, Malformed, Mistake, Part, Wrong

EXAMPLE = graphs.EXAMPLE | {"k": 1, "width": 2}
ONE_WAY = {"graph": [[1], [2], [], [0]], "distances": [7.0, 5.0, 6.0, 0.0], "start": 0}


def loose_end(case: Case, measured: list[int]) -> tuple[int, list[int]] | None:
    """The nearest point that is certainly in the beam and is not expanded, with its new links."""
    distances, known = case["distances"], set(measured)
    ranked = sorted(known, key=distances.__getitem__)
    cut = distances[ranked[case["width"]]] if len(ranked) > case["width"] else np.inf
    for point in ranked:
        if distances[point] < cut and (new := [i for i in case["graph"][point] if i not in known]):
            return point, new
    return None


def needed(case: Case) -> list[int]:
    measured = [case["start"]]
    while end := loose_end(case, measured):
        measured += end[1]
    return measured


def measured_in(value: Any, case: Case) -> list[int]:
    if not isinstance(value, dict):
        raise Malformed("The result should be `(distances, indices)`.")
    return as_index_list(value.get("measured"), len(case["graph"]))


def verify(case: Case, value: Any) -> None:
    measured, distances = [case["start"], *measured_in(value, case)], case["distances"]
    answer, expected = value.get("answer"), nearest_among(case, needed(case))
    indices = searches.indices_in(answer, case, expected)
    for index in set(indices) - graphs.reachable(case):
        raise Wrong(f"No links lead from the start to point {index}.", expected)
    furthest = int(np.argmax(distances))
    if len(near_side := graphs.reachable(case, avoiding=furthest)) > 20 * case["width"]:
        for index in set(indices) - near_side:
            raise Wrong(
                f"The only way to point {index} is through point {furthest}, the furthest of "
                f"all, so no beam of width {case['width']} can find it. Only a scan can.",
                expected,
            )
    searches.require_nearest_among(answer, case, indices, expected)
    if np.any(np.take(distances, indices) > expected[0]):
        if end := loose_end(case, measured):
            raise Wrong(
                f"The search stops too soon. Point {end[0]} is among the {case['width']} nearest "
                f"that it measured, but its link to point {end[1][0]} is never followed.",
                expected,
            )
        searches.require_nearest_among(answer, case, measured, expected)


def small(rng: Generator, levels: int | None = None) -> Iterator[Case]:
    for case, (k, width) in zip(graphs.small(rng, levels), cycle([(2, 3), (2, 2), (2, 4)])):
        yield case | {"k": k, "width": width}


def large(rng: Generator) -> Iterator[Case]:
    for case, (k, width) in zip(graphs.large(rng), cycle([(3, 6), (5, 12), (10, 16)])):
        yield case | {"k": k, "width": width}


def near_start(rng: Generator) -> Iterator[Case]:
    return (case | {"start": int(np.argmin(case["distances"]))} for case in small(rng))


def extremes(rng: Generator) -> Iterator[Case]:
    yield from (ONE_WAY | {"k": k, "width": width} for k, width in ((1, 1), (3, 3), (2, 9)))
    yield from (case | {"k": 1, "width": 1} for case in graphs.small(rng))


def is_a_scan(evidence: Evidence) -> bool:
    case = next(large(np.random.default_rng(0)))
    return len(measured_in(evidence.run(case).value, case)) > len(case["graph"]) / 2


def keeps_only_k(evidence: Evidence) -> bool:
    """It stops at the worked example's dead end, but goes on if k is as large as the width."""
    is_stuck = not evidence.accepts(EXAMPLE, evidence.answer_to(EXAMPLE))
    return is_stuck and evidence.passes(EXAMPLE | {"k": 2})


_SEARCH = (
    "beam, done, seen = [(distance_to(start), start)], set(), {{start}}\n"
    "while todo := [i for _, i in beam if i not in done]:\n"
    "    done.add(todo[0])\n"
    "    new = [i for i in graph[todo[0]] if {new}]\n"
    "    seen.update(new)\n"
    "    beam = sorted(beam + [(distance_to(i), i) for i in new])[:{kept}]\n"
    "return [d for d, _ in beam[:k]], [i for _, i in beam[:k]]"
)

EXERCISE = Exercise(
    name="beam_search",
    verify=verify,
    harness=harness.on_a_beam,
    replay=searches.replay_of("beam_search"),
    draw=lambda case, value: graphs.picture(case, measured_in(value, case), "you measured"),
    parts=(
        Part("the worked example", 1, examples(EXAMPLE)),
        Part(
            "graphs small and large",
            4,
            graphs.renumbered(lambda rng: chain(small(rng), large(rng))),
            gate=True,
        ),
        Part("equal distances", 1, graphs.renumbered(lambda rng: small(rng, levels=3))),
        Part("one-way links, and the least and greatest widths", 1, graphs.renumbered(extremes)),
        Part("a start that is among the nearest", 1, graphs.renumbered(near_start)),
        Part("inputs left unchanged", 1, graphs.renumbered(small), unchanged=True),
        Part(
            "few points are measured",
            3,
            graphs.renumbered(large),
            budgets=searches.measuring_at_most(lambda case: 5 * len(needed(case)) // 2),
        ),
    ),
    mistakes=(
        Mistake(
            "nearly every point is measured",
            "That is a linear scan by a longer road. Measure a point only when you expand one "
            "that links to it. After each expansion, cut the beam back to its `width` nearest, "
            "and never expand a point that has dropped out.",
            is_a_scan,
            example=_SEARCH.format(new="i not in seen", kept=None),
        ),
        Mistake(
            "a point enters the beam twice",
            "Links go both ways, and two points may share one, so the search meets a point more "
            "than once. Keep a set of the points measured, with the start in it from the "
            "beginning, and pass over any link that is in it.",
            lambda evidence: "more than once" in evidence.failure.reason,
            example=_SEARCH.format(new=True, kept="width"),
        ),
        Mistake(
            "the beam holds only k points",
            "The beam keeps the `width` nearest, so that there is another way on when the best "
            "is a dead end. Take the first k only at the end.",
            keeps_only_k,
            example=_SEARCH.format(new="i not in seen", kept="k"),
        ),
    ),
    hints=(
        "Follow the lesson's table by hand. You need to remember three things: the beam, and two "
        "sets of points. What is in each set?",
        "Keep the beam as a sorted list of `(distance, index)` pairs, with a set `measured` and a "
        "set `expanded`. In each round, take the first point of the beam that is not in "
        "`expanded`. If there is none, you have finished.",
        "Add that point to `expanded`. For each of its links that is not in `measured`, add it "
        "there, and append `(distance_to(link), link)` to the beam. Then "
        "`beam = sorted(beam)[:width]`. At the end, split `beam[:k]` into distances and indices.",
    ),
    explanation=(
        "Pairs sort by their first item, so `insort` keeps the beam nearest first. A point that "
        "drops out can never earn its way back, because the beam only improves, so it is safe "
        "never to measure it again. Libraries keep two heaps in place of the list, and HNSW "
        "calls the width `ef`."
    ),
)
