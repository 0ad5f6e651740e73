"""Mistakes in the `(distance, index)` that `nearest` and `k_nearest` return."""

from typing import Any

import numpy as np

from knncourse.checks.kdsearch import traps
from knncourse.checks.kdsearch.cases import Cases
from knncourse.checks.kdsearch.probing import Probe, mistake, rescaled
from knncourse.geometry.searches import Outcome, distances_in
from knncourse.judge import Case, Mistake
from knncourse.judge.evidence import same
from knncourse.worker.wire import Opaque


def is_swapped(probe: Probe) -> bool:
    indices, distances = probe.failure.answer
    swapped = Outcome(probe.evidence.case, {"answer": (distances, indices)})
    return not probe.failure.returned and gives(swapped, distances_in(swapped.case))


def gives(outcome: Outcome, table: np.ndarray) -> bool:
    """Whether the distances returned are this table's entries for the rows returned."""
    distances = np.ravel(outcome.answer[0])
    return bool(outcome.returned) and np.allclose(distances, table[outcome.returned], atol=0)


def gives_only(probe: Probe, table: np.ndarray) -> bool:
    is_right = gives(probe.failure, distances_in(probe.evidence.case))
    return probe.is_wrong and gives(probe.failure, table) and not is_right


def names_no_row(probe: Probe) -> bool:
    _, found = probe.failure.answer
    first = found[0] if "k" in probe.evidence.case else found
    return first == Opaque("Node") if isinstance(first, Opaque) else np.ndim(first) == 1


def parts_with_the_index(probe: Probe) -> bool:
    def has_right_distances(case: Case, value: Any) -> bool:
        expected = np.sort(distances_in(case))[: case.get("k", 1)]
        return same(np.ravel(value["answer"][0]), expected)

    samples = probe.evidence.samples
    return probe.is_wrong and all(has_right_distances(case, reply.value) for case, reply in samples)


def starts_too_low(probe: Probe) -> bool:
    case = probe.evidence.case
    is_made_up = np.max(probe.failure.answer[0]) < np.sort(distances_in(case))[case.get("k", 1) - 1]
    return is_made_up and probe.evidence.passes(rescaled(case, 1e-3))


def distance_mistakes(cases: Cases) -> tuple[Mistake, ...]:
    return (
        mistake(
            "distance and index are swapped",
            "The distance comes first, and the index second.",
            cases,
            is_swapped,
        ),
        mistake(
            "a node or a point in place of its index",
            "Return `node.index`, the row number. That is what finds the neighbour's label.",
            cases,
            names_no_row,
        ),
        mistake(
            "the distance is still squared",
            "Comparing squares inside the search is fine, but take the root before you return.",
            cases,
            lambda probe: gives_only(probe, distances_in(probe.evidence.case) ** 2),
        ),
        mistake(
            "the best distance starts too small",
            "No point is nearer than the number that you start from, so none is ever taken. "
            "However large that number is, some data is larger. Start from `np.inf`.",
            cases,
            starts_too_low,
        ),
        mistake(
            "the index does not follow the distance",
            "The distance is right, but the index is not that point's. Change the two together, "
            "under the same `if`, and name both after `nonlocal`. If you sort, sort them as pairs.",
            cases,
            parts_with_the_index,
        ),
        mistake(
            "a tie compares nodes",
            "When two distances are equal, Python goes on to compare the next item of each tuple, "
            "and nodes and arrays have no order. Hold `node.index` there instead.",
            cases,
            lambda probe: (
                "not supported between instances of 'Node' and 'Node'"
                in probe.evidence.reply.detail
                or (
                    "truth value of an array" in probe.evidence.reply.detail
                    and probe.evidence.passes(probe.cases.ask(traps.LURE, k=3))
                )
            ),
        ),
    )
