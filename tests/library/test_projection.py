from itertools import product

import numpy as np
import pytest

from knncourse.data.digits import mnist
from knnlib.estimators import KNNClassifier
from knnlib.projection import ProjectedScan


def table(queries, points):
    return np.linalg.norm(np.asarray(queries, dtype=float)[:, None] - points, axis=2)


CLOUDS = {
    "plain": lambda rng, shape: rng.normal(size=shape),
    "tiny": lambda rng, shape: 1e-9 * rng.normal(size=shape),
    "far from the origin": lambda rng, shape: 1e9 + rng.integers(9, size=shape),
    "two distant clusters": lambda rng, shape: (
        1e9 * rng.integers(2, size=(shape[0], 1)) + rng.normal(size=shape)
    ),
    "ties": lambda rng, shape: rng.integers(2, size=shape),
    "all alike": lambda rng, shape: np.ones(shape),
    "uint8": lambda rng, shape: rng.integers(256, size=shape, dtype=np.uint8),
}


@pytest.mark.parametrize("cloud", CLOUDS)
def test_the_search_is_exact(cloud):
    rng = np.random.default_rng(0)
    for n, d, r in product((1, 4, 50), (1, 3, 12), (1, 2, 40)):
        points, queries = np.split(CLOUDS[cloud](rng, (n + 5, d)), [n])
        index, due = ProjectedScan(points, r=r), table(queries, points)
        assert np.all(index.bounds(queries[0]) <= due[0])
        for k in {1, min(3, n), n}:
            distances, indices = index.query(queries, k)
            np.testing.assert_allclose(distances, np.sort(due)[:, :k])
            np.testing.assert_allclose(distances, np.take_along_axis(due, indices, 1))
            assert all(len(set(row)) == k for row in indices)


def test_few_digits_are_measured():
    images = np.random.default_rng(0).permutation(mnist()[0])
    points, queries = images[:1000], images[-10:]
    index = ProjectedScan(points)
    assert np.array_equal(index.query(queries, 3)[1], np.argsort(table(queries, points))[:, :3])
    assert 3 * len(queries) <= index.measured < 0.1 * len(points) * len(queries)


def test_it_serves_a_classifier():
    model = KNNClassifier(k=1, make_index=ProjectedScan).fit([[0, 0], [9, 9]], ["a", "b"])
    assert model.predict([[8, 7], [1, 2]]).tolist() == ["b", "a"]


def test_it_keeps_its_own_copy_of_the_points():
    points = np.array([[0.0, 0], [3, 4]])
    index = ProjectedScan(points)
    points += 100
    assert index.query([[0, 0]], 2)[0].tolist() == [[0, 5]]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: ProjectedScan([[0, 1]], p=1), "p must be 2"),
        (lambda: ProjectedScan([[0, 1]], r=0), "r must be"),
        (lambda: ProjectedScan([[0, 1]], r=1.5), "r must be"),
        (lambda: ProjectedScan([[0, np.nan]]), "NaN"),
        (lambda: ProjectedScan([[0, 1]]).query([[0]], 1), "dimensions differ"),
        (lambda: ProjectedScan([[0, 1]]).query([[0, 0]], 2), "k must be"),
    ],
)
def test_bad_input_is_refused(call, message):
    with pytest.raises(ValueError, match=message):
        call()
