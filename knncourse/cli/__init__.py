"""The `knncourse` command. Slow imports are left to the subcommands that need them."""

import io
import sys

import typer

from knncourse.cli import author, instructor, student
from knncourse.errors import CourseError

app = typer.Typer(
    help="A course on k-nearest neighbours. Begin with `knncourse start`.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
app.add_typer(student.app)
app.add_typer(instructor.app, name="class")
app.add_typer(author.app)


def main() -> None:
    # jsonschema imports this if it can, which takes 1.5 s, for a format that no notebook uses.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        app()
    except (CourseError, OSError) as error:
        print(error, file=sys.stderr)
        sys.exit(2)
