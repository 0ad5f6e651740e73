"""A mistake's test is sound on any answer, and a faulty one is never silent."""

from dataclasses import replace
from itertools import product

import numpy as np
import pytest

from knncourse.course import built_in
from knncourse.judge import Evidence, Mistake, Verdict
from knncourse.judge.common_mistakes import COMMON_MISTAKES
from knncourse.judge.evidence import MistakeWarning
from knncourse.judge.runner import Reply
from knncourse.judge.trial import Trial
from knncourse.worker.wire import Opaque

SCRAPS = [None, "ab", True, np.nan, 10**9, [], [[1], [2, 3]], {1: 2}, Opaque("Node")]
SCRAPS += [np.zeros(0), np.ones(2), np.ones((3, 3)), np.eye(2, dtype=int)]
NONSENSE = [
    *SCRAPS,
    *((scrap, scrap) for scrap in SCRAPS),
    *((0, scrap, 1) for scrap in SCRAPS),
    *({"answer": (scrap, scrap), "after visiting": scrap} for scrap in SCRAPS),
    *({"answer": scrap, "nodes with index": scrap, 0: scrap} for scrap in SCRAPS),
    *({"root": {"point": scrap, "index": 0, "axis": 0}} for scrap in SCRAPS),
    *({"root": {"point": [1, 8], "index": scrap, "axis": scrap}} for scrap in SCRAPS),
]


class Parrot:
    """Stands in for a worker, and gives one reply to every case."""

    def __init__(self, reply):
        self.run = lambda *_: reply


def evidence_of(exercise, part, reply):
    trial = Trial(exercise, Parrot(reply), "seed")
    case = next(trial.cases(part))
    failure = trial.attempt(part, case)
    return failure and Evidence(trial, failure, case)


@pytest.mark.parametrize("exercise", built_in().exercises, ids=lambda exercise: exercise.name)
def test_nonsense_crashes_neither_the_check_nor_a_mistake(exercise):
    error = Reply(verdict=Verdict.ERROR, error="ValueError")
    trials = [
        *product(exercise.parts[:1], map(Reply, NONSENSE)),
        *product(exercise.parts, (error, Reply(None))),
    ]
    found = [evidence_of(exercise, part, reply) for part, reply in trials]
    assert found.count(None) <= 2  # None is the tree of no points, and 1 can be a label.
    for evidence in filter(None, found):
        for mistake in (*exercise.mistakes, *COMMON_MISTAKES):
            evidence.first_that_fits([mistake])


def test_a_typo_in_a_mistake_is_an_error_here_and_costs_a_student_nothing():
    exercise = built_in().exercise("euclidean")
    evidence = evidence_of(exercise, exercise.gate, Reply(-1.0))
    sound = Mistake("negative", "", lambda evidence: evidence.value < 0, "return -1.0")
    mistyped = replace(sound, name="mistyped", fits=lambda evidence: evidence.valeu < 0)
    with pytest.raises(MistakeWarning, match="'mistyped' raised AttributeError"):
        evidence.first_that_fits([mistyped, sound])
    with pytest.warns(MistakeWarning):
        assert evidence.first_that_fits([mistyped, sound]) is sound


def test_a_mistake_is_never_handed_an_answer_of_the_wrong_form():
    exercise = built_in().exercise("euclidean")
    negative = Mistake("negative", "", lambda evidence: evidence.value < 0, "return -1.0")
    assert not evidence_of(exercise, exercise.gate, Reply("ab")).first_that_fits([negative])
