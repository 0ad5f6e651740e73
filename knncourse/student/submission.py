"""The zip that a student hands in, and what it will score."""

import io
import json
import sys
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path, PurePosixPath
from zipfile import ZIP_DEFLATED, ZipFile

from knncourse import __version__, cells
from knncourse.errors import CourseError
from knncourse.judge import Lesson
from knncourse.judge.connection import WorkerError
from knncourse.judge.judge import Judge
from knncourse.judge.result import Result
from knncourse.storage import atomic_write, visible_files
from knncourse.student.graded import MAX_MODULE_BYTES, is_graded, stage
from knncourse.student.manifest import MANIFEST, Manifest
from knncourse.student.workspace import Workspace


@dataclass(frozen=True)
class Submitted:
    file: Path
    results: list[Result]
    """Of the code in the zip, with nothing else of the workspace beside it."""
    notes: list[str]
    """What the student should know before handing it in."""


def submit(workspace: Workspace, lesson: Lesson) -> Submitted:
    file, notes = write_submission(workspace, lesson)
    with ZipFile(file) as archive:
        names = [name for name in archive.namelist() if is_graded(PurePosixPath(name))]
        modules = {name: archive.read(name) for name in names}
    results = _score(workspace, lesson, modules)
    failed = (result for result in results if not result.passed and result.started)
    with workspace.judge() as judge:
        worse = [each.exercise.name for each in failed if judge.score(each.exercise) > each.score]
    if worse:
        notes.insert(
            0,
            f"The zip scores less than this folder does, on {_listed(worse)}. The grader has only "
            "the `.py` files in `knnlib`, so your code must need no other file.",
        )
    points = workspace.points()
    worth = [each.worth(points.get(each.exercise.name, each.points)) for each in results]
    return Submitted(file, worth, notes)


def write_submission(workspace: Workspace, lesson: Lesson) -> tuple[Path, list[str]]:
    """Returns the zip, and what it lacks."""
    if lesson.name not in [each.name for each in workspace.lessons]:
        raise CourseError(f"This folder is the assignment {workspace.lessons[0].name}.")
    if not (workspace.root / lesson.file).is_file():
        raise CourseError(f"{lesson.file} is missing, so there is no code to hand in.")
    files = visible_files(workspace.root, "knnlib")
    modules = {str(path): (workspace.root / path).read_bytes() for path in filter(is_graded, files)}
    if sum(map(len, modules.values())) > MAX_MODULE_BYTES:
        raise CourseError(
            f"The grader takes at most {MAX_MODULE_BYTES // 10**6} MB of code, and `knnlib` has "
            f"more. Its largest file is {max(modules, key=lambda name: len(modules[name]))}."
        )
    manifest = Manifest(lesson.name, __version__, datetime.now(UTC))
    notebook = workspace.notebook(lesson)
    content = notebook.read_bytes() if notebook.exists() else b""
    packed = io.BytesIO()
    with ZipFile(packed, "w", ZIP_DEFLATED) as archive:
        archive.writestr(MANIFEST, manifest.as_text())
        for name, source in modules.items():
            archive.writestr(name, source)
        if saved := cells.parse(content):
            archive.writestr(notebook.name, _without_outputs(content, saved))
    file = workspace.root / f"{lesson.name}-submission.zip"
    atomic_write(file, packed.getvalue())

    strays = [*workspace.root.glob("[!.]*.py"), *notebook.parent.glob("[!.]*.py")]
    left_out = {*map(str, files), *(each.relative_to(workspace.root).as_posix() for each in strays)}
    return file, list(_reminders(workspace, lesson, saved, sorted(left_out - modules.keys())))


def _score(workspace: Workspace, lesson: Lesson, modules: dict[str, bytes]) -> list[Result]:
    """In a folder of their own and, where this machine allows, confined as the grader's are."""
    points = workspace.points()
    exercises = [each for each in lesson.exercises if points.get(each.name) != 0]
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        knnlib = stage(workspace.course, modules, Path(folder))
        if sys.platform == "linux":
            with suppress(WorkerError), Judge(workspace.course, knnlib, confined=True) as judge:
                return list(map(judge.check, exercises))
        with Judge(workspace.course, knnlib) as judge:
            return list(map(judge.check, exercises))


def _reminders(
    workspace: Workspace, lesson: Lesson, saved: list[cells.Cell], left_out: list[str]
) -> Iterator[str]:
    if left_out:
        yield f"Left out, as only the `.py` files in `knnlib` are graded: {_listed(left_out)}."
    if not saved:
        yield f"{lesson.name}.ipynb is missing or damaged, so no written answers are included."
    known = {exercise.name for exercise in lesson.exercises}
    for name, cell in cells.graded_cells(saved):
        if cells.is_question(cell) and cells.is_unanswered(cell):
            yield f"The question {name} is unanswered. If you did answer it, save the notebook."
        elif name not in known and cell["source"] == f'check("{name}")':
            yield (
                f"The score leaves out `{name}`, which the notebook checks: your knncourse, or "
                "this folder, is too old to know it. Upgrade, and run `knncourse update`."
            )
    if release := workspace.release:
        yield from (each.caveat for each in release.exercises if each.caveat)
    if workspace.newer_release():
        yield "There is a newer version of this assignment. Run `knncourse update`."


def _listed(names: list[str]) -> str:
    more = f" and {len(names) - 10} more" if len(names) > 10 else ""
    return ", ".join(f"`{name}`" for name in names[:10]) + more


def _without_outputs(notebook: bytes, saved: list[cells.Cell]) -> str:
    """Outputs are not graded, can be large, and may show a solution that was looked up."""
    cleared = [cell | {"outputs": []} if "outputs" in cell else cell for cell in saved]
    return json.dumps(json.loads(notebook) | {"cells": cleared}, indent=1)
