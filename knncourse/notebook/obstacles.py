"""Works out what kept a cell from running, where a traceback would not tell the student."""

import traceback
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

import knncourse
from knncourse.checks.fast.compile_errors import compile_error
from knncourse.errors import CourseError
from knncourse.judge import Exercise, Lesson
from knncourse.judge.loans import mentions_in, reachable
from knncourse.judge.trial import unfinished
from knncourse.notebook.notices import Notice
from knncourse.student import progress
from knncourse.student.fingerprints import Fingerprints
from knncourse.student.workspace import Workspace


@dataclass(frozen=True)
class Obstacle:
    cause: str
    """As it reads after `waits for`."""
    notice: Notice
    exercise: Exercise | None = None

    def still_stands(self, workspace: Workspace) -> bool:
        code = Fingerprints(workspace)
        return self.notice.fingerprint == (code.of(self.exercise) if self.exercise else code.of_all)


def unwritten(workspace: Workspace, error: BaseException) -> Obstacle | None:
    name = unfinished(str(error)) if isinstance(error, NotImplementedError) else None
    for exercise in workspace.course.exercises:
        if exercise.name == name:
            return _waiting_for(workspace, exercise, ". Finish it, then run the cell again.")
    return None


def unimportable(workspace: Workspace, error: BaseException) -> Obstacle:
    words = (
        "This cell cannot run, because of this fault in `knnlib`. Fix it, and run the cell again."
    )
    notice = Notice(words, students_part(workspace, error), Fingerprints(workspace).of_all)
    return Obstacle("a fault in `knnlib` to be fixed", notice)


def uncompilable(workspace: Workspace, error: BaseException) -> Obstacle | None:
    if not type(error).__module__.startswith("numba."):
        return None
    plain = compile_error(error)
    place = "".join(traceback.format_tb(plain.__traceback__)).rstrip()
    place = place.replace(str(workspace.knnlib), "knnlib")
    notice = Notice(f"This cell cannot run: {plain}", place, Fingerprints(workspace).of_all)
    return Obstacle("a kernel to compile", notice)


def failing_exercise(
    workspace: Workspace, lesson: Lesson, names: Collection[str], error: BaseException
) -> Obstacle | None:
    """The first exercise that code with these names may call, and that fails its check."""
    mentions = mentions_in(workspace.snapshot().values())
    used = reachable(workspace.course, names, mentions, own=mentions)
    if not any(exercise.name in used for exercise in lesson.exercises):
        return None
    items = progress.catch_up(workspace, lesson).exercises
    for exercise, item in zip(lesson.exercises, items, strict=True):
        if exercise.name in used and item.state is progress.State.NOT_YET:
            # What the course's code says of a wrong value would only mislead.
            is_telling = isinstance(error, CourseError) or _students_frames(workspace, error)
            return _waiting_for(
                workspace,
                exercise,
                ", which does not pass yet. Its check says what is wrong.",
                students_part(workspace, error) if is_telling else "",
            )
    return None


def students_part(workspace: Workspace, error: BaseException) -> str:
    """The last of the student's own lines in a traceback, and then the error."""
    lines = traceback.format_list(_students_frames(workspace, error)[-2:])
    is_plain = isinstance(error, CourseError)
    lines += [str(error)] if is_plain else traceback.format_exception_only(error)
    return "".join(lines).replace(str(workspace.knnlib), "knnlib").rstrip()


def passes_through_the_course(workspace: Workspace, error: BaseException) -> bool:
    own = _students_frames(workspace, error)
    homes = (str(Path(knncourse.__file__).parent), str(workspace.knnlib), "<the course's")
    frames = traceback.extract_tb(error.__traceback__)
    return any(frame.filename.startswith(homes) and frame not in own for frame in frames)


def _students_frames(workspace: Workspace, error: BaseException) -> list[traceback.FrameSummary]:
    modules = {str(workspace.root / lesson.file) for lesson in workspace.course.lessons}
    given = {str(workspace.root / file) for file in workspace.course.library} - modules
    return [
        frame
        for frame in traceback.extract_tb(error.__traceback__)
        if frame.filename.startswith(str(workspace.knnlib)) and frame.filename not in given
    ]


def _waiting_for(workspace: Workspace, exercise: Exercise, advice: str, code: str = "") -> Obstacle:
    cause = f"the exercise `{exercise.name}`"
    notice = Notice(
        f"This cell waits for {cause}{advice}", code, Fingerprints(workspace).of(exercise)
    )
    return Obstacle(cause, notice, exercise)
