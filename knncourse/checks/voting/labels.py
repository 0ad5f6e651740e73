"""Labels of every kind, made from the digits 0 to 9."""

from collections.abc import Iterator
from typing import Any

import numpy as np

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


def as_digits(labels: Any) -> Any:
    """Each label's position among the sorted labels. A list stays a list."""
    digits = np.searchsorted(np.unique(labels), labels)
    return digits.tolist() if isinstance(labels, list) else digits
