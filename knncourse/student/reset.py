"""Puts back something that was given, and keeps a backup of what was there."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from importlib.util import decode_source
from pathlib import Path

from knncourse.errors import CourseError, unknown
from knncourse.judge import Course
from knncourse.source import encoded_like, function_source, with_function
from knncourse.storage import atomic_write, back_up


@dataclass(frozen=True)
class Reset:
    name: str
    """The file's path within the workspace."""
    file: Path
    backup: Path | None


def reset(root: Path, course: Course, given: Mapping[str, str], name: str) -> Reset:
    """`given` has each module as it was first given."""
    file, function = _find(root, course, given, name)
    content = given[file].encode()
    if function and (root / file).is_file():
        mine = (root / file).read_bytes()
        try:
            source = decode_source(mine)
        except (SyntaxError, UnicodeError):
            raise CourseError(
                f"{file} is not saved as UTF-8. Save it as UTF-8, "
                f"or reset all of it with `knncourse reset {file}`."
            ) from None
        original = function_source(given[file], function)
        content = encoded_like(mine, with_function(source, function, original))
    backup = back_up(root, [file])
    atomic_write(root / file, content)
    return Reset(file, root / file, backup and backup / file)


def _find(root: Path, course: Course, given: Mapping[str, str], name: str) -> tuple[str, str]:
    """The file, and the function if only one is meant."""
    for exercise in course.exercises:
        if exercise.name == name:
            return course.lesson_of(exercise).file, name
    for file in given:
        short = file.removeprefix("knnlib/")
        spellings = {file, short, short.removesuffix(".py"), file[:-3].replace("/", ".")}
        if name.replace("\\", "/") in spellings or Path(name).resolve() == root / file:
            return file, ""
    functions = [(file, name) for file in given if f"\ndef {name}(" in given[file]]
    namesakes = [(file, "") for file in given if Path(file).name == name]
    if len(found := functions or namesakes) == 1:
        return found[0]
    if found:
        raise CourseError(f"Say which file to reset: {' or '.join(file for file, _ in found)}.")
    try:
        return course.lesson(name).file, ""
    except CourseError:
        if re.search(r"\.py$|[/\\]", name):
            raise unknown("given file", name, given) from None
        names = [each.name for each in course.exercises] + [each.name for each in course.lessons]
        raise unknown("exercise, lesson or given file", name, names) from None
