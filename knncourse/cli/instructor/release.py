"""Commands that prepare assignments."""

from typing import Annotated

import typer
from typer import Option

from knncourse.cli.instructor.arguments import NewFolder, here
from knncourse.course import built_in

app = typer.Typer()


@app.command()
def init(
    folder: NewFolder,
    lesson: Annotated[list[str] | None, Option(help="Only this lesson. May be repeated.")] = None,
) -> None:
    """Make an nbgrader course with one assignment for each lesson, ready to release."""
    from knncourse.classroom.release.assignments import make_course

    lessons = [built_in().lesson(name) for name in lesson or ()] or built_in().lessons
    root = make_course(folder, lessons).root
    print(f"The course is in {root}. Hand out the files in zips/, and keep class.json secret.")


@app.command()
def weigh(assignment: str, name: str, points: float) -> None:
    """Set what an exercise or a written question is worth; 0 drops it. Then grade again."""
    from knncourse.classroom.release.points import reweigh

    folder = here()
    reweigh(folder, folder.course.lesson(assignment), name, points)
    print(f"{name} is now worth {points:g}. Run `knncourse class grade` to update the marks.")
