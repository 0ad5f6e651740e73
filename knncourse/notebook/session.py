"""Watches each cell: reloads `knnlib` before it runs, and explains if it has to wait."""

import ast
import re
import traceback
from types import TracebackType
from typing import Any

from knncourse import reference
from knncourse.errors import CourseError
from knncourse.judge.judge import lent_names
from knncourse.judge.model import Lesson
from knncourse.judge.trial import unfinished
from knncourse.notebook.notices import Notice
from knncourse.notebook.reloader import Reloader
from knncourse.student.workspace import Workspace
from knncourse.worker.loader import Loans


class Session:
    def __init__(self, shell: Any, workspace: Workspace, lesson: Lesson) -> None:
        self.shell, self.workspace, self.lesson = shell, workspace, lesson
        self.reloader = Reloader(shell.user_ns)
        self._files: object = None
        self._earlier_files: object = None
        self._loans: Loans = {}
        self._cause: str | None = None
        self._postponed: dict[str, str] = {}
        """Names that a cell would have defined, each with what that cell waited for."""

    def refresh(self, *_: object) -> None:
        files = self.workspace.snapshot()
        if files == self._files:
            return
        earlier = {**files, self.workspace.root / self.lesson.file: b""}
        if earlier != self._earlier_files:
            self._borrow()
        self.reloader.reload(self.workspace.knnlib, self._loans)
        self._files, self._earlier_files = files, earlier

    def explain(self, error: BaseException) -> tuple[str, Notice] | None:
        """If an error means that the cell must wait: for what, and a notice that says so."""
        if isinstance(error, NotImplementedError) and (name := unfinished(str(error))):
            words = (
                f"This cell waits for the exercise `{name}`. Finish it, then run the cell again."
            )
            return f"the exercise `{name}`", Notice(words)
        if isinstance(error, NameError) and error.name in self.reloader.failures:
            return self._broken(self.reloader.failures[error.name])
        if isinstance(error, SyntaxError) and str(self.workspace.knnlib) in (error.filename or ""):
            return self._broken(error)
        if isinstance(error, NameError) and error.name and error.name in self._postponed:
            cause = self._postponed[error.name]
            return cause, Notice(
                f"This cell waits for {cause}. When that is done, run the earlier cell that "
                f"defines `{error.name}`, and then this one."
            )
        return None

    def on_error(
        self, shell: Any, kind: type, error: BaseException, frames: TracebackType, **options: Any
    ) -> None:
        if explained := self.explain(error):
            self._cause, notice = explained
            notice.display()
        elif isinstance(error, CourseError):
            # Still an error to nbgrader and nbval, but there are no frames worth reading.
            shell.showtraceback((kind, error, frames), exception_only=True)
        else:
            shell.showtraceback((kind, error, frames), **options)

    def after_cell(self, result: Any) -> None:
        if self._cause and result:
            code = self.shell.transform_cell(result.info.raw_cell)
            self._postponed |= dict.fromkeys(_names_defined(code), self._cause)
            result.error_in_exec = None  # So that Run All goes on to the next cell.
        self._cause = None

    def _broken(self, error: BaseException) -> tuple[str, Notice]:
        frames = traceback.extract_tb(error.__traceback__)
        folder = str(self.workspace.knnlib)
        own = [frame for frame in frames if frame.filename.startswith(folder)]
        text = "".join(traceback.format_list(own) + traceback.format_exception_only(error))
        words = "This cell cannot run, because `knnlib` does not import. Fix this, and save:"
        return "`knnlib` to import", Notice(words, text.replace(folder, "knnlib").rstrip())

    def _borrow(self) -> None:
        """Stand in for earlier lessons' unfinished work, so that it does not hold this one up."""
        source = reference.read(f"lessons/{self.lesson.name}.md")
        imports = re.findall(r"^from knnlib\S* import (\([^)]*|.*)", source, re.M)
        used = set(re.findall(r"\w+", " ".join(imports)))
        used |= {exercise.name for exercise in self.lesson.exercises}
        before, self._loans = self._loans, self.workspace.judge().loans_for(self.lesson, used)
        if self._loans and self._loans != before:
            names = ", ".join(
                f"`{name}`" for name in lent_names(self.workspace.course, self._loans)
            )
            Notice(
                f"These are from earlier lessons and do not pass yet: {names}. "
                "This notebook uses the course's versions until yours do."
            ).display()


current: Session | None = None


def start(shell: Any, workspace: Workspace, lesson: Lesson) -> None:
    global current
    if not current or current.lesson is not lesson:
        if current:
            shell.events.unregister("pre_run_cell", current.refresh)
            shell.events.unregister("post_run_cell", current.after_cell)
        session = current = Session(shell, workspace, lesson)
        shell.events.register("pre_run_cell", session.refresh)
        shell.events.register("post_run_cell", session.after_cell)
        handled = (NotImplementedError, NameError, SyntaxError, CourseError)
        shell.set_custom_exc(handled, session.on_error)
    current.refresh()


def _names_defined(code: str) -> set[str]:
    names = set()
    for node in ast.walk(ast.parse(code)):
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            names.add(node.id)
        elif isinstance(node, ast.FunctionDef | ast.ClassDef):
            names.add(node.name)
        elif isinstance(node, ast.alias):
            names.add(node.asname or node.name)
    return names
