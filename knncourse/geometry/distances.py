"""Distances by direct float64 arithmetic: the standard against which answers are judged."""

import numpy as np
from numpy.typing import ArrayLike


def differences(queries: ArrayLike, points: ArrayLike) -> np.ndarray:
    """Shape (m, n, d) from (m, d) and (n, d)."""
    return np.asarray(queries, dtype=float)[:, None] - np.asarray(points, dtype=float)


def norms(vectors: ArrayLike, p: float) -> np.ndarray:
    return np.asarray(np.linalg.norm(np.asarray(vectors, dtype=float), ord=p, axis=-1))


def distance_table(queries: ArrayLike, points: ArrayLike, p: float = 2) -> np.ndarray:
    """Shape (m, n)."""
    return norms(differences(queries, points), p)


def distance_tolerance(*point_sets: ArrayLike) -> float:
    """Loose enough for the matrix-product trick, whose error grows with the points' size."""
    largest = max(norms(points, 1).max(initial=0) for points in point_sets)
    return 1e-6 * float(largest)
