"""Cases and answers as plain data: their sizes, and when two are the same."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from knncourse.judge import Case, Malformed, Wrong
from knncourse.judge.display import show
from knncourse.worker import wire

SEQUENCES = (list, tuple, np.ndarray)
READABLE = 200
"""With more numbers than this, it no longer matters how they are written."""


def as_sent(value: Any) -> Any:
    """A copy, as it arrives on the other side of the wire."""
    return wire.unpack(wire.pack(value))


def pieces(value: Any) -> list[Any]:
    """The arrays and the single values in a value, in order."""
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list | tuple):
        return [piece for item in value for piece in pieces(item)]
    return [value]


def leaves(value: Any) -> list[Any]:
    """The numbers and strings in a value, in order."""
    rows = (p.ravel().tolist() if isinstance(p, np.ndarray) else [p] for p in pieces(value))
    return [leaf for row in rows for leaf in row]


def complexity(case: Case) -> tuple[int, int]:
    """Orders cases by how hard they are to work by hand: by their numbers, then by their digits."""
    count = sum(piece.size if isinstance(piece, np.ndarray) else 1 for piece in pieces(case))
    return count, sum(len(str(leaf)) for leaf in leaves(case)) if count <= READABLE else 0


def with_leaves(value: Any, new: Iterator[Any]) -> Any:
    """A value of the same form, which holds other numbers."""
    if isinstance(value, np.ndarray):
        return np.array([next(new) for _ in range(value.size)]).reshape(value.shape)
    if isinstance(value, dict):
        return {key: with_leaves(item, new) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return type(value)(with_leaves(item, new) for item in value)
    return next(new)


def identity(value: Any) -> Any:
    """Equal for values that differ only as a list does from an array, or 1 from 1.0."""
    if isinstance(value, dict):
        return tuple((key, identity(item)) for key, item in value.items())
    if isinstance(value, np.ndarray) and (value == value).all():  # It holds no NaN.
        return tuple(
            map(tuple, value.tolist()) if value.ndim == 2 else map(identity, value.tolist())
        )
    if isinstance(value, SEQUENCES):
        return tuple(map(identity, value.tolist() if isinstance(value, np.ndarray) else value))
    return "nan" if value != value else value


def require_same(value: Any, expected: Any, case: Case, form_only: bool = False) -> None:
    """Raise `Wrong` unless an answer is the expected one, but for rounding."""
    # An answer of 0 has no scale of its own, so the input's says what counts as rounding.
    slack = 1e-10 * min(1, _magnitude(case) or 1) + 1e-9 * _magnitude(expected)
    shown = None if form_only else expected
    for place, got, wanted in _pairs(value, expected, "", shown):
        if not form_only and not _is_close(got, wanted, slack):
            raise Wrong(f"The result{place} is {show(got)}, not {show(wanted)}.", expected)


def require_same_set(value: Any, expected: Iterable[Any]) -> None:
    """A set crosses the wire as a list, in any order."""
    wanted = sorted(expected, key=repr)
    if not isinstance(value, SEQUENCES) or Counter(identity(value)) != Counter(identity(wanted)):
        raise Wrong("The result does not hold the right items.", wanted)


def is_same(value: Any, expected: Any, case: Case) -> bool:
    try:
        require_same(value, expected, case)
    except Wrong:
        return False
    return True


def _pairs(got: Any, wanted: Any, place: str, shown: Any) -> Iterator[tuple[str, Any, Any]]:
    """Each leaf with the one that it should be. Raises `Malformed` if the forms differ."""
    got, wanted = (
        each.tolist() if isinstance(each, np.ndarray) else each for each in (got, wanted)
    )
    if isinstance(wanted, dict):
        if not isinstance(got, dict) or got.keys() != wanted.keys():
            keys = show(list(wanted))
            raise Malformed(f"The result{place} should be a dict with the keys {keys}.", shown)
        for key in wanted:
            yield from _pairs(got[key], wanted[key], f"{place}[{key!r}]", shown)
    elif isinstance(wanted, list | tuple):
        if not isinstance(got, list | tuple) or len(got) != len(wanted):
            found = f"has length {len(got)}" if isinstance(got, list | tuple) else f"is {show(got)}"
            words = f"should have length {len(wanted)}, but it {found}"
            raise Malformed(f"The result{place} {words}.", shown)
        for index, pair in enumerate(zip(got, wanted, strict=True)):
            yield from _pairs(*pair, f"{place}[{index}]", shown)
    elif isinstance(got, list | tuple | dict) or (got is None and wanted is not None):
        raise Malformed(f"The result{place} should be a single value, not {show(got)}.", shown)
    else:
        yield place, got, wanted


def _is_close(got: Any, wanted: Any, slack: float) -> bool:
    if isinstance(wanted, float) and _is_finite(wanted) and _is_finite(got):
        return bool(abs(got - wanted) <= 1e-6 * abs(wanted) + slack)
    return bool(identity(got) == identity(wanted))


def _magnitude(value: Any) -> float:
    found = pieces(value)
    arrays = [each for each in found if isinstance(each, np.ndarray) and each.dtype.kind in "iuf"]
    arrays.append(np.array([each for each in found if _is_finite(each)], dtype=float))
    return max(float(np.abs(array[np.isfinite(array)]).max(initial=0)) for array in arrays)


def _is_finite(leaf: Any) -> bool:
    return isinstance(leaf, int | float) and abs(leaf) < np.inf
