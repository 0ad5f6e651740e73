"""A failing check points at a line where an edit was seen to work, or says what it can."""

from dataclasses import replace

import pytest

from knncourse.course import built_in
from knncourse.feedback.html import result_html
from knncourse.feedback.text import as_json, message
from knncourse.judge import Mistake, diagnosis
from knncourse.judge.judge import Judge
from tests.catalogue import wrong
from tests.judge import CONFINED, check, edit

GAPS = "gaps = np.abs(np.asarray(a, float) - np.asarray(b, float))\n"
BALL = """
found = []
def visit(node):
    if node is None:
        return
    gap = target[node.axis] - node.point[node.axis]
    if minkowski(node.point, target, p) <= radius:
        found.append(node.index)
    if gap <= radius:
        visit(node.left)
    if -gap <= radius:
        visit(node.right)
visit(root)
return found
"""
# The faulty lines end in "# here".
FAULTY = {
    "an operator": ("manhattan", GAPS + "return gaps.mean()  # here", ""),
    "a missing return": ("manhattan", GAPS + "total = gaps.sum()  # here", ""),
    "a helper": (
        "manhattan",
        GAPS + "return add(gaps)",
        "def add(x):\n  return sum(x[1:])  # here",
    ),
    "an endless loop": ("manhattan", GAPS + "i = 0\nwhile i < 2:  # here\n  i *= 1\n  i += 0", ""),
    "an exception": ("manhattan", GAPS + "return taxicab_of(gaps)  # here", ""),
    "a syntax error": ("manhattan", GAPS + "return gaps.sum(]  # here", ""),
    "two faults": (
        "minkowski",
        GAPS + "if p == np.inf:\n  return gaps.min()  # here\nreturn sum(gaps**p) ** 1 / p  # here",
        "",
    ),
    "one slip twice": (
        "scan_one",
        "d = pairwise_distances([target], points, p)[0]\norder = np.argsort(d)\n"
        "found = d[order][k:]  # here\nreturn found, order[k:]  # here",
        "",
    ),
    "the wrong child": ("within_radius", BALL.replace("(node.right)", "(node.left)  # here"), ""),
}


def marked_lines(workspace, name):
    file = workspace.root / built_in().lesson_of(built_in().exercise(name)).file
    lines = enumerate(file.read_text("utf-8").split("\n"), 1)
    return [number for number, line in lines if line.endswith("# here")]


@pytest.mark.parametrize("kind", FAULTY)
def test_it_points_at_the_faulty_lines(solved, kind):
    name, body, above = FAULTY[kind]
    wrong(name, "", body, above).write_into(solved.root)
    result = check(solved, name, confined=CONFINED)
    assert as_json(result)["lines"] == marked_lines(solved, name)
    assert "# here" in message(result)


def test_an_edit_that_mends_one_part_of_several_is_enough(solved):
    body = GAPS + "return np.sum(gaps**p) ** (1 // p)  # here"  # And nothing for p = inf.
    wrong("minkowski", "", body).write_into(solved.root)
    found = check(solved, "minkowski").diagnosis
    assert list(found.lines) == marked_lines(solved, "minkowski")
    assert "a further fault" in found.pointer


def test_the_fix_is_shown_only_on_request_and_changes_no_mark(solved, monkeypatch):
    wrong("manhattan", "", GAPS + "return gaps.mean()").write_into(solved.root)
    result = check(solved, "manhattan")
    assert "gaps.sum()" not in message(result) + result_html(result)
    assert "+     return gaps.sum()" in result_html(result, reveal=True)
    assert message(check(solved, "manhattan")) == message(result)
    monkeypatch.setattr(diagnosis, "SEARCHING", 0)
    assert check(solved, "manhattan").earned == result.earned


def test_an_edit_that_stops_all_pruning_mends_nothing(solved):
    body = BALL.replace("if -gap <= radius", "if gap >= 0 or round(gap) == 0.5")
    wrong("within_radius", "", body).write_into(solved.root)
    assert "if True" not in check(solved, "within_radius").diagnosis.edit


def test_a_name_is_withheld_if_its_example_would_pass(solved):
    course, exercise = built_in(), built_in().exercise("manhattan")
    wrong("manhattan", "", GAPS + "return gaps.mean()").write_into(solved.root)

    def name_given(example):
        loose = replace(exercise, mistakes=(Mistake("loose", "", lambda _: True, example),))
        lesson = replace(course.lessons[0], exercises=(loose,))
        return (
            Judge(replace(course, lessons=(lesson,)), solved.knnlib).check(loose).diagnosis.mistake
        )

    assert name_given(GAPS + "return gaps.mean()") == "loose"
    assert name_given(GAPS + "return gaps[:20].sum()") == ""


@pytest.mark.parametrize(
    ("name", "body", "said"),
    [
        (
            "manhattan",
            GAPS + "return gaps.sum() * (len(a) != 1)",
            "only when the length of `a` is 1",
        ),
        ("minkowski", GAPS + "return np.linalg.norm(gaps, p) + 3 * (p != 2)", "`p` is not 2"),
        ("manhattan", GAPS + "return gaps.sum() * 1.001", "off by a tiny amount"),
        ("k_smallest", "return np.argsort(values)[..., :k][..., :-1]", "lacks its last item"),
        (
            "pairwise_distances",
            "return np.linalg.norm(np.array(points, float)[:, None] - queries, p, axis=2)",
            "is transposed",
        ),
    ],
)
def test_failing_that_it_says_what_the_failures_share(solved, monkeypatch, name, body, said):
    monkeypatch.setattr(diagnosis.Diagnoser, "_repair", lambda *_: None)
    monkeypatch.setattr(diagnosis.Evidence, "first_that_fits", lambda *_: None)
    wrong(name, "", body).write_into(solved.root)
    assert said in check(solved, name).diagnosis.pattern


def test_each_failed_part_is_diagnosed_and_each_cause_explained_once(solved):
    body = "gaps = np.abs(np.subtract(a, b))\nreturn gaps.min() if p == np.inf else "
    wrong("minkowski", "", body + "np.linalg.norm(gaps, p)").write_into(solved.root)
    result = Judge(built_in(), solved.knnlib).check(built_in().exercise("minkowski"), True)
    found = [result.diagnosis, *result.others]
    assert len(found) == result.earned.count(False) > 1
    assert all(each.pointer or each.mistake or each.pattern for each in found)
    assert len({each.pointer for each in found if each.pointer}) == sum(
        bool(d.pointer) for d in found
    )


def test_a_constant_that_shares_its_line_does_not_stop_the_check(solved):
    above = "SCALE = 2; OTHERS = (\n    1,\n)"
    wrong("manhattan", "", GAPS + "return gaps.sum() * SCALE", above).write_into(solved.root)
    assert check(solved, "manhattan").diagnosis.lines


def test_a_line_is_quoted_in_the_modules_own_encoding(solved):
    wrong("manhattan", "", GAPS + "return gaps.mean()  # 距离").write_into(solved.root)
    edit(solved, lambda source: ("# coding: gbk\n" + source.decode()).encode("gbk"))
    assert check(solved, "manhattan").diagnosis.quoted.endswith("# 距离")
