"""Commands that take work from an LMS, and give grades back."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from knncourse.cli.instructor.arguments import Assignments, here

app = typer.Typer()


class Format(StrEnum):
    CSV = "csv"
    CANVAS = "canvas"
    MOODLE = "moodle"


@app.command()
def collect(
    assignment: str,
    path: Annotated[Path, Argument(help="An LMS download, or a folder with one entry a student.")],
    roster: Annotated[
        Path | None, Option(help="A table for this assignment, such as Moodle's.")
    ] = None,
    timezone: Annotated[
        str | None, Option(help="Of the LMS's times, if not this machine's.")
    ] = None,
) -> None:
    """Take an LMS download or a folder into submitted/. Exits with 1 if anything is left over."""
    from knncourse.classroom.collect import command

    folder = here()
    lesson = folder.course.lesson(assignment)
    raise typer.Exit(0 if command.collect(folder, lesson, path, roster, timezone) else 1)


@app.command()
def extend(assignment: str, student: str, days: float) -> None:
    """Give a student so many days past the due date; 0 takes an extension back."""
    from knncourse.classroom import extensions

    folder = here()
    due = extensions.extend(folder, folder.course.lesson(assignment), student, days)
    print(f"For {student}, it is now due at {due:%Y-%m-%d %H:%M} UTC.")


@app.command()
def export(
    assignment: Assignments = None,
    kind: Annotated[Format, Option("--format")] = Format.CSV,
    output: Annotated[Path, Option("--output", "-o")] = Path("grades.csv"),
    unmarked_as_zero: Annotated[
        bool, Option("--unmarked-as-zero", help="Count written answers not yet marked as 0.")
    ] = False,
    worksheet: Annotated[
        Path | None, Option(help="Moodle's grading worksheet, to fill in.")
    ] = None,
    column: Annotated[str, Option(help="The worksheet's heading for grades.")] = "Grade",
) -> None:
    """Write grades for an LMS. A student with no grade gets an empty cell."""
    folder = here()
    from knncourse.classroom.export import export

    lessons = folder.assignments(assignment)
    export(folder, lessons, kind, output, unmarked_as_zero, worksheet, column)
