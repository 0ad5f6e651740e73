"""The course under nbgrader's own commands."""

import csv
import json
import os

import nbformat
import pytest
from nbformat import v4
from nbgrader.apps import NbGraderAPI
from playwright.sync_api import expect

from knncourse.classroom.gradebook import configuration, open_gradebook
from knncourse.classroom.release.points import reweigh
from tests.browsing import jupyter_page, needs_chromium
from tests.catalogue import write_solved, wrong
from tests.classroom import STOCK_EXECUTE
from tests.classroom.conftest import (
    FULL,
    LESSON,
    NOTEBOOK,
    TOTAL,
    WRAPS,
    answered,
    code_marks,
    feedback,
    grade,
    hand_in,
    mark_by_hand,
    needs_linux,
    standings,
)
from tests.conftest import run_module
from tests.killing import contents


@needs_linux
def test_three_ways_of_grading_agree(course):
    reweigh(course, LESSON, "manhattan", 1 / 3)
    reweigh(course, LESSON, "euclidean", 1 / 3)
    work = hand_in(course, "mixed", WRAPS, wrong("standardize", "", "raise NotImplementedError"))
    (work / NOTEBOOK).rename(work / "final (2).ipynb")
    expected = {"mixed": FULL | {"euclidean": 1 / 3, "manhattan": 0.2667, "standardize": 0}}

    def marks_then_forget():
        marks = {student: code_marks(standing) for student, standing in standings(course).items()}
        with open_gradebook(course) as gradebook:
            for student in marks:
                gradebook.remove_submission(LESSON.name, student)
        return marks

    grade(course)
    assert marks_then_forget() == expected
    for flags in ([], STOCK_EXECUTE):
        run_module("nbgrader", "autograde", LESSON.name, "--force", *flags, cwd=course.root)
        assert marks_then_forget() == expected
        assert list(contents(course.autograded("mixed", LESSON))) == [NOTEBOOK]


@needs_linux
@needs_chromium
def test_the_whole_round(course, tmp_path):
    (exchange := tmp_path / "exchange").mkdir()
    exchange.chmod(0o777)
    (home := tmp_path / "home").mkdir()
    settings = (
        f"c.Exchange.root = {str(exchange)!r}\nc.Exchange.cache = {str(tmp_path / 'cache')!r}\n"
    )
    with (course.root / "nbgrader_config.py").open("a") as config:
        config.write(settings)
    (home / "nbgrader_config.py").write_text(settings + "c.CourseDirectory.course_id = 'knn101'\n")

    def nbgrader(command, cwd=course.root):
        run_module("nbgrader", command, *[LESSON.name] * (command != "export"), cwd=cwd)

    nbgrader("release_assignment")
    nbgrader("fetch_assignment", home)
    write_solved(home / LESSON.name, WRAPS)
    answer = "Weight. <script>document.title = 'owned'</script>"
    (home / LESSON.name / NOTEBOOK).write_text(json.dumps(answered(course, answer)))
    nbgrader("submit", home)
    nbgrader("collect")
    nbgrader("autograde")

    (student,) = course.students_who_submitted(LESSON)
    with open_gradebook(course) as gradebook:
        submission = gradebook.find_submission_notebook(LESSON.name, LESSON.name, student).id
    with jupyter_page(["jupyterlab"], course.root, f"formgrader/submissions/{submission}") as page:
        expect(page.get_by_text("Likely mistake: small integers wrap around")).to_be_visible()
        expect(page.locator("details[open]", has_text="np.subtract(a, b)")).to_be_visible()
        expect(page.get_by_text(answer)).to_be_visible()
        expect(page.locator("input#manhattan")).to_have_attribute("placeholder", "4")
        with page.expect_response(lambda response: response.request.method == "PUT"):
            page.locator("input#units_question").fill("2")
            page.keyboard.press("Tab")
        assert page.title() != "owned"
        page.reload()
        if screenshot := os.environ.get("SCREENSHOT"):
            page.locator("input#manhattan").evaluate("element => element.scrollIntoView()")
            page.screenshot(path=screenshot)

    assert f"{TOTAL - 1 + 2} of" in feedback(course, student)

    nbgrader("generate_feedback")
    nbgrader("release_feedback")
    nbgrader("fetch_feedback", home)
    (page,) = home.glob("01_distances/feedback/*/01_distances.html")
    assert "small integers wrap around" in page.read_text("utf-8")
    assert course.seed not in page.read_text("utf-8")
    nbgrader("export")
    with (course.root / "grades.csv").open() as stream:
        assert float(next(csv.DictReader(stream))["score"]) == sum(FULL.values()) - 1 + 2


