"""`LinearScan` is exact and refuses bad input, with and without its shortlists."""

import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from knnlib import scan
from knnlib.scan import LinearScan
from knnlib.shortlist import shortlists


@pytest.fixture(params=[0, np.inf], ids=["shortlists", "direct"])
def either_way(request, monkeypatch):
    monkeypatch.setattr(LinearScan, "WORTH_A_SHORTLIST", request.param)


def table(queries, points, p=2):
    return np.linalg.norm(np.asarray(queries, float)[:, None] - points, p, axis=2)


def assert_exact(points, queries, k, p=2):
    distances, indices = LinearScan(points, p).query(queries, k)
    due = table(queries, points, p)
    np.testing.assert_allclose(distances, np.sort(due)[:, :k], rtol=1e-13)
    np.testing.assert_allclose(distances, np.take_along_axis(due, indices, 1), rtol=1e-13)
    assert all(len(set(row)) == k for row in indices)


AWKWARD = {
    "plain": lambda x: x,
    "offset": lambda x: x + 1e9,
    "far-apart clusters": lambda x: x + 1e9 * (np.arange(len(x)) % 2)[:, None],
    "ties and duplicates": lambda x: (x[:, :3] > 0).astype(np.uint8) * 200,
    "too large for 32 bits": lambda x: x * 1e30,
    "too small for 32 bits": lambda x: x * 1e-22,
    "strided": lambda x: np.asfortranarray(x)[:, ::2],
}


@pytest.mark.parametrize("k", [1, 7, 150])
@pytest.mark.parametrize("kind", AWKWARD)
def test_exact_on_awkward_data(either_way, kind, k):
    data = AWKWARD[kind](np.random.default_rng(0).normal(size=(170, 40)))
    assert_exact(data[:150], data[140:], k)


@pytest.mark.parametrize("p", [1, 1.5, 3, np.inf])
def test_exact_for_other_p(either_way, p):
    assert_exact(*np.random.default_rng(0).normal(size=(2, 50, 6)), k=4, p=p)


@settings(max_examples=200, derandomize=True, database=None, deadline=None)
@given(
    seed=st.integers(0, 2**32),
    d=st.sampled_from([1, 2, 9, 300]),
    k=st.integers(1, 40),
    scale=st.integers(-45, 40),
    separation=st.integers(0, 9),
)
def test_a_shortlist_holds_every_neighbour(seed, d, k, scale, separation):
    rng = np.random.default_rng(seed)
    centres = rng.normal(size=(2, d)) * 10.0**separation
    data = (centres[rng.integers(2, size=50)] + rng.normal(size=(50, d))) * 10.0**scale
    points, queries = data[:40], data[35:]
    for row, shortlist in zip(table(queries, points), shortlists(points, queries, k), strict=True):
        assert set(np.flatnonzero(row <= np.sort(row)[k - 1])) <= set(shortlist)


def test_shortlists_are_short_even_far_from_the_origin():
    data = np.random.default_rng(0).random((3400, 100)) + 1e9
    lengths = [len(shortlist) for shortlist in shortlists(data[:3000], data[3000:], k=10)]
    assert len(lengths) == 400
    assert np.mean(lengths) < 11


def test_right_where_established_libraries_are_wrong(either_way):
    def nearest(points, query, p=2):
        distances, indices = LinearScan(points, p).query([query], 1)
        return distances.item(), indices.item()

    assert nearest([[1e9], [1e9 + 3]], [1e9 + 2]) == (1, 1)
    assert nearest(np.uint8([[20]]), np.uint8([0])) == (20, 0)
    assert nearest([[3, 4]], [0, 0], p=1000) == (4, 0)
    points = np.random.default_rng(0).normal(size=(30, 50))
    assert [nearest(points, point) for point in points] == [(0, row) for row in range(30)]


def test_memory_is_bounded(either_way):
    points, queries = np.random.default_rng(0).random((2, 3000, 1))
    tracemalloc.start()
    try:
        LinearScan(points).query(queries, 1)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 3000 * 3000 * 8 / 2


def test_goes_through_linear_scan_and_accepts_tuples_from_it(either_way, monkeypatch):
    monkeypatch.setattr(scan, "linear_scan", lambda *_: (((7.0, 8.0),), ((1, 0),)))
    distances, indices = LinearScan([[0], [1]]).query([[0]], 2)
    assert (distances.tolist(), indices.tolist()) == ([[7, 8]], [[1, 0]])


def test_no_queries_give_an_empty_answer(either_way):
    distances, indices = LinearScan([[0, 0], [1, 1]]).query(np.empty((0, 2)), 2)
    assert distances.shape == indices.shape == (0, 2)


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"k": 0}, "k must be a whole number from 1 to 2"),
        ({"k": 3}, "k must be a whole number from 1 to 2"),
        ({"k": 1.5}, "k must be a whole number"),
        ({"p": 0.5}, "p must be a number that is 1 or more"),
        ({"p": np.nan}, "p must be a number that is 1 or more"),
        ({"points": []}, "points is empty"),
        ({"points": [[0, 0], [1, np.nan]]}, "points holds NaN in row 1, column 1"),
        ({"points": [[0, 0], [1]]}, "all one length"),
        ({"queries": [[np.inf, 0]]}, "queries holds infinity"),
        ({"queries": [[0, 0, 0]]}, "the dimensions differ"),
        ({"queries": [0, 0]}, "one point in each row"),
    ],
)
def test_refuses(changes, words):
    call = {"points": [[0, 0], [1, 1]], "p": 2, "queries": [[0, 0]], "k": 1} | changes
    with pytest.raises(ValueError, match=words):
        LinearScan(call["points"], call["p"]).query(call["queries"], call["k"])
