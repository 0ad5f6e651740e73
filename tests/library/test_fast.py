"""FastIndex, and each of its methods alone, against direct float64 arithmetic."""

import multiprocessing
import os
import pickle
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from knnlib.estimators import KNNClassifier, KNNRegressor
from knnlib.fast import FastIndex
from knnlib.fast.best import LONGEST_SORTED_ROW, sort_heaps
from knnlib.fast.metric import choose_guide
from knnlib.fast.scan import Scan
from knnlib.fast.sieve import Sieve
from knnlib.fast.tree import Tree

EVERY_P = [1, 1.5, 2, 3, 7.5, 1000, np.inf]


def direct(points, queries, p):
    gaps = np.abs(np.asarray(queries, float)[:, None] - np.asarray(points, float))
    largest = gaps.max(axis=2)
    return largest * np.linalg.norm(gaps / np.where(largest, largest, 1)[..., None], p, axis=2)


def assert_exact(answer, points, queries, k, p=2):
    distances, indices = answer
    due = direct(points, queries, p)
    np.testing.assert_allclose(distances, np.sort(due)[:, :k], rtol=1e-12)
    np.testing.assert_allclose(distances, np.take_along_axis(due, indices, 1), rtol=1e-12)
    assert (np.diff(distances) >= 0).all()
    assert (np.diff(np.sort(indices)) > 0).all(), "a neighbour is repeated"


def search(method, queries, k, p=2):
    guide = choose_guide(p, 1.0)
    distances, indices = np.empty((len(queries), k)), np.empty((len(queries), k), np.intp)
    method.search(queries, float(p), guide, distances, indices)
    if k > LONGEST_SORTED_ROW:
        sort_heaps(distances, indices)
    return distances, indices


def flat(rng, shape):
    return rng.normal(size=(shape[0], 3)) @ rng.normal(size=(3, shape[1]))


KINDS = {
    "noise": lambda rng, shape: rng.normal(size=shape),
    "ties": lambda rng, shape: rng.integers(3, size=shape).astype(float),
    # Equal on paper, but the order of a sum decides their last digits.
    "tenths": lambda rng, shape: rng.integers(4, size=shape) / 10,
    "duplicates": lambda rng, shape: rng.choice(rng.normal(size=(7, shape[1])), shape[0]),
    "identical": lambda rng, shape: np.full(shape, 0.1),
    "offset": lambda rng, shape: 1e9 + rng.normal(size=shape),
    "small": lambda rng, shape: 1e-6 * rng.normal(size=shape),
    "below float32": lambda rng, shape: 1e-24 * rng.normal(size=shape),
    "far clusters": lambda rng, shape: flat(rng, shape) + rng.choice([-1e9, 0, 1e4], (shape[0], 1)),
    "clusters": lambda rng, shape: rng.normal(size=shape) + rng.choice([-2e3, 2e3], (shape[0], 1)),
    "skewed": lambda rng, shape: np.exp(4 * rng.normal(size=shape)),
    "sorted": lambda rng, shape: np.sort(rng.normal(size=shape), axis=0),
    "flat": flat,
}


def sample(kind, n, dimension, m=24):
    """Return points, and queries of which a few are points themselves."""
    rows = KINDS[kind](np.random.default_rng(n + dimension), (n + m, dimension))
    return rows[:n], rows[n - 4 : -4]


@pytest.mark.parametrize("p", EVERY_P)
@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("method", [Scan, Tree])
def test_scan_and_tree_are_exact(method, kind, p):
    for dimension, k in (1, 3), (3, 1), (3, LONGEST_SORTED_ROW + 1), (7, 10), (2, 500):
        points, queries = sample(kind, 500, dimension)
        assert_exact(search(method(points), queries, k, p), points, queries, k, p)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(("dimension", "k"), [(9, 1), (40, 700), (70, 5), (300, 5)])
def test_sieve_is_exact(kind, dimension, k):
    points, queries = sample(kind, 1400, dimension)
    assert_exact(search(Sieve(points), queries, k), points, queries, k)


