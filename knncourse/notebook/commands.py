"""The course's commands, as functions for a notebook."""

import inspect
import io
import os
import sys
from contextlib import redirect_stderr
from dataclasses import dataclass
from pathlib import Path

from IPython.core.getipython import get_ipython
from IPython.display import Markdown

from knncourse.errors import CourseError
from knncourse.feedback.html import result_html
from knncourse.feedback.text import message
from knncourse.judge.judge import PUBLIC_SEED, SEED_VARIABLE
from knncourse.judge.model import Case
from knncourse.judge.processes import warm_up
from knncourse.judge.result import Result
from knncourse.notebook import session
from knncourse.notebook.notices import Notice
from knncourse.student import hints
from knncourse.student.carry_over import carry_over
from knncourse.student.workspace import Workspace

_last_checked: dict[str, dict[Path, bytes]] = {}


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
        result = _check(name)
        # nbval notices nothing but exceptions. nbgrader run by a test has this variable too.
        if not result.passed and ".ipynb::" in os.environ.get("PYTEST_CURRENT_TEST", ""):
            raise CourseError(f"{name} does not pass.\n{message(result)}")
        return Score(result.score, result_html(result, _notes(result)))


def failing_input(name: str) -> Case:
    """The arguments, by name, on which an exercise fails its check."""
    diagnosis = _check(name).diagnosis
    if not diagnosis:
        raise CourseError(f"{name} passes its check, so there is no failing input.")
    return diagnosis.case


def hint(name: str) -> Markdown:
    """The next of an exercise's three hints."""
    return Markdown(hints.hint(_workspace(), name))


def solution(name: str) -> Markdown:
    """An exercise's explained solution, or a written question's model answer."""
    return Markdown(hints.solution(_workspace(), name))


def _is_grading() -> bool:
    return os.environ.get("NBGRADER_EXECUTION") == "autograde"


def _workspace() -> Workspace:
    if _is_grading():
        return Workspace(Path.cwd().resolve())
    return session.current.workspace if session.current else Workspace.here()


def _check(name: str) -> Result:
    seed = os.environ.get(SEED_VARIABLE, PUBLIC_SEED) if _is_grading() else PUBLIC_SEED
    workspace = _workspace()
    (result,) = workspace.check([workspace.course.exercise(name)], seed)
    return result


def _notes(result: Result) -> list[str]:
    """Reminders of the two ways to write code that the check never sees."""
    name, file = result.exercise.name, result.lesson.file
    files, before = _workspace().snapshot(), _last_checked.get(name)
    _last_checked[name] = files
    if result.passed:
        return []
    notes = []
    namesake = vars(sys.modules["__main__"]).get(name)
    if inspect.isfunction(namesake) and namesake.__module__ == "__main__":
        notes.append(f"A cell of this notebook defines `{name}`, but only `{file}` is checked.")
    elif files == before:
        notes.append(f"`{file}` has not changed since the last check. Is it saved?")
    return [*notes, f'Stuck? Run `hint("{name}")` in a new cell.']
