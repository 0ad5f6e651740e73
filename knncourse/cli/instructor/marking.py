"""Commands that mark written answers, and that grade elsewhere."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from knncourse.cli.instructor.arguments import here
from knncourse.errors import CourseError

app = typer.Typer()


@app.command()
def mark(
    assignment: str,
    files: Annotated[
        list[Path] | None, Argument(help="Files of marks from assistants, to take in.")
    ] = None,
    split: Annotated[
        int | None,
        Option(min=1, metavar="N", help="Write the unmarked answers as pages for N assistants."),
    ] = None,
    names: Annotated[bool, Option("--names", help="Show who wrote each answer.")] = False,
    overwrite: Annotated[
        bool, Option("--overwrite", help="In a clash, take the file's mark.")
    ] = False,
    port: Annotated[int | None, Option(min=0, max=65535, help="Serve the page here.")] = None,
    browser: Annotated[bool, Option(help="Open the page.")] = True,
) -> None:
    """Mark written answers in your browser, a question at a time, or share them out."""
    is_served_differently = port is not None or not browser
    if files and (split or names or is_served_differently):
        raise CourseError("With files of marks, the only option is --overwrite.")
    if overwrite and not files:
        raise CourseError("--overwrite is for taking in files of marks.")
    if split and is_served_differently:
        raise CourseError("--split serves no page, so --port and --no-browser do not apply.")
    folder = here()
    lesson = folder.course.lesson(assignment)
    from knncourse.classroom.marking import command

    if files:
        raise typer.Exit(0 if command.take_in(folder, lesson, files, overwrite) else 1)
    if split:
        command.split(folder, lesson, split, names)
    else:
        command.serve(folder, lesson, names, port, browser)


@app.command()
def gradescope(
    assignment: str,
    output: Annotated[
        Path | None, Option("--output", "-o", help="gradescope/ASSIGNMENT.zip if left out.")
    ] = None,
) -> None:
    """Write an autograder zip for Gradescope."""
    folder = here()
    from knncourse.classroom.gradescope.archive import write_autograder

    lesson = folder.course.lesson(assignment)
    file = output or folder.root / "gradescope" / f"{lesson.name}.zip"
    points = write_autograder(folder, lesson, file)
    print(
        f"Wrote {file}\nUpload it to a programming assignment, with {points:g} autograder points. "
        "It holds the class's seed, so keep it from students."
    )