@pytest.mark.parametrize("kind", ["ties", "tenths", "duplicates", "identical", "noise"])
@pytest.mark.parametrize(("dimension", "p"), [(2, 2), (5, 1), (5, 3), (5, np.inf), (5, 2), (70, 2)])
def test_every_method_gives_the_same_answer_to_the_last_bit(kind, dimension, p):
    points, queries = sample(kind, 900, dimension)
    distances, ranking = search(Scan(points), queries, len(points), p)
    assert (np.lexsort((ranking, distances)) == np.arange(len(points))).all()
    for method in Scan(points), Tree(points), Tree(points, 4), *[Sieve(points)] * (p == 2):
        for k in 1, 7, LONGEST_SORTED_ROW + 2:
            answer = search(method, queries, k, p)
            np.testing.assert_array_equal(answer, (distances[:, :k], ranking[:, :k]))


def test_a_fitted_model_does_not_change_its_mind():
    points, labels = (np.arange(1000) % 4)[:, None] * 1.0, (np.arange(1000) >= 500) * 1
    model = KNNClassifier(1, make_index=FastIndex).fit(points, labels)
    for times in 1, 3, 3, 500, 1:
        assert not model.predict(np.tile(points[:4], (times, 1))).any()


@pytest.mark.parametrize("dtype", [float, np.float32, np.uint8])
@pytest.mark.parametrize("dimension", [3, 40])
def test_neither_batch_nor_threads_nor_earlier_calls_change_an_answer(
    dtype, dimension, monkeypatch
):
    kind = "ties" if dtype is np.uint8 else "tenths"
    points, queries = (rows.astype(dtype) for rows in sample(kind, 9000, dimension, m=800))
    alone = [FastIndex(points).query([query], 5) for query in queries[:8].tolist()]
    with_a_far_one = np.vstack([queries[:40], np.full(dimension, 1e200)])
    for cores in 1, 2:
        for module in "threads", "tree":
            monkeypatch.setattr(f"knnlib.fast.{module}.CORES", cores)
        index = FastIndex(points)
        for batch in queries, queries[:8], with_a_far_one:
            np.testing.assert_array_equal(np.array(index.query(batch, 5))[:, :8], np.hstack(alone))


@pytest.mark.parametrize("kind", [kind for kind in KINDS if kind != "below float32"])
@pytest.mark.parametrize("dimension", [12, 300, 4100])
def test_rounding_stays_within_the_allowance(kind, dimension):
    points, queries = sample(kind, 300 if dimension < 1000 else 40, dimension, m=8)
    sieve = Sieve(points)
    sketches = sieve.sketcher.sketch(queries)
    lengths = np.vecdot(sketches[:, :-1], sketches[:, :-1]).astype(float)
    bounds = sketches @ sieve.table.T + (lengths * (1 - sieve.allowance))[:, None]
    assert (bounds <= direct(points[sieve.tree.order], queries, 2) ** 2).all()


def test_the_allowance_is_needed(monkeypatch):
    points, queries = sample("clusters", 700, 12)
    monkeypatch.setattr("knnlib.fast.sketch.Sketcher.allowance", 0.0)
    with pytest.raises(AssertionError):
        assert_exact(search(Sieve(points), queries, 5), points, queries, 5)


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(data=st.data(), p=st.sampled_from(EVERY_P), leaf_size=st.integers(1, 9))
def test_any_small_tree_is_exact(data, p, leaf_size):
    shape = st.tuples(st.integers(2, 60), st.integers(1, 4))
    numbers = st.integers(-3, 3).map(float) | st.floats(-1e9, 1e9, width=32)
    rows = data.draw(arrays(float, shape, elements=numbers))
    points, k = rows[1:], data.draw(st.integers(1, len(rows) - 1))
    assert_exact(search(Tree(points, leaf_size), rows, k, p), points, rows, k, p)


