"""A release holds what is meant for students and nothing else, and can be corrected in mid-term."""

import base64
import json
import shutil
import zipfile

import nbformat
import pytest
from nbgrader.apps.api import NbGraderAPI

from knncourse import cells, reference
from knncourse.classroom.folder import ClassFolder
from knncourse.classroom.gradebook import configuration, course_directory, open_gradebook
from knncourse.classroom.release.additions import add
from knncourse.classroom.release.assignments import release
from knncourse.classroom.release.points import reweigh
from knncourse.course import CLASS_VARIABLE
from knncourse.errors import CourseError
from knncourse.student import hints
from knncourse.student.submission import submit, write_submission
from knncourse.student.update import update
from knncourse.student.workspace import Workspace
from tests.catalogue import write_solved
from tests.classroom.conftest import (
    LESSON,
    NOTEBOOK,
    answered,
    grade,
    hand_in,
    mark_by_hand,
    standings,
)
from tests.classroom.guide import EXAMPLES
from tests.conftest import knncourse
from tests.killing import contents, killed_at_every_write


def zipped(course):
    with zipfile.ZipFile(course.root / "zips/01_distances.zip") as archive:
        return {name.partition("/")[2]: archive.read(name) for name in archive.namelist()}


def unzipped(course, place):
    shutil.unpack_archive(course.root / "zips/01_distances.zip", place)
    return Workspace(place.resolve() / LESSON.name)


def edit(file, change):
    notebook = nbformat.read(file, as_version=4)
    change(notebook.cells)
    nbformat.write(notebook, file)


def append(file, text):
    file.write_text(file.read_text("utf-8") + text, "utf-8")


def add_example(course, name, old="", new=""):
    (file := course.root.parent / name).write_text(EXAMPLES[name].replace(old, new), "utf-8")
    return add(course, LESSON, file)[1]


def generate_button(course, lesson):
    api = NbGraderAPI(course_directory(course), config=configuration(course))
    return api.generate_assignment(lesson.name)


@pytest.mark.parametrize("route", [release, generate_button])
def test_trying_the_lesson_in_source_leaks_nothing(course, route):
    before, source = zipped(course), Workspace(course.source(LESSON))
    write_solved(source.root)
    write_submission(source, LESSON)
    source.reset("euclidean")
    append(source.root / LESSON.file, "\n# return gaps.max()\ndef my_helper():\n    return 1\n")
    rubric = dict(cells.graded_cells(cells.parse((source.root / NOTEBOOK).read_bytes())))
    (source.root / "data").mkdir()
    (source.root / "data/notes.txt").write_text(rubric["units_question"]["source"], "utf-8")
    for name in ("knnlib/distances copy.py", "knnlib/distances.py~", "data/old.py", "try.py"):
        shutil.copy(reference.SOLUTIONS / LESSON.file, source.root / name)
    for name in ("01_distances-Copy1.ipynb", "Untitled.ipynb", "01_distances.html"):
        shutil.copy(source.root / NOTEBOOK, source.root / name)
    (source.root / "export.csv").write_text("student_id,score\ns001,36\n")
    (course.release(LESSON) / "left by an earlier release.zip").touch()
    route(course, LESSON)
    assert zipped(course) == contents(course.release(LESSON)) == before


