"""Tells a lesson from any other assignment that nbgrader may be working on."""

from pathlib import Path

from knncourse.classroom.assessments.submission import Submission
from knncourse.classroom.folder import SETTINGS_FILE, ClassFolder
from knncourse.judge import Lesson


def find_lesson(root: str, assignment: str) -> tuple[ClassFolder, Lesson] | None:
    """One Jupyter server can serve several courses, and not all of them need be this kind."""
    if not Path(root, SETTINGS_FILE).exists():
        return None
    folder = ClassFolder.open(Path(root))
    return next(((folder, each) for each in folder.course.lessons if each.name == assignment), None)


def find_submission(root: str, assignment: str, student: str) -> Submission | None:
    found = find_lesson(root, assignment)
    return Submission(found[0], assignment, student) if found else None
