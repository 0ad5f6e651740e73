"""The judge: makes inputs, has a worker run the student's code on them, and decides.

Nothing in this package imports student code, or knows a lesson: it is given a `Course`.
"""

from knncourse.judge.course import Course
from knncourse.judge.definition import exercise
from knncourse.judge.evidence import Evidence, behaves_like
from knncourse.judge.model import (
    Budget,
    Case,
    Exercise,
    Lesson,
    Maker,
    Malformed,
    Mistake,
    NearMiss,
    Part,
    Wrong,
)
from knncourse.worker.verdicts import Verdict

__all__ = [
    "Budget",
    "Case",
    "Course",
    "Evidence",
    "Exercise",
    "Lesson",
    "Maker",
    "Malformed",
    "Mistake",
    "NearMiss",
    "Part",
    "Verdict",
    "Wrong",
    "behaves_like",
    "exercise",
]
