"""The exercises and questions in `own/`, and the cells that they add to a lesson."""

import builtins
import re
from dataclasses import dataclass

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell

from knncourse import cells
from knncourse.build.notebooks import finished_notebook, for_nbgrader
from knncourse.classroom.folder import ClassFolder
from knncourse.course import OWN_FOLDER, built_in, own_files
from knncourse.errors import CourseError
from knncourse.judge import Lesson
from knncourse.merge.notebooks import OWN_CELL
from knncourse.own.exercise_file import ExerciseFile, read_exercise
from knncourse.own.public import PublicExercise
from knncourse.own.publication import publish
from knncourse.own.question_file import QuestionFile, read_question
from knncourse.own.trial_run import try_out, with_patience
from knncourse.source import bound_by, statements_in


@dataclass(frozen=True)
class Addition:
    name: str
    cells: list[NotebookNode]
    """For `source/`, so a question's hold its model answer."""
    public: PublicExercise | None = None
    notes: tuple[str, ...] = ()


def own_work(folder: ClassFolder, lesson: Lesson) -> list[Addition]:
    """The exercises and then the questions, each tried out."""
    files = [*own_files(folder.root, lesson, ".py"), *own_files(folder.root, lesson, ".md")]
    found: dict[str, Addition] = {}
    for file in files:
        label = f"{OWN_FOLDER}/{lesson.name}/{file.name}"
        addition = _as_addition(
            read_own(folder, lesson, label, file.read_bytes()), lesson, folder.seed
        )
        if addition.name != file.stem or addition.name in found:
            raise CourseError(
                f"{label} defines `{addition.name}`. Each file there must be the only one with its "
                "name, and be named for what it defines."
            )
        found[addition.name] = addition
    return list(found.values())


def read_own(
    folder: ClassFolder, lesson: Lesson, label: str, content: bytes
) -> ExerciseFile | QuestionFile:
    """`label` is the file's name, whose ending says what it holds."""
    file: ExerciseFile | QuestionFile
    if label.lower().endswith(".md"):
        file = read_question(label, content)
    else:
        with with_patience(label):
            file = read_exercise(label, content, lesson.module)
    _require_a_free_name(folder, lesson, label, file.name)
    return file


def _as_addition(file: ExerciseFile | QuestionFile, lesson: Lesson, seed: str) -> Addition:
    if isinstance(file, QuestionFile):
        return Addition(file.name, _question_cells(file))
    with with_patience(file.label):
        notes, public = try_out(file, seed), publish(file)
    name, caveat = file.name, public.caveat
    text = f"### Exercise: `{name}`\n\n{file.text}\n\nFill in `{name}` in `{lesson.file}`. {caveat}"
    check = new_code_cell(f'check("{name}")', id=f"{OWN_CELL}{name}")
    for_nbgrader(check, name, points=file.description.points)
    added = [
        new_markdown_cell(text.strip(), id=f"{OWN_CELL}{name}-text"),
        new_code_cell(f"from {lesson.module} import {name}", id=f"{OWN_CELL}{name}-import"),
        check,
    ]
    told = [f"Students are told: {caveat}"] * bool(caveat)
    return Addition(name, added, public, (*notes, *told))


def _question_cells(question: QuestionFile) -> list[NotebookNode]:
    name = question.name
    answer = new_markdown_cell(question.secret, id=f"{OWN_CELL}{name}")
    for_nbgrader(answer, name, solution=True, points=question.points)
    text = f"### Written question: `{name}`\n\n{question.text}"
    return [new_markdown_cell(text, id=f"{OWN_CELL}{name}-text"), answer]


def _require_a_free_name(folder: ClassFolder, lesson: Lesson, label: str, name: str) -> None:
    if not re.fullmatch(r"[A-Za-z]\w{0,49}", name, re.ASCII):
        raise CourseError(f"{label}: Make the name `{name}` of at most 50 letters, digits and _.")
    course, kind = built_in(), label[-3:].lower()
    notebook = finished_notebook(course.lesson(lesson.name))
    module = statements_in(course.library[lesson.file])
    others = (
        file
        for each in course.lessons
        for suffix in (".py", ".md")
        for file in own_files(folder.root, each, suffix)
        if (each.name, suffix) != (lesson.name, kind)
    )
    owners = {
        "the course": {"set_up", "begin", "check", "hint", "solution", "np"}
        | {exercise.name for exercise in course.exercises}
        | {name for name, _ in cells.graded_cells(notebook.cells)},
        "Python": set(dir(builtins)) if kind == ".py" else set(),
        lesson.file: {name for statement in module for name in bound_by(statement)},
        **{f"your {OWN_FOLDER}/{file.parent.name}/{file.name}": {file.stem} for file in others},
    }
    for owner, names in owners.items():
        if name in names:
            raise CourseError(f"{label}: The name `{name}` is taken by {owner}. Choose another.")
