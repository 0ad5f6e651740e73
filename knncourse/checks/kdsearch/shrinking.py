"""Mistakes of the two searches whose ball shrinks: `nearest` and `k_nearest`."""

from typing import Any

import numpy as np

from knncourse.checks.answers import as_floats, as_list, as_tuple
from knncourse.checks.kdsearch import symptoms, traps
from knncourse.checks.kdsearch.cases import Cases
from knncourse.checks.kdsearch.mistakes import search_mistakes
from knncourse.checks.kdsearch.probing import Probe, mistake, rescaled
from knncourse.geometry.searches import Outcome, distances_in
from knncourse.judge import Case, Mistake
from knncourse.judge.evidence import same
from knncourse.worker.wire import Opaque


def gives(probe: Probe, table: np.ndarray) -> bool:
    """Whether the distances returned are this table's entries for the rows returned."""
    distances, rows = probe.evidence.value["answer"]
    return probe.is_wrong and same(distances, table[np.asarray(rows)])


def gives_only(probe: Probe, table: np.ndarray) -> bool:
    return gives(probe, table) and not gives(probe, distances_in(probe.evidence.case))


def names_no_row(probe: Probe) -> bool:
    _, found = as_tuple(probe.failure.answer, "distance", "index")
    found = as_list(found) if "k" in probe.evidence.case else [found]
    return any(
        each == Opaque("Node")
        if isinstance(each, Opaque)
        else any(same(each, point) for point in probe.evidence.case["points"])
        for each in found
    )


def parts_with_the_index(probe: Probe) -> bool:
    def has_right_distances(case: Case, value: Any) -> bool:
        distances, _ = as_tuple(Outcome(case, value).answer, "distance", "index")
        nearest = np.sort(distances_in(case))
        return same(distances, nearest[: case["k"]] if "k" in case else nearest[0])

    samples = probe.evidence.samples()
    return probe.is_wrong and all(has_right_distances(case, reply.value) for case, reply in samples)


def starts_too_low(probe: Probe) -> bool:
    far_apart = probe.cases.ask(traps.scaled(traps.SIBLING, 1e12))
    distance, _ = as_tuple(probe.run(far_apart).answer, "distance", "index")
    made_up = np.max(as_floats(distance, (1,) if "k" in far_apart else ()))
    case = probe.evidence.case
    is_beyond = 0 < made_up <= np.sort(distances_in(case))[case.get("k", 1) - 1]
    return (
        probe.is_wrong
        and is_beyond
        and made_up < 1e12
        and probe.evidence.passes(rescaled(case, 1e-3))
    )


def compares_nodes(probe: Probe) -> bool:
    error = probe.evidence.reply.detail
    return "not supported between instances of 'Node' and 'Node'" in error or (
        "truth value of an array" in error and probe.finds(traps.LURE, k=3)
    )


def shrinking_mistakes(cases: Cases, reach: str, walk: str) -> tuple[Mistake, ...]:
    """With those of any search, in the order in which to test them."""
    return (
        mistake(
            "a node or a point in place of its index",
            "Return `node.index`, the row number. That is what finds the neighbour's label.",
            cases,
            names_no_row,
            walk.replace("node.index", "node.point.tolist()"),
        ),
        mistake(
            "the distance is still squared",
            "Comparing squares inside the search is fine, but take the root before you return.",
            cases,
            lambda probe: gives_only(probe, distances_in(probe.evidence.case) ** 2),
            walk.replace("t, p),", "t, p) ** 2,").replace("abs(gap)", "gap ** 2"),
        ),
        mistake(
            "the best distance starts too small",
            "No point is nearer than the number that you start from, so none is ever taken. "
            "However large that number is, some data is larger. Start from `np.inf`.",
            cases,
            starts_too_low,
            walk.replace("), []", "), [(99999, 0)] * 40"),
        ),
        mistake(
            "the index does not follow the distance",
            "The distance is right, but the index is not that point's. Change the two together, "
            "under the same `if`, and name both after `nonlocal`. If you sort, sort them as pairs.",
            cases,
            parts_with_the_index,
            walk.replace("node.index", "root.index"),
        ),
        mistake(
            "a tie compares nodes",
            "When two distances are equal, Python goes on to compare the next item of each tuple, "
            "and nodes and arrays have no order. Hold `node.index` there instead.",
            cases,
            compares_nodes,
            walk.replace("node.index", "node").replace(
                "search(root)", "search(root)\nheld = [(d, node.index) for d, node in held]"
            ),
        ),
        *search_mistakes(cases, reach, walk),
        mistake(
            "a nearer point gives way to a later one",
            "The nearest point is measured, and then thrown away. Keep a newcomer only if it is "
            "nearer. In a heap, add only with `heappush` and remove only with `heappop`: `append` "
            "and `pop` know nothing of its order.",
            cases,
            symptoms.keeps_the_last,
            walk.replace("[min(held)]", "held[-1:]").replace("sorted(held)[:k]", "held[-k:]"),
        ),
        mistake(
            "the far side is searched first",
            "The ball is still large when the far side is tested, so little can be skipped. Search "
            "the target's side first, whether that is left or right, and only then test the plane.",
            cases,
            symptoms.goes_far_side_first,
            walk.replace("    search(near)\n", "").replace("(far)", "(far)\n    search(near)"),
        ),
    )
