"""The feedback and the report: what they say, and that they agree with the export."""

import json
import re
from dataclasses import replace
from datetime import timedelta
from urllib.parse import unquote

import pytest
from bs4 import BeautifulSoup

from knncourse.classroom import schedule
from knncourse.classroom.assessments.answers import recover_answers
from knncourse.classroom.assessments.submission import Submission
from knncourse.classroom.gradebook import open_gradebook
from knncourse.classroom.pages.listings import excerpt
from knncourse.classroom.pages.refresh import refresh
from knncourse.classroom.release.points import reweigh
from knncourse.classroom.report.flags import dismiss
from knncourse.classroom.report.page import write_report
from knncourse.classroom.rubrics.ticks import write_ticks
from knncourse.classroom.times import duration
from knncourse.errors import CourseError
from tests.catalogue import wrong
from tests.classroom.conftest import (
    FULL,
    LESSON,
    NOTEBOOK,
    TOTAL,
    answered,
    exported,
    feedback,
    grade,
    hand_in,
    mark_by_hand,
    standings,
)
from tests.killing import contents


def words(html):
    return " ".join(BeautifulSoup(str(html), "html.parser").get_text().split())


def report(course):
    write_report(course, [LESSON], file := course.root.parent / "the report.html")
    return BeautifulSoup(file.read_text("utf-8"), "html.parser")


def section(course, heading):
    table = report(course).find("h3", string=re.compile(heading)).find_next_sibling()
    return [words(row) for row in table.find_all("tr") if row.td]


def test_lateness_is_explained_and_an_extension_reaches_every_page(graded):
    graded.set_zone("Europe/Paris")
    mark_by_hand(graded, "s002", "units_question", 3)
    refresh(graded, LESSON)
    page = words(feedback(graded, "s002"))
    assert "Feedback for José Núñez" in page
    assert "due at 2020-02-01 11:00 CET" in page
    assert "handed in at 2020-02-01 13:00 CET, 2 hours late" in page
    assert f"Total 0 of {TOTAL + 3}" in page
    assert any("all its marks" in row and "José" in row for row in section(graded, "Needs a look"))

    schedule.extend(graded, LESSON, "s002", 1)
    page = words(feedback(graded, "s002"))
    assert f"Total {TOTAL + 3} of" in page
    assert "with your extension of 1 day" in page
    assert exported(graded)[1]["score"] == str(TOTAL + 3)
    assert section(graded, "Every student")[-1].endswith(f"{TOTAL + 3} Extension of 1 day.")
    assert "José" not in str(section(graded, "Needs a look"))


def test_marks_by_hand_are_explained(graded):
    mark_by_hand(graded, "s003", "minkowski", 3)
    mark_by_hand(graded, "s001", "units_question", 1.5, "**Good**, but $x^2$ <b>matters</b>")
    write_ticks(graded, LESSON, "s001", "units_question", 0.5, {"Says why": True, "Sums": False})
    refresh(graded, LESSON)
    page = words(feedback(graded, "s003"))
    assert "raised this mark by hand from 0 to 3" in page
    assert set(re.findall(rf"minkowski\D{{0,20}}(\d+) of {FULL['minkowski']}", page)) == {"3"}
    assert "You gave no answer." in page
    html = feedback(graded, "s001")
    assert all(each in html for each in ("<strong>Good</strong>", "<math", "&lt;b&gt;matters"))
    assert re.search("millimetres.* Weight decides. .*Met Says why .*Not met Sums", words(html))


def test_each_failed_part_a_dropped_item_and_a_lost_answer_are_explained(course):
    body = "if len(a) == 1:\n    return None\nreturn abs(np.subtract(a, b)).sum()"
    (hand_in(course, "s001", wrong("manhattan", "", body)) / NOTEBOOK).unlink()
    reweigh(course, LESSON, "euclidean", 0)
    grade(course)
    page = words(feedback(course, "s001"))
    assert "euclidean dropped This was dropped" in page
    assert "Your answer was not found" in page
    assert len(set(re.findall(r"Failed part: [^.]*", page))) == 2
    assert re.search(r"\+ .*dtype=float", page)


def test_the_report_says_who_needs_help(graded):
    rows = section(graded, "Every student")
    assert [re.search(r"s00\d", row)[0] for row in rows] == ["s004", "s002", "s003", "s001"]
    links = {unquote(link["href"]) for link in report(graded).select("table.grid a[href]")}
    assert len(links) == 3
    assert all((graded.root.parent / link).is_file() for link in links)
    mistakes = section(graded, "What to teach again")
    assert [row for row in mistakes if "wrap around" in row and "Student One" in row]
    assert sum("Student Three" in row for row in mistakes) == 1


