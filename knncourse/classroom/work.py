"""Picks out of a student's files the two things that are graded: modules, and a notebook."""

import json
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path, PurePosixPath
from typing import Any

from knncourse import cells, curriculum, reference
from knncourse.classroom.files import Refused, entries_in_folder, unpack
from knncourse.judge.model import Lesson
from knncourse.submitting import FORMAT, MANIFEST

MAX_MODULE_BYTES = 1_000_000

Files = dict[PurePosixPath, bytes]


@dataclass(frozen=True)
class Work:
    modules: dict[str, bytes]
    """By path within a workspace, such as `knnlib/scan.py`."""
    notebook: bytes | None
    manifest: dict[str, Any]


def read_work(folder: Path, lesson: Lesson) -> Work:
    if folder.is_symlink():
        raise Refused("it is a link to another folder")
    return pick_work(unpack(entries_in_folder(folder)), lesson)


def pick_work(files: Files, lesson: Lesson) -> Work:
    # A student who zips a whole clone hands in the course's own folders as well.
    files = {path: data for path, data in files.items() if not _is_the_courses(path)}
    module = _pick_module(files, lesson, preferred=lesson.name)
    modules: dict[str, bytes] = {}
    home = PurePosixPath()
    if module and module.match(lesson.file):
        home = module.parents[lesson.file.count("/")]
        inside = (
            path for path in files if path.is_relative_to(home / "knnlib") and path.suffix == ".py"
        )
        modules = {path.relative_to(home).as_posix(): files[path] for path in inside}
    elif module:
        for earlier in curriculum.lessons()[: curriculum.lessons().index(lesson)]:
            if loose := _pick_module(files, earlier, preferred=lesson.name):
                modules[earlier.file] = files[loose]
        modules[lesson.file] = files[module]
    if sum(map(len, modules.values())) > MAX_MODULE_BYTES:
        raise Refused(f"its knnlib is larger than {MAX_MODULE_BYTES // 10**6} MB")
    manifest = _read_manifest(files.get(home / MANIFEST), lesson)
    return Work(modules, _pick_notebook(files, lesson, home), manifest)


@cache
def stub(file: str) -> bytes:
    return reference.stubbed(file).encode()


def _is_the_courses(path: PurePosixPath) -> bool:
    return bool(
        re.search(
            r"(^|/)(solutions/(knnlib|notebooks)|knncourse/checks|tests/catalogue)/", str(path)
        )
    )


def _pick_module(files: Files, lesson: Lesson, preferred: str) -> PurePosixPath | None:
    """The file in its proper place, or else one that defines the lesson's exercises."""
    names = "|".join(exercise.name for exercise in lesson.exercises)
    defines = re.compile(rf"^def +({names})\b".encode(), re.M)
    candidates = [
        path
        for path, data in files.items()
        if path.suffix.lower() == ".py"
        and (path.name == Path(lesson.file).name or defines.search(data))
    ]
    return _only(
        files,
        candidates,
        lambda path: files[path].replace(b"\r\n", b"\n") != stub(lesson.file),
        lambda path: path.match(lesson.file),
        lambda path: preferred in path.parts,
        what=lesson.file,
    )


def _pick_notebook(files: Files, lesson: Lesson, home: PurePosixPath) -> bytes | None:
    notebooks = {
        path: cells.parse(data) for path, data in files.items() if path.suffix.lower() == ".ipynb"
    }
    first_check = f'check("{lesson.exercises[0].name}")'
    candidates = [
        path
        for path, parsed in notebooks.items()
        if path.stem == lesson.name
        or any(
            f'begin("{lesson.name}")' in cell["source"] or cell["source"] == first_check
            for cell in parsed
        )
    ]

    def answers(path: PurePosixPath) -> tuple[str, ...]:
        graded = (
            cell for _, cell in cells.graded_cells(notebooks[path]) if cells.is_question(cell)
        )
        return tuple(cell["source"] for cell in graded if cell["source"] != cells.UNANSWERED)

    found = _narrowed(
        candidates,
        lambda path: bool(notebooks[path]),
        lambda path: bool(answers(path)),
        lambda path: path.is_relative_to(home),
    )
    if len({answers(path) for path in found}) > 1:
        # Rather than choose between versions, let the marker read the answers from all of them.
        merged = [cell for path in found for cell in notebooks[path]]
        return json.dumps(
            {"cells": merged, "metadata": {}, "nbformat": 4, "nbformat_minor": 4}
        ).encode()
    return files[found[0]] if found else None


def _only(
    files: Files,
    candidates: list[PurePosixPath],
    *preferences: Callable[[PurePosixPath], bool],
    what: str,
) -> PurePosixPath | None:
    found = _narrowed(candidates, *preferences)
    if len({files[path] for path in found}) > 1:
        raise Refused(f"it holds different versions of {what}: {', '.join(map(str, found))}")
    return found[0] if found else None


def _narrowed(
    paths: Iterable[PurePosixPath], *preferences: Callable[[PurePosixPath], bool]
) -> list[PurePosixPath]:
    """Apply each preference in turn, unless it would leave nothing."""
    remaining = sorted(paths)
    for prefers in preferences:
        remaining = list(filter(prefers, remaining)) or remaining
    return remaining


def _read_manifest(data: bytes | None, lesson: Lesson) -> dict[str, Any]:
    if data is None:
        return {}
    try:
        manifest = dict(json.loads(data))
        is_newer = manifest["format"] > FORMAT
    except (ValueError, TypeError, LookupError, RecursionError):
        return {}
    if is_newer:
        raise Refused("it was made by a newer knncourse; upgrade yours")
    if manifest.get("lesson") != lesson.name:
        raise Refused(f"it was made for {manifest.get('lesson')}, not {lesson.name}")
    return manifest
