"""Turns a lesson's source into its finished notebook and the student's notebook."""

import re

import jupytext
import nbformat
from nbformat import NotebookNode

from knncourse import reference
from knncourse.cells import UNANSWERED, graded_cells
from knncourse.course import built_in
from knncourse.errors import CourseError
from knncourse.judge.model import Lesson

COVER = "cover.png"

_KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}
_CHECK = re.compile(r'check\("(\w+)"\)')


def finished_notebook(lesson: Lesson) -> NotebookNode:
    """The lesson with model answers and nbgrader's metadata, not yet run."""
    cells = jupytext.reads(reference.read(f"lessons/{lesson.name}.md"), fmt="md").cells
    for number, cell in enumerate(cells):
        cell.id = f"cell-{number}"
        written, cell.metadata = cell.metadata, NotebookNode()
        if "tags" in written:
            cell.metadata.tags = written["tags"]
        if "question" in written:
            for_nbgrader(cell, written["question"], solution=True, points=written["points"])
        elif cell.cell_type == "code" and (checked := _CHECK.fullmatch(cell.source)):
            for_nbgrader(cell, checked[1], points=built_in().exercise(checked[1]).points)
        elif cell.cell_type == "code" and "begin(" in cell.source:
            for_nbgrader(cell, "set_up")
    checks = [name for name, cell in graded_cells(cells) if cell.cell_type == "code"]
    if checks != [exercise.name for exercise in lesson.exercises]:
        raise CourseError(f"{lesson.name}.md must check each of its exercises once, in order.")
    metadata = {"kernelspec": _KERNEL, "language_info": {"name": "python"}}
    return nbformat.v4.new_notebook(cells=cells, metadata=metadata)


def student_notebook(lesson: Lesson) -> NotebookNode:
    notebook = finished_notebook(lesson)
    for _, cell in graded_cells(notebook.cells):
        if cell.cell_type == "markdown":
            cell.source = UNANSWERED
    return with_stored_cover(lesson, notebook)


def with_stored_cover(lesson: Lesson, notebook: NotebookNode) -> NotebookNode:
    stored = reference.read(f"notebooks/{lesson.name}.ipynb")
    attach_cover(notebook, nbformat.reads(stored, as_version=4))
    return notebook


def attach_cover(notebook: NotebookNode, executed: NotebookNode) -> None:
    """Open a notebook with a picture that the finished lesson draws, before any cell is run."""
    tagged = [cell for cell in executed.cells if "cover" in cell.metadata.get("tags", ())]
    pages = [out.get("data", {}).get("text/html", "") for cell in tagged for out in cell.outputs]
    if not (image := re.search(r'base64,([^"]+)', "".join(pages))):
        raise CourseError('A lesson needs a cell tagged "cover" that shows a picture.')
    notebook.cells[0].attachments = {COVER: {"image/png": image[1]}}


def model_answers() -> dict[str, str]:
    return {
        name: cell.source
        for lesson in built_in().lessons
        for name, cell in graded_cells(finished_notebook(lesson).cells)
        if cell.cell_type == "markdown"
    }


def as_text(notebook: NotebookNode) -> str:
    return nbformat.writes(notebook) + "\n"


def for_nbgrader(
    cell: NotebookNode, name: str, solution: bool = False, points: float | None = None
) -> None:
    cell.metadata.deletable = False
    cell.metadata.editable = solution
    cell.metadata.nbgrader = NotebookNode(
        schema_version=3,
        grade_id=name,
        grade=points is not None,
        solution=solution,
        locked=not solution,
        task=False,
    )
    if points is not None:
        cell.metadata.nbgrader.points = points
