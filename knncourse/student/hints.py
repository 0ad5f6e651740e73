"""Hints, explained solutions and model answers, as Markdown."""

from knncourse import reference
from knncourse.errors import CourseError, unknown
from knncourse.student.workspace import Workspace


def hint(workspace: Workspace, name: str) -> str:
    exercise = workspace.course.exercise(name)
    shown, total = workspace.next_hints(exercise), len(exercise.hints)
    lines = [f"**Hint {number} of {total}.** {text}" for number, text in enumerate(shown, 1)]
    if len(shown) < total:
        lines.append("Ask again for the next hint.")
    elif not workspace.assignment:
        lines.append("That was the last hint. `solution` shows and explains the course's answer.")
    return "\n\n".join(lines)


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
