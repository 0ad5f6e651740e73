import random
from dataclasses import replace

import pytest

from benchmarks.likeness import assignment, catalogued, disguised, varied
from knncourse.classroom.likeness import passages
from knncourse.classroom.likeness.comparison import Paper, compare
from knncourse.course import built_in
from knncourse.source import function_source, with_function

LESSON = built_in().lesson("1")
SETTING, PUBLISHED = assignment(LESSON)
PECULIAR = """
def standardize(train, other):
    columns = list(zip(*[[float(x) for x in row] for row in train]))
    centres, widths = [], []
    for column in columns:
        centres.append(sum(column) / len(column))
        squares = [(x - centres[-1]) * (x - centres[-1]) for x in column]
        widths.append((sum(squares) / len(squares)) ** 0.5 if len(set(column)) > 1 else 1.0)
    return tuple(np.array([shift(row, centres, widths) for row in t]) for t in (train, other))

def shift(row, centres, widths):
    return [(row[j] - centres[j]) / widths[j] for j in range(len(row))]
"""
STORY = (
    "My uncle and I are the same height, yet he is twenty kilos heavier, so we count as far apart."
)


def honest(size, make=varied, lesson=LESSON):
    rng = random.Random(1)
    return [make(lesson, rng, f"s{number:03}") for number in range(size)]


def pairs(*papers, lesson=LESSON):
    return {(each.left, each.right) for each in compare(*assignment(lesson), papers)}


@pytest.mark.parametrize("make", [varied, catalogued])
def test_an_honest_class_full_of_the_same_short_functions_is_not_flagged(make):
    assert pairs(*honest(60, make)) == set()


def test_stubs_blanks_and_the_question_said_again_are_not_flagged():
    papers = [Paper((name,), SETTING.stubs, SETTING.questions) for name in "ab"]
    assert pairs(*papers, Paper(("c",), "def euclidean(:"), Paper(("d",), "")) == set()
    assert pairs() == set()


@pytest.mark.parametrize("lesson", built_in().lessons, ids=lambda lesson: lesson.name)
def test_the_solution_is_found_under_other_names(lesson):
    copy = disguised(replace(assignment(lesson)[1], answers={}), "copy")
    assert pairs(copy, lesson=lesson) == {(("copy",), ())}


def test_one_long_function_of_the_solution_is_enough():
    first, *others = honest(30)
    lifted = function_source(PUBLISHED.module, "pairwise_distances")
    first = replace(first, module=with_function(first.module, "pairwise_distances", lifted))
    assert pairs(first, *others) == {(("s000",), ())}


def test_many_copies_of_the_solution_are_each_set_beside_it_and_not_beside_each_other():
    copies = [disguised(PUBLISHED, name) for name in "abcdef"]
    assert pairs(*copies, *honest(3)) == {((name,), ()) for name in "abcdef"}


def test_the_model_answer_is_found_with_a_few_words_changed():
    text = PUBLISHED.answers["units_question"].replace("decides", "wins").replace("So", "Thus")
    assert pairs(Paper(("copy",), "", {"units_question": text}), *honest(30)) == {(("copy",), ())}


@pytest.mark.parametrize("size", [0, 3, 30])
def test_two_with_the_same_peculiar_code_are_found_whatever_the_names(size):
    original = Paper(("a",), PECULIAR)
    copy = disguised(replace(original, module=PECULIAR.replace("shift", "move")), "b")
    assert pairs(original, copy, *honest(size)) == {(("a",), ("b",))}


def test_two_with_the_same_ordinary_code_and_the_same_answer_are_found():
    first, *others = honest(30, catalogued)
    first = replace(first, answers={"units_question": STORY})
    assert pairs(first, disguised(first, "copy"), *others) == {(("s000",), ("copy",))}


def test_each_of_a_ring_is_shown_once():
    ring = [Paper((name,), PECULIAR, {"units_question": STORY}) for name in "abcd"]
    assert pairs(*ring, *honest(30)) == {(("a",), (name,)) for name in "bcd"}


def test_what_two_answers_share_is_marked_in_any_script():
    one, other = (
        passages.prose("Well, WEIGHT decides here. Or not"),
        passages.prose("weight decides here"),
    )
    assert one.beside(other) == [
        ("Well, ", False),
        ("WEIGHT decides here. ", True),
        ("Or not", False),
    ]
    assert passages.prose("体重决定距离").phrases & passages.prose("是体重决定的").phrases
