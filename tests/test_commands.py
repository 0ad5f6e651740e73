"""The student's commands."""

import ast
import json
import shutil
import subprocess
import sys
import zipfile

import pytest

from knncourse import reference
from knncourse.course import built_in
from knncourse.errors import CourseError
from knncourse.storage import atomic_write
from knncourse.student import hints
from knncourse.student.submission import submit, write_submission
from knncourse.student.workspace import Workspace
from tests.catalogue import wrong
from tests.conftest import knncourse, run_module
from tests.killing import contents, killed_at_every_write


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
    (backup,) = solved.notes.glob("backups/*/knnlib/distances.py")
    assert backup.read_bytes() == before
    others = [exercise.name for exercise in built_in().select("1") if exercise.name != "manhattan"]
    expected = reference.stubbed("knnlib/distances.py", keep=others)
    assert ast.dump(ast.parse(file.read_bytes())) == ast.dump(ast.parse(expected))


def test_reset_of_a_lesson_and_never_of_the_solutions(solved):
    solved.reset("1")
    assert (solved.knnlib / "distances.py").read_text() == reference.stubbed("knnlib/distances.py")
    with pytest.raises(CourseError, match="solutions"):
        Workspace(reference.SOLUTIONS.resolve()).reset("euclidean")


def test_nbval_fails_until_the_exercises_are_done(untouched):
    (untouched.root / "assignment.json").write_text('{"assignment": "01_distances"}')
    untouched.fill_in()
    nbval = ("pytest", "--nbval-lax", "-q", "01_distances.ipynb")
    assert "5 failed" in run_module(*nbval, cwd=untouched.root, expect=1)
    shutil.copy(reference.SOLUTIONS / "knnlib/distances.py", untouched.knnlib)
    run_module(*nbval, cwd=untouched.root)


def test_init_mends_the_empty_file_of_a_full_disk(untouched):
    (untouched.knnlib / "scan.py").write_bytes(b"")
    (untouched.root / "assignment.json").write_text('{"assignment": "01_distances"}')
    assert untouched.knnlib / "scan.py" in untouched.fill_in()


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_reset_keeps_a_modules_encoding(solved, newline):
    file = solved.knnlib / "distances.py"
    file.write_text(f"# coding: gbk\n# 距离\n{file.read_text()}", "gbk", newline=newline)
    solved.reset("manhattan")
    assert file.read_bytes().startswith(f"# coding: gbk{newline}# 距离{newline}".encode("gbk"))
    assert "Exercise manhattan: your code here" in file.read_text("gbk")


@pytest.mark.parametrize("name", ["knnlib/validation.py", "validation.py", "knnlib.validation"])
def test_reset_restores_a_given_file(untouched, name):
    file = untouched.knnlib / "validation.py"
    file.write_text("stray (")
    assert untouched.reset(name).backup.read_text() == "stray ("
    assert file.read_text() == reference.read("knnlib/validation.py")


def test_reset_restores_a_given_function_and_no_more(solved):
    file = solved.knnlib / "voting.py"
    file.write_text((right := file.read_text()).replace("np.ones(labels.shape)", "0"))
    solved.reset("vote_shares")
    assert file.read_text() == right
    with pytest.raises(CourseError, match=r"Did you mean knnlib/validation\.py"):
        solved.reset("knnlib/valdation.py")


def test_submit_scores_the_zip_and_names_what_it_leaves_out(solved):
    (solved.knnlib / "eps.txt").write_text("0")
    (solved.root / "scratch.py").touch()
    reads = "float(open(__file__.replace('distances.py', 'eps.txt')).read())"
    body = f"return np.abs(np.asarray(a, float) - np.asarray(b, float)).sum() + {reads}"
    wrong("manhattan", "", body).write_into(solved.root)
    done = submit(solved, built_in().lesson("1"))
    assert [each.exercise.name for each in done.results if not each.passed] == ["manhattan"]
    assert "scores less than this folder does, on `manhattan`" in done.notes[0]
    assert "`knnlib/eps.txt`, `scratch.py`" in done.notes[1]


def test_submit_refuses_what_the_grader_would(solved):
    (solved.knnlib / "table.py").write_text("#" * 10**6)
    with pytest.raises(CourseError, match=r"at most 1 MB.*table\.py"):
        submit(solved, built_in().lesson("1"))


@pytest.mark.parametrize(
    "marker",
    [{"version": "99.0.0"}, {"format": 99}, {"assignment": "42_from_the_future"}],
    ids=str,
)
def test_a_course_that_is_too_old_says_so(untouched, marker):
    marker = {"assignment": "01_distances"} | marker
    (untouched.root / "assignment.json").write_text(json.dumps(marker))
    with pytest.raises(CourseError, match="Your knncourse is too old"):
        submit(untouched, built_in().lesson("1"))


def test_submit_names_a_check_that_it_does_not_know(untouched):
    marking = {"nbgrader": {"grade": True, "grade_id": "recall"}}
    cell = {"cell_type": "code", "source": 'check("recall")', "metadata": marking}
    atomic_write(
        untouched.notebook(lesson := built_in().lesson("1")), json.dumps({"cells": [cell]})
    )
    assert "leaves out `recall`" in write_submission(untouched, lesson)[1][0]


def test_a_killed_submit_leaves_the_old_zip_or_the_new(solved):
    def entries(root):
        with zipfile.ZipFile(root / "01_distances-submission.zip") as archive:
            return {name for name in archive.namelist() if archive.read(name)}

    write_submission(solved, lesson := built_in().lesson("1"))
    old = entries(solved.root)
    (solved.knnlib / "mine.py").write_text("x = 1")
    for copy in killed_at_every_write(solved.root, lambda: write_submission(solved, lesson)):
        assert entries(copy) - {"knnlib/mine.py"} == old
    assert entries(solved.root) == old | {"knnlib/mine.py"}


def test_a_killed_reset_loses_nothing(solved):
    mine = (solved.knnlib / "distances.py").read_bytes()
    for copy in killed_at_every_write(solved.root, lambda: solved.reset("1")):
        now = (copy / "knnlib/distances.py").read_bytes()
        assert now in (mine, (solved.knnlib / "distances.py").read_bytes())
        assert mine in (now, *(file.read_bytes() for file in copy.glob(".knncourse/**/*.py")))


def test_a_killed_init_is_finished_by_the_next(untouched):
    def visible(root):
        return {name: data for name, data in contents(root).items() if ".draft" not in name}

    (untouched.root / "assignment.json").write_text('{"assignment": "01_distances"}')
    (untouched.knnlib / "scan.py").unlink()
    for copy in killed_at_every_write(untouched.root, untouched.fill_in):
        Workspace(copy).fill_in()
        assert visible(copy) == visible(untouched.root)
