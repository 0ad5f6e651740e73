"""Opens nbgrader's gradebook, with the course's own nbgrader configuration."""

import logging
import os
import sysconfig
from collections.abc import Collection
from contextlib import chdir
from functools import cache

from nbgrader import api
from nbgrader.api import Gradebook
from nbgrader.apps.baseapp import NbGrader
from nbgrader.coursedir import CourseDirectory
from sqlalchemy.orm import contains_eager, selectinload
from traitlets.config import Config

from knncourse.classroom.folder import ClassFolder
from knncourse.classroom.roster import class_for
from knncourse.classroom.students import Student
from knncourse.judge.model import Lesson


@cache
def configuration(folder: ClassFolder) -> Config:
    # nbgrader runs `alembic` by name, and the environment that holds it may not be activated.
    scripts, path = sysconfig.get_path("scripts"), os.environ.get("PATH", "")
    if not path.startswith(scripts):
        os.environ["PATH"] = scripts + os.pathsep + path
    app = NbGrader(log_level=logging.ERROR)
    with chdir(folder.root):
        app.load_config_file()
    return app.config


def course_directory(folder: ClassFolder) -> CourseDirectory:
    return CourseDirectory(config=configuration(folder))


def open_gradebook(folder: ClassFolder) -> Gradebook:
    course = course_directory(folder)
    return Gradebook(course.db_url, course.course_id)


def enrolled(gradebook: Gradebook) -> list[Student]:
    return [
        Student(
            known.id,
            " ".join(filter(None, (known.first_name, known.last_name))),
            known.email or "",
            known.lms_user_id or "",
        )
        for known in gradebook.students
    ]


def everyone(folder: ClassFolder, gradebook: Gradebook, lesson: Lesson) -> dict[str, Student]:
    """By id: those who handed it in, are enrolled or are on the roster, which has the last word."""
    known = enrolled(gradebook)
    submitted = map(Student, folder.students_who_submitted(lesson))
    return {each.id: each for each in (*submitted, *known, *class_for(folder, lesson, known))}


def enrol(gradebook: Gradebook, *students: Student) -> None:
    """Add students, or fill in what the gradebook lacks about them."""
    known = {each.id: each for each in gradebook.students}
    for student in students:
        if not (entry := known.get(student.id)):
            gradebook.db.add(entry := known.setdefault(student.id, api.Student(id=student.id)))
        if entry.first_name is None and (name := entry.last_name or student.name):
            entry.first_name, entry.last_name = _first_and_last(name)
        entry.email = entry.email or student.email or None
        entry.lms_user_id = entry.lms_user_id or student.lms_id or None
    gradebook.db.commit()


def _first_and_last(name: str) -> tuple[str, str]:
    """Formgrader shows "Last, First", and the word "None" for a half that is missing."""
    last, comma, first = name.partition(",")
    if not comma:
        first, _, last = name.rpartition(" ")
    return first.strip(), last.strip()


def graded_notebooks(
    gradebook: Gradebook, lesson: Lesson, students: Collection[str] | None = None
) -> dict[str, api.SubmittedNotebook]:
    """By student, with their grades and comments. nbgrader's own look-ups take a query each."""
    submitted, entry = api.SubmittedNotebook, api.SubmittedAssignment
    query = (
        gradebook.db.query(submitted)
        .join(submitted.assignment)
        .join(entry.assignment)
        .filter(api.Assignment.name == lesson.name)
        .options(
            contains_eager(submitted.assignment),
            selectinload(submitted.grades).undefer(api.Grade.max_score).joinedload(api.Grade.cell),
            selectinload(submitted.comments).joinedload(api.Comment.cell),
        )
    )
    if students is not None:
        query = query.filter(entry.student_id.in_(students))
    return {notebook.assignment.student_id: notebook for notebook in query}
