"""The judge: makes inputs, has a worker run the student's code on them, and decides.

Nothing in this package imports student code.
"""

from knncourse.judge.diagnosis import Evidence, behaves_like
from knncourse.judge.model import Budget, Case, Exercise, Lesson, Maker, Mistake, Part, Wrong

__all__ = [
    "Budget",
    "Case",
    "Evidence",
    "Exercise",
    "Lesson",
    "Maker",
    "Mistake",
    "Part",
    "Wrong",
    "behaves_like",
]
