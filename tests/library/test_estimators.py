"""The estimators agree with scikit-learn's, work with its tools, and refuse bad input."""

import numpy as np
import pytest
from sklearn import datasets
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, cross_val_score, train_test_split
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

from knnlib.estimators import KNNClassifier, KNNRegressor
from knnlib.fast import FastIndex
from knnlib.scan import LinearScan

PAIRS = {
    "wine": (datasets.load_wine, KNNClassifier, KNeighborsClassifier),
    "breast cancer": (datasets.load_breast_cancer, KNNClassifier, KNeighborsClassifier),
    "diabetes": (datasets.load_diabetes, KNNRegressor, KNeighborsRegressor),
}
POINTS, TARGETS = [[0, 0], [1, 1], [2, 2]], [0, 1, 1]
both = pytest.mark.parametrize("estimator", [KNNClassifier, KNNRegressor])


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize(("k", "p"), [(1, 2), (4, 2), (5, 1), (15, 3), (6, np.inf)])
@pytest.mark.parametrize("name", PAIRS)
def test_agrees_with_scikit_learn_where_no_tie_decides(name, k, p, weighted):
    load, ours, theirs = PAIRS[name]
    train, test, y, _ = train_test_split(*load(return_X_y=True), random_state=0)
    ours = ours(k, p, weighted).fit(train, y)
    weights = "distance" if weighted else "uniform"
    theirs = theirs(k, p=p, weights=weights, algorithm="kd_tree").fit(train, y)
    distances, _ = theirs.kneighbors(test, k + 1)
    is_untied = distances[:, k] - distances[:, k - 1] > 1e-9
    if weighted and name != "diabetes":
        # Weights can tie too, as 1/5 + 1/30 does with 1/6 + 1/15, and then rounding decides.
        shares = np.sort(theirs.predict_proba(test))
        is_untied &= shares[:, -1] - shares[:, -2] > 1e-9
    untied = test[is_untied]
    assert len(untied) > len(test) / 2
    np.testing.assert_allclose(ours.predict(untied), theirs.predict(untied))
    if name != "diabetes":
        np.testing.assert_allclose(ours.predict_proba(untied), theirs.predict_proba(untied))


@pytest.mark.parametrize("name", ["wine", "diabetes"])
def test_works_with_scikit_learns_tools(name):
    load, ours, theirs = PAIRS[name]
    X, y = load(return_X_y=True)
    mine, other = (make_pipeline(StandardScaler(), make()) for make in (ours, theirs))
    np.testing.assert_allclose(cross_val_score(mine, X, y), cross_val_score(other, X, y))

    def search(pipeline, parameter):
        grid = {f"{pipeline.steps[-1][0]}__{parameter}": [1, 4, 9]}
        return GridSearchCV(pipeline, grid, cv=3).fit(X, y).cv_results_["mean_test_score"]

    np.testing.assert_allclose(search(mine, "k"), search(other, "n_neighbors"))


@both
@pytest.mark.parametrize("options", [{}, {"weighted": True, "make_index": FastIndex}])
def test_passes_all_of_scikit_learns_checks(estimator, options):
    results = check_estimator(estimator(**options), on_fail=None, on_skip=None)
    assert len(results) > 40
    assert {r["check_name"]: r["exception"] for r in results if r["status"] == "failed"} == {}


@both
def test_later_changes_to_the_callers_arrays_change_no_prediction(estimator):
    def keeps_what_it_is_handed(points, p):
        index = LinearScan(points, p)
        index.points = points
        return index

    X, y = np.array(POINTS, float), np.array(TARGETS, float)
    model = estimator(1, make_index=keeps_what_it_is_handed).fit(X, y)
    X[:], y[:] = X[::-1].copy(), 7
    assert model.predict(POINTS).tolist() == TARGETS


@pytest.mark.parametrize("labels", [[2.0, -1.0, 2.0], [2**70, 1, 1], [True, False, True]])
def test_labels_may_be_any_whole_numbers(labels):
    assert KNNClassifier(1).fit(POINTS, labels).predict(POINTS).tolist() == labels


def test_labels_may_be_words():
    model = KNNClassifier(k=3).fit(POINTS, ["pear", "fig", "pear"])
    assert model.predict([[1, 1]]).tolist() == ["pear"]
    assert model.classes_.tolist() == ["fig", "pear"]
    assert model.score(POINTS, ["pear", "fig", "pear"]) == pytest.approx(2 / 3)


@both
def test_searches_with_the_index_that_it_is_given(estimator):
    calls = []

    def backwards(points, p):
        calls.append((points.tolist(), p))
        return LinearScan(points[::-1], p)

    assert estimator(1, 3, make_index=backwards).fit(POINTS, TARGETS).predict([[0, 0]]) == [1]
    assert calls == [(POINTS, 3)]


@both
@pytest.mark.parametrize(
    ("options", "X", "y", "words"),
    [
        ({"k": 0}, POINTS, TARGETS, "k must be a whole number from 1 to 3"),
        ({"k": 4}, POINTS, TARGETS, "k must be a whole number from 1 to 3"),
        ({"p": 0.5}, POINTS, TARGETS, "p must be a number that is 1 or more"),
        ({"weighted": "uniform"}, POINTS, TARGETS, "weighted must be True or False"),
        ({}, np.empty((0, 2)), [], "0 sample"),
        ({}, [[0, np.nan]], [1], "X contains NaN"),
        ({}, POINTS, [0, np.nan, 1], "y contains NaN"),
        ({}, POINTS, [0, None, 1], "y holds NaN"),
        ({}, POINTS, [0, 1], "inconsistent numbers of samples"),
        ({}, POINTS, [[0, 0], [1, 1], [1, 1]], "y should be a 1d array"),
    ],
)
def test_fit_refuses(estimator, options, X, y, words):
    with pytest.raises(ValueError, match=words):
        estimator(**{"k": 1} | options).fit(X, y)


@pytest.mark.parametrize(
    ("estimator", "y", "words"),
    [
        (KNNClassifier, ["fig", np.nan, "pear"], "y holds NaN"),
        (KNNClassifier, ["fig", 1, "pear"], "labels of one kind"),
        (KNNClassifier, [0.5, 1.5, 1.5], "Use KNNRegressor"),
        (KNNRegressor, ["fig", "fig", "pear"], "real numbers"),
    ],
)
def test_fit_refuses_targets_of_the_wrong_kind(estimator, y, words):
    with pytest.raises(ValueError, match=words):
        estimator(k=1).fit(POINTS, y)


@both
@pytest.mark.parametrize(
    ("X", "words"),
    [([[0, 0, 0]], "X has 3 features"), ([[0, np.nan]], "contains NaN"), ([], "Expected 2D")],
)
def test_predict_refuses(estimator, X, words):
    with pytest.raises(ValueError, match=words):
        estimator(k=1).fit(POINTS, TARGETS).predict(X)


@pytest.mark.parametrize(
    "method", [KNNClassifier().predict, KNNClassifier().predict_proba, KNNRegressor().predict]
)
def test_predicting_before_fit_is_refused(method):
    with pytest.raises(NotFittedError, match="call fit before predicting"):
        method(POINTS)
