"""What a scan in disguise scores, and what lesson 10's figures make of a faulty search."""

import pytest

from knncourse.course import built_in
from knncourse.data.lake import around_a_lake
from knncourse.errors import CourseError
from knncourse.figures.approximate import walks
from knncourse.judge.judge import Judge
from tests.catalogue import write_solved
from tests.catalogue.approximate import SCANS


@pytest.mark.parametrize("answer", SCANS)
def test_a_scan_scores_nothing_although_counts_carry_only_a_quarter(answer, tmp_path):
    judge = Judge(built_in(), write_solved(tmp_path, answer))
    assert judge.score(built_in().exercise(answer.exercise)) == 0


def test_a_figure_stops_a_walk_that_never_ends():
    def endless(graph, distance_to, start):
        while True:
            distance_to(start)

    with pytest.raises(CourseError, match="circles"):
        walks(endless, around_a_lake()[:3], [[1], [0], []], [0, 0], starts=[0])
