import numpy as np
import pytest
from sklearn.datasets import load_diabetes, load_wine

from knncourse.figures.kdsearch import mean_visits
from knncourse.geometry.distances import distance_table
from knnlib import kdsearch
from knnlib.estimators import KNNClassifier, KNNRegressor
from knnlib.kdsearch import KDTree, descend, k_nearest, nearest, within_radius
from knnlib.kdtree import build_tree

BOOK = [(2, 3), (5, 4), (9, 6), (4, 7), (8, 1), (7, 2)]
EVERY_P = pytest.mark.parametrize("p", [1, 1.5, 2, 3, np.inf])


def test_book_exercise_3_2():
    root = build_tree(BOOK)
    assert [BOOK[node.index] for node in descend(root, (3, 4.5))] == [(7, 2), (5, 4), (4, 7)]
    distance, index = nearest(root, (3, 4.5))
    assert (round(distance, 4), BOOK[index]) == (1.8028, (2, 3))


def test_book_exercise_3_3():
    distances, indices = k_nearest(build_tree(BOOK), (3, 4.5), k=3)
    assert [BOOK[index] for index in indices] == [(2, 3), (5, 4), (4, 7)]
    assert distances.round(4).tolist() == [1.8028, 2.0616, 2.6926]


@pytest.mark.parametrize(
    ("points", "target", "due"),
    [
        (BOOK, (6.9, 6.5), (9, 6)),
        ([(1, 5), (0, 0)], (2, 0), (0, 0)),
        ([(0, 2), (1, 5), (2, 1), (3, 0), (4, 3), (5, 4)], (3, 5), (1, 5)),
        ([(2, 8), (3, 6), (4, 3), (5, 9), (6, 0), (7, 4)], (0, 6), (2, 8)),
        ([(0, 0), (0.1, 0.1), (0.2, 0.3)], (0, 0.3), (0.2, 0.3)),
        ([(1e9,), (1e9 + 3,)], (1e9 + 2,), (1e9 + 3,)),
    ],
)
def test_targets_that_defeat_wrong_searches(points, target, due):
    assert points[nearest(build_tree(points), target)[1]] == due


@EVERY_P
@pytest.mark.parametrize("scale", [1e-6, 1, 1e9])
def test_agrees_with_direct_arithmetic(p, scale):
    rng = np.random.default_rng(0)
    for n, d in [(1, 1), (1, 3), (2, 2), (12, 1), (25, 2), (40, 4)]:
        scattered, tied = rng.normal(size=(n + 4, d)), rng.integers(3, size=(n + 4, d))
        for table in (scattered * scale, tied * scale):
            points, queries = table[:n], table[n - 1 :]
            tree, due = KDTree(points, p), distance_table(queries, points, p)
            for k in {1, min(3, n), n}:
                distances, indices = tree.query(queries, k)
                np.testing.assert_allclose(distances, np.sort(due)[:, :k], rtol=1e-12)
                np.testing.assert_allclose(distances, np.take_along_axis(due, indices, 1), 1e-12)
                assert all(len(set(row)) == k for row in indices)
            root = build_tree(points)
            for query, row in zip(queries, due, strict=True):
                radius = np.median(row) * 1.0001
                assert nearest(root, query, p)[0] == pytest.approx(row.min(), 1e-12, abs=0)
                inside = within_radius(root, query, radius, p)
                assert sorted(inside) == np.flatnonzero(row <= radius).tolist()


def test_many_identical_points(monkeypatch):
    tree = KDTree(np.ones((100_000, 2)))
    measured, minkowski = [], kdsearch.minkowski
    monkeypatch.setattr(kdsearch, "minkowski", lambda *a: measured.append(1) or minkowski(*a))

    distances, indices = tree.query([[1, 1]], k=5)
    assert distances.tolist() == [[0] * 5]
    assert len(set(indices[0])) == 5
    assert tree.query([[4, 5]], k=2)[0].tolist() == [[5, 5]]
    assert len(measured) == 2

    distance, _ = nearest(build_tree(np.ones((100_000, 2))), [1, 1])
    assert distance == 0
    assert len(measured) <= 2 + 17


def test_visits_grow_slowly():
    rng = np.random.default_rng(0)
    assert mean_visits(nearest, build_tree(rng.random((5000, 2))), rng.random((50, 2))) < 30


def test_narrow_integers_do_not_wrap():
    tree = KDTree(np.array([[0], [200]], dtype=np.uint8))
    assert tree.query(np.array([[20]], dtype=np.uint8), 2)[0].tolist() == [[20, 180]]


def test_tree_keeps_its_own_points():
    points = np.array([[0.0], [10.0]])
    tree = KDTree(points)
    points[0] = 99
    assert tree.query([[1]], 1)[1].tolist() == [[0]]


def test_no_queries_give_empty_tables():
    assert [table.shape for table in KDTree(BOOK).query(np.empty((0, 2)), 3)] == [(0, 3), (0, 3)]


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: KDTree([]), "empty"),
        (lambda: KDTree([[0, np.nan]]), "NaN"),
        (lambda: KDTree(BOOK, p=0.5), "p must be"),
        (lambda: KDTree(BOOK).query([[0, 0]], 0), "k must be"),
        (lambda: KDTree(BOOK).query([[0, 0]], 7), "k must be"),
        (lambda: KDTree(BOOK).query([[0, 0, 0]], 1), "dimensions differ"),
        (lambda: KDTree(BOOK).query([[0, np.inf]], 1), "infinity"),
        (lambda: KDTree(BOOK).query([0, 0], 1), "single point"),
    ],
)
def test_bad_input_is_refused(call, words):
    with pytest.raises(ValueError, match=words):
        call()


@pytest.mark.parametrize(
    ("estimator", "load"), [(KNNClassifier, load_wine), (KNNRegressor, load_diabetes)]
)
def test_serves_as_an_index_for_both_estimators(estimator, load):
    points, answers = load(return_X_y=True)
    by_scan, by_tree = (
        model.fit(points[::2], answers[::2]).predict(points[1::10])
        for model in (estimator(weighted=True), estimator(weighted=True, make_index=KDTree))
    )
    np.testing.assert_allclose(by_tree, by_scan)
