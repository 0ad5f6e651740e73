"""The course that the judge is given: the built-in lessons, and a class's own exercises."""

import importlib
import pkgutil
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache, lru_cache
from pathlib import Path

from knncourse import checks, reference
from knncourse.judge import Course, Exercise, Lesson
from knncourse.source import with_stubs

OWN_FOLDER = "own"
CLASS_VARIABLE = "KNNCOURSE_CLASS"
"""How the course folder's path reaches a notebook that nbgrader runs in a kernel."""

READY_MADE = (
    *("scipy.spatial", "scipy.cluster", "scipy.stats.mode", "scipy.stats.zscore"),
    *("sklearn.neighbors", "sklearn.metrics", "sklearn.preprocessing", "sklearn.model_selection"),
    *("sklearn.decomposition", "sklearn.cluster", "sklearn.feature_extraction"),
    *("sklearn.utils.class_weight", "sklearn.utils.extmath", "mlxtend.preprocessing"),
    *("faiss", "pykdtree", "hnswlib", "annoy", "torch.cdist"),
    *("knncourse.checks", "knncourse.geometry", "knncourse.reference"),
)


@cache
def built_in() -> Course:
    """Each package in `knncourse.checks` is one lesson."""
    packages = [found.name for found in pkgutil.iter_modules(checks.__path__) if found.ispkg]
    modules = [importlib.import_module(f"{checks.__name__}.{name}.lesson") for name in packages]
    lessons = sorted((module.LESSON for module in modules), key=lambda lesson: lesson.name)
    library = {file: reference.read(file) for file in reference.library_files()}
    return Course(tuple(lessons), library, READY_MADE)


def of_class(root: Path) -> Course:
    """With the instructor's own exercises in a course folder, solutions and all."""
    files = [file for lesson in built_in().lessons for file in own_files(root, lesson, ".py")]
    return _of_class(tuple((file.parent.name, file.name, file.read_bytes()) for file in files))


def own_files(root: Path, lesson: Lesson, suffix: str) -> list[Path]:
    return sorted((root / OWN_FOLDER / lesson.name).glob(f"[!.]*{suffix}"))


def with_own_exercises(own: Mapping[str, Sequence[Exercise]]) -> Course:
    """`own` is by the name of the lesson."""
    if not any(own.values()):
        return built_in()
    lessons = (
        replace(lesson, exercises=(*lesson.exercises, *own[lesson.name]))
        if own.get(lesson.name)
        else lesson
        for lesson in built_in().lessons
    )
    return replace(built_in(), lessons=tuple(lessons))


def stub_of(course: Course, file: str) -> str:
    """A module as students get it, with the stubs of any own exercises at its end."""
    text = with_stubs(course.library[file])
    for exercise in course.exercises:
        if exercise.stub and course.lesson_of(exercise).file == file:
            imports, start, function = exercise.stub.partition("def ")
            lacking = [line for line in imports.splitlines(True) if f"\n{line}" not in text]
            text += "".join(["\n\n", *lacking, "\n\n" * bool(lacking), start, function])
    return text


@lru_cache(maxsize=4)
def _of_class(files: tuple[tuple[str, str, bytes], ...]) -> Course:
    from knncourse.own.exercise_file import read_exercise  # Students never need it.

    own = defaultdict(list)
    for lesson, name, content in files:
        label, module = f"{OWN_FOLDER}/{lesson}/{name}", built_in().lesson(lesson).module
        own[lesson].append(read_exercise(label, content, module).exercise)
    return with_own_exercises(own)
