"""Gives one student more time. nbgrader keeps extensions, but has no command to grant one."""

import json
from contextlib import suppress
from datetime import datetime, timedelta

from nbgrader.api import MissingEntry

from knncourse.classroom.folder import ClassFolder
from knncourse.classroom.gradebook import enrol, everyone, open_gradebook
from knncourse.errors import CourseError, unknown
from knncourse.judge.model import Lesson
from knncourse.storage import atomic_write, read_json


def extend(folder: ClassFolder, lesson: Lesson, student: str, days: float) -> datetime:
    """Returns the student's due date, in UTC. It replaces any earlier extension."""
    if not 0 <= days <= 365:
        raise CourseError("Days must be between 0 and 365.")
    folder.master(lesson)
    with open_gradebook(folder) as gradebook:
        if not (due := gradebook.find_assignment(lesson.name).duedate):
            raise CourseError(
                f"{lesson.name} has no due date. Set one with "
                f'`nbgrader db assignment add {lesson.name} --duedate "2027-02-01 17:00:00 UTC"`.'
            )
        students = everyone(folder, gradebook, lesson).values()
        by_id = {each.lms_id: each for each in students if each.lms_id}
        by_id |= {id_: each for each in students for id_ in (each.id, each.roster_id) if id_}
        if student not in by_id:
            raise unknown("student", student, by_id)
        enrol(gradebook, found := by_id[student])
        # nbgrader keeps an extension on a submission, and making one early would stop the
        # instructor from editing the assignment. So it also waits in a file.
        file = folder.extensions(lesson)
        atomic_write(file, json.dumps(read_json(file) | {found.id: days}, indent=1))
        with suppress(MissingEntry):
            gradebook.grant_extension(lesson.name, found.id, days=days)
    return due + timedelta(days=days)
