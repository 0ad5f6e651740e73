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
    "two faults that hide each other": (
        "hamming",
        "n = 0\nfor x, y in zip(a, b):\n  if x == y:  # here\n    n += 1\nreturn float(n)  # here",
        "",
    ),
    "an idea from the course's answer": (
        "distance_weights",
        "d = np.asarray(distances, float)\nw = 1 / d  # here\nreturn w / w.sum(1)[:, None]",
        "",
    ),
    "an item in place of its position": (
        "inverted_lists",
        "found = [[] for _ in range(count)]\nfor cell in cells:  # here\n"
        "  found[cell].append(list(cells).index(cell))  # here\nreturn found",
        "",
    ),
    "a changed argument": (
        "unit_vectors",
        "x = np.asarray(points, float)  # here\nsize = np.linalg.norm(x, axis=1)[:, None]\n"
        "x /= np.where(size, size, 1)\nreturn x",
        "",
    ),
    "a faulty special case": (
        "pairwise_distances",
        "q, x = np.array(queries, float), np.array(points, float)\nif p == 2:  # here\n"
        "  squares = (q**2).sum(1)[:, None] + (x**2).sum(1) - 2 * q @ x.T  # here\n"
        "  return squares.clip(0) ** 0.5  # here\nreturn np.linalg.norm(q[:, None] - x, p, 2)",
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


def test_a_piece_of_the_solution_does_not_overwrite_the_students_work(solved):
    body = """
        mistakes = 0
        for guess in set(predicted):
            mistakes += guess not in truth
        share = mistakes / 7
        return share
    """
    wrong("error_rate", "", body).write_into(solved.root)
    assert "return" not in check(solved, "error_rate").diagnosis.quoted


def test_another_failure_is_shown_if_only_that_one_can_be_explained(solved, monkeypatch):
    monkeypatch.setattr(diagnosis.Diagnoser, "_repair", lambda *_: None)
    body = GAPS + "last = gaps[1]  # here\nreturn 3 * gaps.sum() + last"
    wrong("manhattan", "", body).write_into(solved.root)
    result = check(solved, "manhattan")
    assert list(result.diagnosis.lines) == marked_lines(solved, "manhattan")
    assert "IndexError" in message(result)


def test_an_edit_that_doubles_a_list_for_ever_does_not_end_the_search(solved):
    body = """
        order = np.argsort(to_centres)
        pool, opened = list(lists[order[0]]), 1
        while opened < probes or len(pool) < k:
            pool += lists[order[opened]]
            opened += 1
        found = np.array([distance_to(i) for i in pool])
        best = np.argsort(found)[:k]
        return found[best], best  # here
    """
    wrong("search_lists", "", body).write_into(solved.root)
    found = check(solved, "search_lists").diagnosis
    assert list(found.lines) == marked_lines(solved, "search_lists")
    assert "made it pass" in found.pointer


@pytest.mark.parametrize(
    "oddity",
    [
        "été = f'{gaps[0]:.2f} {len(a)!r:>{3}} 距离'; print(été, *gaps, sep='')",
        "if (n := len(gaps)) > 99: pass\nelif n < 0: del gaps[0:1]",
        "match len(a):\n\tcase 0 | 99: return 0\n\tcase int(n) if n < 0: return n",
        "class Box:\n  size = 2\n  def times(self, x=1): return x * self.size\nBox().times",
        "def each():\n  yield from gaps[..., None][:, 0]\n(lambda *xs, **_: xs)(*each(), **{})",
        "try:\n  assert gaps.size, 'none'\nfinally:\n  with np.errstate(): x: int = -1",
        "text = '''one\ntwo''' '\\\\'.join({str(k): v for k, v in enumerate(a)})",
        "x = " + " + ".join(["1"] * 900),
    ],
    ids=range(8),
)
def test_unusual_python_does_not_stop_the_check(solved, oddity):
    """No edit mends this, so the search goes through all that it can think of."""
    wrong("manhattan", "", f"{GAPS}{oddity}\nreturn hash(str(gaps))").write_into(solved.root)
    assert "The distance is" in message(check(solved, "manhattan"))


@pytest.mark.skipif(not CONFINED, reason="confinement needs Linux")
def test_in_grading_a_worker_that_has_held_pieces_of_a_solution_is_replaced(solved):
    wrong("euclidean", "", "np.was_here = True\nreturn 0.0").write_into(solved.root)
    body = GAPS + "return 0 if hasattr(np, 'was_here') else gaps.sum()"
    wrong("manhattan", "", body).write_into(solved.root)
    with Judge(built_in(), solved.knnlib, confined=True) as judge:
        assert not judge.check(built_in().exercise("euclidean")).passed
        assert judge.check(built_in().exercise("manhattan")).passed


def test_a_constant_that_shares_its_line_does_not_stop_the_check(solved):
    above = "SCALE = 2; OTHERS = (\n    1,\n)"
    wrong("manhattan", "", GAPS + "return gaps.sum() * SCALE", above).write_into(solved.root)
    assert check(solved, "manhattan").diagnosis.lines


def test_a_line_is_quoted_in_the_modules_own_encoding(solved):
    wrong("manhattan", "", GAPS + "return gaps.mean()  # 距离").write_into(solved.root)
    edit(solved, lambda source: ("# coding: gbk\n" + source.decode()).encode("gbk"))
    assert check(solved, "manhattan").diagnosis.quoted.endswith("# 距离")
