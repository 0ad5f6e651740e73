"""The given part of the voting module, and what the finished part does beyond its checks."""

import numpy as np
import pytest

from knnlib.scan import LinearScan
from knnlib.voting import distance_weights, majority_vote, vote, vote_shares


def test_shares_follow_the_order_of_the_classes():
    shares = vote_shares([["a", "c", "c"], ["b", "b", "b"]], ["c", "a", "b"], [[2, 1, 5]] * 2)
    assert shares.tolist() == [[0.75, 0.25, 0], [0, 0, 1]]


def test_shares_refuse_a_label_that_is_not_a_class():
    with pytest.raises(ValueError, match="must list every label"):
        vote_shares([[1, 2]], classes=[1])


def test_shares_refuse_weights_of_another_shape():
    with pytest.raises(ValueError, match="the weights have shape"):
        vote_shares([[1, 2], [2, 2]], [1, 2], weights=[1, 3])


def test_many_votes_agree_with_single_ones():
    labels = np.random.default_rng(0).integers(-2, 3, (300, 6))
    assert majority_vote(labels).tolist() == [vote(row) for row in labels]


def test_a_distance_whose_inverse_overflows_still_has_a_weight():
    assert distance_weights([[2.0**-1070, 3 * 2.0**-1070]]).round(9).tolist() == [[0.75, 0.25]]


@pytest.mark.parametrize(("k", "cells"), [(1, 5), (2, 8)])
def test_book_exercise_3_1(k, cells):
    places = np.random.default_rng(0).uniform(-20, 30, (5000, 2))
    _, nearest = LinearScan([[1, 2], [2, 8], [5, 4.5], [8, 9], [9, 1]]).query(places, k)
    assert len({frozenset(row) for row in nearest}) == cells
