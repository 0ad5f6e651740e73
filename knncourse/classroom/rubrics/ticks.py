"""Which points of the rubric an answer met. The mark and the comment are in the gradebook."""

import json
import math
from pathlib import Path
from typing import TYPE_CHECKING

from knncourse.classroom.folder import ClassFolder
from knncourse.judge import Lesson
from knncourse.storage import atomic_write, read_json

if TYPE_CHECKING:
    from nbgrader.api import Grade

Ticks = dict[str, bool]
"""Each criterion in the words that the marker saw, and whether it was met."""


def read_ticks(folder: ClassFolder, lesson: Lesson, student: str, grade: "Grade") -> Ticks:
    """Empty if the mark was not given with the rubric, or has since been changed elsewhere."""
    stored = read_json(_file(folder, lesson, student)).get(grade.name)
    if not stored or grade.manual_score is None:
        return {}
    is_current = math.isclose(stored["share"] * grade.max_score, grade.manual_score, abs_tol=0.001)
    return stored["ticks"] if is_current else {}


def write_ticks(
    folder: ClassFolder, lesson: Lesson, student: str, question: str, share: float, ticks: Ticks
) -> None:
    """`share` is the mark that they explain, as a share of the question's points."""
    file = _file(folder, lesson, student)
    stored = read_json(file) | {question: {"share": share, "ticks": ticks}}
    atomic_write(file, json.dumps(stored, indent=1))


def marking_folder(folder: ClassFolder, lesson: Lesson) -> Path:
    return folder.root / "marking" / lesson.name


def _file(folder: ClassFolder, lesson: Lesson, student: str) -> Path:
    return marking_folder(folder, lesson) / "ticks" / f"{student}.json"
