import json
import re
import shutil

import pytest

from knncourse import cells
from knncourse.classroom.folder import ClassFolder
from knncourse.classroom.marking import command
from knncourse.classroom.origin import Origin
from tests.classroom.conftest import LESSON, answered, grade, hand_in

QUESTION = "units_question"
DOT = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="  # noqa: E501
ANSWERS = {
    "s001": r"Weight, as $\frac{x - \mu}{\sigma}$ shows: ![a sketch](attachment:sketch.png)",
    "s002": "<img src=x onerror=\"document.title='ran'\"> </script><b>Height</b> ![x](far.png)",
    "s003": "We think weight.",
    "s004": "We think weight.",
    "s005": "",
}


@pytest.fixture(scope="package")
def graded_once(new_course, tmp_path_factory):
    """s003 and s004 are a group, and s005 left the question blank."""
    course = ClassFolder.open(shutil.copytree(new_course.root, tmp_path_factory.mktemp("g") / "c"))
    (course.root / "roster.csv").write_text("id,name\ns001,Student One\ns002,\ns003,\ns004,\ns005,")
    for student, text in ANSWERS.items():
        notebook = answered(course, text)
        if "attachment:" in text:
            cell = dict(cells.graded_cells(notebook["cells"]))[QUESTION]
            cell["attachments"] = {"sketch.png": {"image/png": DOT}}
        submitted = hand_in(course, student, notebook=notebook)
        if text.startswith("We "):
            Origin("canvas", group="Team 1", members=("s003", "s004")).save(submitted)
    grade(course)
    return course


@pytest.fixture
def graded(graded_once, tmp_path):
    return ClassFolder.open(shutil.copytree(graded_once.root, tmp_path / "cours d'été"))


def answers_on(page):
    """What a page knows of its answers."""
    data = json.loads(re.search(r"const data = (.*);", page.read_text("utf-8"))[1])
    return [answer for question in data["questions"] for answer in question["answers"]]


def handed_out(course):
    (page,) = command.split(course, LESSON, 1, shows_names=True)
    return {re.search(r"s00\d", answer["names"])[0]: answer for answer in answers_on(page)}


def marks_file(file, answer, share, comment="", marker="assistant-1 x", time=1):
    mark = {"share": share, "comment": comment, "ticks": {"weight decides": bool(share)}}
    change = answer | {"mark": mark, "marker": marker, "time": time}
    file.write_text(json.dumps({"format": 1, "lesson": LESSON.name, "marks": [change]}))
    return file
