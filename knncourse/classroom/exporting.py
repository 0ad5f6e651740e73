"""Grades as a table for an LMS. Where there is no grade, the cell is empty: never 0."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from knncourse.classroom.standing import Sheet, Standing
from knncourse.classroom.tables import read_csv
from knncourse.errors import CourseError

Rows = list[list[Any]]


Total = Callable[[Standing], float | None]


def plain(sheets: list[Sheet], total: Total) -> Rows:
    names = [name for sheet in sheets for name in sheet.points]
    header = ["assignment", "student_id", "name", "email", "status", "score", "max_score"]
    rows: Rows = [[*header, "late_penalty", "submitted_utc", *names]]
    for sheet in sheets:
        for each in sheet.standings:
            who = [each.student.id, each.student.name, each.student.email]
            grade = [str(each.status), total(each), float(sum(sheet.points.values()))]
            late = [each.penalty if each.marks else None, each.time]
            rows.append([sheet.lesson.name, *who, *grade, *late, *map(each.marks.get, names)])
    return rows


def canvas(sheets: list[Sheet], total: Total) -> Rows:
    rows: Rows = [
        [
            "Student",
            "ID",
            "SIS User ID",
            "SIS Login ID",
            "Section",
            *(sheet.lesson.name for sheet in sheets),
        ],
        [
            "Points Possible",
            "",
            "",
            "",
            "",
            *(float(sum(sheet.points.values())) for sheet in sheets),
        ],
    ]
    grades = [{each.student.id: total(each) for each in sheet.standings} for sheet in sheets]
    students = {each.student.id: each.student for sheet in sheets for each in sheet.standings}
    for id_, student in students.items():
        canvas_id = student.lms_id or id_
        if not canvas_id.isdigit():
            raise CourseError(
                f"Canvas needs each student's number, and {id_} has none. "
                "Give it in roster.csv, in a column headed lms_id."
            )
        rows.append(
            [student.name or id_, canvas_id, "", "", student.section, *(g.get(id_) for g in grades)]
        )
    return rows


def moodle(sheet: Sheet, total: Total, worksheet: Path | None, heading: str) -> Rows:
    """Fill in Moodle's own worksheet, or without one write the columns that it requires."""
    collected = [each for each in sheet.standings if each.origin.get("lms") == "moodle"]
    if not collected:
        raise CourseError(
            f"Nothing in {sheet.lesson.name} was collected from Moodle, so its numbers are unknown."
        )
    if not worksheet:
        return [
            ["Identifier", "Full name", "Grade", "Last modified (grade)"],
            *(
                [f"Participant {each.origin['key']}", each.student.name, total(each), "-"]
                for each in collected
            ),
        ]
    header, *body = read_csv(worksheet) or [[]]
    if heading not in header:
        raise CourseError(
            f"{worksheet} has no column {heading!r}. Name the one for grades with --column."
        )
    grades = {each.origin["key"]: total(each) for each in collected}
    numbers = ["".join(filter(str.isdigit, row[0])) for row in body]
    if absent := sorted(grades.keys() - set(numbers)):
        raise CourseError(f"{worksheet} has no participant {absent[0]}. Is it for this assignment?")
    rows: Rows = [list(header)]
    for number, row in zip(numbers, body, strict=True):
        rows.append([*row, *[""] * (len(header) - len(row))])
        if grades.get(number) is not None:
            rows[-1][header.index(heading)] = grades[number]
    return rows
