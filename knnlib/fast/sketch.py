"""Given: sketches, short vectors whose distances are lower bounds.

A point's sketch is its coordinates along the leading principal axes, then the
length of what those axes miss. Two sketches are never farther apart than their
points are.
"""

import numpy as np

from knnlib.fast.threads import in_blocks

SAMPLE = 1024  # points from which the axes are found
PROBES = 48  # of those, to try each width on
# Sketches get two more columns, and BLAS likes round numbers.
WIDTHS = (15, 30, 46, 62, 94, 126)
# Measuring a pair exactly costs about as much as so many columns of sketch,
# for each coordinate.
COST_OF_MEASURING = 8
BLOCK_BYTES = 2**20


class Sketcher:
    def __init__(self, points: np.ndarray) -> None:
        """Choose the axes. They decide a search's speed, never its answer."""
        rng = np.random.default_rng(0)
        sample = points[
            rng.choice(len(points), min(SAMPLE, len(points)), replace=False)
        ].astype(float)
        # One wild point would drag a mean away.
        self.centre = np.median(sample[:127], axis=0)
        sample -= self.centre
        axes = _principal_axes(sample, rng)
        width = _cheapest_width(sample, axes)
        # With no axes, a sketch is the whole point.
        self.axes = (
            None if width is None else np.ascontiguousarray(axes[:, :width])
        )
        self.width = len(self.centre) if width is None else width + 1

    def sketch(self, points: np.ndarray) -> np.ndarray:
        """Return a float32 table: each point's sketch, and then a 1."""
        table = np.ones((len(points), self.width + 1), np.float32)

        def work(rows: slice) -> None:
            centred = points[rows].astype(float)
            centred -= self.centre
            if self.axes is None:
                table[rows, :-1] = centred
            else:
                along = centred @ self.axes
                table[rows, :-2], table[rows, -2] = (
                    along,
                    _missed(centred, along),
                )

        size = 1 + BLOCK_BYTES // self.centre.nbytes
        in_blocks(work, len(points), size, size)
        return table

    @property
    def allowance(self) -> float:
        """Rounding adds at most this times |q|² + |x|² to a bound.

        docs/fast-index.md derives it.
        """
        single, double = 2.0**-24, 2.0**-53
        dimension, width = len(self.centre), self.width
        # How far a stored sketch is from the true one, for its length.
        drift = 2 * single
        if self.axes is not None:
            skew = np.linalg.norm(self.axes.T @ self.axes - np.eye(width - 1))
            drift += 2 * np.sqrt(
                skew + 4 * (width + 1) * (dimension + 1) * double
            )
        return float(5 * drift + 4 * (width + 2) * single)


def squared_lengths(rows: np.ndarray) -> np.ndarray:
    return np.vecdot(rows, rows)


def _missed(points: np.ndarray, along: np.ndarray) -> np.ndarray:
    return np.sqrt(
        np.maximum(squared_lengths(points) - squared_lengths(along), 0)
    )


def _principal_axes(
    sample: np.ndarray, rng: np.random.Generator
) -> np.ndarray:
    """Return orthonormal columns, the sample's widest direction first."""
    dimension = sample.shape[1]
    if dimension <= 2 * WIDTHS[-1]:
        return np.linalg.eigh(sample.T @ sample).eigenvectors[:, ::-1]
    # Multiplying by the covariance turns any directions towards the widest
    # ones.
    directions = sample.T @ rng.normal(size=(len(sample), WIDTHS[-1]))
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
    costs: dict[int | None, float] = {None: dimension}
    for width in (width for width in WIDTHS if width < dimension):
        leading = along[:, :width]
        bounds = from_probes(
            np.column_stack([leading, _missed(sample, leading)])
        )
        false_alarms = np.mean(
            (bounds < closest) & (exact > closest) & (exact < np.inf)
        )
        costs[width] = width + 2 + false_alarms * COST_OF_MEASURING * dimension
    return min(costs, key=costs.__getitem__)
