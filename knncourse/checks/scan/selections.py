"""Wrong ways to pick the k smallest, which can turn up in any of this lesson's exercises."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

from knncourse.judge import Case, Evidence, Mistake

Reader = Callable[[Case, Any], tuple[np.ndarray, Any]]
"""From a case and its answer: the values to choose among, and the indices that were chosen."""

Habit = Callable[[np.ndarray, np.ndarray, int], bool]
"""Something that may be true of one row of values, the indices chosen from it, and k."""


def is_right(row: np.ndarray, chosen: np.ndarray, k: int) -> bool:
    return _has_right_values(row, chosen, k) and len(set(chosen)) == k


def rows(read: Reader, case: Case, value: Any) -> Iterator[tuple[np.ndarray, np.ndarray, int]]:
    table, chosen = np.atleast_2d(*read(case, value))
    return ((row, indices, case["k"]) for row, indices in zip(table, chosen, strict=True))


def on_every_sample(evidence: Evidence, holds: Callable[[Case, Any], bool]) -> bool:
    return evidence.is_wrong and all(holds(case, reply.value) for case, reply in evidence.samples)


def always(read: Reader, habit: Habit, evidence: Evidence) -> bool:
    return on_every_sample(
        evidence, lambda case, value: all(habit(*row) for row in rows(read, case, value))
    )


def _equal(got: np.ndarray, expected: np.ndarray) -> bool:
    return got.shape == expected.shape and np.allclose(got, expected, rtol=1e-9, atol=0)


def _has_right_values(row: np.ndarray, chosen: np.ndarray, k: int) -> bool:
    return _equal(row[chosen], np.sort(row)[:k])


def _is_right_set(row: np.ndarray, chosen: np.ndarray, k: int) -> bool:
    return is_right(row, chosen[np.argsort(row[chosen])], k)


def _with_stale_worst(update: str) -> Habit:
    """Keeps the best k so far, but after a replacement updates only part of what it knows."""

    def habit(row: np.ndarray, chosen: np.ndarray, k: int) -> bool:
        kept = row[:k].copy()
        worst, slot = kept.max(), kept.argmax()
        for value in row[k:]:
            if value < worst:
                kept[slot] = value
                slot = kept.argmax() if "slot" in update else slot
                worst = value if "newcomer" in update else worst
        return _equal(np.sort(row[chosen]), np.sort(kept))

    return habit


def _counts_in_what_is_left(row: np.ndarray, chosen: np.ndarray, k: int) -> bool:
    left = row.tolist()
    return _equal(np.array([left.pop(place) for place in chosen]), np.sort(row)[:k])


_WRONG: dict[str, tuple[str, list[Habit]]] = {
    "a tied index is repeated": (
        "Looking a value up, with `list.index` or `np.where`, finds the first of its equals every "
        "time. Sort the indices themselves, with `np.argsort`, or sort `(value, index)` pairs.",
        [_has_right_values],
    ),
    "the indices are sorted, not the values": (
        "The right k are chosen, but they come in order of position. `np.sort` of the indices "
        "knows nothing of the values. Fetch their values, and reorder the indices by the "
        "`np.argsort` of those.",
        [lambda row, chosen, k: _is_right_set(row, chosen, k) and all(np.diff(chosen) > 0)],
    ),
    "not in order": (
        "The right k are chosen, but they must also come smallest first. `np.argpartition` "
        "leaves them unsorted, even if a short result looks sorted, and so may a list that you "
        "keep as you go. At the end, put those k in order of their values.",
        [_is_right_set],
    ),
    "equal values are merged": (
        "A set, `np.unique`, or a dictionary keyed by the value keeps only one of each. Two "
        "points at the same distance are still two neighbours.",
        [lambda row, chosen, k: _equal(row[chosen], np.unique(row)[:k])],
    ),
    "the largest are chosen": (
        "These are the k largest. Sorting puts the smallest first, so take `[:k]`, and do not "
        "reverse or negate.",
        [lambda row, chosen, k: _equal(np.sort(row[chosen]), np.sort(row)[-k:])],
    ),
    "the smallest is skipped": (
        "The answer starts from the second smallest. Take `[:k]`: even a point at distance 0 "
        "counts as a neighbour.",
        [
            lambda row, chosen, k: _equal(row[chosen], np.sort(row)[1 : k + 1]),
            lambda row, chosen, k: _equal(row[chosen], np.sort(row[row != 0])[:k]),
        ],
    ),
    "more or fewer than k": (
        "The order is right, but the number is not. Keep exactly the first k, with `[..., :k]`.",
        [lambda row, chosen, k: is_right(row, chosen.astype(int), len(chosen))],
    ),
    "positions in a copy": (
        "The indices are always 0 to k - 1, so they are positions in a sorted or shortened copy. "
        "They must be positions in the input. Keep each original index beside its value.",
        [lambda row, chosen, k: sorted(chosen) == list(range(k))],
    ),
    "positions shift as values are removed": (
        "Removing a value moves every later one down a place, so the next position found is not "
        "its position in the input. Overwrite it with `np.inf` in a copy, or use `np.argsort`.",
        [_counts_in_what_is_left],
    ),
    "the worst so far goes stale": (
        "When a newcomer replaces the worst of the k that you hold, the worst may now be any of "
        "them. Find it again, both its value and its place, after every replacement.",
        [_with_stale_worst(update) for update in ("", "slot", "newcomer", "slot and newcomer")],
    ),
}


def _partitions_at_k(evidence: Evidence) -> bool:
    return f"kth(={evidence.case['k']}) out of bounds" in evidence.reply.detail


def selection_mistakes(read: Reader) -> tuple[Mistake, ...]:
    def fits(habits: list[Habit], evidence: Evidence) -> bool:
        chose_rightly = all(is_right(*row) for row in rows(read, evidence.case, evidence.value))
        return not chose_rightly and any(always(read, habit, evidence) for habit in habits)

    return (
        *(Mistake(name, text, partial(fits, habits)) for name, (text, habits) in _WRONG.items()),
        Mistake(
            "partitioned at k",
            "`np.argpartition` takes a position, and positions count from 0. The k-th smallest "
            "belongs at `k - 1`. When k = n, there is no position k.",
            _partitions_at_k,
        ),
    )
