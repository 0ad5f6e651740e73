import numpy as np
import pytest
from scipy.spatial import distance
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.metrics import balanced_accuracy_score
from sklearn.utils.class_weight import compute_sample_weight

from knncourse.data.airports import airports
from knncourse.data.penguins import penguins
from knnlib import records
from knnlib.scan import LinearScan

NAMES = [" ".join(name.split()) for name in airports()[0][::200]]
COUNTS = [records.trigrams(name) for name in NAMES]


def every_pair(measure, things):
    return np.array([[measure(a, b) for b in things] for a in things])


def test_trigrams_are_scikit_learns():
    theirs = CountVectorizer(analyzer="char", ngram_range=(3, 3))
    table = theirs.fit_transform(f" {name} " for name in NAMES).toarray()
    assert np.array_equal(records.count_table(COUNTS), table)


def test_cosine_distance_is_scipys_and_never_negative():
    table, ours = records.count_table(COUNTS), every_pair(records.cosine_distance, COUNTS)
    assert ours == pytest.approx(distance.cdist(table, table, "cosine"), abs=1e-12)
    assert ours.min() == 0


def test_an_index_of_unit_vectors_searches_by_cosine_distance():
    table = records.count_table(COUNTS)
    units = records.unit_vectors(table)
    found, _ = LinearScan(units).query(units, 5)
    assert found**2 / 2 == pytest.approx(np.sort(distance.cdist(table, table, "cosine"))[:, :5])


def test_hamming_is_scipys():
    codes = np.random.default_rng(0).integers(3, size=(20, 7))
    theirs = distance.cdist(codes, codes, "hamming")
    assert every_pair(records.hamming, codes) == pytest.approx(theirs)


def test_gower_mixes_scipys_hamming_and_manhattan():
    birds = [bird for bird in penguins()[0][::9] if None not in bird]
    spans = records.column_spans(birds)
    codes = np.unique([bird[:2] for bird in birds], return_inverse=True)[1].reshape(-1, 2)
    sizes = np.array([bird[2:] for bird in birds])
    theirs = 2 * distance.cdist(codes, codes, "hamming")
    theirs += distance.cdist(sizes, sizes, "cityblock", w=1 / np.ptp(sizes, axis=0))
    assert every_pair(lambda a, b: records.gower(a, b, spans), birds) == pytest.approx(theirs / 6)


def test_spans_pass_over_gaps():
    table = [["red", 10, 5, None], ["blue", None, 5, None], [None, 50, 5, None]]
    assert records.column_spans(table) == [None, 40, 1, None]


@pytest.mark.parametrize("names", [[-1, 1], ["a", "b", "c", "d"]])
def test_balanced_error_and_weights_are_scikit_learns(names):
    rng = np.random.default_rng(0)
    truth, predicted = rng.choice(names, (2, 300), p=rng.dirichlet([2] * len(names)))
    error = records.balanced_error(truth, predicted)
    assert error == pytest.approx(1 - balanced_accuracy_score(truth, predicted))
    weights = records.class_weights(truth) * len(truth) / len(names)
    assert weights == pytest.approx(compute_sample_weight("balanced", truth))
