"""Commands that grade, and report on it."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from knncourse.cli.instructor.arguments import Assignments, NewFolder, here

app = typer.Typer()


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
    folder = here()
    from knncourse.classroom.grading import command

    raise typer.Exit(
        0 if command.grade(folder, folder.assignments(assignment), sandbox, force, jobs) else 1
    )


@app.command()
def report(
    assignment: Assignments = None,
    output: Annotated[Path, Option("--output", "-o")] = Path("report.html"),
) -> None:
    """Write the class report as one HTML file."""
    folder = here()
    from knncourse.classroom.report.page import write_report

    write_report(folder, folder.assignments(assignment), output)
    print(f"Wrote {output}")


@app.command()
def dismiss(assignment: str, students: Annotated[list[str], Argument(help="By any id.")]) -> None:
    """Take students off the report's "Needs a look", until something new comes up."""
    folder = here()
    from knncourse.classroom.report import flags
    from knncourse.classroom.words import printable

    for student, texts in flags.dismiss(folder, folder.course.lesson(assignment), students).items():
        print(printable(f"{student}: {' '.join(texts) or 'There was nothing to dismiss.'}"))


@app.command()
def demo(folder: NewFolder, students: Annotated[int, Option(min=1, max=5000)] = 24) -> None:
    """Make a sample class, grade it, and write the report."""
    from knncourse.classroom.demo import demo

    demo(folder, students)
