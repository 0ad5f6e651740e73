"""Each right answer gets full marks. Each wrong one loses some, and is named or pointed at."""

import pytest

from knncourse.course import built_in
from knncourse.feedback.html import result_html
from knncourse.feedback.text import message
from knncourse.judge import diagnosis
from knncourse.judge.judge import Judge
from tests.catalogue import answers, write_solved

ANSWERS = answers()
WRONG = [answer for answer in ANSWERS if answer.mistake]
DRAWN = [answer for answer in WRONG if built_in().exercise(answer.exercise).draw][::6]


class JudgeThatLendsNothing(Judge):
    """The other exercises are the course's own here, so checking them again would only be slow."""

    def _lend(self, needed, to):
        return {}


@pytest.fixture(scope="module")
def check(tmp_path_factory):
    """Every answer is tried in one folder, by one worker."""
    folder = tmp_path_factory.mktemp("catalogue")
    with Judge(built_in(), write_solved(folder)) as first:

        def check(answer):
            judge = JudgeThatLendsNothing(built_in(), first.knnlib)
            judge._runner = first._runner
            module = answer.write_into(folder)
            try:
                return judge.check(built_in().exercise(answer.exercise))
            finally:
                module.write_text(built_in().library[answer.file], "utf-8")

        yield check


@pytest.mark.parametrize("answer", [a for a in ANSWERS if not a.mistake], ids=str)
def test_a_right_answer_gets_full_marks(answer, check):
    result = check(answer)
    assert result.score == result.points, message(result)


@pytest.mark.parametrize("answer", [a for a in WRONG if a.has_a_name], ids=str)
def test_a_known_mistake_is_named(answer, check, monkeypatch):
    monkeypatch.setattr(diagnosis, "SEARCHING", 0)  # The search for a line is the slow part.
    result = check(answer)
    assert result.score < result.points
    assert result.diagnosis.mistake == answer.mistake, message(result)
    if answer in DRAWN:
        assert "Likely mistake" in result_html(result)


@pytest.mark.parametrize("answer", [a for a in WRONG if not a.has_a_name], ids=str)
def test_a_slip_gets_a_line_or_a_pattern_and_no_wrong_name(answer, check):
    result = check(answer)
    found = result.diagnosis
    assert result.score < result.points
    assert found.mistake in ("", answer.mistake), message(result)
    assert found.lines or found.pattern or found.mistake, message(result)


def test_every_exercise_has_right_and_wrong_answers():
    kinds = {(answer.exercise, bool(answer.mistake)) for answer in ANSWERS}
    assert len(kinds) == 2 * len(built_in().exercises)
