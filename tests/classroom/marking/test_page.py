import http.client
import threading
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright

from knncourse.classroom.marking import command
from knncourse.classroom.marking.server import MarkingServer
from tests.browsing import CHROMIUM, needs_chromium
from tests.classroom.conftest import (
    LESSON,
    answered,
    exported,
    feedback,
    grade,
    hand_in,
    mark_by_hand,
    standings,
)
from tests.classroom.marking.conftest import QUESTION


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def window(browser):
    """What is left for a page on a screen of 1366 by 768."""
    with browser.new_context(viewport={"width": 1366, "height": 640}) as context:
        yield context


@contextmanager
def serving(course, port=0):
    with MarkingServer(course, LESSON, shows_names=False, port=port) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        try:
            yield server
        finally:
            server.shutdown()


def opened(window, url):
    page = window.new_page()
    page.goto(url)
    return page


def turn_to(page, words):
    for key in ("ArrowLeft", "ArrowLeft", "ArrowRight", "ArrowRight"):
        if words not in page.inner_text("#answer"):
            page.keyboard.press(key)
    expect(page.locator("#answer")).to_contain_text(words)


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def marks(course):
    return {student: each.marks[QUESTION] for student, each in standings(course).items()}


@needs_chromium
def test_marking_by_keys_and_by_mouse_reaches_the_feedback_and_the_export(graded, window):
    requests = []
    window.on("request", lambda request: requests.append(request.url))
    with serving(graded) as server:
        page = opened(window, server.url)
        turn_to(page, "Weight, as")
        expect(page.locator("#answer mfrac")).to_be_visible()
        assert page.evaluate("document.querySelector('#answer img').naturalWidth") == 1
        for part in ("#question", "#answer", "#criteria", "#comment", "#next", "#model"):
            expect(page.locator(part)).to_be_in_viewport(ratio=0.99)
        assert "Student One" not in page.inner_text("body")
        press(page, "n")
        expect(page.locator("#who")).to_contain_text("Student One")
        press(page, "1", "3", "c")
        page.keyboard.type("Say 1 *why*.")
        press(page, "Enter")

        turn_to(page, "<b>Height</b>")
        assert page.locator("#answer b, #answer img").count() == 0
        press(page, "0", "q", "+", "Enter")

        expect(page.locator("#answer")).to_contain_text("We think")
        page.click("#all")
        page.click("#criteria button >> nth=1")
        press(page, "Enter")
        expect(page.locator("#count")).to_contain_text("All marked")
        expect(page.locator("#status")).to_have_text("Saved")
        assert page.title() != "ran"
        assert set(requests) == {server.url}

        page.reload()
        turn_to(page, "Weight, as")
        expect(page.locator("#criteria [aria-pressed=true]")).to_have_count(2)
    assert marks(graded) == {"s001": 2, "s002": 0.5, "s003": 2, "s004": 2, "s005": 0}
    for student in ("s001", "s002"):
        assert "Say 1 <em>why</em>." in feedback(graded, student)
    assert "in millimetres height decides" in feedback(graded, "s001")
    assert [row[QUESTION] for row in exported(graded)] == ["2", "0.5", "2", "2", "0"]


@needs_chromium
def test_marks_given_while_the_command_is_stopped_arrive_when_it_runs_again(graded, window):
    with serving(graded, port=None) as server:
        page = opened(window, server.url)
    turn_to(page, "Weight, as")
    press(page, "a")
    expect(page.locator("#notice")).to_contain_text("has stopped")
    page.close()
    with serving(graded, port=None) as server:
        page = opened(window, server.url)
        expect(page.locator("#count")).to_have_text("1 of 3 marked")
        expect(page.locator("#status")).to_have_text("Saved")
    assert marks(graded)["s001"] == 3


@needs_chromium
def test_a_changed_answer_and_somebody_elses_mark_are_shown(graded, window):
    mark_by_hand(graded, "s002", QUESTION, 1)
    hand_in(graded, "s002", notebook=answered(graded, "On second thoughts."))
    grade(graded)
    with serving(graded) as server:
        page = opened(window, server.url)
        turn_to(page, "On second thoughts")
        expect(page.locator("#warning")).to_contain_text("has changed")
        press(page, "Enter")
        mark_by_hand(graded, "s001", QUESTION, 2)
        turn_to(page, "Weight, as")
        press(page, "a")
        expect(page.locator("#notice")).to_contain_text("Somebody else has given it 2")
    assert marks(graded)["s001"] == 2
    assert not standings(graded)["s002"].items[QUESTION].is_for_earlier_work


@needs_chromium
def test_assistants_mark_offline_and_lose_nothing_with_a_tab(graded, window, tmp_path):
    window.set_offline(True)
    files = []
    for file in command.split(graded, LESSON, 2, shows_names=False):
        page = opened(window, file.as_uri())
        press(page, "2", "Enter", "0", "2", "c")
        page.keyboard.type("Half a sent")
        page.close()
        page = opened(window, file.as_uri())
        expect(page.locator("#count")).to_contain_text("All marked")
        with page.expect_download() as download:
            page.click("#download")
        files.append(tmp_path / download.value.suggested_filename)
        download.value.save_as(files[-1])
    assert command.take_in(graded, LESSON, files, overwrite=False)
    assert marks(graded) == {"s001": 1, "s002": 1, "s003": 1, "s004": 1, "s005": 0}
    assert any("Half a sent" in feedback(graded, student) for student in marks(graded))


@pytest.mark.parametrize("method", ["GET", "POST"])
def test_the_server_is_on_loopback_and_wants_its_token(graded_once, method):
    with serving(graded_once) as server:
        assert server.server_address[0] == "127.0.0.1"
        for path in ("/", "/?key=wrong"):
            connection = http.client.HTTPConnection(*server.server_address)
            connection.request(method, path)
            assert connection.getresponse().status == 403
            connection.close()
