"""The course under nbgrader's own commands."""

import csv
import json
import os

from playwright.sync_api import expect

from knncourse.classroom.gradebook import open_gradebook
from knncourse.classroom.release.points import reweigh
from tests.browsing import jupyter_page, needs_chromium
from tests.catalogue import write_solved, write_stubs, wrong
from tests.classroom import STOCK_EXECUTE
from tests.classroom.conftest import (
    FULL,
    LESSON,
    NOTEBOOK,
    answered,
    code_marks,
    grade,
    hand_in,
    needs_linux,
    standings,
)
from tests.conftest import run_module

WRAPS = wrong("manhattan", "", "return np.abs(np.subtract(a, b)).sum()")


@needs_linux
def test_three_ways_of_grading_agree(course):
    reweigh(course, LESSON, "manhattan", 1 / 3)
    hand_in(course, "right")
    hand_in(course, "wrong", WRAPS, wrong("standardize", "", "return train, other"))
    write_stubs(hand_in(course, "untouched"))
    expected = {
        "right": FULL | {"manhattan": 1 / 3},
        "untouched": dict.fromkeys(FULL, 0),
        "wrong": FULL | {"manhattan": 0.2667, "standardize": 0},
    }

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
        if screenshot := os.environ.get("SCREENSHOT"):
            page.locator("input#manhattan").evaluate("element => element.scrollIntoView()")
            page.screenshot(path=screenshot)

    nbgrader("generate_feedback")
    nbgrader("release_feedback")
    nbgrader("fetch_feedback", home)
    (page,) = home.glob("01_distances/feedback/*/01_distances.html")
    assert "small integers wrap around" in page.read_text("utf-8")
    assert course.seed not in page.read_text("utf-8")
    nbgrader("export")
    with (course.root / "grades.csv").open() as stream:
        assert float(next(csv.DictReader(stream))["score"]) == sum(FULL.values()) - 1 + 2