@pytest.mark.parametrize(
    ("kind", "dimension", "p", "method"),
    [
        ("noise", 3, 2, "tree"),
        ("noise", 3, 3, "tree"),
        ("noise", 40, 2, "sieve"),
        ("noise", 40, 1, "scan"),
        ("flat", 40, 1, "tree"),
    ],
)
def test_it_chooses_its_method(kind, dimension, p, method):
    points, queries = sample(kind, 20_000, dimension, m=300)
    index = FastIndex(points, p)
    index.query(queries[:1], 4)
    assert index.method == "scan", "one query does not repay a build"
    distances, indices = index.query(queries, 4)
    assert index.method == method
    assert_exact((distances[::30], indices[::30]), points, queries[::30], 4, p)


@pytest.mark.parametrize(
    ("kind", "m", "method"),
    [("noise", 300, "tree"), ("noise", 2000, "sieve"), ("flat", 2000, "tree")],
)
def test_a_crowd_of_queries_gets_the_sieve_where_a_tree_prunes_badly(kind, m, method):
    points, queries = sample(kind, 10_000, 8, m)
    index = FastIndex(points)
    distances, indices = index.query(queries, 4)
    assert index.method == method
    assert_exact((distances[::50], indices[::50]), points, queries[::50], 4)


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_process_starts_threads_of_its_own():
    points, queries = sample("noise", 2000, 3, m=2000)
    index = FastIndex(points)
    distances, _ = index.query(queries, 3)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        again, _ = pool.apply_async(index.query, (queries, 3)).get(timeout=60)
    assert (again == distances).all()


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_fork_during_another_threads_query_can_query():
    points, queries = sample("noise", 4000, 30, m=2000)
    index, busy, done = FastIndex(points), Event(), Event()

    def keep_asking():
        while not done.is_set():
            index.query(queries, 3)
            busy.set()

    with ThreadPoolExecutor(1) as other:
        other.submit(keep_asking)
        try:
            assert busy.wait(120)
            for _ in range(3):
                with multiprocessing.get_context("fork").Pool(1) as pool:
                    answer = pool.apply_async(index.query, (queries[:40], 3)).get(timeout=60)
                assert_exact(answer, points, queries[:40], 3)
        finally:
            done.set()


@pytest.mark.parametrize("dtype", [np.uint8, np.int8, np.int64, np.float32, bool, ">f8"])
@pytest.mark.parametrize("dimension", [3, 30])
def test_dtypes(dtype, dimension):
    rows = np.random.default_rng(0).integers(-128, 256, (1500, dimension)).astype(dtype)
    points, queries = rows[:1000], rows[1000:]
    assert_exact(FastIndex(points).query(queries, 3), points, queries, 3)


@pytest.mark.parametrize("p", [1, 2, 3, np.inf])
def test_bytes_neither_wrap_nor_overflow(p):
    for dimension in 1, 33_025, 40_000:
        points = np.repeat(np.array([[0], [20], [255]], np.uint8), dimension, axis=1)
        assert_exact(FastIndex(points, p).query(points, 3), points, points, 3, p)


def test_queries_need_not_share_the_points_dtype():
    points = np.array([[0], [20]], np.uint8)
    assert_exact(FastIndex(points).query([[-0.5], [300]], 2), points, [[-0.5], [300]], 2)


@pytest.mark.parametrize("dimension", [3, 30])
def test_strided_and_read_only_arrays(dimension):
    rows = np.random.default_rng(0).normal(size=(2000, 2 * dimension))
    rows.flags.writeable = False
    points, queries = rows[::-2, ::2], np.asfortranarray(rows[:400, 1::2])
    assert_exact(FastIndex(points).query(queries, 3), points, queries, 3)


@pytest.mark.parametrize("scale", [1e-250, 1e-30, 1e30, 1e250])
@pytest.mark.parametrize("dimension", [3, 20])
def test_scales_whose_squares_do_not_fit(scale, dimension):
    points, queries = (scale * rows for rows in sample("noise", 1000, dimension, m=400))
    assert_exact(FastIndex(points).query(queries, 3), points, queries, 3)


@pytest.mark.parametrize("scale", [1e-25, 1e-12, 1e13, 1e19, 1e30])
def test_float32_at_the_ends_of_its_range(scale):
    points, queries = (np.float32(scale * rows) for rows in sample("flat", 1000, 40, m=400))
    distances, indices = FastIndex(points).query(queries, 3)
    assert_exact((distances[:40], indices[:40]), points, queries[:40], 3)


