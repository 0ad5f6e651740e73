"""The instructor's commands. Classroom code is imported only when one of them runs."""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from knncourse import curriculum

if TYPE_CHECKING:
    from knncourse.classroom.folder import ClassFolder

app = typer.Typer(help="Run a class (for instructors).", no_args_is_help=True)

NewFolder = Annotated[Path, Argument(metavar="DIR")]
Assignments = Annotated[
    str | None, Argument(help="By name or number; all with submissions if left out.")
]


class Format(StrEnum):
    CSV = "csv"
    CANVAS = "canvas"
    MOODLE = "moodle"


@app.command()
def init(
    folder: NewFolder,
    lesson: Annotated[list[str] | None, Option(help="Only this lesson. May be repeated.")] = None,
) -> None:
    """Make an nbgrader course with one assignment for each lesson, ready to release."""
    from knncourse.classroom.releasing import make_course

    lessons = [curriculum.find_lesson(name) for name in lesson or ()] or curriculum.lessons()
    root = make_course(folder, lessons).root
    print(f"The course is in {root}. Hand out the files in zips/, and keep class.json secret.")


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
    from knncourse.classroom import commands

    lesson = curriculum.find_lesson(assignment)
    raise typer.Exit(0 if commands.collect(_here(), lesson, path, roster, timezone) else 1)


@app.command()
def grade(
    assignment: Assignments = None,
    sandbox: Annotated[bool, Option(help="Confine student code.")] = True,
    force: Annotated[bool, Option("--force", help="Judge unchanged submissions again.")] = False,
    jobs: Annotated[
        int | None, Option(min=1, help="Processes; one for each core if left out.")
    ] = None,
) -> None:
    """Grade submitted/ into nbgrader's gradebook and write feedback. Manual marks are kept."""
    folder = _here()
    from knncourse.classroom import commands

    raise typer.Exit(
        0 if commands.grade(folder, folder.assignments(assignment), sandbox, force, jobs) else 1
    )


@app.command()
def weigh(assignment: str, name: str, points: float) -> None:
    """Set what an exercise or a written question is worth; 0 drops it. Then grade again."""
    from knncourse.classroom.weighing import reweigh

    reweigh(_here(), curriculum.find_lesson(assignment), name, points)
    print(f"{name} is now worth {points:g}. Run `knncourse class grade` to update the marks.")


@app.command()
def extend(assignment: str, student: str, days: float) -> None:
    """Give a student so many days past the due date; 0 takes an extension back."""
    from knncourse.classroom import extending

    due = extending.extend(_here(), curriculum.find_lesson(assignment), student, days)
    print(f"For {student}, it is now due at {due:%Y-%m-%d %H:%M} UTC.")


@app.command()
def report(
    assignment: Assignments = None,
    output: Annotated[Path, Option("--output", "-o")] = Path("report.html"),
) -> None:
    """Write the class report as one HTML file."""
    folder = _here()
    from knncourse.classroom import commands

    commands.report(folder, folder.assignments(assignment), output)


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
    folder = _here()
    from knncourse.classroom import commands

    lessons = folder.assignments(assignment)
    commands.export(folder, lessons, kind, output, unmarked_as_zero, worksheet, column)


@app.command()
def demo(folder: NewFolder, students: Annotated[int, Option(min=1, max=5000)] = 24) -> None:
    """Make a sample class, grade it, and write the report."""
    from knncourse.classroom import commands

    commands.demo(folder, students)


def _here() -> "ClassFolder":
    from knncourse.classroom.folder import SETTINGS_FILE, ClassFolder

    places = (Path.cwd(), *Path.cwd().parents)
    return ClassFolder.open(next((p for p in places if (p / SETTINGS_FILE).exists()), places[0]))