@pytest.fixture
def formgrader(graded, monkeypatch):
    """What formgrader's lists and buttons call."""
    monkeypatch.chdir(graded.root)
    return NbGraderAPI(config=configuration(graded))


def test_formgrader_shows_the_exported_scores_and_the_names(graded, formgrader):
    mark_by_hand(graded, "s002", "units_question", 3)
    name = LESSON.name
    for rows in (
        formgrader.get_submissions(name),
        formgrader.get_notebook_submissions(name, name),
        formgrader.get_student_submissions("s002")[:1],
        formgrader.get_student_notebook_submissions("s002", name),
    ):
        (late,) = (row for row in rows if row["student"] == "s002")
        assert (late["last_name"], late["first_name"], late["score"]) == ("Núñez", "José", 0)
    assert formgrader.generate_feedback(name)["success"]
    assert {row["id"]: row["score"] for row in formgrader.get_students()}["s002"] == 0


@needs_linux
def test_formgraders_buttons_do_what_the_course_does(graded, formgrader):
    mark_by_hand(graded, "s001", "units_question", 2)
    assert formgrader.autograde(LESSON.name, "s001")["success"]
    assert standings(graded)["s001"].flags == []
    page = feedback(graded, "s001")
    assert formgrader.generate_feedback(LESSON.name, "s001")["success"]
    assert feedback(graded, "s001") == page
    assert set(contents(graded.feedback("s001", LESSON))) == {"01_distances.html", "timestamp.txt"}

    hand_in(graded, "s001", notebook=answered(graded, "A new answer."))
    assert formgrader.autograde(LESSON.name, "s001", force=False)["success"]
    assert "earlier version" in standings(graded)["s001"].flags[0]
    (hand_in(graded, "s004") / NOTEBOOK).unlink()
    assert formgrader.autograde(LESSON.name, "s004")["success"]
    assert code_marks(standings(graded)["s004"]) == FULL


def test_an_ordinary_assignment_works_and_no_grade_is_exported_as_zero(graded):
    def cell(name, source, **kinds):
        marking = {"grade": False, "solution": False, "locked": False, "schema_version": 3}
        return v4.new_code_cell(source, metadata={"nbgrader": marking | kinds | {"grade_id": name}})

    def write(folder, answer):
        cells = [cell("a", answer, solution=True), cell("t", "assert x", grade=True, points=2)]
        kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
        (graded.root / folder).mkdir(parents=True)
        notebook = v4.new_notebook(cells=cells, metadata={"kernelspec": kernel})
        nbformat.write(notebook, graded.root / folder / "sheet.ipynb")

    # It is called as lesson 1 can be, and is no lesson all the same.
    write("source/1", "### BEGIN SOLUTION\nx = 1\n### END SOLUTION")
    write("submitted/s001/1", "x = 2")
    for command in ("generate_assignment", "autograde", "generate_feedback"):
        run_module("nbgrader", command, "1", cwd=graded.root)
    assert "Score: 2.0 / 2.0" in (graded.root / "feedback/s001/1/sheet.html").read_text("utf-8")

    mark_by_hand(graded, "s002", "units_question", 3)
    run_module("nbgrader", "export", cwd=graded.root)
    with (graded.root / "grades.csv").open(encoding="utf-8") as stream:
        rows = list(csv.DictReader(stream))
    assert {
        (row["assignment"], row["student_id"]): row["score"] for row in rows if row["score"]
    } == {
        ("1", "s001"): "2",
        (LESSON.name, "s002"): "0",
        (LESSON.name, "s003"): f"{standings(graded)['s003'].total():g}",
    }
    assert len(rows) == 9
