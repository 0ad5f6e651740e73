"""A student in Chromium, at 1366 x 768. Set SCREENSHOT to a file name to keep a picture."""

import json
import os
import re
import zipfile
from pathlib import Path

import pytest
from playwright.sync_api import expect

from knncourse.student.workspace import Workspace
from tests.browsing import chromium, jupyter_server, needs_chromium, signed_in
from tests.catalogue import write_solved
from tests.conftest import knncourse
from tests.lab.screen import Lab
from tests.stored import stored_by_0_1_0

pytestmark = needs_chromium

RIGHT = "return np.linalg.norm(np.asarray(a, float) - np.asarray(b, float))"
WRONG = "return np.sum(np.subtract(a, b) ** 2) ** 1/2"
MINKOWSKI = "return {} * np.linalg.norm(np.asarray(a, float) - b, p)"
FIGURE = "explore(lambda p: f'it is {minkowski([0, 0], [3, 4], p):g}', p=slider([1, 2, np.inf]))"
CHECK = 'check("euclidean")'


def shorten(notebook, *extra):
    """Leave the first check, the question and the set-up, so that Run All is quick."""
    saved = json.loads(notebook.read_bytes())
    names = ("set_up", "euclidean", "units_question")
    cells = [
        c for c in saved["cells"] if c["metadata"].get("nbgrader", {}).get("grade_id") in names
    ]
    blank = {"cell_type": "code", "metadata": {}, "outputs": [], "execution_count": None}
    cells[2:2] = [blank | {"id": f"extra-{n}", "source": code} for n, code in enumerate(extra)]
    notebook.write_text(json.dumps(saved | {"cells": cells}))


def corrected_release(folder):
    """The zip of lesson 1, after the instructor has added the guide's example exercise."""
    course = stored_by_0_1_0("knn101", folder)
    guide = (Path(__file__).parents[2] / "docs/own-exercises.md").read_text("utf-8")
    (folder / "recall.py").write_text(re.search(r"```python\n(.*?)```", guide, re.S)[1], "utf-8")
    knncourse("class", "add", "1", folder / "recall.py", cwd=course)
    knncourse("class", "release", "1", cwd=course)
    return course / "zips" / "01_distances.zip"


@pytest.fixture(scope="module")
def browser():
    with chromium() as started:
        yield started


@pytest.fixture(scope="module")
def settings(tmp_path_factory):
    """So that no server reads or changes the layout of whoever runs the tests."""
    folder = tmp_path_factory.mktemp("jupyter")
    names = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR")
    return os.environ | {name: str(folder / name) for name in names}


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    made = Workspace(tmp_path_factory.mktemp("home").resolve() / "Année 1 #课程")
    made.fill_in()
    shorten(made.notebook(made.lessons[0]), FIGURE, "draw.unit_ball(minkowski, 2)")
    (made.root.parent / "other.py").write_text("x = 1\n")
    return made


@pytest.fixture(scope="module")
def lab(browser, workspace, settings):
    """Plain JupyterLab, as on a hub: under a prefix, with the workspace in a folder of its home."""
    with jupyter_server(["jupyterlab"], workspace.root.parent, settings, "/user/s001") as url:
        lab = Lab(signed_in(browser, url).new_page())
        lab.page.on("dialog", lambda leaving: leaving.accept())
        lab.page.goto(f"{url}/lab")
        lab.page.locator(".jp-DirListing-item", has_text="Année").dblclick()
        lab.page.get_by_role("tab", name="Course").click()
        lab.choose("euclidean")
        yield lab
        expect(lab.dialog).to_have_count(0)
        lab.page.close()


@pytest.fixture
def slow_disk(lab):
    """Saves take long enough for a cell that did not wait for them to run the old code."""

    def delay(route):
        if route.request.method == "PUT":
            lab.page.wait_for_timeout(300)
        route.continue_()

    lab.page.route(pattern := re.compile(r"api/contents/.*\.py(\?|$)"), delay)
    yield
    lab.page.unroute(pattern)


def test_every_way_of_running_uses_the_code_on_screen(lab, slow_disk):
    def shift_enter_twice():
        lab.run("begin(", "Shift+Enter")
        lab.page.keyboard.press("Shift+Enter", delay=150)

    ways = [
        lambda: lab.notebook.locator("[data-command='notebook:run-cell-and-select-next']").click(),
        lambda: lab.menu("Run", "Run All Cells"),
        lambda: lab.run(CHECK, "Alt+Enter"),
        shift_enter_twice,
    ]
    for number, way in enumerate(ways, 1):
        lab.write("euclidean", f"return {number}00.0")
        if number == 2:
            lab.cell(CHECK).locator(".jp-InputPrompt").click()
        way()
        expect(lab.cell(CHECK)).to_contain_text(f"{number}00.0")
    expect(lab.dialog).to_have_count(0)


