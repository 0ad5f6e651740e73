"""A class on a real JupyterHub, in the browser. `.ci/hub` sets the hub up and runs this.

Set SCREENSHOTS to a folder to keep pictures.
"""

import json
import os
import re
import time
from contextlib import suppress
from pathlib import Path
from urllib.request import urlopen

import pytest
from playwright.sync_api import expect

from tests.browsing import chromium
from tests.lab.screen import Lab

PAGE = (Path(__file__).parents[1] / "docs/jupyterhub.md").read_text("utf-8")
HUB = re.search(r'public_url = "(.*?)"', PAGE)[1]
PASSWORD = os.environ.get("KNNCOURSE_HUB_PASSWORD")
PATIENCE = 120_000
LESSON = "01_distances"
WORK = {
    "s001": ("return np.linalg.norm(np.asarray(a, float) - np.asarray(b, float))", "Grams win."),
    "s002": ("return np.sum(np.subtract(a, b) ** 2) ** 1/2", "Metres matter."),
}

pytestmark = [pytest.mark.system, pytest.mark.skipif(not PASSWORD, reason="run .ci/hub")]


class Person(Lab):
    def __init__(self, browser, name):
        profile = browser.new_context(viewport={"width": 1366, "height": 768})
        profile.set_default_timeout(PATIENCE)
        super().__init__(page := profile.new_page())
        self.name, self.printed = name, ""
        page.on("websocket", self._listen)
        page.goto(HUB)
        page.get_by_label("Username").fill(name)
        page.get_by_label("Password").fill(PASSWORD)
        page.get_by_role("button", name="Sign in").click()
        page.locator(".jp-Launcher").wait_for()
        expect(page.locator("#jupyterlab-splash")).to_have_count(0)

    def _listen(self, socket):
        """A terminal is drawn as a picture, so its text is read on the way there."""

        def keep(frame):
            kind, text, *_ = json.loads(frame)
            self.printed += text if kind == "stdout" else ""

        if "/terminals/" in socket.url:
            socket.on("framereceived", keep)

    def open_terminal(self):
        self.menu("File", "New Launcher")
        self.page.locator(".jp-LauncherCard:visible", has_text="Terminal").click()
        self.wait_for(r"\$ ")

    def enter(self, command):
        self.printed = ""
        self.page.locator(".jp-Terminal").click()
        self.page.keyboard.insert_text(f'{command}; echo "exit $?"')
        self.page.keyboard.press("Enter")

    def wait_for(self, pattern):
        for _ in range(PATIENCE // 100):
            if found := re.search(pattern, self.printed):
                return found
            self.page.wait_for_timeout(100)
        raise TimeoutError(self.printed)

    def shell(self, command, status=0):
        self.enter(command)
        assert int(self.wait_for(r"exit (\d+)")[1]) == status, self.printed
        return self.printed

    def picture(self, title, page=None):
        if folder := os.environ.get("SCREENSHOTS"):
            (page or self.page).screenshot(path=Path(folder, f"{self.name}-{title}.png"))


def command_to(purpose):
    """From the page's table for the instructor."""
    return re.search(rf"^\| \[?{purpose}.*?\| `(.*?)`", PAGE, re.M)[1]


@pytest.fixture
def sign_in():
    for _ in range(PATIENCE // 500):
        with suppress(OSError), urlopen(f"{HUB}/hub/health"):
            break
        time.sleep(0.5)
    people = []

    def person(name):
        people.append(Person(browser, name))
        return people[-1]

    expect.set_options(timeout=PATIENCE)
    with chromium() as browser:
        yield person
        for each in people:
            each.picture("last")


def test_from_release_to_feedback(sign_in):
    teacher = sign_in("teacher")
    teacher.open_terminal()
    teacher.shell("cd ~/knn101")
    teacher.shell(command_to("Release"))

    one, two = students = [sign_in(name) for name in WORK]
    for student in students:
        fetch(student)
        work(student, *WORK[student.name])
        hand_in(student)

    teacher.shell(command_to("Collect"))
    teacher.shell(command_to("Grade"))
    mark(teacher, strangers=students)
    assert "Released 2" in teacher.shell(command_to("Send"))
    teacher.picture("terminal")
    with teacher.page.context.new_page() as formgrader:
        formgrader.goto(f"{HUB}/user/teacher/formgrader")
        expect(formgrader.locator("td.num-submissions")).to_have_text("2")
        teacher.picture("formgrader", formgrader)

    for student, other in (one, two), (two, one):
        feedback = read_feedback(student)
        expect(feedback).to_contain_text(f"A comment on: {WORK[student.name][1]}")
        expect(feedback).to_contain_text(f"Total {8 if student is one else 3} of 39")
        expect(feedback).not_to_contain_text(WORK[other.name][1])
        student.picture("feedback")
    correct(teacher, one)
    expect_kept_apart(one, two, teacher)


def fetch(student):
    page = student.page
    page.locator(".lm-MenuBar-item", has_text="Nbgrader").click()
    expect(page.locator(".lm-Menu-itemLabel:visible")).to_have_text(["Assignment List"])
    page.get_by_role("menuitem", name="Assignment List").click()
    page.get_by_role("button", name="Fetch", exact=True).click()
    page.locator("#fetched_assignments_list").get_by_text(LESSON, exact=True).first.click()
    student.picture("fetched")
    page.locator("#fetched_assignments_list .list_item .list_item").get_by_text(LESSON).click()
    page.get_by_role("tab", name="Course").click()
    expect(page.get_by_role("tab", name="Create Assignment")).to_have_count(0)


def work(student, code, answer):
    student.write("euclidean", code)
    student.press("Check")
    expect(student.cell('check("euclidean")')).to_contain_text("of 5 points")
    student.picture("check")
    student.row("units_question").click()
    expect(student.notebook.locator(".cm-focused")).to_have_text("YOUR ANSWER HERE")
    student.page.keyboard.type(answer)


def hand_in(student):
    student.press("Hand in")
    expect(student.dialog).to_contain_text("Your code scores")
    student.picture("hand-in")
    student.dialog.get_by_role("button", name="Open the Assignments tab").click()
    student.page.get_by_role("button", name="Submit", exact=True).click()
    expect(student.page.locator("#submitted_assignments_list")).to_contain_text(LESSON)
    student.picture("submitted")


def mark(teacher, strangers):
    teacher.enter(command_to("Mark"))
    address = teacher.wait_for(r"Mark at (\S+)\s")[1]
    assert address.startswith(f"{HUB}/user/teacher/")
    for student in strangers:
        assert student.page.request.get(address).status == 403
    page = teacher.page.context.new_page()
    page.goto(address)
    for _ in WORK:
        page.keyboard.press("a")
        page.locator("#comment").fill(f"A comment on: {page.inner_text('#answer').strip()}")
        teacher.picture("marking", page)
        page.locator("#next").click()
    expect(page.locator("#status")).to_have_text("Saved")
    page.close()
    teacher.page.locator(".jp-Terminal").click()
    teacher.page.keyboard.press("Control+c")
    teacher.wait_for(r"(?s)marked: 2 of 2.*exit 0")


def read_feedback(student):
    page = student.page
    page.get_by_role("button", name="Fetch Feedback").click()
    page.get_by_text("view feedback").click()
    page.locator(".jp-DirListing-item", has_text=f"{LESSON}.html").dblclick()
    return page.frame_locator(".jp-HTMLViewer iframe").locator("body")


def correct(teacher, student):
    teacher.shell(f"sed -i 's/straight-line/corrected/' source/{LESSON}/knnlib/distances.py")
    teacher.shell(command_to("Correct"))
    student.page.get_by_role("tab", name="Course").click()
    student.press("Update")
    student.picture("update")
    student.dialog.get_by_role("button", name="Update now").click()
    student.dialog.get_by_role("button", name="Close").click()
    student.choose("euclidean")
    expect(student.editor).to_contain_text("the corrected distance")
    expect(student.editor).to_contain_text(WORK[student.name][0])


def expect_kept_apart(student, other, teacher):
    def status(person, path):
        cookies = person.page.context.cookies(f"{HUB}/user/{person.name}/")
        (xsrf,) = (each["value"] for each in cookies if each["name"] == "_xsrf")
        reply = person.page.request.get(f"{HUB}/user/{path}?_xsrf={xsrf}", max_redirects=0)
        return reply.status

    for owner in other, teacher:
        assert status(owner, f"{owner.name}/api/contents") == 200
        assert status(student, f"{owner.name}/api/contents") == 403
    assert status(teacher, "teacher/formgrader/api/assignments") == 200
    assert status(student, f"{student.name}/formgrader/api/assignments") == 404

    student.open_terminal()
    exchange = "/srv/knncourse/exchange/knn101"
    for folder in (
        f"~{other.name}",
        "~teacher/knn101",
        f"{exchange}/inbound",
        f"{exchange}/feedback",
    ):
        assert "Permission denied" in student.shell(f"ls {folder}", status=2)
