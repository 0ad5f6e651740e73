"""Commands that set due dates, take work from an LMS, and give grades and feedback back."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from knncourse.cli.instructor.arguments import Assignments, here

app = typer.Typer()

Zone = Annotated[
    str | None,
    Option(help="Of the times that you and the LMS give, such as Europe/Paris. It is remembered."),
]
UnmarkedAsZero = Annotated[
    bool, Option("--unmarked-as-zero", help="Count written answers not yet marked as 0.")
]
Worksheet = Annotated[
    Path | None, Option(help="The LMS's own table of grades, if `collect` was not given it.")
]


class Format(StrEnum):
    CSV = "csv"
    CANVAS = "canvas"
    MOODLE = "moodle"
    BLACKBOARD = "blackboard"
    BRIGHTSPACE = "brightspace"


@app.command()
def due(
    assignment: str,
    when: Annotated[str | None, Argument(help='Such as "2027-02-01 17:00", or none.')] = None,
    timezone: Zone = None,
) -> None:
    """Set an assignment's due date, or show it with the late policy and the extensions."""
    folder = here()
    lesson = folder.course.lesson(assignment)
    from knncourse.classroom import schedule

    if when:
        schedule.set_due(folder, lesson, when, timezone)
    elif timezone:
        raise typer.BadParameter("--timezone goes with a time.")
    print(*schedule.describe(folder, lesson), sep="\n")


@app.command()
def late(
    share: Annotated[str, Argument(help="Of the score, for each day begun, such as 10%.")],
    grace: Annotated[float, Option(help="Minutes past the due date that cost nothing.")] = 0,
    assignment: Annotated[str | None, Option(help="Only this one, and not the course.")] = None,
) -> None:
    """Set what late work costs."""
    folder = here()
    lesson = folder.course.lesson(assignment) if assignment else None
    from knncourse.classroom import schedule

    print(schedule.set_policy(folder, lesson, share, grace))


@app.command()
def extend(
    assignment: str,
    student: Annotated[str, Argument(help="Any of their ids, their email address or their name.")],
    days: float,
) -> None:
    """Give a student so many days past the due date; 0 takes an extension back."""
    folder = here()
    from knncourse.classroom import schedule
    from knncourse.classroom.times import as_text

    until = schedule.extend(folder, folder.course.lesson(assignment), student, days)
    print(f"For {student}, it is now due at {as_text(until, folder.zone)}.")


@app.command()
def collect(
    assignment: str,
    path: Annotated[Path, Argument(help="An LMS download, or a folder with one entry a student.")],
    roster: Annotated[
        list[Path] | None,
        Option(help="The LMS's table of grades, or one of groups or times. May be repeated."),
    ] = None,
    timezone: Zone = None,
    groups: Annotated[
        bool | None, Option(help="Count each upload for its sender's group. It is remembered.")
    ] = None,
) -> None:
    """Take an LMS download or a folder into submitted/. Exits with 1 if anything is left over."""
    folder = here()
    lesson = folder.course.lesson(assignment)
    from knncourse.classroom.collect import command

    is_whole = command.collect(folder, lesson, path, roster or (), timezone, groups)
    raise typer.Exit(0 if is_whole else 1)


@app.command()
def export(
    assignment: Assignments = None,
    kind: Annotated[Format, Option("--format")] = Format.CSV,
    output: Annotated[Path, Option("--output", "-o")] = Path("grades.csv"),
    unmarked_as_zero: UnmarkedAsZero = False,
    worksheet: Worksheet = None,
    column: Annotated[str | None, Option(help="The LMS's name for the assignment.")] = None,
    out_of: Annotated[
        float | None, Option(help="Its points there, if no table of the LMS's says.")
    ] = None,
) -> None:
    """Write grades as a table, or for an LMS. A student with no grade gets none, and not 0."""
    folder = here()
    from knncourse.classroom.export import Options, export

    options = Options(unmarked_as_zero, worksheet, column, out_of)
    raise typer.Exit(
        0 if export(folder, folder.assignments(assignment), kind, output, options) else 1
    )


@app.command("return")
def return_feedback(
    assignment: str,
    output: Annotated[
        Path | None, Option("--output", "-o", help="By default, feedback-ASSIGNMENT.zip.")
    ] = None,
    unmarked_as_zero: UnmarkedAsZero = False,
    worksheet: Worksheet = None,
) -> None:
    """Pack the feedback for the system that the work came from."""
    folder = here()
    lesson = folder.course.lesson(assignment)
    from knncourse.classroom import returns

    is_whole = returns.return_feedback(folder, lesson, output, unmarked_as_zero, worksheet)
    raise typer.Exit(0 if is_whole else 1)
