"""Given: the checks that indexes and estimators make on their input.

They run once, at the door, so the functions that you write may trust their
arguments.
"""

import numpy as np
from numpy.typing import ArrayLike

LIMIT = 1e300  # Beyond it, a distance might not fit in a float.
_WHOLE = (int, np.integer)
_REAL = (int, float, np.integer, np.floating)
_COMPACT = (np.dtype(np.uint8), np.dtype(np.float32))
_IS_EMPTY = "is empty: it needs at least one point with one coordinate"


def as_points(points: ArrayLike, name: str = "points") -> np.ndarray:
    """Return a new (n, d) array of finite floats, with n and d at least 1."""
    table = as_table(points, name).copy()
    check_values(table, name)
    return table


def as_queries(queries: ArrayLike, dimension: int) -> np.ndarray:
    """Return an (m, dimension) array of finite floats. m may be 0."""
    # The layout decides the order of a sum, and so its last digit.
    table = np.ascontiguousarray(as_table(queries, "queries", dimension))
    check_values(table, "queries")
    return table


def as_table(
    rows: ArrayLike,
    name: str,
    dimension: int | None = None,
    *,
    compact: bool = False,
) -> np.ndarray:
    """Return rows of floats: any number of one `dimension`, or at least one.

    With `compact`, an array of uint8 or float32 keeps its dtype, and so its
    size.
    """
    try:
        table = np.asarray(rows)
        if table.dtype.kind == "c":
            raise TypeError("it holds complex numbers")
        if not (compact and table.dtype in _COMPACT):
            table = np.asarray(table, float)
    except (TypeError, ValueError, OverflowError) as error:
        raise ValueError(
            f"{name} must be rows of real numbers, all one length: {error}"
        ) from None
    if table.size == 0 and (dimension is None or table.ndim == 1):
        raise ValueError(f"{name} {_IS_EMPTY}")
    if table.ndim != 2:
        raise ValueError(
            f"{name} must be a table with one point in each row, but its "
            f"shape is {table.shape}. Write a single point as [[x, y]]."
        )
    if dimension is not None and table.shape[1] != dimension:
        raise ValueError(
            f"the dimensions differ: each query has {table.shape[1]} "
            f"coordinates and each point has {dimension}"
        )
    return table


def check_values(table: np.ndarray, name: str) -> None:
    """Refuse NaN, infinity, and numbers too large to measure."""
    low, high = float(table.min(initial=0)), float(table.max(initial=0))
    if low >= -LIMIT and high <= LIMIT:
        return
    row, column = np.argwhere(~(np.abs(table, dtype=float) <= LIMIT))[0]
    value, place = table[row, column], f"in row {row}, column {column}"
    if np.isfinite(value):
        raise ValueError(
            f"{name} holds {value:.3g} {place}; the limit is {LIMIT:g}"
        )
    found = "NaN" if np.isnan(value) else "infinity"
    raise ValueError(f"{name} holds {found} {place}")


def check_k(k: int, n: int) -> None:
    """Refuse a number of neighbours that n points cannot supply."""
    is_whole = isinstance(k, _WHOLE) and not isinstance(k, bool)
    if not is_whole or not 1 <= k <= n:
        raise ValueError(
            f"k must be a whole number from 1 to {n}, "
            f"the number of points, not {k!r}"
        )


def check_p(p: float) -> None:
    """Refuse a p for which the Minkowski formula is not a distance."""
    if not isinstance(p, _REAL) or not p >= 1:
        raise ValueError(
            f"p must be a number that is 1 or more, or np.inf, not {p!r}"
        )
