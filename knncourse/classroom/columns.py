"""Finds an assignment's column in an LMS, and what it is out of there."""

import re
from dataclasses import replace

from knncourse.classroom.lms.system import Column, System
from knncourse.classroom.students import comparable, squashed
from knncourse.errors import CourseError
from knncourse.judge import Lesson
from knncourse.tables import Table


def find_column(
    lesson: Lesson,
    system: System,
    table: Table | None,
    must_exist: bool,
    wanted: str | None = None,
    out_of: float | None = None,
) -> Column:
    """A new one, if the table has none for it. Its points are None if nothing gives them."""
    columns = system.columns(table) if table else []
    if (
        table
        and columns
        and (must_exist or wanted or system.has_one_column or _like(lesson, columns))
    ):
        column = _chosen(columns, lesson, system, table, wanted)
    else:
        column = system.new_column(wanted or lesson.name)
    if out_of and column.points not in (None, out_of):
        raise CourseError(f"{column.title} is out of {column.points:g}, so leave out --out-of.")
    if wanted and not (column.points or out_of or system.has_one_column):
        raise CourseError(
            f"What is {column.title!r} out of? Give {system.title}'s table of grades as "
            "--worksheet FILE, or say with --out-of."
        )
    return replace(column, points=column.points or out_of)


def _chosen(
    columns: list[Column], lesson: Lesson, system: System, table: Table, wanted: str | None
) -> Column:
    if wanted:
        found = [each for each in columns if comparable(each.heading) == comparable(wanted)]
        found = found or [each for each in columns if comparable(each.title) == comparable(wanted)]
    else:
        found = columns if system.has_one_column else _like(lesson, columns)
    if len(found) == 1:
        return found[0]
    fault = (
        f"has no one column called {wanted!r}"
        if wanted
        else f"has no column that is plainly {lesson.name}"
    )
    choices = ", ".join(repr(each.heading) for each in found or columns)
    raise CourseError(
        f"{table.file} {fault}. Choose with --column, from {choices}; "
        "or give a newer table as --worksheet FILE."
    )


def _like(lesson: Lesson, columns: list[Column]) -> list[Column]:
    """Those that bear the lesson's name or its title. "Homework 1" need not be lesson 1."""
    number, title = f"lesson0?{lesson.number}", re.escape(squashed(lesson.title))
    names = re.compile(f"{squashed(lesson.name)}|{number}|({number})?{title}")
    return [column for column in columns if names.fullmatch(squashed(column.title))]
