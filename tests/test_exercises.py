"""What must hold for every exercise."""

import doctest
import importlib
import re

import numpy as np
import pytest

from knncourse.build.notebooks import finished_notebook
from knncourse.course import built_in
from knncourse.feedback.text import message
from knncourse.judge.display import show_call
from knncourse.judge.judge import Judge
from knncourse.reference import SOLUTIONS
from tests.catalogue import write_stubs

pytestmark = pytest.mark.parametrize("exercise", built_in().exercises, ids=lambda e: e.name)


def test_stub_scores_nothing(exercise, tmp_path):
    result = Judge(built_in(), write_stubs(tmp_path)).check(exercise)
    assert (result.score, result.started) == (0, False)


def test_solution_scores_full_marks(exercise):
    result = Judge(built_in(), SOLUTIONS / "knnlib").check(exercise)
    assert (result.score, result.fix_first) == (exercise.points, ()), message(result)


def test_counted_work_is_at_most_a_quarter(exercise):
    assert not exercise.gate.budgets
    assert sum(part.points for part in exercise.parts if part.budgets) <= exercise.points / 4


def test_has_three_hints_and_an_explanation(exercise):
    assert len(set(exercise.hints)) == 3
    assert exercise.explanation


def test_docstring_example_is_true(exercise):
    module = importlib.import_module(built_in().lesson_of(exercise).module)
    text = getattr(module, exercise.name).__doc__
    example = doctest.DocTestParser().get_doctest(text, dict(vars(module)), exercise.name, None, 0)
    failed, tried = doctest.DocTestRunner().run(example)
    assert tried
    assert not failed


def test_the_line_to_paste_runs_in_the_notebook(exercise):
    cells = finished_notebook(built_in().lesson_of(exercise)).cells
    set_up = next(cell.source for cell in cells if cell.cell_type == "code")
    case = next(iter(exercise.parts[0].cases(np.random.default_rng(0))))
    names = {}
    exec(re.sub(r"(?m)^begin\(.*", "", set_up), names)
    line = show_call(exercise, case)
    assert exercise.name in line
    exec(line, names)
