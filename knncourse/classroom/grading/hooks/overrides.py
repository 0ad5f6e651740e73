"""All that nbgrader has no setting for. Each override wraps one of its public methods.

They are why `pyproject.toml` bounds nbgrader's version from above.
"""

import glob
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial, partialmethod
from pathlib import Path
from typing import Any

from nbgrader.api import Gradebook, SubmittedAssignment
from nbgrader.apps.api import NbGraderAPI
from nbgrader.converters import Autograde, GenerateAssignment, GenerateFeedback, NbGraderException
from nbgrader.server_extensions.formgrader import apihandlers
from nbgrader.utils import rmtree
from sqlalchemy import func

from knncourse.classroom.assessments.submission import Submission
from knncourse.classroom.grade_sheet import read_sheet
from knncourse.classroom.grading.hooks.lookup import find_lesson, find_submission
from knncourse.classroom.pages.refresh import refresh
from knncourse.classroom.release.assignments import release
from knncourse.errors import CourseError
from knncourse.storage import atomic_write

_NO_NOTEBOOK = '{"cells": [], "metadata": {}, "nbformat": 4, "nbformat_minor": 5}'

Stock = Callable[..., Any]
Row = dict[str, Any]


@cache
def install() -> None:
    for kind, method, override in (
        (Autograde, "init_notebooks", _find_all_work),
        (GenerateAssignment, "init_notebooks", _release_lessons),
        (GenerateFeedback, "init_notebooks", _write_the_courses_feedback),
        (NbGraderAPI, "get_submissions", _list_an_assignment),
        (NbGraderAPI, "get_notebook_submissions", _list_an_assignment),
        (NbGraderAPI, "get_student_submissions", _list_a_students_work),
        (NbGraderAPI, "get_student_notebook_submissions", _list_a_students_work),
        (Gradebook, "student_dicts", _list_students),
        (apihandlers.GradeHandler, "put", partial(_save_a_mark, find="find_grade_by_id")),
        (apihandlers.CommentHandler, "put", partial(_save_a_mark, find="find_comment_by_id")),
        (apihandlers.AssignmentHandler, "put", _save_a_due_date),
    ):
        setattr(kind, method, partialmethod(override, getattr(kind, method)))


def _find_all_work(converter: Autograde, stock: Stock) -> None:
    """nbgrader passes over work with no notebook of the right name, or with stale marks."""
    course = converter.coursedir
    pattern = course.format_path(
        course.submitted_directory, course.student_id, course.assignment_id
    )
    for path in map(Path, glob.glob(pattern)):  # noqa: PTH207
        if path.is_dir() and (work := find_submission(course.root, path.name, path.parent.name)):
            with work.folder.locked("nbgrader autograde"):
                _bring_forward(work)
    stock(converter)


def _bring_forward(work: Submission) -> None:
    notebook = work.submitted / work.notebook.name
    work.secure_first_record()
    if (earlier := work.assessment()) and not work.is_current(earlier) and work.autograded.exists():
        rmtree(str(work.autograded))
    if not notebook.exists() and not work.submitted.is_symlink():
        atomic_write(notebook, _NO_NOTEBOOK)


def _release_lessons(converter: GenerateAssignment, stock: Stock) -> None:
    """nbgrader would copy all of `source/`, solved modules and backups too, and leave the zip."""
    stock(converter)
    for name in [*converter.assignments]:
        found = find_lesson(converter.coursedir.root, Path(name).name)
        if found and (converter.force or not found[0].release(found[1]).exists()):
            del converter.assignments[name]
            try:
                done = release(*found, config=converter.config)
            except CourseError as error:
                converter.log.error("%s", error)
                raise NbGraderException(str(error)) from None
            for note in done.notes:
                converter.log.warning("%s", note)
            converter.log.info("Released %s", done.zip)
        elif found:
            del converter.assignments[name]
            converter.log.info("Skipping %s, which is released. Use --force.", found[1].name)


def _write_the_courses_feedback(converter: GenerateFeedback, stock: Stock) -> None:
    """nbgrader would skip a page that is out of date, or replace it and copy files beside it."""
    stock(converter)
    course, students = converter.coursedir, defaultdict(list)
    for name in [*converter.assignments]:
        work = find_submission(course.root, Path(name).name, Path(name).parent.name)
        if work and work.assessment():
            del converter.assignments[name]
            students[work.folder, work.assignment].append(work.student)
    for (folder, assignment), ids in students.items():
        with folder.locked("nbgrader generate_feedback"):
            refresh(folder, folder.course.lesson(assignment), ids)
        converter.log.info("Wrote feedback on %s for %d students", assignment, len(ids))


def _list_an_assignment(api: NbGraderAPI, stock: Stock, assignment: str, *rest: str) -> list[Row]:
    rows = stock(api, assignment, *rest)
    penalties = _penalties(api, assignment)
    return [_as_exported(row, row["student"], penalties.get(row["student"], 0)) for row in rows]


def _list_a_students_work(api: NbGraderAPI, stock: Stock, student: str, *rest: str) -> list[Row]:
    """A row is an assignment, or a notebook, which in a lesson has the assignment's name."""
    return [
        _as_exported(row, student, _penalties(api, row["name"], [student]).get(student, 0))
        for row in stock(api, student, *rest)
    ]


def _list_students(gradebook: Gradebook, stock: Stock) -> list[Row]:
    """Each student's total over the term, less the penalties that the gradebook holds."""
    query = gradebook.db.query(
        SubmittedAssignment.student_id, func.sum(SubmittedAssignment.late_submission_penalty)
    )
    penalties = dict(query.group_by(SubmittedAssignment.student_id).all())
    return [_as_exported(row, row["id"], penalties.get(row["id"], 0)) for row in stock(gradebook)]


def _penalties(
    api: NbGraderAPI, assignment: str, only: list[str] | None = None
) -> dict[str, float]:
    found = find_lesson(api.coursedir.root, assignment)
    with suppress(CourseError), api.gradebook as gradebook:
        if found and gradebook.assignment_submissions(assignment):
            standings = read_sheet(found[0], gradebook, found[1], only).standings
            return {each.student.id: each.penalty for each in standings}
    return {}


def _as_exported(row: Row, student: str, penalty: float) -> Row:
    """Formgrader's scores leave out late penalties, and it calls a nameless student "None"."""
    if row["first_name"] is None:
        row = row | {"last_name": row["last_name"] or student, "first_name": ""}
    return row | {"score": max(0.0, (row["score"] or 0.0) - penalty)}


def _save_a_mark(handler: Any, stock: Stock, id_: str, find: str) -> None:
    stock(handler, id_)
    entry = getattr(handler.gradebook, find)(id_).notebook.assignment
    _refresh(handler, entry.name, [entry.student_id])


def _save_a_due_date(handler: Any, stock: Stock, assignment: str) -> None:
    stock(handler, assignment)
    _refresh(handler, assignment)


def _refresh(handler: Any, assignment: str, students: list[str] | None = None) -> None:
    """It takes no lock, or a marker would wait for a whole run of `class grade`."""
    with suppress(CourseError):  # The change is saved, and the next command will name the fault.
        if found := find_lesson(handler.coursedir.root, assignment):
            refresh(*found, students)
