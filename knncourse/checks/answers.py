"""Reads a student's answer generously, and says what is wrong when it is not of the right form."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from knncourse.judge import Malformed, NearMiss, Wrong
from knncourse.judge.display import show

NEAR = 0.02
"""A number that is off by no more than this share of the largest is a `NearMiss`."""


def as_array(
    value: Any, shape: tuple[int, ...], what: str = "The result", expected: Any = None
) -> np.ndarray:
    """A list, tuple or array of this shape, whatever it holds."""
    wanted = f"have shape {shape}" if shape else "be a single value"
    try:
        array = np.asarray(value)
    except ValueError:
        raise Malformed(
            f"{what} should {wanted}, not rows of different lengths.", expected
        ) from None
    if array.dtype == object and array.ndim == 0:
        kind = getattr(value, "kind", type(value).__name__)
        found = "`None`" if value is None else f"a `{kind}`"
        raise Malformed(f"{what} should {wanted}, and not be {found}.", expected)
    if array.shape != shape:
        found = f"has shape {array.shape}" if array.shape else "is a single value"
        raise Malformed(f"{what} should {wanted}, but it {found}.", expected)
    return array


def as_floats(
    value: Any, shape: tuple[int, ...], what: str = "The result", expected: Any = None
) -> np.ndarray:
    array = as_array(value, shape, what, expected)
    if array.dtype.kind not in "iuf":
        raise Malformed(
            f"{what} should {'hold real numbers' if shape else 'be a real number'}.", expected
        )
    return array.astype(float)


def as_indices(
    value: Any, shape: tuple[int, ...], n: int, what: str = "The indices", expected: Any = None
) -> np.ndarray:
    """Whole numbers that can index n things."""
    array = as_array(value, shape, what, expected)
    if array.size and array.dtype.kind not in "iu":
        raise Malformed(
            f"{what} should be of an integer type: NumPy cannot index by floats.", expected
        )
    if np.any((array < 0) | (array >= n)):
        raise Malformed(f"{what} should lie between 0 and {n - 1}.", expected)
    return array.astype(int)


def as_list(
    value: Any, what: str = "The result", expected: Any = None, length: int | None = None
) -> list[Any]:
    """The items of a list, a tuple or an array."""
    if not _is_sequence(value):
        raise Malformed(
            f"{what} should be a list or an array, even with one item or none.", expected
        )
    if length not in (None, len(value)):
        raise Malformed(f"{what} should have {length} items, not {len(value)}.", expected)
    return list(value)


def as_index_list(value: Any, n: int, what: str = "The indices", expected: Any = None) -> list[int]:
    """Any number of indices, in one flat row."""
    shape = (len(as_list(value, what, expected)),)
    return list(as_indices(value, shape, n, what, expected).tolist())


def as_tuple(value: Any, *names: str, expected: Any = None) -> tuple[Any, ...]:
    """Several results, returned together."""
    if not _is_sequence(value) or len(value) != len(names):
        raise Malformed(f"The result should be `({', '.join(names)})`.", expected)
    return tuple(value)


def _is_sequence(value: Any) -> bool:
    return isinstance(value, list | tuple) or np.ndim(value) > 0


def require_close(
    value: Any,
    target: ArrayLike,
    tolerance: ArrayLike,
    what: str = "The result",
    expected: Any = None,
) -> None:
    """Demand `target`, to within a tolerance that the caller has scaled to the data."""
    expected = target if expected is None else expected
    target = np.asarray(target, dtype=float)
    got = as_floats(value, target.shape, what, expected)
    error = np.abs(got - target)
    is_off = ~(error <= tolerance)
    if is_off.any():
        is_far = is_off & ~(error <= NEAR * np.abs(target).max())
        place = tuple(np.argwhere(is_far if is_far.any() else is_off)[0].tolist())
        where = f" at {list(place)}" if place else ""
        reason = f"{what} is {show(got[place])}{where}, not {show(target[place])}."
        raise (Wrong if is_far.any() else NearMiss)(reason, expected)
