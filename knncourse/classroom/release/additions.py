"""Adds an instructor's own exercise or question to a lesson."""

from pathlib import Path

from knncourse.classroom.folder import ClassFolder
from knncourse.classroom.release.assignments import Release, release
from knncourse.classroom.release.own_work import read_own
from knncourse.course import OWN_FOLDER
from knncourse.errors import CourseError
from knncourse.judge import Lesson
from knncourse.storage import provisional_write


def add(folder: ClassFolder, lesson: Lesson, file: Path) -> tuple[str, Release]:
    """Replaces one of the same name, and releases the lesson. Returns the name."""
    if (suffix := file.suffix.lower()) not in (".py", ".md"):
        raise CourseError(f"{file.name} should end in .py for an exercise, or .md for a question.")
    if not file.is_file():
        raise CourseError(f"There is no file {file}.")
    content = file.read_bytes()
    with folder.locked("class add"):
        name = read_own(folder, lesson, file.name, content).name
        stored = f"{OWN_FOLDER}/{lesson.name}/{name}{suffix}"
        try:
            with provisional_write(folder.root / stored, content):
                return name, release(folder, lesson, renewed=[name])
        except CourseError as error:  # The copy is gone again, so the fault is to be mended here.
            raise CourseError(str(error).replace(f"{stored}:", f"{file.name}:")) from None
