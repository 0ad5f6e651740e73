"""Picks out of a student's files the two things that are graded: modules, and a notebook."""

import json
import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cache
from pathlib import Path, PurePosixPath

from knncourse import cells, reference
from knncourse.classroom.archives import Entry, Files, Refused, entries_in_folder, unpack
from knncourse.classroom.stubs import is_untouched
from knncourse.classroom.work import Work, answers_in
from knncourse.course import built_in
from knncourse.judge.model import Lesson
from knncourse.student.graded import MAX_MODULE_BYTES, is_graded
from knncourse.student.manifest import FORMAT, MANIFEST, Manifest

MAX_PATH_BYTES = 150
# A student who zips a whole clone hands in the course's own folders as well.
_THE_COURSES = re.compile(r"(^|/)(knncourse/(checks|figures)|tests/catalogue)/")
_SOLUTIONS = re.compile(r"(?P<home>(.*/)?)solutions/(knnlib|notebooks)/.*", re.S)


def read_work(folder: Path, lesson: Lesson) -> Work:
    if folder.is_symlink():
        raise Refused("it is a link to another folder")
    return work_in(entries_in_folder(folder), lesson)


def work_in(entries: Iterable[Entry], lesson: Lesson) -> Work:
    """A file that cannot be read stops the work only if it may be part of it."""
    unpacked = unpack(entries)
    vital = [
        reason
        for path, reason in unpacked.unread.items()
        if "knnlib" in path.parts or path.name in (Path(lesson.file).name, f"{lesson.name}.ipynb")
    ]
    if vital:
        raise Refused(vital[0])
    work = pick_work(unpacked.files, lesson)
    reasons = list(unpacked.unread.values())[:3]
    if reasons and not work.has_code(lesson):
        raise Refused("; ".join(reasons))
    return replace(work, notes=(*work.notes, *(f"Passed over: {each}." for each in reasons)))


def pick_work(files: Files, lesson: Lesson) -> Work:
    files = _without_the_course(files, lesson)
    files = _without_other_submissions(files, lesson)
    modules: dict[str, bytes] = {}
    home, notes = PurePosixPath(), []
    if versions := _versions(files, lesson, assignment=lesson.name):
        module = _choose(files, versions, lesson)
        if others := [str(path) for path in versions if files[path] != files[module]]:
            notes.append(f"`{module}` was graded, but it also holds `{'`, `'.join(others)}`.")
        if module.match(lesson.file):
            home = module.parents[lesson.file.count("/")]
            inside = {p.relative_to(home): files[p] for p in files if p.is_relative_to(home)}
            modules = {str(path): data for path, data in inside.items() if is_graded(path)}
        else:
            for earlier in built_in().lessons_before(lesson):
                if loose := _versions(files, earlier, assignment=lesson.name):
                    modules[earlier.file] = files[_choose(files, loose, earlier)]
            modules[lesson.file] = files[module]
    for name in [name for name in modules if not _can_be_stored(name, modules)]:
        notes.append(f"`{name[:60]}` was left out: no file can have that name.")
        del modules[name]
    if sum(map(len, modules.values())) > MAX_MODULE_BYTES:
        raise Refused(f"its knnlib is larger than {MAX_MODULE_BYTES // 10**6} MB")
    manifest = _read_manifest(files.get(home / MANIFEST, b""), lesson)
    notebook = _pick_notebook(files, lesson, home)
    has_others = not notebook and any(path.suffix == ".ipynb" for path in files)
    if has_others and is_untouched(modules.get(lesson.file, b""), lesson):
        raise Refused(f"it holds no work on {lesson.name}, and the notebook of something else")
    return Work(modules, notebook, manifest, tuple(notes))


def _can_be_stored(module: str, modules: dict[str, bytes]) -> bool:
    """On any system. Python could not import such a name either."""
    is_in_a_file = any(module[: end.end()] in modules for end in re.finditer(r"\.py(?=/)", module))
    is_too_long = len(module.encode()) > MAX_PATH_BYTES
    return not (is_in_a_file or is_too_long or re.search(r'[\0-\x1f<>:"|?*]', module))


