"""The student's commands."""

import ast
import json
import shutil
import subprocess
import sys

import pytest

from knncourse import reference
from knncourse.course import built_in
from knncourse.errors import CourseError
from knncourse.lab import next_lesson
from knncourse.student import hints
from knncourse.student.workspace import Workspace
from tests.catalogue import wrong
from tests.conftest import knncourse, run_module


def test_init_adds_only_what_is_missing(tmp_path):
    knncourse("init", "my course", cwd=tmp_path)
    root = tmp_path / "my course"
    files = [root / "knnlib/distances.py", root / "notebooks/01_distances.ipynb"]
    assert "BEGIN SOLUTION" not in files[0].read_text()
    assert "Rubric" not in files[1].read_text()
    for file in files:
        file.write_text("my work")
    (root / "knnlib/validation.py").unlink()
    assert Workspace(root).fill_in() == [root / "knnlib/validation.py"]
    assert [file.read_text() for file in files] == ["my work"] * 2


def test_check_as_json_from_a_subfolder(solved):
    wrong("manhattan", "", "return np.sum(np.asarray(a, float) - b)").write_into(solved.root)
    report = json.loads(knncourse("check", "1", "--json", cwd=solved.knnlib, expect=1))
    first, second, *_ = report["exercises"]
    assert first == {
        "name": "euclidean",
        "lesson": "01_distances",
        "points": 5,
        "score": 5,
        "message": "",
        "mistake": None,
        "lines": [],
    }
    assert "no absolute value" in second["message"]
    assert "no absolute value" in knncourse("check", "manhattan", cwd=solved.root, expect=1)
    assert (solved.notes / "manhattan.png").stat().st_size
    assert "5 of 5 points" in knncourse("check", "euclidean", cwd=solved.root)


def test_check_imports_nothing_slow(untouched):
    command = [sys.executable, "-X", "importtime", "-m", "knncourse", "check", "1"]
    log = subprocess.run(command, cwd=untouched.root, capture_output=True, text=True).stderr
    imported = {line.split("|")[-1].strip() for line in log.splitlines()}
    assert "knncourse.course" in imported
    slow = {"nbformat", "jupytext", "nbgrader", "numba", "matplotlib", "sklearn", "scipy"}
    assert not imported & {*slow, "knncourse.classroom", "knnlib"}


def test_watch_checks_again_on_save(untouched):
    command = [sys.executable, "-m", "knncourse", "check", "euclidean", "--json", "--watch"]
    with subprocess.Popen(command, cwd=untouched.root, stdout=subprocess.PIPE) as watcher:
        try:
            assert json.loads(watcher.stdout.readline())["exercises"][0]["score"] == 0
            shutil.copy(reference.SOLUTIONS / "knnlib/distances.py", untouched.knnlib)
            assert json.loads(watcher.stdout.readline())["exercises"][0]["score"] == 5
        finally:
            watcher.kill()


def test_errors_are_plain(untouched, tmp_path):
    assert "Did you mean minkowski?" in knncourse(
        "check", "minkowsky", cwd=untouched.root, expect=2
    )
    assert "knncourse init" in knncourse("check", cwd=tmp_path, expect=2)


def test_hints_come_one_at_a_time(untouched):
    assert "Hint 1 of 3" in knncourse("hint", "euclidean", cwd=untouched.root)
    counts = [hints.hint(untouched, "euclidean").count("**Hint") for _ in range(3)]
    assert counts == [2, 3, 3]


def test_solution_is_for_self_study(untouched):
    assert "np.sqrt" in knncourse("solution", "euclidean", cwd=untouched.root)
    assert "Rubric" in hints.solution(untouched, "units_question")
    with pytest.raises(CourseError, match="Did you mean units_question"):
        hints.solution(untouched, "unit_question")
    (untouched.root / "assignment.json").write_text('{"assignment": "01_distances"}')
    with pytest.raises(CourseError, match="class assignment"):
        hints.solution(untouched, "euclidean")


@pytest.mark.parametrize("body", ["return 1  # 距离", "return (1 +"], ids=["wrong", "syntax error"])
def test_reset_replaces_one_function_and_keeps_a_backup(solved, body):
    file = solved.knnlib / "distances.py"
    wrong("manhattan", "", body).write_into(solved.root)
    file.write_bytes(before := b"\xef\xbb\xbf" + file.read_bytes().replace(b"\n", b"\r\n"))
    knncourse("reset", "manhattan", cwd=solved.root)
    (backup,) = solved.notes.glob("backups/*/distances.py")
    assert backup.read_bytes() == before
    others = [exercise.name for exercise in built_in().select("1") if exercise.name != "manhattan"]
    expected = reference.stubbed("knnlib/distances.py", keep=others)
    assert ast.dump(ast.parse(file.read_bytes())) == ast.dump(ast.parse(expected))


def test_reset_of_a_lesson_and_never_of_the_solutions(solved):
    solved.reset(built_in().select("1"))
    assert (solved.knnlib / "distances.py").read_text() == reference.stubbed("knnlib/distances.py")
    with pytest.raises(CourseError, match="solutions"):
        Workspace(reference.SOLUTIONS.resolve()).reset([built_in().exercise("euclidean")])


def test_start_chooses_the_first_unfinished_lesson(untouched):
    assert next_lesson(untouched).number == 1
    shutil.copy(reference.SOLUTIONS / "knnlib/distances.py", untouched.knnlib)
    assert next_lesson(untouched).number == min(2, len(built_in().lessons))


def test_nbval_fails_until_the_exercises_are_done(untouched):
    (untouched.root / "assignment.json").write_text('{"assignment": "01_distances"}')
    untouched.fill_in()
    nbval = ("pytest", "--nbval-lax", "-q", "01_distances.ipynb")
    assert "5 failed" in run_module(*nbval, cwd=untouched.root, expect=1)
    shutil.copy(reference.SOLUTIONS / "knnlib/distances.py", untouched.knnlib)
    run_module(*nbval, cwd=untouched.root)
