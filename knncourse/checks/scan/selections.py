"""Wrong ways to pick the k smallest, which can turn up in any of this lesson's exercises."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

from knncourse.checks.answers import as_index_list, as_list
from knncourse.judge import Case, Evidence, Mistake

Reader = Callable[[Case, Any], tuple[np.ndarray, Any]]
"""From a case and its answer: the values to choose among, and the indices that were chosen."""

Habit = Callable[[np.ndarray, np.ndarray, int], bool]
"""Something that may be true of one row of values, the indices chosen from it, and k."""


def is_right(row: np.ndarray, chosen: np.ndarray, k: int) -> bool:
    return _has_right_values(row, chosen, k) and len(set(chosen)) == k


def always(read: Reader, habit: Habit, evidence: Evidence) -> bool:
    rows = (row for case, reply in evidence.samples() for row in _rows(read, case, reply.value))
    return evidence.is_wrong and all(habit(*row) for row in rows)


def _rows(read: Reader, case: Case, value: Any) -> Iterator[tuple[np.ndarray, np.ndarray, int]]:
    table, chosen = read(case, value)
    listed = [chosen] if table.ndim == 1 else as_list(chosen, length=len(table))
    for row, indices in zip(np.atleast_2d(table), listed, strict=True):
        yield row, np.array(as_index_list(indices, len(row)), dtype=int), case["k"]


def _equal(got: np.ndarray, expected: np.ndarray) -> bool:
    return got.shape == expected.shape and np.allclose(got, expected, rtol=1e-9, atol=0)


def _has_right_values(row: np.ndarray, chosen: np.ndarray, k: int) -> bool:
    return _equal(row[chosen], np.sort(row)[:k])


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
    found = [left.pop(place) for place in chosen if place < len(left)]
    return _equal(np.array(found), np.sort(row)[:k])


def selection_mistakes(read: Reader, frame: Callable[[str], str]) -> tuple[Mistake, ...]:
    """`frame` makes a whole answer from lines that pick the indices `i` from the list `d`."""

    def has(habits: tuple[Habit, ...], evidence: Evidence) -> bool:
        rows = _rows(read, evidence.case, evidence.reply.value)
        chose_rightly = all(is_right(*row) for row in rows)
        return not chose_rightly and any(always(read, habit, evidence) for habit in habits)

    def mistake(name: str, advice: str, *habits: Habit, example: str) -> Mistake:
        return Mistake(name, advice, partial(has, habits), frame(example))

    return (
        mistake(
            "a tied index is repeated",
            "Looking a value up, with `list.index` or `np.where`, finds the first of its equals "
            "every time. Sort the indices themselves, with `np.argsort`, or sort `(value, index)` "
            "pairs.",
            _has_right_values,
            example="i = [d.index(x) for x in sorted(d)[:k]]",
        ),
        mistake(
            "not in order",
            "The right k are chosen, but they must also come smallest first. `np.argpartition` "
            "leaves them unsorted, even if a short result looks sorted, and `np.sort` of the "
            "indices knows nothing of the values. At the end, put those k in order of value.",
            lambda row, chosen, k: is_right(row, chosen[np.argsort(row[chosen])], k),
            example="i = np.sort(np.argpartition(d, k - 1)[:k])",
        ),
        mistake(
            "equal values are merged",
            "A set, `np.unique`, or a dictionary keyed by the value keeps only one of each. Two "
            "points at the same distance are still two neighbours.",
            lambda row, chosen, k: _equal(row[chosen], np.unique(row)[:k]),
            example="i = np.unique(d, return_index=True)[1][:k]",
        ),
        mistake(
            "always the first k positions",
            "The indices are always 0 to k - 1. Either nothing is sorted by value, or they are "
            "positions in a sorted copy. Sort by value, and keep each original index beside it.",
            lambda row, chosen, k: sorted(chosen) == list(range(k)),
            example="d.sort()\ni = np.argsort(d)[:k]",
        ),
        mistake(
            "positions shift as values are removed",
            "Removing a value moves every later one down a place, so the next position found is "
            "not its position in the input. Overwrite it with `np.inf` in a copy, or use "
            "`np.argsort`.",
            _counts_in_what_is_left,
            example=(
                "left, i = list(d), []\n"
                "for _ in range(k):\n"
                "    i.append(np.argmin(left))\n"
                "    del left[i[-1]]"
            ),
        ),
        mistake(
            "the worst so far goes stale",
            "When a newcomer replaces the worst of the k that you hold, the worst may now be any "
            "of them. Find it again, both its value and its place, after every replacement.",
            *map(_with_stale_worst, ("", "slot", "newcomer", "slot and newcomer")),
            example=(
                "i, worst = list(range(k)), np.argmax(d[:k])\n"
                "for j in range(k, len(d)):\n"
                "    if d[j] < d[i[worst]]:\n"
                "        i[worst] = j\n"
                "i.sort(key=d.__getitem__)"
            ),
        ),
    )
