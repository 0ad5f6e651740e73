"""JupyterLab as a student sees it, and what they do there."""

from playwright.sync_api import expect

_IN_FRONT = ":not(.lm-mod-hidden, [style*='content-visibility: hidden'])"


class Lab:
    def __init__(self, page):
        self.page = page
        self.panel = page.locator("#knn-panel")
        self.notebook = page.locator(f".jp-NotebookPanel{_IN_FRONT}")
        self.editor = page.locator(f".jp-Document{_IN_FRONT} .jp-FileEditor")
        self.dialog = page.locator(".jp-Dialog")

    def row(self, name):
        return self.panel.locator(f".knn-row[data-name='{name}']")

    def press(self, label):
        self.panel.get_by_role("button", name=label, exact=True).click()
        expect(self.panel).not_to_contain_class("knn-busy")

    def choose(self, exercise):
        """Returns once the cursor is at the end of the function."""
        self.row(exercise).click()
        expect(self.panel).not_to_contain_class("knn-busy")
        expect(self.editor.locator(".cm-focused")).to_be_visible()

    def write(self, exercise, line):
        """Replace the last line of a function, and do not save."""
        self.choose(exercise)
        self.page.keyboard.press("Shift+Home")
        self.page.keyboard.insert_text(line)

    def cell(self, code):
        """Scroll to a cell. The notebook draws only what is in view."""
        source = self.page.locator(".jp-InputArea", has_text=code)
        found = self.notebook.locator(".jp-Cell", has=source).first
        scroller = self.notebook.locator(".jp-WindowedPanel-outer")
        for turn in range(400):
            if found.is_visible():
                break
            scroller.evaluate(_SCROLL, turn == 0)
        found.evaluate("element => element.scrollIntoView({block: 'start'})")
        return found

    def run(self, code, keys="Control+Enter"):
        cell = self.cell(code)
        cell.locator(".jp-InputPrompt").click()
        self.page.keyboard.press(keys)
        return cell

    def menu(self, title, item):
        self.page.locator(".lm-MenuBar-item", has_text=title).click()
        self.page.locator(".lm-Menu-itemLabel").get_by_text(item, exact=True).click()

    def expect_stale(self, cell, is_stale=True):
        content = cell.locator(".knn-stamped > *").first
        expect(content).to_have_css("opacity", "0.5" if is_stale else "1")

    def reload(self):
        self.page.reload()
        expect(self.page.locator("#jupyterlab-splash")).to_have_count(0)
        expect(self.panel).to_contain_text("Your code")
        expect(self.editor).to_be_visible()


_SCROLL = """(element, isFirst) => {
    const isAtEnd = element.scrollTop + element.clientHeight >= element.scrollHeight - 2;
    element.scrollTop = isFirst || isAtEnd ? 0 : element.scrollTop + 900;
    return new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)));
}"""
