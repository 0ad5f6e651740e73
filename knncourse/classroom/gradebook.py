"""Opens nbgrader's gradebook, with the course's own nbgrader configuration."""

import logging
from contextlib import chdir
from functools import cache

from nbgrader.api import Gradebook
from nbgrader.apps.baseapp import NbGrader
from nbgrader.coursedir import CourseDirectory
from traitlets.config import Config

from knncourse.classroom.folder import ClassFolder


@cache
def configuration(folder: ClassFolder) -> Config:
    app = NbGrader(log_level=logging.ERROR)
    with chdir(folder.root):
        app.load_config_file()
    return app.config


def course_directory(folder: ClassFolder) -> CourseDirectory:
    return CourseDirectory(config=configuration(folder))


def open_gradebook(folder: ClassFolder) -> Gradebook:
    course = course_directory(folder)
    return Gradebook(course.db_url, course.course_id)