def test_a_student_needs_a_look_until_it_is_dealt_with(graded):
    def flagged():
        return re.findall(r"s00\d", str(section(graded, "Needs a look")))

    assert flagged() == ["s004", "s002", "s003"]
    for name, mark in standings(graded)["s003"].marks.items():
        if name in FULL and not mark:
            mark_by_hand(graded, "s003", name, 2)
    assert flagged() == ["s004", "s002"]
    assert dismiss(graded, LESSON, ["student four"]) == {"s004": ["Nothing was handed in."]}
    with pytest.raises(CourseError, match="no student"):
        dismiss(graded, LESSON, ["s002", "s009"])
    assert flagged() == ["s002"]
    hand_in(graded, "s004")
    assert flagged() == ["s004", "s002"]


def test_a_slip_that_costs_nothing_is_still_flagged(course):
    with (hand_in(course, "s001") / LESSON.file).open("a") as module:
        module.write("\nprint(open('eps.txt').read())\n")
    (flag,) = grade(course)["s001"].flags
    assert "distances.py" in flag


def test_the_report_and_the_export_only_read(graded):
    with open_gradebook(graded) as gradebook:
        gradebook.grant_extension(LESSON.name, "s002", days=1)
    before = contents(graded.root)
    page = report(graded)
    assert len(page.select("table.grid a[href]")) == 2
    assert "1 of the feedback pages" in words(page)
    assert exported(graded, unmarked_as_zero=True)[1]["score"] == str(TOTAL)
    (graded.root / "grades.csv").unlink()
    assert contents(graded.root) == before


def test_nothing_is_built_from_formgraders_notebook_and_it_runs_nothing(graded):
    submission = Submission(graded, LESSON.name, "s001")
    stored, page = submission.notebook.read_bytes(), feedback(graded, "s001")
    notebook = json.loads(stored)
    for cell in (cell for cell in notebook["cells"] if cell["cell_type"] == "code"):
        assert re.fullmatch("#.*", cell["source"])
        cell["outputs"] = [{"output_type": "stream", "name": "stdout", "text": "run again"}]
    assert set(contents(submission.autograded)) == {NOTEBOOK, "timestamp.txt"}
    submission.notebook.unlink()
    submission.notebook.write_text(json.dumps(notebook))
    grade(graded)
    assert (submission.notebook.read_bytes(), feedback(graded, "s001")) == (stored, page)


def test_an_answer_keeps_its_pictures_and_the_code_that_was_run_for_it(course):
    def pasted(picture):
        attachments = {"image.png": {"image/png": picture}}
        return {"source": "![](attachment:image.png)", "attachments": attachments}

    notebook = answered(course)["cells"]
    place = next(n for n, cell in enumerate(notebook) if cell["source"] == "Weight decides.")
    notebook[place] |= pasted("AAAA")
    ran = {"cell_type": "code", "execution_count": 1, "outputs": [{"text": ["8\n"]}]}
    notebook[place + 1 : place + 1] = [
        {"metadata": {}} | cell for cell in (pasted("BBBB"), ran | {"source": "print(2**3)"})
    ]
    master = Submission(course, LESSON.name, "anyone").master
    submitted = [cell | {"source": "".join(cell["source"])} for cell in notebook]
    answer = recover_answers(master, submitted)["units_question"]
    names = re.findall(r"attachment:(.*)\)", answer.text)
    assert [answer.attachments[name]["image/png"] for name in names] == ["AAAA", "BBBB"]
    assert answer.text.endswith("```\nprint(2**3)\n```\n\n```\n8\n```")
    assert replace(answer, attachments={}).digest != answer.digest


def test_an_excerpt_is_numbered_as_the_module_is():
    module = 'def helper():\n    return 1 < 2\n\n\n\ndef f():\n    """Words."""\n\n    return 3\n'
    assert words(excerpt(module, "f", {2})) == (
        "1 def helper(): 2 ▶ return 1 < 2 3 6 def f(): 8 9 return 3"
    )
    assert excerpt(module, "absent", ()) == ""


@pytest.mark.parametrize(
    ("seconds", "said"), [(1, "1 minute"), (7200, "2 hours"), (2 * 86400 + 3720, "2 days 1 hour")]
)
def test_durations(seconds, said):
    assert duration(timedelta(seconds=seconds)) == said
