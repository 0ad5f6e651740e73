"""The instructor's commands. Classroom code is imported only when one of them runs."""

import typer

from knncourse.cli.instructor import grading, lms, marking, release

app = typer.Typer(help="Run a class (for instructors).", no_args_is_help=True)
for group in (release, lms, grading, marking):
    app.add_typer(group.app)
