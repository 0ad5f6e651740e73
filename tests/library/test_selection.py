import numpy as np
import pytest
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsClassifier

from knncourse.data.island import NOISE, is_land, survey
from knnlib.kdsearch import KDTree
from knnlib.selection import choose_k, cross_validate, errors_by_k, k_fold


@pytest.mark.parametrize("p", [1, 2, np.inf])
def test_cross_validate_equals_grid_search(p):
    rng = np.random.default_rng(0)
    points, labels = rng.normal(size=(90, 3)), rng.choice(["ash", "elm", "oak"], 90)
    ks, splits = [4, 1, 2, 9, 30], k_fold(90, 4, seed=0)
    search = GridSearchCV(KNeighborsClassifier(p=p), {"n_neighbors": ks}, cv=splits, refit=False)
    results = search.fit(points, labels).cv_results_
    scores = np.column_stack([results[f"split{j}_test_score"] for j in range(4)])
    assert cross_validate(points, labels, ks, splits, p) == pytest.approx(1 - scores)


def test_either_index_gives_the_same_errors():
    problem = (*survey(60, seed=0), [1, 2, 7], k_fold(60, 3, seed=0))
    assert np.array_equal(cross_validate(*problem), cross_validate(*problem, make_index=KDTree))


@pytest.mark.parametrize(("n", "folds"), [(2, 2), (5, 2), (7, 7), (103, 10)])
def test_each_index_is_validated_once(n, folds):
    splits = k_fold(n, folds, seed=0)
    assert sorted(np.concatenate([held for _, held in splits])) == list(range(n))
    assert all(sorted(np.concatenate(split)) == list(range(n)) for split in splits)
    assert np.ptp([len(held) for _, held in splits]) <= 1


def test_rounding_does_not_break_a_tie():
    assert choose_k([1, 3], [[0.3, 0.0], [0.1, 0.2]]) == 3


@pytest.mark.parametrize(
    ("function", "arguments", "words"),
    [
        (k_fold, (5, 1, 0), "from 2 to 5"),
        (k_fold, (5, 6, 0), "from 2 to 5"),
        (k_fold, (5, 2.5, 0), "whole number"),
        (errors_by_k, ([[0, 1]], [0], [3]), "cannot be read"),
        (errors_by_k, ([[0, 1]], [0], [0, 1]), "cannot be read"),
        (errors_by_k, ([0, 1], [0], [1]), "cannot be read"),
        (cross_validate, ([[0], [1]], [0], [1], [([0], [1])]), "one label"),
        (cross_validate, ([[0], [1]], [0, 1], [2], [([0], [1])]), "k must be"),
    ],
)
def test_impossible_arguments_are_refused(function, arguments, words):
    with pytest.raises(ValueError, match=words):
        function(*arguments)


def test_a_survey_is_as_noisy_as_it_says():
    places, readings = survey(20_000, seed=0)
    assert np.mean(is_land(places) != readings) == pytest.approx(NOISE, abs=0.01)
