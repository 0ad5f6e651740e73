"""Hints, explained solutions and model answers, as Markdown."""

import hashlib
from pathlib import Path

from knncourse import reference
from knncourse.errors import CourseError, unknown
from knncourse.student import progress
from knncourse.student.workspace import Workspace


def hint(workspace: Workspace, name: str, advance: bool = True) -> str:
    """The hints shown so far and, with `advance`, one more. The last shows a mending edit."""
    exercise = workspace.course.exercise(name)
    tally = workspace.notes / "hints" / exercise.name
    if advance or not tally.exists():
        _append(tally, "|")
    shown, total = exercise.hints[: tally.stat().st_size], len(exercise.hints)
    lines = [f"**Hint {number} of {total}.** {text}" for number, text in enumerate(shown, 1)]
    if len(shown) < total:
        return "\n\n".join([*lines, "Ask again for the next hint."])
    (result,) = progress.check(workspace, [exercise])
    if result.diagnosis and result.diagnosis.edit:
        lines.append("This change to your code was tried, and helped:")
        lines.append(f"````diff\n{result.diagnosis.edit.rstrip()}\n````")
    if not lines:
        lines.append(f"`{name}` has no written hints. Read its docstring, and what its check says.")
    elif not workspace.assignment:
        lines.append("That was the last hint. `solution` shows and explains the course's answer.")
    return "\n\n".join(lines)


def is_first_time(workspace: Workspace, name: str, asker: str) -> bool:
    """Whether this asker, such as a notebook's cell, has never before asked for these hints."""
    file = workspace.notes / "hints" / f"{workspace.course.exercise(name).name}.askers"
    line = hashlib.sha256(asker.encode()).hexdigest() + "\n"
    if is_new := not (file.exists() and line in file.read_text()):
        _append(file, line)
    return is_new


def _append(file: Path, text: str) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    with file.open("a") as stream:
        stream.write(text)


def solution(workspace: Workspace, name: str) -> str:
    if workspace.assignment:
        raise CourseError("This is a class assignment, so solutions are not shown. Hints are.")
    for exercise in workspace.course.exercises:
        if exercise.name == name:
            code = reference.solution(workspace.course.lesson_of(exercise).file, name)
            return f"```python\n{code}```\n\n{exercise.explanation}"

    from knncourse.build.notebooks import model_answers  # Slow to import.

    answers = model_answers()
    if name in answers:
        return answers[name]
    names = [exercise.name for exercise in workspace.course.exercises]
    raise unknown("exercise or question", name, [*names, *answers])
