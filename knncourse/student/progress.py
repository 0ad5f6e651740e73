"""How far a student has got. Each check is recorded, with a fingerprint of the code it judged."""

import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from enum import StrEnum
from functools import lru_cache
from pathlib import Path

from knncourse import cells, reference
from knncourse.judge import Exercise, Lesson
from knncourse.judge.result import Result
from knncourse.storage import atomic_write, read_json
from knncourse.student.fingerprints import Fingerprints
from knncourse.student.workspace import Workspace


class State(StrEnum):
    NOT_STARTED = "not started"
    UNCHECKED = "not checked"
    """The code is new, or has changed since its last check."""
    NOT_YET = "not yet"
    PASSED = "passed"
    BLANK = "blank"
    ANSWERED = "answered"


@dataclass(frozen=True)
class Item:
    """An exercise or a written question."""

    name: str
    state: State
    points: float
    score: float = 0
    lines: Sequence[int] = ()
    """The lines of the lesson's module that the last check pointed at, if it is still the same."""


@dataclass(frozen=True)
class Progress:
    lesson: Lesson
    exercises: list[Item]
    questions: list[Item]

    @property
    def score(self) -> float:
        return sum(item.score for item in self.exercises)

    @property
    def points(self) -> float:
        """Of the code. Written answers are marked by a person."""
        return sum(item.points for item in self.exercises)

    @property
    def blank(self) -> list[str]:
        return [item.name for item in self.questions if item.state is State.BLANK]

    @property
    def is_started(self) -> bool:
        return any(item.state is not State.NOT_STARTED for item in self.exercises)

    @property
    def passes(self) -> bool:
        return all(item.state is State.PASSED for item in self.exercises if item.points)


@dataclass(frozen=True)
class _Record:
    code: str
    module: str
    state: str
    share: float
    lines: Sequence[int] = ()


def check(
    workspace: Workspace, exercises: Sequence[Exercise], code: Fingerprints | None = None
) -> list[Result]:
    """Check some exercises, and record how they did."""
    # Taken first, so that a save during the check leaves the verdict stale rather than wrong.
    code = code or Fingerprints(workspace)
    results = workspace.check(exercises)
    for result in results:
        share = result.score / result.points if result.points else 0
        lines = result.diagnosis.lines if result.diagnosis else ()
        _record(workspace, code, result.exercise, State(result.status), share, lines)
    return results


def catch_up(workspace: Workspace, lesson: Lesson) -> Progress:
    """Score what has changed since its last check, without the cost of a diagnosis."""
    code = Fingerprints(workspace)
    before, items = of(workspace, lesson, code), []
    with workspace.judge() as judge:
        for exercise, item in zip(lesson.exercises, before.exercises, strict=True):
            if item.state is State.UNCHECKED:
                share = judge.score(exercise) / exercise.points
                state = State.PASSED if share == 1 else State.NOT_YET
                _record(workspace, code, exercise, state, share)
                item = replace(item, state=state, score=share * item.points)
            items.append(item)
    return replace(before, exercises=items)


def of(workspace: Workspace, lesson: Lesson, code: Fingerprints) -> Progress:
    """From the records and the saved files. No code is run."""
    graded = _graded_cells(workspace.notebook(lesson))
    points = cells.points(graded.values())
    in_class = workspace.points()
    exercises = [
        _exercise_item(workspace, code, exercise, in_class.get(exercise.name, exercise.points))
        for exercise in lesson.exercises
    ]
    questions = [
        Item(
            name, State.BLANK if cells.is_unanswered(cell) else State.ANSWERED, points.get(name, 0)
        )
        for name, cell in graded.items()
        if cells.is_question(cell)
    ]
    return Progress(lesson, exercises, questions)


def of_all(workspace: Workspace, code: Fingerprints | None = None) -> list[Progress]:
    code = code or Fingerprints(workspace)
    return [of(workspace, lesson, code) for lesson in workspace.lessons]


def current(lessons: Sequence[Progress]) -> Progress:
    """The first unfinished lesson. A blank question holds nobody back who has gone on."""
    for number, each in enumerate(lessons, 1):
        has_gone_on = any(later.is_started for later in lessons[number:])
        is_skipped = not each.is_started and has_gone_on
        if not (each.passes or is_skipped) or (each.blank and not has_gone_on):
            return each
    return lessons[-1]


def undertaken(lessons: Sequence[Progress]) -> list[Progress]:
    """An optional lesson counts once it is started, or if it is all that there is."""
    return [each for each in lessons if each.is_started or not each.lesson.optional] or [*lessons]


def _exercise_item(
    workspace: Workspace, code: Fingerprints, exercise: Exercise, points: float
) -> Item:
    if code.is_stub(exercise):
        return Item(exercise.name, State.NOT_STARTED, points)
    with suppress(TypeError, ValueError):  # There is no record, or it is damaged.
        record = _Record(**read_json(_file(workspace, exercise)))
        if record.code == code.of(exercise):
            is_in_place = record.module == code.of_module(workspace.course.lesson_of(exercise))
            lines = [int(line) for line in record.lines] if is_in_place else []
            score = float(record.share) * points
            return Item(exercise.name, State(record.state), points, score, lines)
    return Item(exercise.name, State.UNCHECKED, points)


def _record(
    workspace: Workspace,
    code: Fingerprints,
    exercise: Exercise,
    state: State,
    share: float,
    lines: Sequence[int] = (),
) -> None:
    module = code.of_module(workspace.course.lesson_of(exercise))
    record = _Record(code.of(exercise), module, state, share, lines)
    if is_a_students(workspace):
        with suppress(OSError):  # A check still works in a folder that is full or read-only.
            atomic_write(_file(workspace, exercise), json.dumps(asdict(record)))


def is_a_students(workspace: Workspace) -> bool:
    """Not the course's solutions, nor a part of an instructor's course folder."""
    stages = ("source", "release", "submitted", "autograded", "feedback", "superseded")
    return workspace.root != reference.SOLUTIONS.resolve() and not any(
        folder.name in stages and (folder.parent / "nbgrader_config.py").exists()
        for folder in workspace.root.parents
    )


def _file(workspace: Workspace, exercise: Exercise) -> Path:
    return workspace.notes / "progress" / f"{exercise.name}.json"


def _graded_cells(notebook: Path) -> dict[str, cells.Cell]:
    try:
        status = notebook.stat()
        return _read_graded_cells(notebook, status.st_mtime_ns, status.st_size)
    except OSError:
        return {}


@lru_cache(maxsize=32)
def _read_graded_cells(notebook: Path, *version: int) -> dict[str, cells.Cell]:
    """The panel asks after every save, and a notebook with its pictures is large."""
    return dict(cells.graded_cells(cells.parse(notebook.read_bytes())))
