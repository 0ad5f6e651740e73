"""Given: your functions, dressed as scikit-learn estimators.

scikit-learn supplies only the manners (`get_params`, `score`, the checks on
input) that `Pipeline`, `cross_val_score` and `GridSearchCV` expect. The
searching and the voting are yours. As is its custom, X is a table of points, y
holds their labels or values, and what `fit` learns has a name that ends in
`_`. A model keeps copies of both.
"""

from collections.abc import Callable
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from knnlib.scan import LinearScan
from knnlib.validation import as_points, check_k, check_p
from knnlib.voting import (
    Index,
    classify,
    distance_weights,
    regress,
    vote_shares,
)


class _KNN(BaseEstimator):
    def __init__(
        self,
        k: int = 5,
        p: float = 2,
        weighted: bool = False,
        make_index: Callable[[np.ndarray, float], Index] = LinearScan,
    ) -> None:
        self.k, self.p, self.weighted = k, p, weighted
        self.make_index = make_index

    def _build_index(self, points: np.ndarray) -> None:
        try:
            check_k(self.k, len(points))
        except ValueError as error:  # scikit-learn's tools call it n_samples.
            raise ValueError(f"{error} (n_samples={len(points)})") from None
        check_p(self.p)
        if not isinstance(self.weighted, bool | np.bool_):
            raise ValueError(
                f"weighted must be True or False, not {self.weighted!r}"
            )
        self.index_ = self.make_index(as_points(points), self.p)

    def _as_queries(self, X: ArrayLike) -> np.ndarray:
        check_is_fitted(
            self, "index_", msg="%(name)s: call fit before predicting"
        )
        return validate_data(self, X, dtype=float, reset=False)


class KNNClassifier(ClassifierMixin, _KNN):
    """Predicts by a vote of the k nearest points. `score` is the accuracy.

    >>> model = KNNClassifier(k=3).fit([[0], [1], [2], [9]], [7, 7, 2, 2])
    >>> model.predict([[0.5], [8]])
    array([7, 2])
    """

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        points, labels = validate_data(self, X, y, dtype=float)
        _check_labels(y)
        self._build_index(points)
        # Each label is kept as its position among the sorted classes.
        self.classes_, self.codes_ = np.unique(labels, return_inverse=True)
        return self

    def predict(self, X: ArrayLike) -> np.ndarray:
        queries = self._as_queries(X)
        codes = classify(
            self.index_, self.codes_, queries, self.k, self.weighted
        )
        return self.classes_[np.asarray(codes, dtype=int)]

    def predict_proba(self, X: ArrayLike) -> np.ndarray:
        """Return each query's shares of the vote, in `classes_` order."""
        queries = self._as_queries(X)
        distances, indices = self.index_.query(queries, self.k)
        weights = distance_weights(distances) if self.weighted else None
        return vote_shares(
            self.codes_[indices], np.arange(len(self.classes_)), weights
        )


class KNNRegressor(RegressorMixin, _KNN):
    """Predicts the mean of the k nearest points. `score` is R squared.

    >>> model = KNNRegressor(k=2).fit([[0], [1], [9]], [10, 20, 90])
    >>> model.predict([[0.5], [8]])
    array([15., 55.])
    """

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        points, targets = validate_data(self, X, y, dtype=float)
        values = as_points(targets[:, None], "y")[:, 0]
        self._build_index(points)
        self.values_ = values
        return self

    def predict(self, X: ArrayLike) -> np.ndarray:
        queries = self._as_queries(X)
        return np.asarray(
            regress(self.index_, self.values_, queries, self.k, self.weighted)
        )


def _check_labels(y: ArrayLike) -> None:
    # Look at them as they came: in a list of strings, NumPy turns NaN into the
    # label "nan".
    distinct = set(np.asarray(y, dtype=object).ravel())
    try:
        if any(label is None or label != label for label in distinct):
            raise ValueError(
                "y holds NaN or None, but every point needs a label"
            )
        sorted(distinct)
    except TypeError as error:
        raise ValueError(
            f"y must hold labels of one kind, which can be sorted: {error}"
        ) from None
    if any(isinstance(x, float | np.floating) and x % 1 for x in distinct):
        raise ValueError(
            "y holds continuous values, which are not labels. Use "
            "KNNRegressor, or name the classes with whole numbers or strings."
        )
