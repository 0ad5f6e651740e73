import numpy as np
import pytest

from knncourse.data.tables import small_digits
from knnlib.approximate import GraphIndex, ListIndex, recall_at_k
from knnlib.estimators import KNNClassifier
from knnlib.scan import LinearScan

both = pytest.mark.parametrize("kind", [ListIndex, GraphIndex])
RNG = np.random.default_rng(0)
AWKWARD = {
    "one point": np.ones((1, 2)),
    "all alike": np.ones((40, 2)),
    "distant clusters": RNG.normal(size=(60, 3)) + 1e6 * RNG.integers(3, size=(60, 1)),
    "a coarse grid of bytes": 100 * RNG.integers(3, size=(50, 2), dtype=np.uint8),
}


@both
@pytest.mark.parametrize("points", AWKWARD.values(), ids=AWKWARD)
def test_asked_for_every_point_it_is_exact(kind, points):
    distances, indices = kind(points).query(points[:3], len(points))
    assert distances == pytest.approx(LinearScan(points).query(points[:3], len(points))[0])
    assert (np.sort(indices) == np.arange(len(points))).all()


@both
def test_finds_most_neighbours_and_measures_few(kind):
    queries, points = np.split(RNG.permutation(small_digits()[0]), [50])
    index = kind(points)
    found, _ = index.query(queries, 10)
    assert recall_at_k(found, LinearScan(points).query(queries, 10)[0]) > 0.95
    assert 10 < index.measured / len(queries) < len(points) / 3


@both
def test_serves_an_estimator(kind):
    images, digits = small_digits()
    model = KNNClassifier(k=3, make_index=kind).fit(images[:500], digits[:500])
    assert model.score(images[500:550], digits[500:550]) > 0.8


@pytest.mark.parametrize(
    ("kind", "name", "value"),
    [(ListIndex, "p", 1), (ListIndex, "probes", 0), (GraphIndex, "width", 2.5)],
)
def test_refuses_an_impossible_setting(kind, name, value):
    with pytest.raises(ValueError, match=name):
        kind([[0, 0], [1, 1]], **{name: value})
