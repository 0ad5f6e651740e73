"""Marks are in proportion: an edge or a small error costs little, and a wrong idea costs most."""

from collections import Counter

import numpy as np
import pytest

from knncourse.course import built_in
from knncourse.judge.judge import Judge
from tests.catalogue import answers, write_solved, wrong

# 0.1.0's totals, which gradebooks store.
TOTALS = {
    1: [5, 5, 8, 10, 8],
    2: [8, 8, 12],
    3: [8, 8, 7, 8, 4, 7],
    4: [10, 12, 8],
    5: [7, 13, 15, 15],
    6: [8, 8, 12, 6],
    7: [9, 7, 12],
    8: [10, 10, 10, 10],
}
# These searches are tried on trees and queues that are built to trap them, mostly with k = 1.
PLAIN = {("k_nearest", "k is 1"), ("filter_and_refine", "k is 1")}


def edges_of(case):
    for name, value in case.items():
        if isinstance(value, np.ndarray) or name == "ks":
            sizes = enumerate(np.shape(value))
            yield from (f"axis {axis} of {name} has size {n}" for axis, n in sizes if n < 2)
        elif name in ("k", "r") and value == 1:
            yield f"{name} is 1"


@pytest.mark.parametrize("number", TOTALS)
def test_totals_are_as_stored(number):
    assert [exercise.points for exercise in built_in().select(str(number))] == TOTALS[number]


@pytest.mark.parametrize("exercise", built_in().exercises, ids=lambda exercise: exercise.name)
def test_no_edge_is_in_the_gate_or_costs_more_than_a_third(exercise):
    cost = Counter()
    for part in exercise.parts:
        edges = {edge for case in part.cases(np.random.default_rng(0)) for edge in edges_of(case)}
        cost.update(dict.fromkeys(edges, exercise.points if part.gate else part.points))
    dear = {edge for edge in cost if cost[edge] > exercise.points / 3}
    assert {(exercise.name, edge) for edge in dear} <= PLAIN


def score(answer, folder):
    judge = Judge(built_in(), write_solved(folder, answer))
    return judge.score(built_in().exercise(answer.exercise))


GAPS = "gaps = np.subtract(a, b, dtype=float)\n"
NEIGHBOURS = "d = pairwise_distances([target], points, p)[0]\ni = np.argsort(d)[:k]\n"
SCALED = """
t, o = np.asarray(train, float), np.asarray(other, float)
mean, spread = t.mean(0), t.std(0) + {}
return (t - mean) / spread, (o - mean) / spread
"""


@pytest.mark.parametrize(
    ("exercise", "body", "expected"),
    [
        ("minkowski", GAPS + "return np.linalg.norm(gaps, p) if len(gaps) > 1 else 0", 7),
        ("euclidean", GAPS + "return np.sqrt(gaps @ gaps + 1e-8)", 4),
        ("standardize", SCALED.format(1e-6), 6),
        ("standardize", SCALED.format(1e-3), 5),
        ("error_rate", "return round(np.mean(np.asarray(truth) != predicted), 2)", 3),
        ("scan_one", NEIGHBOURS + "return d[i] * 1.001, i", 7),
        ("scan_one", NEIGHBOURS + "return d[i].squeeze(), i.squeeze()", 7),
        # A near miss hides neither a changed argument nor the wrong neighbours.
        ("scan_one", NEIGHBOURS + "target[0] += 1\nreturn d[i] * 1.001, i", 6),
        ("scan_one", NEIGHBOURS + "return d[i][::-1] * 1.001, i[::-1]", 0),
    ],
)
def test_an_edge_or_a_small_error_costs_once(exercise, body, expected, tmp_path):
    assert score(wrong(exercise, "", body), tmp_path) == expected


@pytest.mark.parametrize(
    ("exercise", "label"),
    [
        ("median_split", "every point is split"),
        ("nearest", "no backtracking inside the far branch"),
        ("nearest", "a squared length is compared with a plain one"),
        ("k_nearest", "prunes on the best, not on the k-th best"),
        ("within_radius", "the ball shrinks"),
        ("box_distance", "a gap is counted where there is none"),
    ],
)
def test_a_wrong_idea_that_passes_the_gate_loses_half(exercise, label, tmp_path):
    answer = next(a for a in answers() if (a.exercise, a.label) == (exercise, label))
    assert 0 < score(answer, tmp_path) <= built_in().exercise(exercise).points / 2
