"""Lesson 9: neighbours among names, categories and records with gaps.

In every function, the arguments must be left as they were.
"""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike


def trigrams(text: str) -> dict[str, int]:
    """Return how often each run of three characters occurs in a text.

    First put the text in lower case, and add one space at each end. Change
    nothing else: spaces and punctuation are characters like any other.

    The result is a dict or a Counter. It lists only the runs that occur.

    >>> trigrams("Banana")
    {' ba': 1, 'ban': 1, 'ana': 2, 'nan': 1, 'na ': 1}
    """
    raise NotImplementedError("Exercise trigrams: your code here")


def cosine_distance(a: Mapping[str, float], b: Mapping[str, float]) -> float:
    """Return 1 minus the cosine of the angle between two sets of counts.

        1 - dot product / (length of a * length of b)

        dot product = sum(a[key] * b[key]), over the keys that both have
        length of a = sqrt(sum(a[key] ** 2)), over all the keys of a

    a, b: plain dicts of numbers that are 0 or more. A missing key counts as 0.

    If either has length 0 there is no angle, and the result is 1.

    >>> cosine_distance({"x": 3, "y": 4}, {"x": 2})
    0.4
    """
    raise NotImplementedError("Exercise cosine_distance: your code here")


def count_table(counts: Sequence[Mapping[str, float]]) -> np.ndarray:
    """Given: return a row for each dict, and a column for each key, sorted.

    >>> count_table([{"x": 3, "y": 4}, {"x": 2}])
    array([[3., 4.],
           [2., 0.]])
    """
    columns = {key: j for j, key in enumerate(sorted(set().union(*counts)))}
    table = np.zeros((len(counts), len(columns)))
    for row, each in zip(table, counts, strict=True):
        row[[columns[key] for key in each]] = list(each.values())
    return table


def unit_vectors(points: ArrayLike) -> np.ndarray:
    """Return each point divided by its Euclidean length.

    points: shape (n, d). A list, or an array of any real dtype.

    The result has shape (n, d). A row of zeros has no direction, and stays a
    row of zeros.

    >>> unit_vectors([[3, 4], [0, -2], [0, 0]])
    array([[ 0.6,  0.8],
           [ 0. , -1. ],
           [ 0. ,  0. ]])
    """
    raise NotImplementedError("Exercise unit_vectors: your code here")


def hamming(a: Sequence[Any], b: Sequence[Any]) -> float:
    """Return the fraction of the features in which two records differ.

    a, b: lists or arrays of d categories, with d at least 1. A category may be
        a word or a number.

    >>> hamming(["red", "round", "sweet", 7], ["red", "long", "sweet", 7])
    0.25
    """
    raise NotImplementedError("Exercise hamming: your code here")


def column_spans(records: Sequence[Sequence[Any]]) -> list[float | None]:
    """Given: return each column's largest minus least, or None for words.

    Gaps are passed over. Where the numbers are all alike, the span is 1.

    >>> column_spans([["red", 10, 5], ["blue", None, 5], [None, 50, 5]])
    [None, 40, 1]
    """
    spans = []
    for column in zip(*records, strict=True):
        known: list[Any] = [value for value in column if value is not None]
        is_numeric = known and all(isinstance(value, Real) for value in known)
        spans.append((max(known) - min(known) or 1) if is_numeric else None)
    return spans


def gower(
    a: Sequence[Any], b: Sequence[Any], spans: Sequence[float | None]
) -> float:
    """Return the mean difference over the features that both records have.

        |a[i] - b[i]| / spans[i]        for a measurement
        0 if a[i] == b[i], else 1       for a category

    a, b: lists of d values, in which None marks a gap. A feature that has a
        gap in either record is left out of the mean.
    spans: for each feature, a number above 0 if it is a measurement, or None
        if it is a category. A category may be a word or a number.

    If no feature is left, the result is 1.

    >>> gower(["red", 10, None], ["blue", 30, 7], spans=[None, 40, 5])
    0.75
    """
    raise NotImplementedError("Exercise gower: your code here")


def balanced_error(truth: ArrayLike, predicted: ArrayLike) -> float:
    """Return the mean, over the classes, of each one's own error rate.

    truth, predicted: lists or arrays of shape (m,). Labels may be words, or
        whole numbers of any size and sign.

    The classes are those that occur in truth. A class's error rate is the
    fraction of its true members that were predicted as something else.

    >>> truth = ["well", "well", "well", "well", "ill"]
    >>> balanced_error(truth, ["well", "well", "well", "ill", "well"])
    0.625
    """
    raise NotImplementedError("Exercise balanced_error: your code here")


def class_weights(labels: ArrayLike) -> np.ndarray:
    """Return a weight for each point: 1 / the size of its class.

    labels: a list or an array of shape (n,). Labels may be words, or whole
        numbers of any size and sign.

    The result has shape (n,), so each class's weights add up to 1.

    >>> class_weights(["well", "ill", "well", "well", "well"])
    array([0.25, 1.  , 0.25, 0.25, 0.25])
    """
    raise NotImplementedError("Exercise class_weights: your code here")
