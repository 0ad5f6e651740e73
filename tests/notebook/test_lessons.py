"""The notebooks, run as a student and nbval run them."""

import nbformat
import pytest

from knncourse.build.notebooks import student_notebook
from knncourse.cells import graded_cells
from knncourse.course import built_in
from knncourse.reference import SOLUTIONS
from tests.conftest import run_module

pytestmark = pytest.mark.parametrize("lesson", built_in().lessons, ids=lambda lesson: lesson.name)


def outputs(notebook):
    return [output for cell in notebook.cells for output in cell.get("outputs", ())]


def test_run_all_on_an_untouched_lesson(lesson, kernel, untouched):
    kernel.enter(untouched)
    notebook = student_notebook(lesson)
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs = kernel.outputs(cell.source)
    assert [
        o for o in outputs(notebook) if o.output_type == "error" or o.get("name") == "stderr"
    ] == []
    assert "This cell waits for the exercise" in str(outputs(notebook))
    checks = [cell for _, cell in graded_cells(notebook.cells) if cell.cell_type == "code"]
    assert {cell.outputs[-1].data["text/plain"] for cell in checks} == {"0.0"}


def test_finished_lesson_gives_its_stored_outputs(lesson):
    file = SOLUTIONS / "notebooks" / f"{lesson.name}.ipynb"
    run_module("pytest", "--nbval", "-p", "no:cacheprovider", file, cwd=SOLUTIONS.parent)

    stored = nbformat.read(file, as_version=4)
    assert "knn-notice" not in str(outputs(stored))
    assert "stderr" not in [output.get("name") for output in outputs(stored)]
    for _, cell in graded_cells(stored.cells):
        if cell.cell_type == "code":
            assert float(cell.outputs[-1].data["text/plain"]) == cell.metadata.nbgrader.points
        else:
            assert "**Rubric.**" in cell.source
