"""A wrong answer shows no traceback from the course's code. `benchmarks.tracebacks` tries all."""

import random

import pytest

from knncourse.course import built_in
from knncourse.feedback.text import message
from tests.catalogue import answers, write_solved, wrong
from tests.notebook.kernel import live_kernel
from tests.notebook.wrong_answers import LessonRun

BUILD = """
points = np.asarray(points, dtype=float)
def build(rows, depth):
    if len(rows) == 0:
        return None
    axis = depth % points.shape[1]
    left, row, right = median_split(points, rows, axis)
    return Node(points[row], {}, build(left, depth + 1), build(right, depth + 1))
return build(np.arange(len(points)), 0)
"""


def test_lesson_4_explains_itself(untouched):
    lesson = built_in().lesson("4")
    names = [exercise.name for exercise in lesson.exercises]
    listed = [a for a in answers() if a.mistake is not None and a.exercise in names]
    with live_kernel(shutdown_kernel="immediate") as kernel:
        run = LessonRun(kernel, untouched, lesson, leaving_out="10_000")
        for arguments in ("row, depth", "axis, row"):
            step_through = run.outcomes(wrong("build_tree", "", BUILD.format(arguments)))[0]
            assert "waits for the exercise <code>build_tree" in step_through.shown
            assert "but its point has 2 coordinates" in step_through.shown
        for answer in random.Random(0).sample(listed, 8):
            assert [each for each in run.outcomes(answer) if each.is_traceback] == []


@pytest.mark.parametrize(
    ("gap", "words"),
    [
        ("query[j] - np.clip(query[j], low[j], high[j])", "`np.clip` on single numbers"),
        ("np.array([low[j] - query[j], query[j] - high[j], 0]).max(axis=0)", "`.max` with `axis=`"),
    ],
)
def test_a_check_names_the_call_that_numba_refuses(untouched, gap, words):
    body = f"s = 0.0\nfor j in range(len(low)):\n    s = add_gap(s, {gap}, p)\nreturn s"
    write_solved(untouched.root, wrong("box_distance", "", body))
    (result,) = untouched.check(untouched.course.select("box_distance"))
    assert f"numba cannot compile {words}" in message(result)
    assert gap in result.diagnosis.quoted
    assert "Overload" not in message(result)
