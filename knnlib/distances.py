"""Lesson 1: how far apart are two points?

In every function, an argument may be a list or an array of any real dtype,
uint8 included, and must be left as it was. You need not cope with gaps so
huge or tiny that their powers do not fit in a float.
"""

import numpy as np
from numpy.typing import ArrayLike


def euclidean(a: ArrayLike, b: ArrayLike) -> float:
    """Return the straight-line distance between two points.

        sqrt(sum((a[i] - b[i]) ** 2))

    a, b: shape (d,). They may be lists, or arrays of any real dtype.

    >>> euclidean([0, 0], [3, 4])
    5.0
    """
    raise NotImplementedError("Exercise euclidean: your code here")


def manhattan(a: ArrayLike, b: ArrayLike) -> float:
    """Return the distance between two points, moving along the axes only.

        sum(|a[i] - b[i]|)

    a, b: shape (d,). They may be lists, or arrays of any real dtype.

    >>> manhattan([0, 4], [3, 0])
    7.0
    """
    raise NotImplementedError("Exercise manhattan: your code here")


def minkowski(a: ArrayLike, b: ArrayLike, p: float) -> float:
    """Return the Minkowski distance of order p between two points.

        sum(|a[i] - b[i]| ** p) ** (1 / p)    for a finite p
        max(|a[i] - b[i]|)                    for p = np.inf

    a, b: shape (d,). They may be lists, or arrays of any real dtype.
    p: 1 or more, whole or not, or np.inf.

    >>> [minkowski([0, 0], [3, 4], p) for p in (1, 2, np.inf)]
    [7.0, 5.0, 4.0]
    """
    raise NotImplementedError("Exercise minkowski: your code here")


def pairwise_distances(
    queries: ArrayLike, points: ArrayLike, p: float = 2
) -> np.ndarray:
    """Return the Minkowski distance from every query to every point.

    queries: shape (m, d).
    points: shape (n, d).
    p: 1 or more, or np.inf.

    The result has shape (m, n), and its entry [i, j] is the distance from
    queries[i] to points[j]. Use no Python loop over the pairs. A loop over the
    queries alone is fine.

    Each entry must be right to within a millionth of the largest, however far
    the points are from the origin: from 1e9 to 1e9 + 1 is 1. So subtract
    before you square.

    >>> pairwise_distances([[0, 0], [3, 0]], [[3, 4], [3, 0], [0, 0]])
    array([[5., 3., 0.],
           [4., 0., 3.]])
    """
    raise NotImplementedError("Exercise pairwise_distances: your code here")


def standardize(
    train: ArrayLike, other: ArrayLike
) -> tuple[np.ndarray, np.ndarray]:
    """Return train and other, both rescaled by the columns of train.

        (value - the column's mean) / (the column's standard deviation)

    train: shape (n, d).
    other: shape (m, d). It plays no part in the means and deviations.

    The standard deviation is that of `np.std`, which divides by n. The kind
    that divides by n - 1 passes too.

    A column that is constant in train (its max equals its min) is only
    centred: subtract its mean, and do not divide.

    >>> train, other = standardize([[0, 5], [4, 5]], [[8, 7]])
    >>> train
    array([[-1.,  0.],
           [ 1.,  0.]])
    >>> other
    array([[3., 2.]])
    """
    raise NotImplementedError("Exercise standardize: your code here")
