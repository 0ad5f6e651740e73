"""Given: sketches, short vectors whose distances are lower bounds.

A point's sketch is its coordinates along the leading principal axes, then the
length of what those axes miss. Two sketches are never farther apart than their
points are.
"""

import numpy as np

from knnlib.fast.compiling import driver
from knnlib.fast.threads import in_blocks

SAMPLE = 512  # points from which the axes are found
PROBES = 48  # of those, to try each width on
# Sketches get two more columns, and BLAS likes round numbers.
WIDTHS = (15, 30, 46, 62, 94, 126)
# Measuring a pair exactly costs about as much as so many columns of sketch,
# and as much again for every 600 coordinates.
COST_OF_MEASURING = 1000
BLOCK_BYTES = 2**21
ROUNDING = 2.0**-24  # of one float32 operation
# With more coordinates, projecting in float32 would loosen the bounds.
LONGEST_FLOAT32_SUM = 4096


class Sketcher:
    def __init__(self, points: np.ndarray) -> None:
        """Choose the axes. They decide a search's speed, never its answer."""
        rng = np.random.default_rng(0)
        n, dimension = points.shape
        chosen = points[rng.choice(n, min(SAMPLE, n), replace=False)]
        # One wild point would drag a mean away.
        median = np.sort(chosen[:63], axis=0)[min(n, 63) // 2]
        self.centre = median.astype(float)
        is_short = dimension <= LONGEST_FLOAT32_SUM
        self.dtype = np.dtype(np.float32 if is_short else np.float64)
        sample = self._centred(chosen)
        sample /= np.abs(sample).max() or 1  # So that no product overflows.
        for most in WIDTHS[3], WIDTHS[-1]:  # A few axes are quicker to find.
            axes = _principal_axes(sample, most, rng)
            width = _cheapest_width(sample, axes)
            if axes.shape[1] == dimension or width not in (None, most):
                break
        # With no axes, a sketch is the whole point.
        self.axes = None if width is None else axes[:, :width].copy()
        self.width = dimension if width is None else width + 1
        self.padding = 0.0 if self.axes is None else _padding(self.axes)

    @property
    def allowance(self) -> float:
        """Rounding adds at most this times |q|² + |x|² to a bound.

        docs/fast-index.md derives it, and the padding.
        """
        return 3 * self.padding + 4 * (self.width + 5) * ROUNDING

    def sketch(self, points: np.ndarray) -> np.ndarray:
        """Return a float32 table: each point's sketch, and then a 1."""
        table = np.empty((len(points), self.width + 1), np.float32)

        def work(rows: slice) -> None:
            centred = self._centred(points[rows])
            if self.axes is None:
                table[rows, :-1] = centred
            else:
                along = centred @ self.axes
                table[rows, :-2] = along
                table[rows, -2] = _missed(centred, along, self.padding)
            table[rows, -1] = 1

        size = 1 + BLOCK_BYTES // self.centre.nbytes
        in_blocks(work, len(points), size, size)
        return table

    def _centred(self, points: np.ndarray) -> np.ndarray:
        out = np.empty(points.shape, self.dtype)
        _subtract(points, self.centre, out)
        return out


@driver
def _subtract(points: np.ndarray, centre: np.ndarray, out: np.ndarray) -> None:
    """Subtract in float64, whatever the dtypes, in one pass."""
    for row in range(len(points)):
        for axis in range(len(centre)):
            out[row, axis] = points[row, axis] - centre[axis]


def squared_lengths(rows: np.ndarray) -> np.ndarray:
    return np.vecdot(rows, rows)


def _padding(axes: np.ndarray) -> float:
    """Rounding changes a squared remainder by at most this times |x|²."""
    (dimension, count), exact = axes.shape, axes.astype(float)
    skew = np.linalg.norm(exact.T @ exact - np.eye(count))
    steps = (2 * np.sqrt(count + 1) + 3) * (dimension + 2)
    return float(2 * skew + steps * np.finfo(axes.dtype).eps / 2)


def _missed(
    points: np.ndarray, along: np.ndarray, padding: float = 0.0
) -> np.ndarray:
    """Return the lengths of the remainders. Padded, none is too short."""
    squares = (1 + padding) * squared_lengths(points) - squared_lengths(along)
    return np.sqrt(np.maximum(squares, 0))


def _principal_axes(
    sample: np.ndarray, count: int, rng: np.random.Generator
) -> np.ndarray:
    """Return `count` or more orthonormal columns, the widest first."""
    dimension = sample.shape[1]
    if dimension <= 2 * count:
        return np.linalg.eigh(sample.T @ sample).eigenvectors[:, ::-1]
    # Multiplying by the covariance turns any directions towards the widest
    # ones.
    mixtures = rng.standard_normal((len(sample), count), sample.dtype)
    directions = sample.T @ mixtures
    basis = np.linalg.qr(sample.T @ (sample @ directions)).Q
    along = sample @ basis
    return basis @ np.linalg.eigh(along.T @ along).eigenvectors[:, ::-1]


def _cheapest_width(sample: np.ndarray, axes: np.ndarray) -> int | None:
    """Weigh wider sketches against the pairs that narrow ones let through."""

    def from_probes(rows: np.ndarray) -> np.ndarray:
        lengths = squared_lengths(rows)
        return lengths[:PROBES, None] + lengths - 2 * rows[:PROBES] @ rows.T

    dimension = sample.shape[1]
    exact = from_probes(sample)
    np.fill_diagonal(exact, np.inf)
    closest = exact.min(axis=1, keepdims=True)
    along = sample @ axes
    measuring = COST_OF_MEASURING * (1 + dimension / 600)
    costs: dict[int | None, float] = {None: dimension}
    for width in (width for width in WIDTHS if width <= axes.shape[1]):
        leading = along[:, :width]
        bounds = from_probes(
            np.column_stack([leading, _missed(sample, leading)])
        )
        false_alarms = np.mean(
            (bounds < closest) & (exact > closest) & (exact < np.inf)
        )
        costs[width] = width + 2 + false_alarms * measuring
    return min(costs, key=costs.__getitem__)
