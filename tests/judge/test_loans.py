"""One mistake costs once, across lessons: in a check and in a notebook."""

import nbformat
import pytest
from nbclient import NotebookClient

from knncourse import reference
from knncourse.build.notebooks import student_notebook
from knncourse.course import built_in
from knncourse.feedback.text import message
from knncourse.judge.judge import Judge
from tests.catalogue import right, write_stubs, wrong
from tests.catalogue.kdsearch import NEAREST


def results(workspace, lesson):
    return {result.exercise.name: result for result in workspace.check(built_in().select(lesson))}


@pytest.mark.parametrize("damage", ["def oops(:", "import sys; sys.exit()", None])
def test_a_broken_or_missing_earlier_module_costs_nothing(solved, damage):
    file = solved.knnlib / "distances.py"
    file.write_text(damage) if damage else file.unlink()
    for result in results(solved, "2").values():
        assert result.passed, message(result)
        assert any("knnlib/distances.py" in slip.text for slip in result.slips)


def test_a_wrong_tree_costs_nothing_in_the_search(solved):
    wrong("build_tree", "", "return Node(points[0], 0, 0)").write_into(solved.root)
    assert all(result.passed for result in results(solved, "5").values())


def test_own_mistake_is_still_shown_beside_a_loan(solved):
    wrong("minkowski", "", "return 1.0").write_into(solved.root)
    body = "print('noise')\nd = np.array([minkowski(x, target, p) for x in points])\n"
    body += "return -np.sort(-d)[:k], np.argsort(-d)[:k]"
    wrong("scan_one", "", body).write_into(solved.root)
    result = results(solved, "2")["scan_one"]
    assert (result.passed, result.fix_first) == (False, ("minkowski",))
    assert result.diagnosis.got
    assert "The cause is not in `minkowski`" in message(result).splitlines()[-1]
    assert not result.diagnosis.printed


def test_a_loan_holds_no_other_solution(untouched):
    loans = Judge(built_in(), untouched.knnlib).loans_for(built_in().lesson("2"), ["scan_one"])
    assert loans["knnlib.distances"].source == reference.stubbed(
        "knnlib/distances.py", ["minkowski"]
    )


def test_a_later_lesson_runs_with_the_earlier_ones_unfinished(tmp_path):
    lesson = built_in().lesson("5")
    write_stubs(tmp_path)
    wrong("build_tree", "", "return None").write_into(tmp_path)
    (tmp_path / lesson.file).write_text(reference.read(lesson.file), encoding="utf-8")
    shown = nbformat.writes(NotebookClient(student_notebook(lesson)).execute(cwd=tmp_path))
    assert "uses the course's versions until yours do" in shown
    assert "This cell waits" not in shown


def test_a_lent_function_can_call_one_that_the_student_has_finished(solved):
    wrong("build_tree", "", "return None").write_into(solved.root)
    body = "assert build_tree([[0]])\n" + NEAREST
    right("nearest", "", body).write_into(solved.root)
    result = results(solved, "5")["nearest"]
    assert (result.passed, result.fix_first) == (True, ("build_tree",)), message(result)


def test_a_local_variable_is_no_prerequisite(untouched):
    wrong("manhattan", "", "euclidean = 1.0\nreturn euclidean").write_into(untouched.root)
    assert results(untouched, "manhattan")["manhattan"].fix_first == ()
