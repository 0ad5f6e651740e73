"""Changes what an exercise or a written question is worth."""

import json

import nbformat

from knncourse.build.notebooks import as_text
from knncourse.cells import graded_cells
from knncourse.classroom.folder import ClassFolder
from knncourse.classroom.gradebook import open_gradebook
from knncourse.classroom.release.assignments import generate, zip_release
from knncourse.errors import CourseError, unknown
from knncourse.judge.model import Lesson
from knncourse.storage import atomic_write, read_json


def reweigh(folder: ClassFolder, lesson: Lesson, name: str, points: float) -> None:
    if not 0 <= points <= 1000:
        raise CourseError("Points must be between 0 and 1000.")
    folder.master(lesson)
    file = folder.source(lesson) / f"{lesson.name}.ipynb"
    notebook = nbformat.read(file, as_version=4)
    graded = dict(graded_cells(notebook.cells))
    if name not in graded:
        raise unknown(f"exercise or question in {lesson.name}", name, graded)
    _rescale_manual_marks(folder, lesson, name, points)
    graded[name].metadata.nbgrader.points = points
    atomic_write(file, as_text(notebook))
    generate(folder, lesson)
    zip_release(folder, lesson)


def _rescale_manual_marks(folder: ClassFolder, lesson: Lesson, name: str, points: float) -> None:
    """Each keeps its share of the points. While there are none, the shares wait in a file."""
    file = folder.root / "dropped" / f"{lesson.name}.{name}.json"
    with open_gradebook(folder) as gradebook:
        cell = gradebook.find_grade_cell(name, lesson.name, lesson.name)
        grades = {grade.student.id: grade for grade in cell.grades}
        shares = read_json(file)
        if cell.max_score:
            marked = {id_: g for id_, g in grades.items() if g.manual_score is not None}
            shares = {id_: grade.manual_score / cell.max_score for id_, grade in marked.items()}
        if not points:
            atomic_write(file, json.dumps(shares, indent=1))
        for id_ in shares.keys() & grades.keys():
            grades[id_].manual_score = round(shares[id_] * points, 4) if points else None
        cell.max_score = points  # In the same commit, so that a second try scales nothing twice.
        gradebook.db.commit()
