"""Given: a quick way to rule out most points, for p = 2 only.

The product trick, |q - x|^2 = |q|^2 + |x|^2 - 2 q.x, estimates every squared
distance with one matrix product. It is fast, but it loses digits, so it never
gives the answer here. It only rules out the points that are too far away even
after allowing for the worst that rounding can do.
"""

from collections.abc import Iterator

import numpy as np

PAIRS_PER_BLOCK = 2_000_000
# An estimate needs few digits, and 32-bit floats multiply faster than 64-bit.
ROUGH = np.finfo(np.float32)


def shortlists(
    points: np.ndarray, queries: np.ndarray, k: int
) -> Iterator[np.ndarray]:
    """For each query, yield some indices that include its k nearest."""
    # Moving the origin changes no distance, and short vectors lose few digits.
    centre = points.mean(axis=0)
    x, x_squared = _rough(points, centre)
    size = max(1, PAIRS_PER_BLOCK // len(points))
    for start in range(0, len(queries), size):
        q, q_squared = _rough(queries[start : start + size], centre)
        with np.errstate(all="ignore"):
            q_slack = _worst_rounding(q_squared, points.shape[1])[:, None]
            x_slack = _worst_rounding(x_squared, points.shape[1])
            # A query's own |q|^2 and slack are the same for every point, so
            # they are left out of the table, which is slow to pass over.
            table = (-2 * q) @ x.T
            table += x_squared + x_slack  # The most that each could be.
            # At least k points are certainly within this reach.
            reach = np.partition(table, k - 1, axis=1)[:, [k - 1]]
            table -= 2 * x_slack  # The least that each could be.
            # NaN compares as False: not ruled out.
            ruled_out = table > reach + 2 * q_slack
        yield from map(np.flatnonzero, ~ruled_out)


def _rough(
    points: np.ndarray, centre: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Return points - centre in 32 bits, and each row's squared length."""
    with np.errstate(all="ignore"):
        moved = np.empty(points.shape, ROUGH.dtype)
        np.subtract(points, centre, out=moved)
        squares = np.vecdot(moved, moved)
    # A row so long that its products might overflow gets NaN for an estimate.
    return moved, np.where(squares < ROUGH.max / 8, squares, np.nan)


def _worst_rounding(squares: np.ndarray, dimension: int) -> np.ndarray:
    """Return a bound on the estimate's error, given squares = |q|^2 + |x|^2.

    It is a sum of a share for |q|^2 and a share for |x|^2, so either may be
    given alone.

    One operation is off by at most eps / 2 of its result, so a sum of d
    products is off by at most d * eps / 2 of the sum of their sizes. In units
    of eps * squares, that makes d / 2 for |q|^2 and |x|^2 together, and d / 2
    for 2 q.x, because 2 |q| |x| <= squares. Rounding the coordinates adds 2,
    and the three additions that follow add at most 1 each: d + 5 in all.
    Doubling covers the errors of errors, and `tiny` covers results too small
    for 32 bits.
    """
    relative_error = (dimension + 5) * ROUGH.eps
    return relative_error * (2 * squares + ROUGH.tiny / ROUGH.eps)
