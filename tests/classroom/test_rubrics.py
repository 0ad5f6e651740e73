import pytest

from knncourse.build.notebooks import model_answers
from knncourse.classroom.rubrics.questions import read_questions, read_rubric
from tests.classroom.conftest import LESSON


def shares(rubric):
    return {criterion.text: criterion.share for criterion in read_rubric(rubric)[0]}


def test_a_question_has_its_words_its_model_answer_and_its_rubric(new_course):
    question = read_questions(new_course, LESSON)["units_question"]
    assert question.text.startswith("A table describes people")
    assert question.text.endswith("standardise first?")
    assert "Rubric" not in question.model_answer
    assert [criterion.share * question.points for criterion in question.criteria] == [1, 1, 1]


def test_every_rubric_of_the_course_can_be_ticked():
    for name, answer in model_answers().items():
        assert len(shares(answer.partition("**Rubric.**")[2])) >= 2, name


@pytest.mark.parametrize(
    ("rubric", "expected"),
    [
        ("One point each: a (b; c); $d;\ne$.", {"a (b; c)": 0.5, "$d; e$": 0.5}),
        ("One point for each fault with its remedy: a; b.\n\nBe kind.", {"a": 0.5, "b": 0.5}),
        ("Look for:\n- a\n  b\n- c\n\nBe kind.", {"a b": 0.5, "c": 0.5}),
        ("1. a (3 points)\n2. b", {"a": 0.75, "b": 0.25}),
        ("* 1.5 marks: a\n* [0.5 pt] b", {"a": 0.75, "b": 0.25}),
        ("- 3 points lie on a line\n- b", {"3 points lie on a line": 0.5, "b": 0.5}),
        ("Two points for a; one for b.", {}),
        ("", {}),
    ],
)
def test_a_rubric_is_split_only_where_the_worth_of_each_part_is_plain(rubric, expected):
    assert shares(rubric) == expected


def test_what_is_not_a_criterion_is_kept_for_the_marker():
    assert read_rubric("Look for:\n- a\n- b\n\nBe kind.")[1].split() == [
        *("Look", "for:", "Be", "kind.")
    ]
    assert read_rubric("Two points for a; one for b.")[1] == "Two points for a; one for b."
