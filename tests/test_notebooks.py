"""The notebooks, run as a student and nbval run them."""

import nbformat
import pytest
from nbclient import NotebookClient

from knncourse.build.notebooks import student_notebook
from knncourse.cells import graded_cells
from knncourse.course import built_in
from knncourse.reference import SOLUTIONS
from tests.catalogue import write_stubs
from tests.conftest import run_module

pytestmark = pytest.mark.parametrize("lesson", built_in().lessons, ids=lambda lesson: lesson.name)


def outputs(notebook):
    return [output for cell in notebook.cells for output in cell.get("outputs", ())]


@pytest.fixture(scope="module")
def run_all(tmp_path_factory):
    """One kernel, emptied between lessons, because each new one spends seconds on imports."""
    client = NotebookClient(nbformat.v4.new_notebook())

    def run(notebook):
        client.nb = notebook
        notebook.cells.insert(0, nbformat.v4.new_code_cell("%reset -f"))
        client.reset_execution_trackers()
        for number, cell in enumerate(notebook.cells):
            client.execute_cell(cell, number)
        return notebook

    with client.setup_kernel(cwd=write_stubs(tmp_path_factory.mktemp("untouched")).parent):
        yield run


def test_run_all_on_an_untouched_lesson(lesson, run_all):
    notebook = run_all(student_notebook(lesson))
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
