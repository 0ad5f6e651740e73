"""Makes a student's notebook anew from the master, so that only their answers and modules count."""

import json
import shutil
import stat
from dataclasses import dataclass
from html import escape
from pathlib import Path
from typing import Any

from knncourse import cells, reference
from knncourse.classroom.grading import written
from knncourse.classroom.likeness import stub
from knncourse.classroom.work import Work
from knncourse.judge.model import Lesson
from knncourse.storage import atomic_write
from knncourse.student.workspace import ASSIGNMENT_FILE

NOT_FOUND = "*This answer could not be found in the submission. Look at the submitted files.*"


@dataclass(frozen=True)
class Rebuilt:
    notebook: dict[str, Any]
    answers: dict[str, str | None]
    """By question: empty if there is no answer, None if it could not be recovered."""


def rebuild(master: Path, work: Work) -> Rebuilt:
    released = master.read_bytes()
    rebuilt, submitted = cells.parse(released), cells.parse(work.notebook or b"")
    questions = {
        name: cell for name, cell in cells.graded_cells(rebuilt) if cells.is_question(cell)
    }
    answers = {name: written.recover(name, rebuilt, submitted) for name in questions}
    for name, answer in answers.items():
        if answer != "":
            questions[name]["source"] = NOT_FOUND if answer is None else _as_text(answer)
    return Rebuilt(json.loads(released) | {"cells": rebuilt}, answers)


def stage(work: Work, lesson: Lesson, folder: Path) -> None:
    """Give a folder the student's modules, with stubs for any that were not handed in."""
    if (folder / "knnlib").exists():
        for old in (folder / "knnlib").rglob("*"):  # Windows keeps files that are read-only.
            old.chmod(old.stat().st_mode | stat.S_IWUSR)
        shutil.rmtree(folder / "knnlib")
    for file, source in (
        {file: stub(file) for file in reference.library_files()} | work.modules
    ).items():
        (folder / file).parent.mkdir(parents=True, exist_ok=True)
        (folder / file).write_bytes(source)
    atomic_write(folder / ASSIGNMENT_FILE, json.dumps({"assignment": lesson.name}))


def _as_text(answer: str) -> str:
    """Formgrader renders Markdown with its scripts, so an answer goes in as one inert block."""
    text = escape(answer).replace("\r", "").replace("\n", "&#10;")
    return (
        f'<pre style="white-space: pre-wrap; word-break: normal; font-family: inherit">{text}</pre>'
    )
