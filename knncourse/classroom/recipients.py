"""Joins an assignment's students to one system's own list, for grades and feedback to reach."""

from dataclasses import dataclass
from pathlib import Path

from knncourse.classroom import remembered
from knncourse.classroom.folder import ClassFolder
from knncourse.classroom.grade_sheet import Sheet, Standing
from knncourse.classroom.lms import read_class_list
from knncourse.classroom.lms.system import ClassList, Recipient, System
from knncourse.classroom.roster import roster_file
from knncourse.classroom.students import Directory
from knncourse.errors import CourseError
from knncourse.tables import Table


@dataclass(frozen=True)
class Audience:
    table: Table | None
    """The system's own, if there is one."""
    listed: Directory | None
    """The students in that table."""
    recipients: list[tuple[Standing, Recipient]]


def audience(folder: ClassFolder, sheet: Sheet, system: System, file: Path | None) -> Audience:
    """The table is `file`, or else the one that `collect` was given, or else the roster."""
    own = _own_table(folder, sheet, system, file)
    listed = Directory(own.students) if own else None
    everyone = Directory(standing.student for standing in sheet.standings)
    replies = remembered.replies(folder, sheet.lesson)
    recipients = []
    for standing in sheet.standings:
        student = standing.student
        origin = standing.origin if standing.origin and standing.origin.lms == system.name else None
        entry = listed.same_as(student, everyone) if listed else None
        recipient = Recipient(student, origin, entry, replies.get(student.id, ""))
        recipients.append((standing, recipient))
    return Audience(own.table if own else None, listed, recipients)


def _own_table(
    folder: ClassFolder, sheet: Sheet, system: System, file: Path | None
) -> ClassList | None:
    if file:
        if (given := read_class_list(file)).system != system.name:
            raise CourseError(f"{file} is not {system.title}'s table of grades.")
        return given
    for kept in remembered.tables(folder, sheet.lesson):
        if kept.system == system.name:
            return kept
    if (
        not (roster := roster_file(folder))
        or (own := read_class_list(roster)).system != system.name
    ):
        return None
    if system.has_one_column:  # It may be another assignment's.
        origins = (standing.origin for standing in sheet.standings)
        keys = {origin.key for origin in origins if origin and origin.lms == system.name}
        return own if keys & {student.participant for student in own.students} else None
    return own
