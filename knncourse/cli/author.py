"""The course author's command."""

from typing import Annotated

import typer

from knncourse.course import built_in

app = typer.Typer()


@app.command()
def build(
    lessons: Annotated[
        list[str] | None,
        typer.Argument(help="Lessons to run again even if their text is the same."),
    ] = None,
    check: Annotated[bool, typer.Option("--check", help="Only list what is out of date.")] = False,
) -> None:
    """Make the stubs and notebooks from solutions/ (for course authors)."""
    from knncourse.build import generated_files

    if check:
        problems = [f"{file} differs from its source" for file in generated_files.drift()]
    else:
        written, kept = generated_files.build([built_in().lesson(name) for name in lessons or ()])
        for file in written:
            print(f"wrote {file}")
        problems = [f"kept {file}: it has been worked in; move it to make it anew" for file in kept]
    print("\n".join(problems) or "The generated files are up to date.")
    raise typer.Exit(1 if problems else 0)
