"""The zip that a student hands in."""

import json
from datetime import UTC, datetime
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from knncourse import __version__, cells
from knncourse.errors import CourseError
from knncourse.judge.model import Lesson
from knncourse.student.workspace import Workspace

MANIFEST = "submission.json"
FORMAT = 1


def write_submission(workspace: Workspace, lesson: Lesson) -> tuple[Path, list[str]]:
    """Returns the zip, and what the student should know before handing it in."""
    if lesson not in workspace.lessons:
        raise CourseError(f"This folder is the assignment {workspace.lessons[0].name}.")
    if not (workspace.root / lesson.file).is_file():
        raise CourseError(f"{lesson.file} is missing, so there is no code to hand in.")
    manifest = {
        "format": FORMAT,
        "version": __version__,
        "lesson": lesson.name,
        "created": datetime.now(UTC).isoformat(timespec="seconds"),
    }
    notebook = workspace.notebook(lesson)
    saved = cells.parse(notebook.read_bytes()) if notebook.exists() else []
    file = workspace.root / f"{lesson.name}-submission.zip"
    with ZipFile(file, "w", ZIP_DEFLATED) as archive:
        archive.writestr(MANIFEST, json.dumps(manifest, indent=1))
        for module, source in workspace.snapshot().items():
            archive.writestr(module.relative_to(workspace.root).as_posix(), source)
        if saved:
            archive.writestr(notebook.name, _without_outputs(notebook, saved))

    if not saved:
        return file, [f"{notebook.name} is missing or damaged, so no written answers are included."]
    return file, [
        f"The written question {name} is unanswered. If you did answer it, save the notebook."
        for name, cell in cells.graded_cells(saved)
        if cells.is_unanswered(cell)
    ]


def _without_outputs(notebook: Path, saved: list[cells.Cell]) -> str:
    """Outputs are not graded, can be large, and may show a solution that was looked up."""
    cleared = [cell | {"outputs": []} if "outputs" in cell else cell for cell in saved]
    return json.dumps(json.loads(notebook.read_bytes()) | {"cells": cleared}, indent=1)
