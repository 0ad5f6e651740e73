"""Labels of every kind, made from the digits 0 to 9."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from knncourse.judge import Case, Evidence, Mistake

_DIGITS = np.arange(10)
# Each is in order, so a tie goes the same way in all of them. The huge ones come last, because
# a table with a place for every number up to them would take a long time to fail.
_ALPHABETS = (
    _DIGITS * 13 + 8,
    _DIGITS - 8,
    _DIGITS / 4 - 1,
    np.array(["ash", "aspen", "beech", "birch", "elm", "fir", "hazel", "holly", "oak", "willow"]),
    (_DIGITS * 28).astype(np.uint8),
    _DIGITS + 10**12,
)


def in_every_kind(*digits: np.ndarray) -> Iterator[list[Any]]:
    """The same arrays of digits, spelt as each other kind of label."""
    return ([alphabet[array] for array in digits] for alphabet in _ALPHABETS)


def only_digits(*arguments: str, example: str) -> Mistake:
    """`arguments` are the names under which a case holds labels."""

    def in_digits(case: Case) -> Case:
        classes = np.unique(np.concatenate([np.ravel(case[name]) for name in arguments]))
        return case | {name: np.searchsorted(classes, case[name]) for name in arguments}

    def fits(evidence: Evidence) -> bool:
        labels = evidence.case[arguments[0]]
        are_digits = np.asarray(labels).dtype.kind in "iu" and np.isin(labels, _DIGITS).all()
        as_arrays = evidence.case | {name: np.asarray(evidence.case[name]) for name in arguments}
        cases = (in_digits(case) for case, _ in evidence.samples())
        return not (are_digits or evidence.passes(as_arrays)) and all(map(evidence.passes, cases))

    return Mistake(
        "only small whole numbers work as labels",
        "The same vote comes out right when the labels are renamed 0, 1, 2 and so on. Do not use "
        "a label as a position, as `np.bincount` does, or store it as an integer or a float. "
        "`np.unique` and `Counter` work with labels of any kind.",
        fits,
        example,
    )
