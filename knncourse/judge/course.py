"""Lessons in order, and how to find one by what a person typed."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import takewhile

from knncourse.errors import CourseError, unknown
from knncourse.judge.model import Exercise, Lesson


@dataclass(frozen=True, eq=False)
class Course:
    lessons: tuple[Lesson, ...]
    library: Mapping[str, str]
    """The finished `knnlib`, solution markers included, by path within a workspace."""
    ready_made: tuple[str, ...] = ()
    """The parts of other libraries that answer an exercise outright, such as `scipy.spatial`."""

    @property
    def exercises(self) -> list[Exercise]:
        return [exercise for lesson in self.lessons for exercise in lesson.exercises]

    def exercises_before(self, exercise: Exercise) -> list[Exercise]:
        """Those that could be lent to it."""
        earlier = takewhile(lambda other: other.name != exercise.name, self.exercises)
        return [other for other in earlier if not other.stub]

    def lessons_before(self, lesson: Lesson) -> list[Lesson]:
        return list(takewhile(lambda other: other.name != lesson.name, self.lessons))

    def lesson_of(self, exercise: Exercise) -> Lesson:
        return next(lesson for lesson in self.lessons if exercise in lesson.exercises)

    def exercise(self, name: str) -> Exercise:
        for exercise in self.exercises:
            if exercise.name == name:
                return exercise
        raise unknown("exercise", name, (exercise.name for exercise in self.exercises))

    def lesson(self, name: str) -> Lesson:
        """Accepts `01_distances`, `01_distances.ipynb`, `01` and `1`."""
        stem = name.rstrip("/\\").removesuffix(".ipynb")
        for lesson in self.lessons:
            if stem in (lesson.name, lesson.name[:2], str(lesson.number)):
                return lesson
        raise unknown("lesson", name, (lesson.name for lesson in self.lessons))

    def select(self, name: str | None) -> list[Exercise]:
        """One exercise, those of one lesson, or with no name all of them."""
        if name is None:
            return self.exercises
        if named := [exercise for exercise in self.exercises if exercise.name == name]:
            return named
        try:
            return list(self.lesson(name).exercises)
        except CourseError:
            names = [each.name for each in self.exercises] + [each.name for each in self.lessons]
            raise unknown("exercise or lesson", name, names) from None
