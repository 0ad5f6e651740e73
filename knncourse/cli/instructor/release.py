"""Commands that prepare assignments."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from knncourse.cli.instructor.arguments import NewFolder, here
from knncourse.course import built_in
from knncourse.errors import CourseError

if TYPE_CHECKING:
    from knncourse.classroom.release.assignments import Release

app = typer.Typer()

_TO_STUDENTS = (
    "Students who have begun run `knncourse update` with the new zip, and keep their work."
)


@app.command()
def init(
    folder: NewFolder,
    lesson: Annotated[list[str] | None, Option(help="Only this lesson. May be repeated.")] = None,
) -> None:
    """Make an nbgrader course with one released assignment for each lesson, or add to one."""
    from knncourse.classroom.release import assignments
    from knncourse.classroom.release.course_folder import set_up

    lessons = [built_in().lesson(name) for name in lesson or ()] or built_in().lessons
    made = set_up(folder)
    for each in lessons:
        _print_notes(assignments.release(made, each))
    print(f"The course is in {made.root}. Hand out the files in zips/, and keep the rest secret.")


@app.command()
def add(
    lesson: str,
    file: Annotated[Path, Argument(help="An exercise (.py) or a written question (.md).")],
) -> None:
    """Add your own exercise or written question to a lesson, or replace it, and release that."""
    from knncourse.classroom.release import additions

    folder, chosen = here(), built_in().lesson(lesson)
    name, done = additions.add(folder, chosen, file)
    _print_notes(done)
    print(f"`{name}` is in {chosen.name}, worth {done.points[name]:g}. Hand out {done.zip}")
    print(_TO_STUDENTS)
    if folder.students_who_submitted(chosen):
        print("Marks already given are kept. Run `knncourse class grade` to take it into account.")


@app.command()
def release(
    lesson: Annotated[str | None, Argument(help="All in source/ if left out.")] = None,
) -> None:
    """After any edit, or an upgrade of the course: make release/ and the zip agree with it."""
    from knncourse.classroom.release import assignments

    folder = here()
    present = [each for each in built_in().lessons if folder.source(each).exists()]
    named = folder.root / "source" / (lesson or "")
    if lesson and named.is_dir() and named not in map(folder.source, present):
        raise CourseError(f"{lesson} is not a lesson. Use `nbgrader generate_assignment` for it.")
    is_any_new = False
    for each in [built_in().lesson(lesson)] if lesson else present:
        done = assignments.release(folder, each)
        _print_notes(done)
        print(f"Hand out {done.zip}" if done.is_new else f"{done.zip} is up to date.")
        is_any_new |= done.is_new
    if is_any_new:
        print(_TO_STUDENTS)


@app.command()
def weigh(assignment: str, name: str, points: float) -> None:
    """Set what an exercise or a written question is worth; 0 drops it. Then grade again."""
    from knncourse.classroom.release.points import reweigh

    _print_notes(reweigh(here(), built_in().lesson(assignment), name, points))
    print(f"{name} is now worth {points:g}. Run `knncourse class grade` to update the marks.")


def _print_notes(done: "Release") -> None:
    for note in done.notes:
        print(f"{done.zip.stem}: {note}")
