"""The course's commands, as functions for a notebook."""

import inspect
import io
import os
import sys
from contextlib import redirect_stderr
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from IPython.core.getipython import get_ipython
from IPython.display import Markdown
from markupsafe import Markup

from knncourse.errors import CourseError
from knncourse.feedback.html import result_html
from knncourse.feedback.text import message
from knncourse.judge.judge import PUBLIC_SEED, SEED_VARIABLE
from knncourse.judge.model import Case
from knncourse.judge.processes import warm_up
from knncourse.judge.result import Result
from knncourse.notebook import session
from knncourse.notebook.notices import Notice, stamped
from knncourse.student import hints, progress
from knncourse.student.carry_over import carry_over
from knncourse.student.fingerprints import Fingerprints
from knncourse.student.workspace import Workspace

_last_checked: dict[str, str] = {}


@dataclass(frozen=True)
class Score:
    """nbgrader reads the `repr` as the cell's marks, and a person sees the HTML."""

    marks: float
    html: str

    def __repr__(self) -> str:
        return repr(float(self.marks))

    def _repr_html_(self) -> str:
        return self.html


def begin(lesson: str) -> None:
    """Connect the notebook to its `knnlib`, so that every cell runs what was last saved."""
    workspace = _workspace()
    chosen = workspace.course.lesson(lesson)
    warm_up(chosen.exercises[0].libraries)
    if not _is_grading() and (carried := carry_over(workspace)):
        files = ", ".join(f"`{file}`" for file in carried)
        Notice(f"Brought in your work from earlier assignments: {files}.").display()
    session.start(get_ipython(), workspace, chosen)


def check(name: str) -> Score:
    """Check one exercise, as it is saved in `knnlib`."""
    # nbgrader gives no marks to a cell that writes anything to standard error.
    with redirect_stderr(io.StringIO()):
        workspace = _workspace()
        code = Fingerprints(workspace)
        result = _check(name, code)
        if not result.passed:
            _raise_for_tools(workspace, result)
        fingerprint = code.of(result.exercise)
        html = result_html(result, _notes(result)) + _which_save(workspace, result, fingerprint)
        return Score(result.score, stamped(html, fingerprint))


def failing_input(name: str) -> Case:
    """The arguments, by name, on which an exercise fails its check."""
    diagnosis = _check(name).diagnosis
    if not diagnosis:
        raise CourseError(f"{name} passes its check, so there is no failing input.")
    return diagnosis.case


def hint(name: str) -> Markdown:
    """The next of an exercise's hints. A cell that Run All comes to again repeats itself."""
    workspace, now = _workspace(), session.current
    is_asked_for = (
        not now
        or hints.is_first_time(workspace, name, now.cell.identity)
        or now.cell == now.previous_cell
    )
    is_a_person = "NBGRADER_EXECUTION" not in os.environ
    return Markdown(hints.hint(workspace, name, advance=is_asked_for and is_a_person))


def solution(name: str) -> Markdown:
    """An exercise's explained solution, or a written question's model answer."""
    return Markdown(hints.solution(_workspace(), name))


def _is_grading() -> bool:
    return os.environ.get("NBGRADER_EXECUTION") == "autograde"


def _workspace() -> Workspace:
    if _is_grading():
        return Workspace(Path.cwd().resolve())
    return session.current.workspace if session.current else Workspace.here()


def _check(name: str, code: Fingerprints | None = None) -> Result:
    workspace = _workspace()
    exercises = [workspace.course.exercise(name)]
    if _is_grading():
        return workspace.check(exercises, os.environ.get(SEED_VARIABLE, PUBLIC_SEED))[0]
    return progress.check(workspace, exercises, code)[0]


def _raise_for_tools(workspace: Workspace, result: Result) -> None:
    """nbval notices nothing but an exception, and nbgrader's Validate reports nothing else."""
    name = result.exercise.name
    if os.environ.get("NBGRADER_EXECUTION") == "validate":
        lesson = progress.catch_up(workspace, result.lesson)
        raise CourseError(
            f"{name}: {result.status}. {result.score:g} of {result.points:g} points.\n"
            f"In all, your code scores {round(lesson.score, 2):g} of {lesson.points:g}.\n"
            f"{message(result)}"
        )
    # nbgrader run by a test has this variable too.
    if ".ipynb::" in os.environ.get("PYTEST_CURRENT_TEST", ""):
        raise CourseError(f"{name} does not pass.\n{message(result)}")


def _notes(result: Result) -> list[str]:
    if result.passed:
        return []
    name, file = result.exercise.name, result.lesson.file
    notes = [f'Stuck? Run `hint("{name}")` in a new cell.']
    namesake = vars(sys.modules["__main__"]).get(name)
    if inspect.isfunction(namesake) and namesake.__module__ == "__main__":
        notes.insert(0, f"A cell of this notebook defines `{name}`, but only `{file}` is checked.")
    return notes


def _which_save(workspace: Workspace, result: Result, fingerprint: str) -> str:
    """For an editor that may hold unsaved code. JupyterLab saves first, so it hides this."""
    name, file = result.exercise.name, workspace.root / result.lesson.file
    is_same, _last_checked[name] = _last_checked.get(name) == fingerprint, fingerprint
    if not (progress.is_a_students(workspace) and file.exists()):
        return ""
    saved = datetime.fromtimestamp(file.stat().st_mtime)
    words = f"This judged {result.lesson.file} as it was saved at {saved:%H:%M:%S on %d %b}."
    if is_same:
        words += f" {name} has not changed since the last check. Is it saved?"
    return str(Markup('<div class="knn-save" style="font-size: 90%">{}</div>').format(words))
