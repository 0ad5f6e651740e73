import csv
import json
import os
import shutil
import sys

import pytest

from knncourse import cells
from knncourse.classroom.export import Options, export
from knncourse.classroom.folder import ClassFolder
from knncourse.classroom.grade_sheet import read_sheets
from knncourse.classroom.gradebook import open_gradebook
from knncourse.classroom.grading import command
from knncourse.classroom.release.course_folder import make_course
from knncourse.classroom.report.flags import open_flags
from knncourse.course import built_in
from tests.catalogue import write_solved, wrong

LESSON = built_in().lesson("1")
NOTEBOOK = "01_distances.ipynb"
FULL = {exercise.name: exercise.points for exercise in LESSON.exercises}
TOTAL = sum(FULL.values())
WRAPS = wrong("manhattan", "", "return np.abs(np.subtract(a, b)).sum()")
CONFINED = sys.platform == "linux"

needs_linux = pytest.mark.skipif(not CONFINED, reason="confinement and the exchange need Linux")


@pytest.fixture(scope="session")
def new_course(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PATH", os.defpath)  # As if the environment had not been activated.
        return make_course(tmp_path_factory.mktemp("template") / "knn101", built_in().lessons[:2])


@pytest.fixture
def course(new_course, tmp_path):
    return ClassFolder.open(shutil.copytree(new_course.root, tmp_path / "cours d'été"))


def answered(course, text="Weight decides."):
    notebook = json.loads(course.master(LESSON).read_bytes())
    dict(cells.graded_cells(notebook["cells"]))["units_question"]["source"] = text
    return notebook


def hand_in(course, student, *answers, notebook=None):
    """The finished work, but for some answers, straight into submitted/."""
    folder = course.submitted(student, LESSON)
    write_solved(folder, *answers)
    (folder / NOTEBOOK).write_text(json.dumps(notebook or answered(course)))
    return folder


def grade(course, jobs=1):
    """By default in this process, which has imported everything already."""
    command.grade(course, [LESSON], CONFINED, jobs=jobs)
    return standings(course)


def standings(course):
    """By student, each with the `flags` that the report gives them."""
    (sheet,) = read_sheets(course, [LESSON])
    for standing in sheet.standings:
        standing.flags = open_flags(course, LESSON, standing)
    return {standing.student.id: standing for standing in sheet.standings}


def feedback(course, student):
    return (course.feedback(student, LESSON) / "01_distances.html").read_text("utf-8")


def code_marks(standing):
    return {name: standing.marks[name] for name in FULL}


def mark_by_hand(course, student, name, score, comment=None):
    with open_gradebook(course) as gradebook:
        entry = gradebook.find_grade(name, LESSON.name, LESSON.name, student)
        entry.manual_score, entry.needs_manual_grade = score, False
        if comment:
            gradebook.find_comment(name, LESSON.name, LESSON.name, student).manual_comment = comment
        gradebook.db.commit()


def exported(course, kind="csv", unmarked_as_zero=False, worksheet=None):
    file = course.root / "grades.csv"
    export(course, [LESSON], kind, file, Options(unmarked_as_zero, worksheet))
    with file.open(encoding="utf-8-sig", newline="") as stream:
        return list(csv.DictReader(stream))


@pytest.fixture(scope="session")
def graded_once(new_course, tmp_path_factory):
    course = ClassFolder.open(shutil.copytree(new_course.root, tmp_path_factory.mktemp("g") / "c"))
    names = ("Student One", "José Núñez", "Student Three", "Student Four")
    rows = "".join(f"s00{number},{name}\n" for number, name in enumerate(names, 1))
    (course.root / "roster.csv").write_text("id,name\n" + rows, "utf-8")
    with (course.root / "nbgrader_config.py").open("a") as config:
        config.write('c.LateSubmissionPlugin.penalty_method = "zero"\n')
    with open_gradebook(course) as gradebook:
        gradebook.update_or_create_assignment(LESSON.name, duedate="2020-02-01 10:00:00 UTC")
    hand_in(course, "s001", WRAPS)
    hand_in(course, "s002")
    hand_in(course, "s003", wrong("minkowski", "", "return ("), notebook=answered(course, ""))
    for student, hour in (("s001", 9), ("s002", 12), ("s003", 9)):
        time = f"2020-02-01 {hour:02}:00:00 UTC"
        (course.submitted(student, LESSON) / "timestamp.txt").write_text(time)
    grade(course)
    return course


@pytest.fixture
def graded(graded_once, tmp_path):
    """s001 has one mistake, s002 is too late, s003 has a syntax error, s004 handed nothing in."""
    return ClassFolder.open(shutil.copytree(graded_once.root, tmp_path / "graded"))