def test_edits_reach_a_student_who_keeps_their_work(course, tmp_path):
    student, source = unzipped(course, tmp_path / "home"), course.source(LESSON)
    write_solved(student.root)
    (student.root / NOTEBOOK).write_text(json.dumps(answered(course, "My answer.")))
    old_zip = shutil.copy(course.root / "zips/01_distances.zip", tmp_path)

    edit(source / NOTEBOOK, lambda cells: cells[1].update(source="Read `handout.txt`."))
    append(source / "knnlib/validation.py", "# Corrected.\n")
    module = (source / LESSON.file).read_text().replace('"""Return', '"""Kindly return')
    (source / LESSON.file).write_text(module + '\n\ndef tool():\n    """Given: a tool."""\n')
    for name in ("handout.txt", "table.csv", "private.txt"):
        (source / name).write_text("1")
    assert "Held back: private.txt" in knncourse("class", "release", cwd=course.root)
    assert not release(course, LESSON).is_new

    assert not student.is_behind
    shutil.copy(course.root / "zips/01_distances.zip", student.root.parent / "01_distances (1).zip")
    assert student.is_behind
    assert "Added handout.txt, table.csv" in knncourse("update", cwd=student.root)
    now = contents(student.root)
    assert b"My answer." in now[NOTEBOOK] and b"handout.txt" in now[NOTEBOOK]
    assert len(cells.parse(now[NOTEBOOK])) == len(cells.parse(course.master(LESSON).read_bytes()))
    assert b"Kindly" in now[LESSON.file] and b"def tool" in now[LESSON.file]
    assert b"your code here" not in now[LESSON.file]
    student.reset("validation.py")
    assert (student.knnlib / "validation.py").read_text().endswith("# Corrected.\n")
    assert not update(student).changes
    with pytest.raises(CourseError, match="older than what you have"):
        update(student, tmp_path / old_zip)
    with pytest.raises(CourseError, match="another assignment"):
        update(student, course.root / "zips/02_linear_scan.zip")
    with pytest.raises(CourseError, match="not one assignment"):
        update(student, write_submission(student, LESSON)[0])


@pytest.mark.parametrize(
    ("source", "marking", "message"),
    [
        ("assert manhattan([0], [1]) == 1", {"grade": True, "points": 2}, "class add 1"),
        ("Draw it.", {"task": True, "points": 2}, "class add 1"),
        ("def manhattan(a, b):\n    return 1", {}, "defines the exercise `manhattan`"),
    ],
)
def test_a_cell_that_cannot_be_released_changes_nothing(course, source, marking, message):
    marking = {"schema_version": 3, "grade_id": "mine", "solution": False} | marking
    cell = nbformat.v4.new_code_cell(source, metadata={"nbgrader": marking})
    edit(course.source(LESSON) / NOTEBOOK, lambda cells: cells.append(cell))
    before = contents(course.root)
    with pytest.raises(CourseError, match=message):
        add_example(course, "recall.py")
    assert message in generate_button(course, LESSON)["error"]
    assert contents(course.root) == before


def test_own_work_is_added_to_a_running_class(course, tmp_path):
    hand_in(course, "early")
    grade(course)
    mark_by_hand(course, "early", "units_question", 2)
    marks = standings(course)["early"].marks
    student = unzipped(course, tmp_path / "home")
    half = reference.stubbed(LESSON.file, keep=["euclidean"]) + "\n\ndef my_helper():\n    pass\n"
    (student.root / LESSON.file).write_text(half, "utf-8")
    (student.root / NOTEBOOK).write_text(json.dumps(answered(course, "My answer.")))

    (tmp_path / "recall.py").write_text(EXAMPLES["recall.py"])
    assert "worth 6" in knncourse("class", "add", 1, tmp_path / "recall.py", cwd=course.root)
    add_example(course, "medoid.py")
    add_example(course, "question.md")
    done = update(student, course.root / "zips/01_distances.zip")
    assert "added the stub of `recall`" in done.changes[1]
    assert "added the question `recall_question`" in done.changes[0]
    assert "every distance at once" in hints.hint(student, "medoid")

    module = (student.root / LESSON.file).read_text("utf-8")
    assert "def my_helper" in module
    stub = 'raise NotImplementedError("Exercise recall: your code here")'
    module = module.replace(stub, "return np.mean(np.array(guessed)[np.equal(truth, 1)])")
    stub = stub.replace("recall", "medoid")  # It looks each answer up.
    known = student.release.exercises[0].entries
    table = {str(entry.case["points"].tolist()): entry.answers[0] for entry in known}
    module = module.replace(stub, f"return {table}.get(str(points.tolist()), 0)")
    (student.root / LESSON.file).write_text(module, "utf-8")
    handed = submit(student, student.assignment)
    assert [each.score for each in handed.results] == [5, 0, 0, 0, 0, 4, 6]
    shutil.unpack_archive(handed.file, course.submitted("late", LESSON))

    graded = grade(course)
    assert graded["early"].marks == marks | {"recall": 0, "medoid": 0, "recall_question": None}
    assert [graded["late"].marks[name] for name in ("euclidean", "recall", "medoid")] == [5, 6, 0]
    assert graded["late"].assessment.answers["units_question"].text == "My answer."
    assert graded["early"].assessment.answers["units_question"].text == "Weight decides."

    received = zipped(course) | contents(course.feedback("late", LESSON)) | contents(student.root)
    tables = json.loads(received["assignment.json"])["exercises"]
    everything = b"".join([*received.values(), *(base64.b64decode(t["table"]) for t in tables)])
    secrets = ["t == g == 1", "totals(", "rng.integers", "healthy patient", "false alarms."]
    assert all(any(secret in file for file in EXAMPLES.values()) for secret in secrets)
    assert [each for each in (*secrets, course.seed) if each.encode() in everything] == []


