"""The lessons in order, and how to find one by what a person typed."""

import difflib
import importlib
import pkgutil
from collections.abc import Iterable
from functools import cache

from knncourse import checks
from knncourse.errors import CourseError
from knncourse.judge.model import Exercise, Lesson


@cache
def lessons() -> tuple[Lesson, ...]:
    """Each package in `knncourse.checks` is one lesson."""
    packages = [found.name for found in pkgutil.iter_modules(checks.__path__) if found.ispkg]
    found = [importlib.import_module(f"{checks.__name__}.{name}").LESSON for name in packages]
    return tuple(sorted(found, key=lambda lesson: lesson.name))


def exercises() -> list[Exercise]:
    return [exercise for lesson in lessons() for exercise in lesson.exercises]


def exercises_before(exercise: Exercise) -> list[Exercise]:
    return exercises()[: exercises().index(exercise)]


def lesson_of(exercise: Exercise) -> Lesson:
    return next(lesson for lesson in lessons() if exercise in lesson.exercises)


def find_exercise(name: str) -> Exercise:
    for exercise in exercises():
        if exercise.name == name:
            return exercise
    raise unknown("exercise", name, (exercise.name for exercise in exercises()))


def find_lesson(name: str) -> Lesson:
    """Accepts `01_distances`, `01_distances.ipynb`, `01` and `1`."""
    stem = name.rstrip("/\\").removesuffix(".ipynb")
    for lesson in lessons():
        if stem in (lesson.name, lesson.name[:2], str(lesson.number)):
            return lesson
    raise unknown("lesson", name, (lesson.name for lesson in lessons()))


def select(name: str | None) -> list[Exercise]:
    """One exercise, those of one lesson, or with no name all of them."""
    if name is None:
        return exercises()
    if named := [exercise for exercise in exercises() if exercise.name == name]:
        return named
    try:
        return list(find_lesson(name).exercises)
    except CourseError:
        names = [item.name for item in exercises()] + [item.name for item in lessons()]
        raise unknown("exercise or lesson", name, names) from None


def unknown(kind: str, name: str, known: Iterable[str]) -> CourseError:
    names = list(known)
    nearest = difflib.get_close_matches(str(name).lower(), names, cutoff=0.5)
    help_ = (
        f"Did you mean {' or '.join(nearest)}?"
        if nearest
        else f"Try one of: {', '.join(names[:60])}."
    )
    return CourseError(f"There is no {kind} called {name!r}. {help_}")