@pytest.mark.parametrize("dimension", [3, 20])
def test_a_far_query_after_the_build(dimension):
    points, queries = sample("noise", 1000, dimension, m=400)
    index = FastIndex(points)
    index.query(queries, 3)
    for scale in 1e11, 1e25, 1e200:
        assert_exact(index.query(scale * queries[:40], 3), points, scale * queries[:40], 3)


def test_cases_that_established_libraries_get_wrong():
    assert FastIndex([[1e9], [1e9 + 3]]).query([[1e9 + 2]], 1) == ([[1]], [[1]])
    assert FastIndex([[3, 4]], p=1000).query([[0, 0]], 1)[0] == 4
    points, _ = sample("noise", 1000, 50)
    assert not FastIndex(points).query(points, 1)[0].any()


def test_a_tree_of_identical_points_is_balanced_and_prunes():
    points = np.ones((100_000, 2))
    tree = Tree(points)
    assert tree.largest_leaf < 100
    best = np.empty((50, 3)), np.empty((50, 3), np.intp)
    assert tree.search(points[:50] + 1, 2.0, 2.0, *best) < 50 * 200
    assert (best[1] == [0, 1, 2]).all()


def test_it_keeps_its_own_points_and_leaves_the_callers_alone():
    points, queries = sample("noise", 2000, 3, m=100)
    mine, asked = points.copy(), queries.copy()
    index = FastIndex(mine)
    mine[:] = 0
    assert_exact(index.query(asked, 3), points, queries, 3)
    assert not mine.any()
    assert (asked == queries).all()


@pytest.mark.parametrize("dimension", [3, 30])
def test_pickling_and_threads(dimension):
    points, queries = sample("noise", 2000, dimension, m=300)
    index = FastIndex(points)
    with ThreadPoolExecutor(4) as pool:
        answers = list(pool.map(index.query, [queries] * 4, [3] * 4))
    for answer in *answers, pickle.loads(pickle.dumps(index)).query(queries, 3):
        assert_exact(answer, points, queries, 3)


def test_images_are_never_widened_all_at_once(monkeypatch):
    monkeypatch.setattr("knnlib.fast.threads.CORES", 2)
    images = np.tile(np.random.default_rng(0).integers(256, size=(40_000, 8), dtype=np.uint8), 98)
    FastIndex(images[:2000]).query(images[:300], 1)  # The compiler's memory does not count.
    tracemalloc.start()
    FastIndex(images).query(images[:300], 1)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2 * images.nbytes


@pytest.mark.parametrize("estimator", [KNNClassifier, KNNRegressor])
@pytest.mark.parametrize("dimension", [3, 30])
def test_estimators_predict_as_they_do_with_a_linear_scan(estimator, dimension):
    points, queries = sample("noise", 1000, dimension, m=400)
    labels = np.arange(len(points)) % 3
    fast = estimator(weighted=True, make_index=FastIndex).fit(points, labels)
    plain = estimator(weighted=True).fit(points, labels)
    np.testing.assert_allclose(fast.predict(queries), plain.predict(queries))


def test_no_queries():
    distances, indices = FastIndex([[0, 0], [1, 1]]).query(np.empty((0, 2)), 2)
    assert distances.shape == indices.shape == (0, 2)


@pytest.mark.parametrize(
    ("points", "p", "queries", "k", "message"),
    [
        ([[0]], 2, [[0]], 0, "k must be"),
        ([[0]], 2, [[0]], 2, "k must be"),
        ([[0]], 0.5, [[0]], 1, "p must be"),
        ([], 2, [[0]], 1, "empty"),
        ([[0]], 2, [[0, 0]], 1, "dimensions differ"),
        (np.float32([[0], [np.nan]]), 2, [[0]], 1, "NaN in row 1"),
        ([[0]], 2, [[np.inf]], 1, "infinity"),
        ([[0]], 2, [[-1e305]], 1, "the limit is"),
    ],
)
def test_bad_input_is_refused(points, p, queries, k, message):
    with pytest.raises(ValueError, match=message):
        FastIndex(points, p).query(queries, k)