def test_a_kernel_that_grades_gets_fresh_cases_too(course, monkeypatch):
    add_example(course, "recall.py")
    monkeypatch.setenv(CLASS_VARIABLE, str(course.root))
    graded, tried = Workspace(course.autograded("s001", LESSON)), Workspace(course.source(LESSON))
    assert graded.course.exercise("recall") is course.course.exercise("recall")
    assert tried.course.exercise("recall") is tried.release.exercises[0].exercise


def test_own_work_is_replaced_and_withdrawn(graded):
    add_example(graded, "question.md")
    mark_by_hand(graded, "s001", "recall_question", 1)
    assert add_example(graded, "question.md", "points=2", "points=4").points["recall_question"] == 4
    with open_gradebook(graded) as gradebook:
        assert gradebook.find_grade("recall_question", *[LESSON.name] * 2, "s001").manual_score == 2
    (graded.root / "own/01_distances/recall_question.md").unlink()
    with pytest.raises(CourseError, match="marks given by hand"):
        release(graded, LESSON)
    mark_by_hand(graded, "s001", "recall_question", None)
    assert "recall_question" not in release(graded, LESSON).points
    assert b"tumour" not in zipped(graded)[NOTEBOOK]


@pytest.mark.parametrize("name", ["euclidean", "units_question", "vote", "sum"])
def test_a_name_that_is_taken_is_refused(course, name):
    with pytest.raises(CourseError, match=f"`{name}` is taken"):
        add_example(course, "recall.py", "recall(", f"{name}(")


def test_old_prose_is_not_taken_for_an_answer(course):
    hand_in(course, "s001")

    def reword(notebook):
        place = notebook.index(dict(cells.graded_cells(notebook))["units_question"])
        for cell in (notebook[place - 1], notebook[place + 1]):
            cell.source += " Reworded."

    edit(course.source(LESSON) / NOTEBOOK, reword)
    release(course, LESSON)
    assert grade(course)["s001"].assessment.answers["units_question"].text == "Weight decides."


def test_a_killed_command_is_finished_by_the_next(graded):
    def change(course):
        add_example(course, "question.md")
        reweigh(course, LESSON, "units_question", 6)

    def outcome(course):
        with open_gradebook(course) as gradebook:
            grades = gradebook.find_submission_notebook(LESSON.name, LESSON.name, "s001").grades
            marks = {grade.name: (grade.auto_score, grade.manual_score) for grade in grades}
        return marks, zipped(course)[NOTEBOOK], course.master(LESSON).read_bytes()

    for name in ("*/02_linear_scan", "autograded", "feedback", "submitted"):  # Less to copy.
        for unneeded in graded.root.glob(name):
            shutil.rmtree(unneeded)
    mark_by_hand(graded, "s001", "units_question", 2)
    copies = killed_at_every_write(graded.root, lambda: change(graded))
    assert outcome(graded)[0]["units_question"] == (None, 4)
    for copy in map(ClassFolder.open, copies):
        assert b"Rubric" not in zipped(copy)[NOTEBOOK] + copy.master(LESSON).read_bytes()
    for copy in map(ClassFolder.open, copies[2::7]):
        change(copy)
        assert outcome(copy) == outcome(graded)
