"""The student's commands."""

import json
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console

from knncourse.errors import CourseError
from knncourse.feedback import text
from knncourse.feedback.terminal import print_results
from knncourse.judge.model import Exercise
from knncourse.judge.processes import warm_up
from knncourse.storage import atomic_write
from knncourse.student import hints, progress
from knncourse.student.carry_over import carry_over
from knncourse.student.fingerprints import Fingerprints
from knncourse.student.workspace import Workspace

app = typer.Typer()
console = Console()

NEW_WORKSPACE = "knn-course"


@app.command(context_settings={"allow_extra_args": True, "ignore_unknown_options": True})
def start(context: typer.Context) -> None:
    """Open JupyterLab on the next unfinished lesson: start [DIR] [JupyterLab's options].

    DIR is the workspace, and is made if need be. Options such as --no-browser go to JupyterLab.
    """
    from knncourse.lab.launcher import open_lab

    options = list(context.args)
    if options and not options[0].startswith("-"):
        workspace = Workspace(Path(options.pop(0)).resolve())
    else:
        workspace = Workspace.nearest(Path.cwd()) or Workspace(Path.cwd() / NEW_WORKSPACE)
    _prepare(workspace)
    lessons = [progress.catch_up(workspace, lesson) for lesson in workspace.lessons]
    lesson = progress.current(lessons).lesson
    for each in lessons:
        for name in each.blank if each.passes else ():
            print(f"In lesson {each.lesson.number}, the written question {name} is still blank.")
    which = f"{'optional ' * (lesson.optional and not workspace.assignment)}lesson {lesson.number}"
    print(f"Opening {which}, {lesson.title}. Press Ctrl+C twice to stop.", flush=True)
    open_lab(workspace, options)


@app.command()
def init(folder: Annotated[Path, typer.Argument(metavar="DIR")]) -> None:
    """Make a workspace, or add what an existing one lacks. Never overwrites."""
    _prepare(Workspace(folder.resolve()))


@app.command()
def check(
    name: Annotated[
        str | None,
        typer.Argument(
            help="An exercise or a lesson. If left out: all but unstarted optional lessons."
        ),
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the results as JSON.")] = False,
    watch: Annotated[bool, typer.Option("--watch", help="Check again on every save.")] = False,
) -> None:
    """Check an exercise, a lesson or the whole course. Exits with 0 only if all of them pass."""
    warm_up()
    workspace = Workspace.here()
    exercises = workspace.course.select(name) if name else _undertaken(workspace)
    passed = False
    for _ in _each_save(workspace) if watch else [None]:
        if watch and not as_json:
            console.clear()
        passed = _check_once(workspace, exercises, as_json)
    raise typer.Exit(0 if passed else 1)


@app.command()
def hint(name: str) -> None:
    """Show the next of an exercise's three hints."""
    _print_markdown(hints.hint(Workspace.here(), name))


@app.command()
def solution(name: str) -> None:
    """Show an exercise's explained solution, or a written question's model answer."""
    _print_markdown(hints.solution(Workspace.here(), name))


@app.command()
def reset(name: str) -> None:
    """Put back an exercise's stub, a lesson's module or a given file, and keep a backup."""
    done = Workspace.here().reset(name)
    print(f"Reset {name}." + (f" Your version is in {done.backup}" if done.backup else ""))


@app.command()
def update(
    archive: Annotated[
        Path | None, typer.Argument(metavar="[ZIP]", help="A corrected assignment.")
    ] = None,
) -> None:
    """Bring in a corrected assignment, or the installed course's newer lessons. Keeps your work."""
    from knncourse.student import update as updating

    workspace = Workspace.here()
    done = updating.update(workspace, archive)
    for line in (*done.changes, *done.notes):
        print(line)
    if done.files:
        print("Your code and your answers are kept. Reload these files if you have them open.")
    elif not (done.changes or done.notes):
        how = " To bring in a corrected assignment, give its zip: knncourse update ZIP"
        print("Everything is up to date." + how * (not archive and bool(workspace.release)))
    if done.backup:
        print(f"The files as they were are in {done.backup}")


@app.command()
def submit(
    lesson: Annotated[str | None, typer.Argument(help="Needed outside an assignment.")] = None,
) -> None:
    """Write one zip to hand in, and say what it scores."""
    from knncourse.student import submission

    workspace = Workspace.here()
    chosen = workspace.course.lesson(lesson) if lesson else workspace.assignment
    if not chosen:
        raise CourseError("Say which lesson to hand in, as in `knncourse submit 1`.")
    done = submission.submit(workspace, chosen)
    print_results(console, done.results)
    print("", *done.notes, f"Hand in this file: {done.file}", sep="\n")


def _prepare(workspace: Workspace) -> None:
    added = workspace.fill_in()
    print(f"Your workspace is {workspace.root}" + (f" ({len(added)} files added)" if added else ""))
    for file in carry_over(workspace):
        print(f"Brought in your {file} from an earlier assignment.")
    if workspace.is_behind:
        print("There is a newer version of these lessons. `knncourse update` brings it in.")


def _undertaken(workspace: Workspace) -> list[Exercise]:
    code = Fingerprints(workspace)
    lessons = progress.undertaken(
        [progress.of(workspace, each, code) for each in workspace.lessons]
    )
    return [exercise for each in lessons for exercise in each.lesson.exercises]


def _each_save(workspace: Workspace) -> Iterator[None]:
    """Yield now, and whenever the code differs from what it was at the last yield."""
    checked = None
    with suppress(KeyboardInterrupt):
        while True:
            if (files := workspace.snapshot()) != checked:
                checked = files
                yield
            time.sleep(0.2)


def _check_once(workspace: Workspace, exercises: list[Exercise], as_json: bool) -> bool:
    results = progress.check(workspace, exercises)
    if as_json:
        print(json.dumps({"exercises": [text.as_json(result) for result in results]}), flush=True)
    else:
        print_results(console, results)
        diagnosis = results[0].diagnosis if len(results) == 1 else None
        if diagnosis and (picture := diagnosis.picture()):
            file = workspace.notes / f"{exercises[0].name}.png"
            atomic_write(file, picture.png)
            print(f"A picture of this case: {file}")
    return all(result.passed for result in results)


def _print_markdown(markdown: str) -> None:
    from rich.markdown import Markdown

    console.print(Markdown(markdown, code_theme="ansi_dark"))
