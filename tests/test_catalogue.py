"""Each wrong answer loses marks and is named, and each right one gets full marks."""

import pytest

from knncourse.course import built_in
from knncourse.feedback.html import result_html
from knncourse.feedback.text import message
from knncourse.judge.common_mistakes import COMMON_MISTAKES
from knncourse.judge.judge import Judge
from tests.catalogue import answers, write_solved

FIRST_OF_ITS_KIND = {(answer.exercise, answer.mistake): answer for answer in reversed(answers())}


class JudgeThatLendsNothing(Judge):
    """The other exercises are the course's own here, so checking them again would only be slow."""

    def _lend(self, needed, to):
        return {}


@pytest.mark.parametrize("answer", answers(), ids=str)
def test_answer(answer, tmp_path):
    exercise = built_in().exercise(answer.exercise)
    result = JudgeThatLendsNothing(built_in(), write_solved(tmp_path, answer)).check(exercise)
    if answer.mistake is None:
        assert result.score == exercise.points, message(result)
    else:
        assert result.score < exercise.points
        known = {mistake.name for mistake in (*exercise.mistakes, *COMMON_MISTAKES)}
        if not result.diagnosis.mistake and answer.mistake not in known:
            return
        assert result.diagnosis.mistake == answer.mistake, message(result)
        if answer is FIRST_OF_ITS_KIND[answer.exercise, answer.mistake]:  # Drawing is slow.
            assert "Likely mistake" in result_html(result)


@pytest.mark.parametrize("exercise", built_in().exercises, ids=lambda exercise: exercise.name)
def test_catalogue_covers(exercise):
    listed = [answer for answer in answers() if answer.exercise == exercise.name]
    assert any(answer.mistake is None for answer in listed)
    assert any(answer.mistake for answer in listed)


def test_every_named_mistake_is_in_the_catalogue():
    known = {mistake.name for exercise in built_in().exercises for mistake in exercise.mistakes}
    assert known - {answer.mistake for answer in answers()} == set()
