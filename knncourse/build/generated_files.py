"""Writes the generated files of a clone, or says which are out of date."""

import hashlib
from collections.abc import Collection, Iterator
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError
from nbformat import NotebookNode

from knncourse import reference
from knncourse.build.notebooks import as_text, attach_cover, finished_notebook, student_notebook
from knncourse.course import built_in
from knncourse.errors import CourseError
from knncourse.judge.model import Lesson
from knncourse.storage import atomic_write

ROOT = reference.SOLUTIONS.parent
# What the build last wrote. A file that matches none of it has been worked in.
RECORD = reference.SOLUTIONS / "generated.sha256"
_LIVE = ("application/vnd.jupyter.widget-view+json", "application/vnd.knncourse.sliders+json")


def drift() -> list[str]:
    """The generated files that differ from their sources. No notebook is run."""
    _require_a_clone()
    if stale := [lesson for lesson in built_in().lessons if _is_stale(lesson)]:
        return [f"solutions/notebooks/{lesson.name}.ipynb" for lesson in stale]
    wanted = dict(_student_files())
    differing = [file for file, text in wanted.items() if _read(ROOT / file) != text]
    return differing + ["solutions/generated.sha256"] * (_read(RECORD) != _record(wanted))


def build(rerun: Collection[Lesson] = ()) -> tuple[list[str], list[str]]:
    """Returns the files written, and those left alone because someone has worked in them."""
    _require_a_clone()
    written, kept = [], []
    for lesson in built_in().lessons:
        if lesson in rerun or _is_stale(lesson):
            atomic_write(_stored(lesson), as_text(_run(lesson)))
            written.append(f"solutions/notebooks/{lesson.name}.ipynb")
    untouched = (_read(RECORD) or "").splitlines(keepends=True)
    wanted = dict(_student_files())
    for file, text in wanted.items():
        current = _read(ROOT / file)
        if current == text:
            continue
        if current is None or _record({file: current}) in untouched:
            atomic_write(ROOT / file, text)
            written.append(file)
        else:
            kept.append(file)
    atomic_write(RECORD, _record(wanted))
    return written, kept


def _require_a_clone() -> None:
    if not (ROOT / "pyproject.toml").exists():
        raise CourseError("`build` is for authors, in a clone of the course. Try `init`.")


def _student_files() -> Iterator[tuple[str, str]]:
    for file in reference.library_files():
        yield file, reference.stubbed(file)
    for lesson in built_in().lessons:
        yield f"notebooks/{lesson.name}.ipynb", as_text(student_notebook(lesson))


def _stored(lesson: Lesson) -> Path:
    return reference.SOLUTIONS / "notebooks" / f"{lesson.name}.ipynb"


def _is_stale(lesson: Lesson) -> bool:
    def sources(notebook: NotebookNode) -> list[object]:
        return [(cell.cell_type, cell.source, cell.metadata) for cell in notebook.cells]

    stored = _read(_stored(lesson))
    return not stored or sources(nbformat.reads(stored, 4)) != sources(finished_notebook(lesson))


def _run(lesson: Lesson) -> NotebookNode:
    notebook = finished_notebook(lesson)
    metadata = nbformat.from_dict(notebook.metadata)
    client = NotebookClient(notebook, record_timing=False, coalesce_streams=True)
    _stored(lesson).parent.mkdir(exist_ok=True)
    try:
        client.execute(cwd=_stored(lesson).parent)
    except CellExecutionError as error:
        raise CourseError(f"{lesson.name} does not run:\n{error}") from None
    notebook.metadata = metadata
    for cell in notebook.cells:
        for output in cell.get("outputs", ()):
            for kind in _LIVE:  # Sliders are dead without their kernel.
                output.get("data", {}).pop(kind, None)
    attach_cover(notebook, notebook)
    return notebook


def _record(files: dict[str, str]) -> str:
    return "".join(
        f"{hashlib.sha256(text.encode()).hexdigest()}  {file}\n" for file, text in files.items()
    )


def _read(file: Path) -> str | None:
    return file.read_text(encoding="utf-8", errors="replace") if file.exists() else None
