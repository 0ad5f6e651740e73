"""A newcomer's first minutes, in Chromium. Set SCREENSHOT to a file name to keep a picture."""

import os

from playwright.sync_api import expect

from tests.browsing import jupyter_page, needs_chromium

MINKOWSKI = "return np.linalg.norm(np.asarray(a, float) - b, p)"
DIFFERENCE = "np.asarray(a, float) - np.asarray(b, float)"


class Lab:
    def __init__(self, page):
        self.page = page
        self.notebook = page.locator(".jp-NotebookPanel")
        self.editor = page.locator(".jp-FileEditor")
        self.unsaved_module = page.locator(".lm-TabBar-tab.jp-mod-dirty", has_text=".py")

    def scroll_to(self, pane, scroller, target):
        """Both panes draw only what is in view."""
        if not target.first.is_visible():
            pane.locator(scroller).evaluate("element => element.scrollTop = 0")
        for _ in range(200):
            self.page.wait_for_timeout(50)
            if target.first.is_visible():
                break
            pane.locator(scroller).evaluate("element => element.scrollBy(0, 400)")
        target.first.evaluate("element => element.scrollIntoView({block: 'center'})")
        return target.first

    def run(self, code):
        cells = self.notebook.locator(
            ".jp-CodeCell", has=self.page.locator(".cm-content", has_text=code)
        )
        cell = self.scroll_to(self.notebook, ".jp-WindowedPanel-outer", cells)
        cell.locator(".jp-InputPrompt").click()
        self.page.keyboard.press("Control+Enter")
        return cell

    def replace_line(self, containing, code):
        self.scroll_to(
            self.editor, ".cm-scroller", self.editor.locator(".cm-line", has_text=containing)
        ).click()
        for key in ("End", "Shift+Home"):
            self.page.keyboard.press(key)
        self.page.keyboard.insert_text(code)
        expect(self.unsaved_module).to_be_visible()

    def save(self):
        self.page.keyboard.press("Control+s")
        expect(self.unsaved_module).to_be_hidden()


@needs_chromium
def test_first_minutes(tmp_path):
    with jupyter_page(["knncourse", "start", "my course"], cwd=tmp_path) as page:
        lab = Lab(page)
        expect(lab.notebook.get_by_alt_text("The same star")).to_be_in_viewport()
        expect(lab.editor).to_contain_text("def euclidean")
        assert lab.notebook.bounding_box()["x"] + 500 < lab.editor.bounding_box()["x"]
        expect(page.get_by_text("| Idle")).to_be_visible()
        expect(page.get_by_text("Nbgrader")).to_have_count(0)
        expect(page.get_by_text("Validate", exact=True)).to_have_count(0)
        expect(page.locator("[title*='Create Assignment' i]")).to_have_count(0)

        lab.run("begin(")
        expect(lab.run('check("euclidean")')).to_contain_text("not started")
        lab.replace_line("Exercise euclidean", "return np.sum(np.subtract(a, b) ** 2) ** 1/2")
        lab.save()
        cell = lab.run('check("euclidean")')
        expect(cell).to_contain_text("Likely mistake: division in place of a root")
        expect(cell.get_by_alt_text("The point b is")).to_be_visible()
        if screenshot := os.environ.get("SCREENSHOT"):
            cell.evaluate("element => element.scrollIntoView({block: 'center'})")
            page.wait_for_timeout(500)
            page.screenshot(path=screenshot)
        # From here on the student forgets to save, and running a cell does it for them.
        lab.replace_line("** 1/2", f"return np.linalg.norm({DIFFERENCE})")
        expect(lab.run('check("euclidean")')).to_contain_text("euclidean: passed")

        expect(lab.run("draw.unit_ball")).to_contain_text("waits for the exercise minkowski")
        lab.replace_line("Exercise minkowski", MINKOWSKI)
        cell = lab.run("draw.unit_ball")
        expect(cell.get_by_alt_text("p = 1.5,")).to_be_visible()
        cell.locator(".noUi-handle").press("ArrowRight")
        expect(cell.get_by_alt_text("for p = 2,")).to_be_visible()
        cell.get_by_title("Next p").click()
        expect(cell.get_by_alt_text("for p = 3,")).to_be_visible()
