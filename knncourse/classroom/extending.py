"""Gives one student more time. nbgrader keeps extensions, but has no command to grant one."""

from datetime import datetime

from knncourse import curriculum
from knncourse.classroom.folder import ClassFolder
from knncourse.classroom.gradebook import enrol, enrolled, open_gradebook, submission_entry
from knncourse.classroom.roster import Student, class_roster
from knncourse.errors import CourseError
from knncourse.judge.model import Lesson


def extend(folder: ClassFolder, lesson: Lesson, student: str, days: float) -> datetime:
    """Returns the student's due date, in UTC. It replaces any earlier extension."""
    if not 0 <= days <= 365:
        raise CourseError("Days must be between 0 and 365.")
    folder.master(lesson)
    with open_gradebook(folder) as gradebook:
        if not gradebook.find_assignment(lesson.name).duedate:
            raise CourseError(
                f"{lesson.name} has no due date. Set one with "
                f'`nbgrader db assignment add {lesson.name} --duedate "2027-02-01 17:00:00 UTC"`.'
            )
        known = enrolled(gradebook)
        everyone = (
            *map(Student, folder.students_who_submitted(lesson)),
            *known,
            *(class_roster(folder, known) or ()),
        )
        by_id = {id_: each for each in everyone for id_ in (each.id, each.roster_id) if id_}
        if student not in by_id:
            raise curriculum.unknown("student", student, by_id)
        enrol(gradebook, found := by_id[student])
        entry = submission_entry(gradebook, lesson.name, found.id)
        gradebook.grant_extension(lesson.name, found.id, days=days)
        return entry.duedate
