"""What the server tells the browser."""

from pathlib import PurePosixPath

import pytest
from typer.testing import CliRunner

from knncourse.cli import app
from knncourse.errors import CourseError
from knncourse.lab.actions import perform
from knncourse.lab.panel import view
from knncourse.lab.site import Site
from knncourse.student import progress
from knncourse.student.fingerprints import Fingerprints
from knncourse.student.progress import State
from tests.catalogue import wrong
from tests.stored import stored_by_0_1_0

LESSON = "01_distances"
HALVES = wrong("euclidean", "", "gaps = np.asarray(a, float) - b\nreturn np.sum(gaps**2) ** 1 / 2")


@pytest.fixture
def site(tmp_path):
    """A workspace of release 0.1.0, with two exercises done and one answer."""
    stored_by_0_1_0("workspace", tmp_path)
    return Site.at(tmp_path, PurePosixPath("workspace"))


def states(workspace):
    first = progress.of_all(workspace)[0]
    return {item.name: item.state for item in (*first.exercises, *first.questions)}


def test_untouched_lessons_are_not_started(untouched):
    lessons = progress.of_all(untouched)
    assert not any(each.is_started for each in lessons)
    assert progress.current(lessons).lesson.name == LESSON


def test_work_from_before_there_were_records_is_checked_on_request(site):
    assert states(site.workspace)["euclidean"] is State.UNCHECKED
    assert states(site.workspace)["units_question"] is State.ANSWERED
    assert "Check all" in view(site)["html"]
    perform(site, {"action": "check_all", "lesson": LESSON})
    assert states(site.workspace)["euclidean"] is State.PASSED
    assert "Check all" not in view(site)["html"]


def test_a_verdict_goes_stale_only_with_code_that_it_can_reach(untouched):
    def fingerprint(helper="return 1", other="return 1", comment=""):
        wrong("manhattan", "", other).write_into(untouched.root)
        wrong("euclidean", "", f"return helper() {comment}").write_into(untouched.root)
        (untouched.knnlib / "mine.py").write_text(f"def helper(): {helper}")
        return Fingerprints(untouched).of(untouched.course.exercise("euclidean"))

    first = fingerprint()
    assert fingerprint(other="return 2") == first
    assert fingerprint(other="return (") == first
    assert fingerprint(comment="# A note.") == first
    assert fingerprint(helper="return 2") != first


def test_the_marked_line_lasts_until_the_module_changes(site):
    workspace, module = site.workspace, site.workspace.knnlib / "distances.py"
    HALVES.write_into(workspace.root)
    progress.check(workspace, workspace.course.select("euclidean"))
    (line,) = view(site)["marks"]["workspace/knnlib/distances.py"]
    assert module.read_text().splitlines()[line - 1].endswith("** 1 / 2")
    module.write_text("# This moves every line down.\n" + module.read_text())
    assert view(site)["marks"]["workspace/knnlib/distances.py"] == []
    assert states(workspace)["euclidean"] is State.NOT_YET


def test_only_the_last_hint_shows_the_edit(site):
    wrong("minkowski", "", "return np.linalg.norm(np.asarray(a, float) + b, p)").write_into(
        site.workspace.root
    )
    request = {"action": "hint", "lesson": LESSON, "name": "minkowski"}
    second, third = (perform(site, request)["hint"] for _ in range(2))  # 0.1.0 showed the first.
    assert "Hint 2 of 3" in second
    assert "````diff" not in second
    assert "np.asarray(a, float) - b" in third.partition("````diff")[2]


@pytest.mark.parametrize("record", ["", "[]", '{"code": 1}', "\0"])
def test_a_damaged_record_counts_as_none(site, record):
    perform(site, {"action": "check_all", "lesson": LESSON})
    (site.workspace.notes / "progress" / "euclidean.json").write_text(record)
    assert states(site.workspace)["euclidean"] is State.UNCHECKED


def test_start_comes_back_to_a_blank_question_or_names_it(untouched, monkeypatch):
    monkeypatch.setattr("knncourse.lab.launcher.open_lab", lambda *_: None)

    def start():
        said = CliRunner().invoke(app, ["start", str(untouched.root)]).output
        assert "In lesson 1, the written question units_question is still blank" in said
        return said

    (untouched.knnlib / "distances.py").write_text(untouched.course.library["knnlib/distances.py"])
    assert "Opening lesson 1," in start()
    wrong("scan_one", "", "return 0").write_into(untouched.root)
    assert "Opening lesson 2," in start()


def test_only_a_students_workspace_is_a_site(tmp_path):
    stored_by_0_1_0("knn101", tmp_path)
    (tmp_path / "project" / "knnlib").mkdir(parents=True)
    for folder in ("project", f"knn101/source/{LESSON}", f"knn101/submitted/s001/{LESSON}"):
        assert (tmp_path / folder / "knnlib").is_dir()
        assert Site.at(tmp_path, PurePosixPath(folder)) is None


def test_a_questions_name_stays_text(site):
    notebook = site.workspace.notebook(site.workspace.lessons[0])
    notebook.write_text(notebook.read_text("utf-8").replace("units_question", "<img src=x>"))
    assert "&lt;img src=x&gt;" in view(site)["html"]
    assert "<img" not in view(site)["html"]


@pytest.mark.parametrize("request_", [None, {}, {"action": "hint", "name": "../x"}])
def test_a_bad_request_gets_a_message(site, request_):
    with pytest.raises(CourseError):
        perform(site, request_)


def test_an_old_workspace_is_offered_the_update_once(site):
    assert "offer_update" in view(site)["html"]
    (choice,) = perform(site, {"action": "offer_update"})["dialog"]["choices"]
    assert not (site.workspace.knnlib / "records.py").exists()
    assert "records.py" in perform(site, choice)["dialog"]["text"]
    assert "offer_update" not in view(site)["html"]
    assert states(site.workspace)["units_question"] is State.ANSWERED


def test_a_file_that_is_no_zip_is_refused(tmp_path):
    stored_by_0_1_0(LESSON, tmp_path)
    site = Site.at(tmp_path, PurePosixPath(LESSON))
    with pytest.raises(CourseError, match="zip"):
        perform(site, {"action": "offer_update", "upload": "bm8gemlw"})
