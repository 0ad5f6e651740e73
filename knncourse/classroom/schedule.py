"""Sets due dates, extensions and the late policy, and brings the pages up to date with them."""

import json
import re
from dataclasses import asdict
from datetime import datetime

from knncourse.classroom.collect.placement import read_times_again
from knncourse.classroom.deadlines import ShareADay, read_deadline, stored_policy
from knncourse.classroom.folder import ClassFolder
from knncourse.classroom.gradebook import enrol, everyone, open_gradebook
from knncourse.classroom.origin import Origin
from knncourse.classroom.pages.refresh import refresh
from knncourse.classroom.students import find_student
from knncourse.classroom.times import EXAMPLE, as_text, in_utc, parse_time
from knncourse.errors import CourseError
from knncourse.judge import Lesson
from knncourse.storage import atomic_write, read_json


def set_due(folder: ClassFolder, lesson: Lesson, when: str, timezone: str | None = None) -> None:
    """`when` is a date with a time of day, a date alone for the end of that day, or `none`."""
    folder.master(lesson)
    time = None
    if when.lower() != "none" and not (time := parse_time(when) or parse_time(f"{when} 23:59:59")):
        raise CourseError(f'The time {when!r} is not clear. Write it as "{EXAMPLE}".')
    with folder.locked("class due"):
        if timezone:
            folder.set_zone(timezone)
        with open_gradebook(folder) as gradebook:
            due = time and in_utc(time, folder.zone).replace(tzinfo=None)
            gradebook.find_assignment(lesson.name).duedate = due
            gradebook.db.commit()
        read_times_again(folder, lesson)
        refresh(folder, lesson)


def set_policy(folder: ClassFolder, lesson: Lesson | None, share: str, grace: float) -> ShareADay:
    """For one assignment, or for all that have none of their own."""
    found = re.fullmatch(r"(\d+(?:[.,]\d+)?) ?(%?)", share.strip())
    percent = float(found[1].replace(",", ".")) if found else -1
    # 0.1 could be a tenth, or a tenth of a percent.
    if not found or not 0 <= percent <= 100 or (0 < percent <= 1 and not found[2]):
        raise CourseError(f"Give what a day costs as a percentage, such as 10%, not {share!r}.")
    if not 0 <= grace <= 525_600:
        raise CourseError("The grace period is in minutes, between 0 and a year's.")
    if lesson:
        folder.master(lesson)
    policy = ShareADay(percent, grace)
    with folder.locked("class late"):
        policies = read_json(folder.late_policies) | {
            lesson.name if lesson else "*": asdict(policy)
        }
        atomic_write(folder.late_policies, json.dumps(policies, indent=1))
        for each in [lesson] if lesson else folder.assignments():
            refresh(folder, each)
    return policy


def extend(folder: ClassFolder, lesson: Lesson, student: str, days: float) -> datetime:
    """Returns the student's due date. It replaces any earlier extension."""
    if not 0 <= days <= 365:
        raise CourseError("Days must be between 0 and 365.")
    folder.master(lesson)
    with folder.locked("class extend"):
        with open_gradebook(folder) as gradebook:
            if not gradebook.find_assignment(lesson.name).duedate:
                raise CourseError(
                    f"{lesson.name} has no due date. Set one with "
                    f'`knncourse class due {lesson.number} "{EXAMPLE}"`.'
                )
            found = find_student(everyone(folder, gradebook, lesson).values(), student)
            enrol(gradebook, found)
            # nbgrader keeps an extension on a submission, and making one early would stop the
            # instructor from editing the assignment. So it is kept in a file.
            file = folder.extensions(lesson)
            atomic_write(file, json.dumps(read_json(file) | {found.id: days}, indent=1))
            due = read_deadline(folder, gradebook, lesson).of(found.id).due
        origin = Origin.load(folder.submitted(found.id, lesson))
        refresh(folder, lesson, origin.members if origin and origin.members else [found.id])
    assert due
    return due


def describe(folder: ClassFolder, lesson: Lesson) -> list[str]:
    """The due date, what lateness costs, and who has longer."""
    folder.master(lesson)
    with open_gradebook(folder) as gradebook:
        deadline = read_deadline(folder, gradebook, lesson)
        names = {id_: each.name for id_, each in everyone(folder, gradebook, lesson).items()}
    if not deadline.due:
        return [f"{lesson.name} has no due date."]
    unset = "Late work costs what nbgrader_config.py says, by default nothing: see `class late`."
    return [
        f"{lesson.name} is due at {as_text(deadline.due, folder.zone)}.",
        str(stored_policy(folder, lesson) or unset),
        *(
            (f"{names[student]} ({student})" if names.get(student) else student)
            + f" has until {as_text(deadline.due + extension, folder.zone)}."
            for student, extension in sorted(deadline.extensions.items())
            if extension
        ),
    ]
