"""Makes the gradebook's cells agree with a release, and keeps every mark that was given."""

import json
from collections.abc import Callable

from nbformat import NotebookNode
from nbgrader import api, utils
from nbgrader.preprocessors import SaveCells

from knncourse import cells
from knncourse.classroom.folder import ClassFolder
from knncourse.classroom.gradebook import open_gradebook
from knncourse.classroom.release.notebook import resources_of
from knncourse.errors import CourseError
from knncourse.judge import Lesson
from knncourse.storage import atomic_write, read_json


def save_cells(folder: ClassFolder, lesson: Lesson, released: NotebookNode) -> None:
    """nbgrader's `SaveCells` refuses to add or remove a cell once anyone has been graded."""
    with open_gradebook(folder) as gradebook:
        assignment = gradebook.update_or_create_assignment(lesson.name)
        for notebook in assignment.notebooks:
            if notebook.name == lesson.name and notebook.submissions:
                _add_and_remove(gradebook, lesson, notebook, released)
                for name, points in cells.points(released.cells).items():
                    _reweight(folder, lesson, _by_name(notebook.grade_cells)[name], points)
                gradebook.db.commit()  # Once, so that a second try scales no mark twice.
    SaveCells().preprocess(released, resources_of(folder, lesson))


def _add_and_remove(
    gradebook: api.Gradebook, lesson: Lesson, notebook: api.Notebook, released: NotebookNode
) -> None:
    def named(*tests: Callable[[NotebookNode], bool]) -> dict[str, NotebookNode]:
        chosen = (cell for cell in released.cells if any(test(cell) for test in tests))
        return {cell.metadata.nbgrader.grade_id: cell for cell in chosen}

    graded, answers = named(utils.is_grade), named(utils.is_solution)
    sources = named(utils.is_grade, utils.is_solution, utils.is_locked)
    scored = [*notebook.grade_cells, *notebook.task_cells]
    for cell in (each for each in scored if each.name not in graded):
        if any(grade.manual_score is not None for grade in cell.grades):
            raise CourseError(
                f"`{cell.name}` has marks given by hand, which deleting it would lose, so nothing "
                f"was released. Put it back, and drop it with `knncourse class weigh "
                f"{lesson.number} {cell.name} 0`."
            )
    database = gradebook.db
    for existing, wanted in ((scored, graded), (notebook.solution_cells, answers)):
        for cell in [each for each in existing if each.name not in wanted]:
            for row in (*cell.grades, *cell.comments, cell):
                database.delete(row)
    for cell in [each for each in notebook.source_cells if each.name not in sources]:
        database.delete(cell)
    with database.no_autoflush:
        for name in graded.keys() - _by_name(notebook.grade_cells):
            kind, points = graded[name].cell_type, graded[name].metadata.nbgrader.points
            cell = api.GradeCell(name=name, notebook=notebook, cell_type=kind, max_score=points)
            database.add(cell)
            database.add_all(api.Grade(cell=cell, notebook=each) for each in notebook.submissions)
        for name in answers.keys() - _by_name(notebook.solution_cells):
            database.add(cell := api.SolutionCell(name=name, notebook=notebook))
            database.add_all(api.Comment(cell=cell, notebook=each) for each in notebook.submissions)
        for name in sources.keys() - _by_name(notebook.source_cells):
            kind = sources[name].cell_type
            database.add(api.SourceCell(name=name, notebook=notebook, cell_type=kind))
    database.flush()
    database.expire_all()


def _reweight(folder: ClassFolder, lesson: Lesson, cell: api.GradeCell, points: float) -> None:
    """A manual mark keeps its share of the points. While there are none, it waits in a file."""
    if cell.max_score == points:
        return
    file = folder.root / "dropped" / f"{lesson.name}.{cell.name}.json"
    grades = {grade.student.id: grade for grade in cell.grades}
    shares = read_json(file)
    if cell.max_score:
        marked = {id_: grade for id_, grade in grades.items() if grade.manual_score is not None}
        shares = {id_: grade.manual_score / cell.max_score for id_, grade in marked.items()}
    if not points:
        atomic_write(file, json.dumps(shares, indent=1))
    for id_ in shares.keys() & grades.keys():
        grades[id_].manual_score = round(shares[id_] * points, 4) if points else None
    cell.max_score = points


def _by_name(rows: list[api.BaseCell]) -> dict[str, api.BaseCell]:
    return {row.name: row for row in rows}
