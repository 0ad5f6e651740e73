"""Changes what an exercise or a written question is worth."""

import nbformat

from knncourse.build.notebooks import as_text
from knncourse.cells import graded_cells
from knncourse.classroom.folder import ClassFolder
from knncourse.classroom.release.assignments import Release, release
from knncourse.errors import CourseError, unknown
from knncourse.judge.model import Lesson
from knncourse.storage import provisional_write


def reweigh(folder: ClassFolder, lesson: Lesson, name: str, points: float) -> Release:
    if not 0 <= points <= 1000:
        raise CourseError("Points must be between 0 and 1000.")
    with folder.locked("class weigh"):
        folder.master(lesson)
        file = folder.source(lesson) / f"{lesson.name}.ipynb"
        notebook = nbformat.read(file, as_version=4)
        graded = dict(graded_cells(notebook.cells))
        if name not in graded:
            raise unknown(f"exercise or question in {lesson.name}", name, graded)
        graded[name].metadata.nbgrader.points = points
        with provisional_write(file, as_text(notebook)):
            return release(folder, lesson)
