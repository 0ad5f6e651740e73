"""Opens nbgrader's gradebook, with the course's own nbgrader configuration."""

import logging
import os
import sysconfig
from contextlib import chdir
from functools import cache

from nbgrader.api import Gradebook
from nbgrader.apps.baseapp import NbGrader
from nbgrader.coursedir import CourseDirectory
from traitlets.config import Config

from knncourse.classroom.folder import ClassFolder
from knncourse.classroom.roster import Student, class_roster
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
    return {each.id: each for each in (*submitted, *known, *(class_roster(folder, known) or ()))}


def enrol(gradebook: Gradebook, student: Student) -> None:
    """Add a student, or fill in what the gradebook lacks about them."""
    known = gradebook.update_or_create_student(student.id)
    known.last_name = known.last_name or student.name or None
    known.email = known.email or student.email or None
    known.lms_user_id = known.lms_user_id or student.lms_id or None
    gradebook.db.commit()
