"""What release 0.1.0 stored opens whole, and can be brought up to date."""

import re
import shutil
from pathlib import Path

import pytest

from knncourse import cells, reference
from knncourse.classroom.folder import ClassFolder
from knncourse.classroom.release.assignments import release
from knncourse.classroom.release.points import reweigh
from knncourse.course import built_in
from knncourse.student import hints
from knncourse.student.update import update
from knncourse.student.workspace import Workspace
from tests.classroom.conftest import LESSON, NOTEBOOK, grade, standings
from tests.conftest import knncourse, run_module
from tests.killing import contents, killed_at_every_write
from tests.stored import stored_by_0_1_0


def sources(file):
    return [cell["source"] for cell in cells.parse(file.read_bytes())]


def passing(workspace):
    return [each.exercise.name for each in workspace.check(LESSON.exercises) if each.passed]


def test_a_workspace_opens_and_takes_the_newer_course(tmp_path):
    workspace = Workspace(stored_by_0_1_0("workspace", tmp_path))
    assert passing(workspace) == ["euclidean", "manhattan"]
    assert "Hint 2 of 3" in hints.hint(workspace, "minkowski")
    assert workspace.is_behind
    mine = (workspace.root / LESSON.file).read_bytes()

    done = update(workspace)
    assert done.notes == []
    assert passing(workspace) == ["euclidean", "manhattan"]
    assert "return x  # Mine." in (workspace.root / LESSON.file).read_text("utf-8")
    assert mine in contents(workspace.root).values()
    for file in workspace.given_files:
        given = workspace.given_text(file)
        if file.endswith(".ipynb"):
            expected = [cell["source"] for cell in cells.parse(given.encode())]
            if file.endswith(NOTEBOOK):
                expected[expected.index(cells.UNANSWERED)] = "The larger unit decides."
            assert sources(workspace.root / file) == expected
        elif file != LESSON.file:
            assert (workspace.root / file).read_text("utf-8") == given
    assert not workspace.is_behind


def test_a_given_file_is_never_reset_without_the_rest_of_its_set(tmp_path):
    workspace = Workspace(stored_by_0_1_0("workspace", tmp_path))
    workspace.reset("validation.py")
    assert (workspace.knnlib / "fast/index.py").read_text() == reference.read(
        "knnlib/fast/index.py"
    )


@pytest.mark.parametrize("is_updated", [False, True])
def test_a_course_folder_keeps_every_mark(tmp_path, is_updated):
    course = ClassFolder.open(stored_by_0_1_0("knn101", tmp_path))
    if is_updated:
        knncourse("class", "init", ".", "--lesson", 1, cwd=course.root)
        released = sources(course.master(LESSON))
        released.remove("Office hours are on Tuesday.")
        assert released == sources(reference.SOLUTIONS.parent / "notebooks" / NOTEBOOK)
    for found in (standings(course), grade(course))[is_updated:]:
        assert [found[id_].total() for id_ in ("s001", "s002", "s003")] == [31, 11, None]
        assert found["s002"].items["units_question"].comment == "Which unit?"
        assert not found["s002"].items["units_question"].is_for_earlier_work
        assert not found["s002"].lateness.late_by
        assert "not collected" in found["s003"].status
    reweigh(course, LESSON, "minkowski", 8)
    assert grade(course)["s002"].marks["minkowski"] == 2


def test_a_submission_zip_is_collected_and_graded(tmp_path):
    course = ClassFolder.open(stored_by_0_1_0("knn101", tmp_path))
    (tmp_path / "uploads").mkdir()
    handed_in = stored_by_0_1_0("workspace", tmp_path) / "01_distances-submission.zip"
    shutil.copy(handed_in, tmp_path / "uploads/s003.zip")
    knncourse("class", "collect", 1, tmp_path / "uploads", cwd=course.root)
    standing = grade(course)["s003"]
    assert standing.score == 10
    assert standing.assessment.answers["units_question"].text == "The larger unit decides."


def test_an_update_of_an_assignment_survives_a_kill_at_any_write(tmp_path):
    def work(root):
        return {name: data for name, data in contents(root).items() if "/." not in f"/{name}"}

    course = ClassFolder.open(stored_by_0_1_0("knn101", tmp_path))
    archive, root = release(course, LESSON).zip, stored_by_0_1_0("01_distances", tmp_path)
    for file in (root / "knnlib").rglob("*.py"):  # Each file that changes adds to the kills.
        if file.name not in ("distances.py", "validation.py"):
            shutil.copy(course.release(LESSON) / file.relative_to(root), file)
    shutil.copytree(course.release(LESSON), root, dirs_exist_ok=True, copy_function=copy_if_new)
    for copy in killed_at_every_write(root, lambda: update(Workspace(root), archive)):
        assert "Height decides." in sources(copy / NOTEBOOK)
        update(Workspace(copy), archive)
        assert work(copy) == work(root)
    expected = sources(course.master(LESSON))
    expected[expected.index(cells.UNANSWERED)] = "Height decides."
    assert sources(root / NOTEBOOK) == expected
    assert passing(Workspace(root)) == ["euclidean", "manhattan"]


def copy_if_new(source, target):
    if not Path(target).exists():
        shutil.copy(source, target)


def test_an_old_notebook_runs(tmp_path):
    root = stored_by_0_1_0("01_distances", tmp_path)
    shutil.copy(reference.SOLUTIONS / LESSON.file, root / LESSON.file)
    run_module("pytest", "--nbval-lax", "-q", NOTEBOOK, cwd=root)


@pytest.mark.system
@pytest.mark.parametrize("number", range(2, 9))
def test_every_old_notebook_runs(tmp_path, number):
    root = stored_by_0_1_0("workspace", tmp_path)
    for lesson in built_in().lessons[:8]:
        shutil.copy(reference.SOLUTIONS / lesson.file, root / lesson.file)
    notebook = f"{built_in().lesson(str(number)).name}.ipynb"
    printed = run_module("pytest", "--nbval-lax", "-q", notebook, cwd=root / "notebooks")
    assert re.search(r"\d+ passed", printed)
