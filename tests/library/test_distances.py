"""The finished distances, where the checks ask less than the library promises."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from knnlib.distances import euclidean, manhattan, minkowski, pairwise_distances


def test_book_example_3_1():
    assert [minkowski((1, 1), (5, 1), p) for p in (1, 2, 3, 4)] == [4, 4, 4, 4]
    assert [round(minkowski((1, 1), (4, 4), p), 2) for p in (1, 2, 3, 4)] == [6, 4.24, 3.78, 3.57]


def test_a_large_offset_loses_no_digits():
    assert pairwise_distances([[1e9 + 2]], [[1e9], [1e9 + 3]]).tolist() == [[2, 1]]


@pytest.mark.parametrize("p", [1, 1.5, 2, 3, np.inf])
def test_a_point_is_at_zero_from_itself(p):
    points = np.random.default_rng(0).normal(size=(40, 30))
    assert not pairwise_distances(points, points, p).diagonal().any()
    assert minkowski(points[0], points[0], p) == 0


def test_uint8_does_not_wrap():
    a, b = np.array([[0], [20]], dtype=np.uint8)
    assert euclidean(a, b) == manhattan(a, b) == minkowski(a, b, 3) == 20
    assert pairwise_distances([a], [b]) == 20


def test_a_large_p_does_not_overflow():
    assert minkowski([0, 0], [3, 4], 1000) == 4
    assert pairwise_distances([[0, 0]], [[3, 4]], 1000) == 4


@pytest.mark.parametrize("p", [1, 1.5, 2, 3, np.inf])
def test_agrees_with_scipy(p):
    queries, points = np.random.default_rng(0).normal(size=(2, 20, 6))
    due = cdist(queries, points, "minkowski", p=p)
    np.testing.assert_allclose(pairwise_distances(queries, points, p), due, rtol=1e-13)
