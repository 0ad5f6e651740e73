"""The notebook that students get, made by nbgrader's own steps and vetted for the grader."""

import logging
import re
from contextlib import chdir
from typing import Any

import nbformat
from nbformat import NotebookNode
from nbgrader.converters import GenerateAssignment
from nbgrader.preprocessors import SaveCells
from traitlets.config import Config
from traitlets.utils.importstring import import_item

from knncourse.classroom.folder import ClassFolder
from knncourse.classroom.gradebook import course_directory
from knncourse.errors import CourseError
from knncourse.judge import Lesson

_ADD_IT = (
    "Make it an exercise or a question with `knncourse class add {} FILE`, and delete the cell."
)


def for_students(
    folder: ClassFolder, lesson: Lesson, source: bytes, config: Config
) -> NotebookNode:
    """Nothing is written, here or in the gradebook."""
    where = f"source/{lesson.name}/{lesson.name}.ipynb"
    log = logging.getLogger(__name__)
    log.setLevel(logging.CRITICAL)  # Each error that nbgrader logs, it raises too.
    steps = config.GenerateAssignment.get("preprocessors")
    if not isinstance(steps, list):
        steps = GenerateAssignment(coursedir=course_directory(folder), config=config).preprocessors
    resources = resources_of(folder, lesson)
    try:
        notebook = nbformat.reads(source.decode("utf-8-sig"), as_version=4)
        _vet(notebook, lesson)
        with chdir(folder.root):
            for step in (import_item(each) if isinstance(each, str) else each for each in steps):
                if not (isinstance(step, type) and issubclass(step, SaveCells)):
                    run = step(config=config, log=log) if isinstance(step, type) else step
                    notebook, resources = run(notebook, resources)
        _vet(notebook, lesson)  # A header or a footer may have brought cells of its own.
    except CourseError as error:
        raise CourseError(f"{where}: {error}") from None
    except Exception as error:  # nbgrader's steps raise every kind.
        raise CourseError(f"nbgrader cannot release {where}: {error}") from None
    notebook.metadata.pop("widgets", None)
    for cell in notebook.cells:
        cell.metadata.pop("execution", None)
        if cell.metadata.get("nbgrader", {}).get("solution"):
            cell.pop("attachments", None)  # The pictures of a model answer.
    return notebook


def resources_of(folder: ClassFolder, lesson: Lesson) -> dict[str, Any]:
    """What nbgrader tells its steps about the notebook."""
    names = {"assignment": lesson.name, "notebook": lesson.name, "student": "."}
    return {
        "nbgrader": names | {"db_url": course_directory(folder).db_url},
        "metadata": {"path": str(folder.source(lesson))},
    }


def _vet(notebook: NotebookNode, lesson: Lesson) -> None:
    """The grader runs no notebook: it judges exercises, and shows written answers to a marker."""
    exercises = [exercise.name for exercise in lesson.exercises]
    for number, cell in enumerate(notebook.cells, 1):
        marking = cell.metadata.get("nbgrader", {})
        name, is_code = marking.get("grade_id"), cell.cell_type == "code"
        is_check = is_code and name in exercises and cell.source.strip() == f'check("{name}")'
        is_question = cell.cell_type == "markdown" and marking.get("solution")
        if marking.get("task") or (marking.get("grade") and not (is_check or is_question)):
            raise CourseError(
                f"Cell {number}, `{name}`, carries points, but the grader would not run it, so "
                f"nothing was released. {_ADD_IT.format(lesson.number)}"
            )
        solved = is_code and re.search(rf"^def +({'|'.join(exercises)})\b", cell.source, re.M)
        if solved and not marking.get("solution"):
            raise CourseError(
                f"Cell {number} defines the exercise `{solved[1]}`, and students would see it, so "
                "nothing was released. Delete the cell, or rename the function."
            )