def _without_the_course(files: Files, lesson: Lesson) -> Files:
    """`solutions/` is the course's beside a clone's other folders. Alone, it is the student's."""

    @cache
    def holds_the_course(home: str) -> bool:
        beside = files.get(PurePosixPath(home, lesson.file))
        solution = files.get(PurePosixPath(home, "solutions", lesson.file), b"")
        if beside and (not is_untouched(beside, lesson) or b"### BEGIN SOLUTION" in solution):
            return True
        return any(path.is_relative_to(f"{home}knncourse") for path in files)

    def is_the_courses(path: str) -> bool:
        found = _SOLUTIONS.fullmatch(path)
        return holds_the_course(found["home"]) if found else bool(_THE_COURSES.search(path))

    return {path: data for path, data in files.items() if not is_the_courses(str(path))}


def _without_other_submissions(files: Files, lesson: Lesson) -> Files:
    """Beside this lesson's zip, another's is a slip. Alone, it is kept, to be refused by name."""
    made_for = {
        path.parent: manifest.lesson
        for path in files
        if path.name == MANIFEST and (manifest := Manifest.parse(files[path]))
    }
    if lesson.name not in made_for.values() or len(made_for) == 1:
        return files

    def is_this_lessons(path: PurePosixPath) -> bool:
        homes = (made_for[folder] for folder in path.parents if made_for.get(folder))
        return next(homes, lesson.name) == lesson.name

    return {path: data for path, data in files.items() if is_this_lessons(path)}


def _versions(files: Files, lesson: Lesson, assignment: str) -> list[PurePosixPath]:
    """The files that could be a lesson's module, by name or by what they define."""
    names = "|".join(exercise.name for exercise in lesson.exercises)
    defines = re.compile(rf"^def +({names})\b".encode(), re.M)
    candidates = [
        path
        for path, data in files.items()
        if path.suffix.lower() == ".py"
        and (_has_the_name(path, lesson.file) or defines.search(data))
    ]
    return _narrowed(
        candidates,
        lambda path: not is_untouched(files[path][:MAX_MODULE_BYTES], lesson),
        # Of several assignments' folders, each has its own copy of the module.
        lambda path: assignment in path.parts or not re.search(r"(^|/)\d\d_\w+/knnlib/", str(path)),
    )


def _has_the_name(path: PurePosixPath, module: str) -> bool:
    """The given `fast/scan.py` is no version of the student's `scan.py`."""
    return path.name == Path(module).name and not any(map(path.match, _namesakes(module)))


@cache
def _namesakes(module: str) -> list[str]:
    others = (file for file in reference.library_files() if file != module)
    return [file.removeprefix("knnlib/") for file in others if Path(file).name == Path(module).name]


def _choose(files: Files, versions: list[PurePosixPath], lesson: Lesson) -> PurePosixPath:
    """Within one zip or folder, the file in its proper place is the one that was checked."""
    zips = {str(path).lower().rpartition(".zip/")[0] for path in versions}
    found = _narrowed(versions, lambda path: len(zips) == 1 and path.match(lesson.file))
    if len({files[path] for path in found}) > 1:
        raise Refused(f"it holds different versions of {lesson.file}: {', '.join(map(str, found))}")
    return _narrowed(found, lambda path: path.match(lesson.file))[0]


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

    found = _narrowed(
        candidates,
        lambda path: bool(notebooks[path]),
        lambda path: bool(answers_in(notebooks[path])),
        lambda path: path.is_relative_to(home),
    )
    if len({answers_in(notebooks[path]) for path in found}) > 1:
        # Rather than choose between versions, let the marker read the answers from all of them.
        merged = [cell for path in found for cell in notebooks[path]]
        return json.dumps(
            {"cells": merged, "metadata": {}, "nbformat": 4, "nbformat_minor": 4}
        ).encode()
    return files[found[0]] if found else None


def _narrowed(
    paths: Iterable[PurePosixPath], *preferences: Callable[[PurePosixPath], bool]
) -> list[PurePosixPath]:
    """Apply each preference in turn, unless it would leave nothing."""
    remaining = sorted(paths)
    for prefers in preferences:
        if len(remaining) > 1:
            remaining = list(filter(prefers, remaining)) or remaining
    return remaining


def _read_manifest(data: bytes, lesson: Lesson) -> Manifest | None:
    manifest = Manifest.parse(data)
    if manifest and manifest.format > FORMAT:
        raise Refused("it was made by a newer knncourse; upgrade yours")
    if manifest and manifest.lesson != lesson.name:
        raise Refused(f"it was made for {manifest.lesson}, not {lesson.name}")
    return manifest
