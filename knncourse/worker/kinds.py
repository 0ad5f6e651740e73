"""What kind of value each expression holds, so that the search for lines tries edits that fit."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Set
from enum import IntFlag, auto
from functools import lru_cache
from typing import Any, TypeVar

import numpy as np

Value = TypeVar("Value")


class Kind(IntFlag):
    TRUTH = auto()
    WHOLE = auto()
    REAL = auto()
    ROW = auto()
    """A list, a tuple, an array or an iterator."""
    TABLE = auto()
    """A row of rows."""
    MAPPING = auto()
    SET = auto()
    TEXT = auto()
    FUNCTION = auto()
    OBJECT = auto()
    NOTHING = auto()

    # Further facts, about a value of one of those kinds.
    NEGATIVE = auto()
    ARRAY = auto()
    LIST = auto()
    INTEGERS = auto()

    NUMBER = WHOLE | REAL
    SEQUENCE = ROW | TABLE
    NUMERIC = NUMBER | SEQUENCE
    COLLECTION = SEQUENCE | MAPPING | SET | TEXT
    ANY = TRUTH | NUMBER | COLLECTION | FUNCTION | OBJECT | NOTHING


_BY_TYPE: tuple[tuple[Any, Kind], ...] = (
    (bool | np.bool_, Kind.TRUTH),
    (int | np.integer, Kind.WHOLE),
    (float | np.floating, Kind.REAL),
    (str, Kind.TEXT),
    (type(None), Kind.NOTHING),
    (Mapping, Kind.MAPPING),
    (Set, Kind.SET),
    (np.ndarray, Kind.ROW | Kind.ARRAY),
    (list | tuple, Kind.ROW | Kind.LIST),
    (Iterable, Kind.ROW),
    (Callable, Kind.FUNCTION),
)

seen: dict[int, int] = defaultdict(int)
"""The kinds that the current call has noted, by the number of the expression."""


def noted(number: int, value: Value) -> Value:
    seen[number] |= kind_of(value)
    return value


def kind_of(value: Any) -> int:
    """As a plain number, since a flag's own operators are slow."""
    kind, is_nested, is_negative = _kind_of_type(value.__class__), False, False
    if isinstance(value, np.ndarray):
        is_nested = value.ndim > 1
        is_negative = value.dtype.kind in "if" and bool(value.min(initial=0) < 0)
        kind |= Kind.INTEGERS * (value.dtype.kind in "iub")
    elif isinstance(value, list | tuple):
        is_nested = bool(value) and isinstance(value[0], list | tuple | np.ndarray)
    elif kind & Kind.NUMBER.value:
        is_negative = bool(value < 0)
    return kind + (Kind.TABLE - Kind.ROW) * is_nested + Kind.NEGATIVE * is_negative


@lru_cache(maxsize=64)
def _kind_of_type(of: type) -> int:
    return next((kind for types, kind in _BY_TYPE if issubclass(of, types)), Kind.OBJECT).value