def test_a_reload_keeps_work_and_shows_which_verdicts_are_old(lab, workspace):
    lab.write("euclidean", RIGHT)
    lab.press("Check")
    expect(lab.cell(CHECK)).to_contain_text("euclidean: passed")
    expect(lab.row("euclidean")).to_contain_text("5/5")

    lab.write("manhattan", "return 7")
    expect(lab.row("manhattan")).to_contain_text("?/5")
    lab.expect_stale(lab.cell(CHECK), False)
    lab.write("euclidean", WRONG)
    lab.expect_stale(lab.cell(CHECK))
    expect(lab.row("euclidean")).to_contain_text("?/5")

    lab.cell("YOUR ANSWER HERE").locator(".jp-MarkdownOutput").dblclick()
    expect(lab.notebook.locator(".cm-focused")).to_have_text("YOUR ANSWER HERE")
    lab.page.keyboard.type("add bad data")  # In Command mode, these keys add and delete cells.
    expect(lab.row("units_question")).to_have_attribute("title", "units_question: answered")
    expect(lab.page.locator(".lm-TabBar-tab.jp-mod-dirty")).to_have_count(0)
    lab.reload()
    expect(lab.cell("add bad data")).not_to_contain_text("YOUR")
    lab.expect_stale(lab.cell(CHECK))
    expect(lab.editor).to_contain_text(WRONG)


def test_sliders_work_or_say_how_to_wake_them(lab, slow_disk):
    lab.write("minkowski", MINKOWSKI.format(1))
    figure = lab.run("explore(lambda")
    expect(figure).to_contain_text("it is 7")
    lab.write("minkowski", MINKOWSKI.format(10))
    lab.cell("explore(lambda").get_by_title("Next p").click()
    expect(figure).to_contain_text("it is 50")

    expect(lab.page.locator(".lm-TabBar-tab.jp-mod-dirty")).to_have_count(0)
    lab.reload()
    expect(lab.cell("explore(lambda").locator("output")).to_have_text("p = 2")
    expect(figure).to_contain_text("it is 50")
    figure.get_by_role("slider").press("ArrowRight")
    expect(figure).to_contain_text("it is 40")

    lab.menu("Kernel", "Restart Kernel…")
    lab.dialog.get_by_role("button", name="Confirm Kernel Restart").click()
    expect(figure.get_by_role("slider")).to_be_disabled()
    expect(figure).to_contain_text("it is 40")
    lab.write("euclidean", "return 555.0")
    expect(lab.run(CHECK)).to_contain_text("555.0")  # With no need to run the first cell again.
    lab.cell("explore(lambda").get_by_role("button", name="Run them now").click()
    expect(figure).to_contain_text("it is 70")
    expect(figure.get_by_role("slider")).to_be_enabled()


def test_wrong_code_behind_a_picture_is_explained(lab):
    lab.write("minkowski", MINKOWSKI.format(1))
    expect(figure := lab.run("explore(lambda")).to_contain_text("it is 7")
    lab.write("minkowski", "while True: pass")
    lab.cell("explore(lambda").get_by_title("Next p").click()
    expect(figure).to_contain_text("Is there an endless loop?")
    lab.write("minkowski", "return 'text'")
    expect(picture := lab.run("draw.unit_ball")).to_contain_text("minkowski, which does not pass")
    expect(picture).not_to_contain_text("Traceback")


def test_a_marked_line_a_hint_and_a_reset(lab):
    lab.write("euclidean", "return undefined_name")
    lab.press("Check")
    marked = lab.editor.locator(".knn-marked")
    expect(marked).to_have_text("return undefined_name")
    lab.write("euclidean", WRONG)
    expect(marked).to_have_count(0)

    lab.press("Hint")
    expect(lab.panel).to_contain_text("Hint 1 of 3")
    lab.press("Reset")
    lab.dialog.get_by_role("button", name="Reset the exercise").click()
    expect(lab.editor).to_contain_text("Exercise euclidean: your code here")
    expect(lab.panel).to_contain_text("Your version is kept")


def test_a_file_outside_the_workspace_is_left_alone(lab, workspace):
    lab.page.get_by_role("tab", name="File Browser").click()
    lab.page.locator(".jp-BreadCrumbs-home").click()
    lab.page.locator(".jp-DirListing-item", has_text="other.py").dblclick()
    lab.page.locator(".cm-line", has_text="x = 1").click()
    lab.page.keyboard.type("0")
    lab.page.get_by_role("tab", name="Course").click()
    lab.write("euclidean", "return 777.0")
    expect(lab.run(CHECK)).to_contain_text("777.0")
    assert (workspace.root.parent / "other.py").read_text() == "x = 1\n"


