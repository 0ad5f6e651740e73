"""Given: the checks that indexes and estimators make on their input.

They run once, at the door, so the functions that you write may trust their
arguments.
"""

from numbers import Integral, Real

import numpy as np
from numpy.typing import ArrayLike

_IS_EMPTY = "is empty: it needs at least one point with one coordinate"


def as_points(
    points: ArrayLike, name: str = "points", *, compact: bool = False
) -> np.ndarray:
    """Return an (n, d) array of finite floats, with n and d at least 1.

    With `compact`, an array of uint8 or float32 keeps its dtype, and so its
    size.
    """
    table = _as_table(points, name, compact)
    if table.size == 0:
        raise ValueError(f"{name} {_IS_EMPTY}")
    return table


def as_queries(
    queries: ArrayLike, dimension: int, *, compact: bool = False
) -> np.ndarray:
    """Return an (m, dimension) array of finite floats. m may be 0."""
    table = _as_table(queries, "queries", compact)
    if table.shape[1] != dimension:
        raise ValueError(
            f"the dimensions differ: each query has {table.shape[1]} "
            f"coordinates and each point has {dimension}"
        )
    return table


def check_k(k: int, n: int) -> None:
    """Refuse a number of neighbours that n points cannot supply."""
    if isinstance(k, bool) or not isinstance(k, Integral) or not 1 <= k <= n:
        raise ValueError(
            f"k must be a whole number from 1 to {n}, "
            f"the number of points, not {k!r}"
        )


def check_p(p: float) -> None:
    """Refuse a p for which the Minkowski formula is not a distance."""
    if not isinstance(p, Real) or not p >= 1:
        raise ValueError(
            f"p must be a number that is 1 or more, or np.inf, not {p!r}"
        )


def _as_table(rows: ArrayLike, name: str, compact: bool) -> np.ndarray:
    keep = (
        compact
        and isinstance(rows, np.ndarray)
        and rows.dtype in (np.uint8, np.float32)
    )
    try:
        if np.iscomplexobj(rows):
            raise TypeError("it holds complex numbers")
        table = np.asarray(rows, dtype=None if keep else float)
    except (TypeError, ValueError) as error:
        raise ValueError(
            f"{name} must be rows of real numbers, all one length: {error}"
        ) from None
    if table.shape == (0,):
        raise ValueError(f"{name} {_IS_EMPTY}")
    if table.ndim != 2:
        raise ValueError(
            f"{name} must be a table with one point in each row, but its "
            f"shape is {table.shape}. Write a single point as [[x, y]]."
        )
    if table.dtype.kind == "f" and not np.isfinite(table).all():
        row, column = np.argwhere(~np.isfinite(table))[0]
        found = "NaN" if np.isnan(table[row, column]) else "infinity"
        raise ValueError(f"{name} holds {found} in row {row}, column {column}")
    return table
