"""What every index promises: any scale, its own points, and answers that ignore the batch."""

import math

import numpy as np
import pytest

from knnlib.fast import FastIndex
from knnlib.kdsearch import KDTree
from knnlib.projection import ProjectedScan
from knnlib.scan import LinearScan
from tests.library.test_fast import assert_exact

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
INDEXES = [LinearScan, KDTree, ProjectedScan, FastIndex]
every_index = pytest.mark.parametrize("make_index", INDEXES)
every_index_and_p = pytest.mark.parametrize(
    ("make_index", "p"),
    [
        (make_index, p)
        for make_index in INDEXES
        for p in ([2] if make_index is ProjectedScan else [1, 1.5, 2, 3, 1000, np.inf])
    ],
)


@every_index_and_p
@pytest.mark.parametrize("scale", [1e-305, 1e-200, 1e-160, 1e160, 1e299])
def test_any_scale(make_index, p, scale):
    points, queries = np.split(scale * np.random.default_rng(0).normal(size=(84, 3)), [64])
    assert_exact(make_index(points, p).query(queries, 3), points, queries, 3, p)


@every_index_and_p
def test_many_scales_at_once(make_index, p):
    rng = np.random.default_rng(0)
    rows = rng.normal(size=(84, 3)) * rng.choice([1e-200, 1, 1e200], (84, 1))
    for points in rows[:64], rows[np.abs(rows[:, 0]) < 1e-100]:
        assert_exact(make_index(points, p).query(rows[64:], 3), points, rows[64:], 3, p)


def test_a_shortlist_holds_at_the_ends_of_float32():
    rows = np.random.default_rng(0).normal(size=(2600, 4))
    for scale in 1e-200, 1e-22, *np.geomspace(2e18, 2e19, 5), 1e160:
        points, queries = np.split(scale * rows, [2560])
        assert_exact(LinearScan(points).query(queries, 3), points, queries, 3)


@every_index
def test_coordinates_past_the_limit_are_refused(make_index):
    with pytest.raises(ValueError, match="row 1, column 0; the limit is 1e"):
        make_index([[0], [-1e308]])


@every_index
def test_it_keeps_its_own_points(make_index):
    points = np.array([[0.0, 0], [3, 4]])
    index = make_index(points)
    points[:] = 9
    assert index.query([[3, 5]], 2)[0].tolist() == [[1, math.hypot(3, 5)]]


@every_index
def test_the_batch_does_not_settle_ties(make_index):
    points, queries = np.split(np.random.default_rng(0).integers(3, size=(510, 21)) / 10, [500])
    index = make_index(points)
    alone = np.hstack([index.query([query], 4) for query in queries])
    np.testing.assert_array_equal(index.query(np.asfortranarray(queries), 4), alone)