def test_start_lands_in_the_lesson(browser, tmp_path, settings):
    with jupyter_server(["knncourse", "start", "my course"], tmp_path, settings) as url:
        profile = signed_in(browser, url)
        # What an old tab does to the saved layout, as soon as the new server is up.
        layout = {"data": {}, "metadata": {"id": "default"}}
        saved = profile.request.put(f"{url}/lab/api/workspaces/default?token=test", data=layout)
        assert saved.ok
        lab = Lab(page := profile.new_page())
        page.goto(f"{url}/lab")
        expect(lab.notebook.get_by_alt_text("The same star")).to_be_in_viewport()
        expect(lab.panel).to_be_visible()
        expect(lab.editor).to_contain_text("def euclidean")
        assert lab.notebook.bounding_box()["x"] + 450 < lab.editor.bounding_box()["x"]
        expect(page.get_by_text("Nbgrader")).to_have_count(0)
        expect(page.get_by_text("Validate", exact=True)).to_have_count(0)

        lab.write("manhattan", "# " + "x" * 73)
        heights = lab.editor.locator(".cm-line").evaluate_all("all => all.map(l => l.offsetHeight)")
        assert max(heights) < 2 * min(heights), "a line of 79 columns wraps"
        page.keyboard.press("Control+z")
        if screenshot := os.environ.get("SCREENSHOT"):
            lab.write(
                "manhattan", "return np.abs(np.asarray(a, float) - np.asarray(b, float)).sum()"
            )
            lab.press("Check")
            expect(lab.row("manhattan")).to_contain_text("5/5")
            lab.write("euclidean", "return np.sum((np.asarray(a, float) - b) ** 2) ** 1/2")
            lab.press("Check")
            expect(lab.editor.locator(".knn-marked")).to_be_visible()
            page.wait_for_timeout(2000)
            lab.run(CHECK, "Escape").evaluate("cell => cell.scrollIntoView({block: 'start'})")
            page.mouse.move(0, 0)
            page.wait_for_timeout(3000)
            page.screenshot(path=screenshot)

        lab.press("Next lesson")
        expect(lab.notebook).to_contain_text("2. The linear scan")
        expect(lab.editor).to_contain_text("def scan_one")
        assert lab.notebook.bounding_box()["x"] + 450 < lab.editor.bounding_box()["x"]
        page.close()


@pytest.mark.skipif(os.name == "nt", reason="nbgrader has no exchange on Windows")
def test_handing_in_and_updating(browser, tmp_path, settings):
    assignment = Workspace(stored_by_0_1_0("01_distances", tmp_path))
    write_solved(assignment.root)
    assignment.reset("euclidean")
    shorten(assignment.notebook(assignment.assignment))
    (exchange := tmp_path / "exchange").mkdir()
    config = assignment.root.parent / "nbgrader_config.py"
    config.write_text(f"c.Exchange.root = {str(exchange)!r}\nc.Exchange.cache = {str(exchange)!r}")
    with jupyter_server(["knncourse", "start"], assignment.root, settings) as url:
        lab = Lab(page := signed_in(browser, url).new_page())
        page.goto(f"{url}/lab")
        expect(lab.panel).to_contain_text("31 of 36")
        lab.press("Hand in")
        expect(lab.dialog).to_contain_text("Your code scores 31 of 36")
        lab.dialog.get_by_role("button", name="Open the Assignments tab").click()
        expect(page.get_by_text("Released assignments")).to_be_visible()
        reply = page.request.post(
            f"{url}/assignments/validate?token=test&path=01_distances/01_distances.ipynb"
        )
        (failed,) = reply.json()["value"]["failed"]
        assert "euclidean: not started. 0 of 5 points" in failed["raw_error"]
        assert "your code scores 31 of 36" in failed["raw_error"]

        config.unlink()
        lab.press("Hand in")
        with page.expect_download() as download:
            lab.dialog.get_by_role("button", name="Download the zip").click()
        assert "knnlib/distances.py" in zipfile.ZipFile(download.value.path()).namelist()

        with page.expect_file_chooser() as chooser:
            lab.press("Update from a zip")
        chooser.value.set_files(corrected_release(tmp_path))
        lab.dialog.get_by_role("button", name="Update now").click()
        lab.dialog.get_by_role("button", name="Close").click()
        expect(lab.row("recall")).to_contain_text("0/6")
        lab.choose("recall")
        expect(lab.editor).to_contain_text("def recall")
        expect(lab.notebook).to_contain_text('check("recall")')
        page.close()
