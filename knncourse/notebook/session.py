"""Watches each cell: reloads `knnlib` before it runs, and explains if it has to wait."""

import re
import traceback
from contextlib import suppress
from dataclasses import replace
from types import TracebackType
from typing import Any, NamedTuple

from knncourse import cells, reference
from knncourse.errors import CourseError
from knncourse.judge.judge import lent_names
from knncourse.judge.model import Lesson
from knncourse.notebook import names, obstacles
from knncourse.notebook.notices import Notice
from knncourse.notebook.obstacles import Obstacle
from knncourse.notebook.reloader import Reloader
from knncourse.student.fingerprints import Fingerprints
from knncourse.student.workspace import Workspace
from knncourse.worker import loader


class Cell(NamedTuple):
    code: str
    identity: str
    """The cell's id or, from an editor that sends none, its code."""


class Session:
    def __init__(self, shell: Any, workspace: Workspace, lesson: Lesson) -> None:
        self.shell, self.workspace, self._name = shell, workspace, lesson.name
        self.reloader = Reloader(shell.user_ns)
        self.cell = self.previous_cell = Cell("", "")
        self._source = reference.read(f"lessons/{lesson.name}.md")
        self._files: object = None
        self._earlier_files: object = None
        self._loans: loader.Loans = {}
        self._slips: list[str] = []
        self._obstacle: Obstacle | None = None
        self._postponed: dict[str, Obstacle] = {}
        """Names that a cell would have defined, each with what that cell waited for."""
        self._ingredients: dict[str, set[str]] = {}
        """For each name that a cell has defined, the names that the cell used."""

    @property
    def lesson(self) -> Lesson:
        """Looked up each time, because an update can add an exercise while the kernel runs."""
        return self.workspace.course.lesson(self._name)

    def refresh(self) -> None:
        files = self.workspace.snapshot()
        if files == self._files:
            return
        earlier = {**files, self.workspace.root / self.lesson.file: b""}
        if earlier != self._earlier_files:
            self._borrow()
        self.reloader.reload(self.workspace.knnlib, self._loans)
        self._files, self._earlier_files = files, earlier

    def explain(self, error: BaseException, code: str) -> Obstacle | None:
        """What a cell with this code is waiting for, if that is what the error means."""
        workspace = self.workspace
        if found := obstacles.unwritten(workspace, error) or obstacles.uncompilable(
            workspace, error
        ):
            return found
        if cause := loader.cause_of(error):
            return obstacles.unimportable(workspace, cause)
        if isinstance(error, NameError) and error.name and self._is_from_a_cell(error):
            return self._missing(error.name, code)
        if isinstance(error, ImportError) and loader.is_knnlib(error.name or ""):
            return obstacles.unimportable(workspace, error)
        if self._is_the_courses(error, code):
            return obstacles.failing_exercise(workspace, self.lesson, self._behind(code), error)
        return None

    def before_cell(self, info: Any) -> None:
        code = self.shell.transform_cell(info.raw_cell)
        self.previous_cell, self.cell = self.cell, Cell(code, info.cell_id or code)
        self.refresh()

    def on_error(
        self, shell: Any, kind: type, error: BaseException, frames: TracebackType, **options: Any
    ) -> None:
        if isinstance(error, KeyboardInterrupt):
            place = obstacles.students_part(self.workspace, error).rpartition("\n")[0]
            if place:
                Notice("The cell was stopped here. Is this loop endless?", place).display()
            is_short = bool(place) or self._is_the_courses(error, self.cell.code)
            shell.showtraceback((kind, error, frames), exception_only=is_short)
        elif obstacle := self.explain(error, self.cell.code):
            self._obstacle = obstacle
            obstacle.notice.display()
        elif isinstance(error, CourseError):
            # Still an error to nbgrader and nbval, but there are no frames worth reading.
            shell.showtraceback((kind, error, frames), exception_only=True)
        else:
            shell.showtraceback((kind, error, frames), **options)

    def after_cell(self, result: Any) -> None:
        code, obstacle, self._obstacle = self.cell.code, self._obstacle, None
        defined = names.defined(code)
        self._ingredients |= dict.fromkeys(defined, names.used(code))
        if obstacle and result:
            self._postponed |= dict.fromkeys(defined, obstacle)
            self.reloader.import_when_possible(names.imported_from_knnlib(code))
            _let_run_all_go_on(result)
        # A check, or a cell that had to wait, has spoken of them already.
        self._mention_slips(is_silent=bool(obstacle) or "check" in names.used(code))

    def _mention_slips(self, is_silent: bool) -> None:
        slips = [obstacles.students_part(self.workspace, error) for _, error in loader.skipped]
        new, self._slips = [slip for slip in slips if slip not in self._slips], slips
        if new and not is_silent:
            words = "This part of `knnlib` could not be run, so it was left out:"
            Notice(words, "\n".join(new), Fingerprints(self.workspace).of_all).display()

    def _missing(self, name: str, code: str) -> Obstacle | None:
        if name in self.reloader.failures:
            return obstacles.unimportable(self.workspace, self.reloader.failures[name])
        obstacle = self._postponed.get(name)
        if obstacle and obstacle.still_stands(self.workspace):
            words = (
                f"This cell waits for {obstacle.cause}. When that is done, run the earlier cell "
                f"that defines `{name}`, and then this one."
            )
            return replace(obstacle, notice=replace(obstacle.notice, words=words, code=""))
        if name not in names.defined(code) and (obstacle or name in self._defined_in_the_lesson()):
            words = (
                f"This cell needs `{name}` from another cell, which has to be run first. In the "
                "Run menu, choose Run All Above Selected Cell, and then run this one."
            )
            return Obstacle("an earlier cell", Notice(words))
        return None

    def _behind(self, code: str) -> set[str]:
        """The names that some code uses, those from which they were made, and so on."""
        found: set[str] = set()
        waiting = names.used(code)
        while waiting:
            found.add(name := waiting.pop())
            waiting |= self._ingredients.get(name, set()) - found
        return found

    def _defined_in_the_lesson(self) -> set[str]:
        saved = []
        with suppress(OSError):
            saved = cells.parse(self.workspace.notebook(self.lesson).read_bytes())
        sources = [cell["source"] for cell in saved if cell.get("cell_type") == "code"]
        return {name for source in sources for name in names.defined(source)}

    def _is_the_courses(self, error: BaseException, code: str) -> bool:
        """In a cell of the student's own, a traceback of their own code is what they came for."""
        is_a_lessons_cell = code.strip() in self._source
        return is_a_lessons_cell or obstacles.passes_through_the_course(self.workspace, error)

    def _is_from_a_cell(self, error: BaseException) -> bool:
        frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
        return bool(frames) and frames[-1].f_globals is self.shell.user_global_ns

    def _borrow(self) -> None:
        """Stand in for earlier lessons' unfinished work, so that it does not hold this one up."""
        imports = re.findall(r"^from knnlib\S* import (\([^)]*|.*)", self._source, re.M)
        used = set(re.findall(r"\w+", " ".join(imports)))
        used |= {exercise.name for exercise in self.lesson.exercises}
        before, self._loans = self._loans, self.workspace.judge().loans_for(self.lesson, used)
        if self._loans and self._loans != before:
            lent = ", ".join(f"`{name}`" for name in lent_names(self.workspace.course, self._loans))
            Notice(
                f"These are from earlier lessons and do not pass yet: {lent}. "
                "This notebook uses the course's versions until yours do."
            ).display()


current: Session | None = None


def start(shell: Any, workspace: Workspace, lesson: Lesson) -> None:
    global current
    if not current or current.workspace != workspace or current.lesson.name != lesson.name:
        stop()
        session = current = Session(shell, workspace, lesson)
        shell.events.register("pre_run_cell", session.before_cell)
        shell.events.register("post_run_cell", session.after_cell)
        shell.set_custom_exc((Exception, KeyboardInterrupt), session.on_error)
        # The cell that is running began before there was a session to see it.
        session.cell = Cell(shell.user_ns.get("In", [""])[-1], "")
    current.refresh()


def stop() -> None:
    global current
    if current:
        current.shell.events.unregister("pre_run_cell", current.before_cell)
        current.shell.events.unregister("post_run_cell", current.after_cell)
        current.shell.set_custom_exc((), None)
    current = None


def _let_run_all_go_on(result: Any) -> None:
    """The one use of IPython beyond what it documents.

    A handler may replace a traceback, but the kernel still reports an error, and Jupyter then
    drops the cells that are queued. The kernel builds its reply from this attribute.
    """
    result.error_in_exec = None
