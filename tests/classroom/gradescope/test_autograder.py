import json
import stat
import tomllib
from zipfile import ZipFile

import pytest

from knncourse import __version__
from knncourse.classroom.gradescope import autograder
from knncourse.classroom.gradescope.archive import write_autograder
from knncourse.classroom.release.additions import add
from knncourse.classroom.release.points import reweigh
from knncourse.errors import CourseError
from tests.catalogue import write_solved, wrong
from tests.classroom.conftest import FULL, LESSON, NOTEBOOK, answered, hand_in, needs_linux

OWN_EXERCISE = '''"""How many of the real cases did we find?"""

from knncourse.judge import exercise


@exercise(points=6, cases=lambda rng: [{"found": rng.integers(0, 2, n)} for n in (1, 5, 50)])
def hits(found):
    """Count the 1s."""
    ### BEGIN SOLUTION
    return int(sum(found))
    ### END SOLUTION
'''
OWN_ANSWER = "\n\ndef hits(found):\n    return list(found).count(1)\n"


def unpacked(course, root):
    """As Gradescope lays it out, without the software, which is here already."""
    points = write_autograder(course, course.course.lesson("1"), root / "autograder.zip")
    with ZipFile(root / "autograder.zip") as archive:
        archive.extractall(root / "source", [n for n in archive.namelist() if n[:7] == "course/"])
    (root / "submission").mkdir()
    return points


def results(root):
    autograder.run(root)
    return json.loads((root / "results/results.json").read_text())


def test_the_zip_holds_the_scripts_and_this_course_but_no_students_work(course, tmp_path):
    hand_in(course, "s001")
    write_autograder(course, LESSON, tmp_path / "autograder.zip")
    with ZipFile(tmp_path / "autograder.zip") as archive:
        for script in ("setup.sh", "run_autograder"):
            assert archive.getinfo(script).external_attr >> 16 & stat.S_IXUSR
            assert archive.read(script).startswith(b"#!/usr/bin/env bash\n")
        project = tomllib.loads(archive.read("pyproject.toml").decode())["project"]
        assert project["version"] == __version__
        assert any(need.startswith("numpy") for need in project["dependencies"])
        assert b"\nnumpy==" in archive.read("versions.txt")
        assert "knncourse/solutions/knnlib/distances.py" in archive.namelist()
        assert not [name for name in archive.namelist() if "s001" in name or "gradebook.db" in name]


@needs_linux
def test_marks_follow_the_classs_own_assignment_and_wait_to_be_published(course, tmp_path):
    (tmp_path / "hits.py").write_text(OWN_EXERCISE)
    add(course, LESSON, tmp_path / "hits.py")
    reweigh(course, course.course.lesson("1"), "minkowski", 12)
    points = unpacked(course, tmp_path)
    assert points == sum((FULL | {"minkowski": 12, "hits": 6}).values())
    knnlib = write_solved(tmp_path / "submission", wrong("manhattan", "", "return -1.0"))
    with (knnlib / "distances.py").open("a") as file:
        file.write(OWN_ANSWER)
    (tmp_path / "submission" / NOTEBOOK).write_text(json.dumps(answered(course, "<b>Weight</b>")))
    found = results(tmp_path)
    receipt, *others = found["tests"]
    tests = {test["name"]: test for test in others}
    assert found["score"] == points - FULL["manhattan"]
    assert (tests["minkowski"]["score"], tests["manhattan"]["status"]) == (12, "failed")
    assert "-1.0" in tests["manhattan"]["output"]
    assert tests["units_question (marked by hand)"]["output"] == "<b>Weight</b>"
    assert {test["visibility"] for test in others} == {"after_published"}
    assert receipt["visibility"] == "visible"
    assert "manhattan: does not pass yet" in receipt["output"]
    assert "units_question: answered" in receipt["output"]


@needs_linux
def test_an_upload_without_the_module_is_told_so_at_once(new_course, tmp_path):
    unpacked(new_course, tmp_path)
    found = results(tmp_path)
    assert found["score"] == 0
    assert "does not contain knnlib/distances.py" in found["output"]


def test_if_the_self_test_fails_there_are_no_results(new_course, tmp_path, monkeypatch):
    unpacked(new_course, tmp_path)
    write_solved(tmp_path / "submission")
    monkeypatch.setattr(autograder.sandbox, "obstacle", lambda *_: "it could open a socket")
    with pytest.raises(CourseError, match="cannot be confined"):
        autograder.run(tmp_path)
    assert not (tmp_path / "results/results.json").exists()
