"""Lesson 6: choosing k by cross-validation.

In every function, an argument that holds data may be a list or an array, and
must be left as it was. A few lines that refuse impossible arguments are given:
leave them where they are.
"""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import ArrayLike

from knnlib.scan import LinearScan
from knnlib.voting import Index, error_rate, majority_vote

Split = tuple[np.ndarray, np.ndarray]
"""(train_indices, validation_indices)"""


def errors_by_k(
    neighbor_labels: ArrayLike, truth: ArrayLike, ks: Sequence[int]
) -> np.ndarray:
    """Return the error rate of the k nearest neighbours' vote, for each k.

    neighbor_labels: shape (m, max(ks)). Row i holds the labels of query i's
        neighbours, nearest first. Labels may be of any sortable kind.
    truth: shape (m,), the right label of each query.
    ks: the numbers of neighbours to try, in any order.

    The result has one error rate, from 0 to 1, for each k, in the order of ks.
    Vote as `majority_vote` does: a tie goes to the smallest label.

    >>> table = [[1, 0, 0], [0, 1, 1], [1, 1, 0], [0, 0, 0]]
    >>> errors_by_k(table, truth=[0, 1, 1, 1], ks=[1, 3])
    array([0.75, 0.25])
    """
    _check_ks(ks, neighbor_labels)
    ### BEGIN SOLUTION
    table = np.asarray(neighbor_labels)
    errors = [error_rate(truth, majority_vote(table[:, :k])) for k in ks]
    return np.array(errors)
    ### END SOLUTION


def k_fold(n: int, folds: int, seed: int) -> list[Split]:
    """Deal the indices 0 to n - 1 into folds at random: one split for each.

    n: the number of points.
    folds: from 2 to n.
    seed: a whole number, 0 or more. The same seed gives the same splits every
        time, and another seed gives other splits.

    The result is a list of (train_indices, validation_indices). Each fold is
    the validation set of one split, and all the other indices are that split's
    training set. The sizes of the folds differ by at most 1. Any way of
    shuffling is right.

    >>> splits = k_fold(5, folds=2, seed=0)
    >>> sorted((len(train), len(validation)) for train, validation in splits)
    [(2, 3), (3, 2)]
    """
    _check_folds(folds, n)
    ### BEGIN SOLUTION
    shuffled = np.random.default_rng(seed).permutation(n)
    return [
        (np.setdiff1d(shuffled, fold), fold)
        for fold in np.array_split(shuffled, folds)
    ]
    ### END SOLUTION


def cross_validate(
    points: ArrayLike,
    labels: ArrayLike,
    ks: Sequence[int],
    splits: Sequence[Split],
    p: float = 2,
    make_index: Callable[[np.ndarray, float], Index] = LinearScan,
) -> np.ndarray:
    """Return the validation error rate of each k on each split.

    points: shape (n, d), of any real dtype. Use them as they are, unscaled.
    labels: shape (n,), of any sortable kind.
    ks: the numbers of neighbours to try, in any order.
    splits: (train_indices, validation_indices) pairs, from `k_fold` or from
        anywhere else.
    make_index: make_index(some_points, p) gives an index, which has a method
        query(queries, k).

    The result has shape (len(ks), len(splits)). Its entry [i, j] is the error
    rate on split j's validation points, when each takes the vote of its ks[i]
    nearest among that split's training points. Search once for each split, not
    once for each k.

    >>> points, labels = [[0], [1], [3], [7], [8], [10]], [0, 0, 0, 1, 1, 1]
    >>> splits = [
    ...     ([0, 1, 3], [2, 4, 5]), ([2, 4, 5], [0, 1, 3]), ([0, 3, 4], [5])
    ... ]
    >>> cross_validate(points, labels, [1, 3], splits).round(2)
    array([[0.  , 0.  , 0.  ],
           [0.67, 0.67, 0.  ]])
    """
    _check_labels(labels, points)
    ### BEGIN SOLUTION
    points, labels = np.asarray(points), np.asarray(labels)
    columns = []
    for train, validation in splits:
        index = make_index(points[train], p)
        _, neighbors = index.query(points[validation], max(ks))
        table = labels[train][neighbors]
        columns.append(errors_by_k(table, labels[validation], ks))
    return np.column_stack(columns)
    ### END SOLUTION


def choose_k(ks: Sequence[int], errors: ArrayLike) -> int:
    """Return the k of lowest mean error. If several tie, return the largest.

    ks: whole numbers, in any order.
    errors: shape (len(ks), number of splits), as `cross_validate` returns it.

    >>> choose_k([1, 5, 9], [[0.0, 0.75], [0.25, 0.25], [0.5, 0.25]])
    5
    """
    ### BEGIN SOLUTION
    means = np.asarray(errors).mean(axis=1)
    # Means that are equal on paper can differ in their last digit: in floats,
    # 0.1 + 0.2 is not 0.3 + 0.0.
    is_lowest = np.isclose(means, means.min())
    return int(np.asarray(ks)[is_lowest].max())
    ### END SOLUTION


def _check_ks(ks: Sequence[int], neighbor_labels: ArrayLike) -> None:
    shape = np.shape(neighbor_labels)
    if len(shape) != 2 or not all(1 <= k <= shape[1] for k in ks):
        raise ValueError(
            f"k from {min(ks)} to {max(ks)} cannot be read from a table of "
            f"shape {shape}: each k needs from 1 to all of its columns"
        )


def _check_folds(folds: int, n: int) -> None:
    if folds not in range(2, n + 1):
        raise ValueError(
            f"folds must be a whole number from 2 to {n}, "
            f"the number of points, not {folds!r}"
        )


def _check_labels(labels: ArrayLike, points: ArrayLike) -> None:
    if np.shape(labels) != np.shape(points)[:1]:
        raise ValueError(
            "each point needs one label, but points has shape "
            f"{np.shape(points)} and labels has shape {np.shape(labels)}"
        )
