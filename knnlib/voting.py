"""Lesson 3: turn neighbours into a prediction.

In every function, an argument that holds data may be a list or an array, and
must be left as it was. Numbers may be of any real dtype, uint8 included.
Labels may be of any one kind that can be sorted: whole numbers (negative or
huge ones too), floats or strings.
"""

from collections import Counter
from typing import Any, Protocol

import numpy as np
from numpy.typing import ArrayLike


class Index(Protocol):
    """Given: anything that finds neighbours as `LinearScan` does."""

    def query(
        self, queries: ArrayLike, k: int
    ) -> tuple[np.ndarray, np.ndarray]:
        """Return (distances, indices), each of shape (m, k), nearest first."""


def vote(labels: ArrayLike) -> Any:
    """Return the commonest label. A tie goes to the smallest of those tied.

    labels: shape (k,), one query's labels, of any kind that can be sorted.

    >>> vote(["pear", "fig", "plum", "pear"])
    'pear'
    >>> vote([7, 2, 7, 2, 1])
    2
    """
    raise NotImplementedError("Exercise vote: your code here")


def vote_shares(
    neighbor_labels: ArrayLike,
    classes: ArrayLike,
    weights: ArrayLike | None = None,
) -> np.ndarray:
    """Given: return each class's share of each row's vote, shape (m, c).

    neighbor_labels: shape (m, k).
    classes: shape (c,). It must list every label that occurs, once. Then each
        row sums to 1.
    weights: shape (m, k), or None to count every neighbour once.

    >>> vote_shares([["a", "c", "c", "c"]], classes=["a", "b", "c"])
    array([[0.25, 0.  , 0.75]])
    """
    labels = np.asarray(neighbor_labels)
    if weights is None:
        weights = np.ones(labels.shape)
    weights = np.asarray(weights, dtype=float)
    if weights.shape != labels.shape:
        raise ValueError(
            f"the weights have shape {weights.shape}, "
            f"and the labels {labels.shape}"
        )
    if not np.isin(labels, classes).all():
        raise ValueError("classes must list every label that occurs")
    totals = [(weights * (labels == c)).sum(axis=1) for c in np.ravel(classes)]
    return np.column_stack(totals) / weights.sum(axis=1, keepdims=True)


def majority_vote(
    neighbor_labels: ArrayLike, weights: ArrayLike | None = None
) -> np.ndarray:
    """Return each row's winner. A tie goes to the smallest of those tied.

    neighbor_labels: shape (m, k). Row i is for query i's neighbours.
    weights: shape (m, k), or None to count every neighbour once. No weight is
        negative, and no row is all zero. The label whose weights add up to the
        most wins.

    The result has shape (m,), and holds labels of the kind that came in.

    >>> majority_vote([[7, 2, 2], [9, 5, 8]])
    array([2, 5])
    >>> majority_vote([[7, 2, 2], [9, 5, 8]], weights=[[3, 1, 1], [1, 1, 2]])
    array([7, 8])
    """
    raise NotImplementedError("Exercise majority_vote: your code here")


def distance_weights(distances: ArrayLike) -> np.ndarray:
    """Return weights in proportion to 1 / distance, each row summing to 1.

    distances: shape (m, k), in any order, each 0 or more.

    The result has shape (m, k). In a row with distances of exactly 0, those
    neighbours share all the weight equally, and the others get none.

    >>> distance_weights([[1, 2, 2], [0, 0, 5]])
    array([[0.5 , 0.25, 0.25],
           [0.5 , 0.5 , 0.  ]])
    """
    raise NotImplementedError("Exercise distance_weights: your code here")


def classify(
    index: Index,
    labels: ArrayLike,
    queries: ArrayLike,
    k: int,
    weighted: bool = False,
) -> np.ndarray:
    """Return, for each query, the label that its k nearest points vote for.

    index: holds n points. Use only `index.query(queries, k)`.
    labels: shape (n,), the label of each of those points.
    queries: shape (m, d).
    k: from 1 to n.
    weighted: whether to weight the votes by `distance_weights`.

    The result has shape (m,). Ties are settled as in `majority_vote`.

    >>> from knnlib.scan import LinearScan
    >>> index = LinearScan([[0], [4], [5], [20]])
    >>> classify(index, [7, 2, 2, 7], [[1], [19]], k=3)
    array([2, 2])
    >>> classify(index, [7, 2, 2, 7], [[1], [19]], k=3, weighted=True)
    array([7, 7])
    """
    raise NotImplementedError("Exercise classify: your code here")


def regress(
    index: Index,
    values: ArrayLike,
    queries: ArrayLike,
    k: int,
    weighted: bool = False,
) -> np.ndarray:
    """Return, for each query, the mean value of its k nearest points.

    index: holds n points. Use only `index.query(queries, k)`.
    values: shape (n,), a number for each of those points.
    queries: shape (m, d).
    k: from 1 to n.
    weighted: whether to weight the mean by `distance_weights`.

    The result has shape (m,), and holds floats.

    >>> from knnlib.scan import LinearScan
    >>> index = LinearScan([[0], [4], [20]])
    >>> regress(index, [10, 21, 90], [[1], [20]], k=2)
    array([15.5, 55.5])
    >>> regress(index, [10, 21, 90], [[1], [20]], k=2, weighted=True)
    array([12.75, 90.  ])
    """
    raise NotImplementedError("Exercise regress: your code here")


def error_rate(truth: ArrayLike, predicted: ArrayLike) -> float:
    """Return the fraction of the predictions that are wrong, from 0 to 1.

    truth, predicted: shape (m,), labels of the same kind.

    >>> truth = ["fig", "fig", "pear", "plum"]
    >>> error_rate(truth, ["fig", "pear", "pear", "plum"])
    0.25
    """
    raise NotImplementedError("Exercise error_rate: your code here")
