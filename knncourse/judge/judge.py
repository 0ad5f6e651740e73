"""Checks the exercises in one `knnlib` folder, so that each mistake costs once."""

from collections.abc import Collection
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Self

from knncourse.judge import loans as lending
from knncourse.judge.connection import Setup
from knncourse.judge.course import Course
from knncourse.judge.diagnosis import Diagnoser, without_student_text
from knncourse.judge.explanations import describe_slip
from knncourse.judge.model import Exercise, Lesson
from knncourse.judge.processes import slow_libraries_in
from knncourse.judge.reply import Place, Reply
from knncourse.judge.result import Diagnosis, Result
from knncourse.judge.runner import Runner, Target
from knncourse.judge.trial import Marks, Trial
from knncourse.source import modules_in
from knncourse.worker.loader import Loan, Loans

PUBLIC_SEED = "self-study"
SEED_VARIABLE = "KNNCOURSE_SEED"
"""How a class's seed reaches a notebook that nbgrader runs in a kernel."""
COMPILING_SECONDS = 20
"""More for each call, if the student has brought in numba where the exercise does not."""


class Judge:
    """Remembers what it has found, so make a new one when the files change.

    Within a `with` block, its checks share a worker.
    """

    def __init__(
        self, course: Course, knnlib: Path, seed: str = PUBLIC_SEED, confined: bool = False
    ) -> None:
        self.course = course
        self.knnlib, self.seed, self.confined = knnlib.resolve(), seed, confined
        self._runner = Runner()
        self._marks: dict[tuple[object, ...], Marks] = {}
        self._slips: dict[Exercise, dict[Place, Reply]] = {}

    def __enter__(self) -> Self:
        self._runner.__enter__()
        return self

    def __exit__(self, *error: object) -> None:
        self._runner.__exit__(*error)

    def check(self, exercise: Exercise, every_part: bool = False) -> Result:
        with self:
            marks, loans = self._best_marks(exercise)
            diagnoses = self._diagnoses(marks, loans, every_part)
        shown = "".join(diagnosis.frames for diagnosis in diagnoses)
        return Result(
            lesson=self.course.lesson_of(exercise),
            exercise=exercise,
            score=marks.score,
            points=exercise.points,
            earned=marks.earned,
            diagnosis=next(iter(diagnoses), None),
            others=tuple(diagnoses[1:]),
            slips=tuple(
                describe_slip(self.course, place, reply, is_shown=reply.frames in shown)
                for place, reply in self._slips[exercise].items()
            ),
            started=marks.started,
            fix_first=lent_names(self.course, loans),
        )

    def score(self, exercise: Exercise, seed: str | None = None) -> int:
        """The score alone, without the cost of a diagnosis, and on another seed if one is given."""
        with self:
            return self._best_marks(exercise, seed)[0].score

    def loans_for(self, lesson: Lesson, names: Collection[str]) -> Loans:
        """What code that uses `names` must borrow from the lessons before `lesson`."""
        needed = lending.reachable(self.course, names, self._mentions)
        with self:
            return self._lend(needed, to=lesson.exercises[0])

    def trial(
        self, exercise: Exercise, loans: Loans | None = None, seed: str | None = None
    ) -> Trial:
        """It lasts until the next trial begins, or the `with` block ends."""
        slow = self._slow_libraries
        harnesses = {each.harness.__module__ for each in self.course.exercises if each.harness}
        libraries = tuple(sorted(slow | {*exercise.libraries}))
        setup = Setup(
            self.knnlib, self.confined, libraries, tuple(sorted(harnesses)), self.course.ready_made
        )
        extra_seconds = COMPILING_SECONDS * ("numba" in slow - {*exercise.libraries})
        module = self.course.lesson_of(exercise).module
        self._runner.aim(Target(setup, module, exercise, dict(loans or {}), extra_seconds))
        return Trial(exercise, self._runner, seed or self.seed)

    def _diagnoses(self, marks: Marks, loans: Loans, every_part: bool) -> list[Diagnosis]:
        if not marks.failures:
            return []
        module = self._sources.get(self.course.lesson_of(marks.exercise).file, b"")
        earlier = {each.name for each in self.course.exercises_before(marks.exercise)}
        prerequisites = len(earlier & self._needed_by(marks.exercise))
        trial = self.trial(marks.exercise, loans)
        diagnoser = Diagnoser(self.course, trial, module, every_part, prerequisites)
        found = list(diagnoser.diagnose(marks.failures if every_part else marks.failures[:1]))
        if loans and self.confined:
            return [without_student_text(diagnosis) for diagnosis in found]
        return [replace(diagnosis, printed="") for diagnosis in found] if loans else found

    def _best_marks(self, exercise: Exercise, seed: str | None = None) -> tuple[Marks, Loans]:
        marks = self._mark(exercise, {}, seed)
        if not marks.failure or not marks.started:
            return marks, {}
        loans = self._lend(self._needed_by(exercise), to=exercise)
        retried = self._mark(exercise, loans, seed)
        lends_an_exercise = any(loan.names for loan in loans.values())
        if retried.score > marks.score or (lends_an_exercise and retried.score == marks.score):
            return retried, loans
        return marks, {}

    def _needed_by(self, exercise: Exercise) -> set[str]:
        return lending.reachable(self.course, [exercise.name], self._mentions, [exercise.name])

    def _lend(self, needed: set[str], to: Exercise) -> Loans:
        """Lend each needed exercise that fails even when those before it have been lent."""
        loans = {
            lesson.module: lending.loan(self.course, lesson, ())
            for lesson in self.course.lessons_before(self.course.lesson_of(to))
            if needed & lending.lost_names(self.course, lesson, self._sources.get(lesson.file, b""))
        }
        for exercise in self.course.exercises_before(to):
            lesson = self.course.lesson_of(exercise)
            if exercise.name in needed and self._mark(exercise, loans).failure:
                names = (*loans.get(lesson.module, Loan("", ())).names, exercise.name)
                loans[lesson.module] = lending.loan(self.course, lesson, names)
        return loans

    def _mark(self, exercise: Exercise, loans: Loans, seed: str | None = None) -> Marks:
        key = (exercise, seed or self.seed, *loans.items())
        if key not in self._marks:
            self._marks[key] = self.trial(exercise, loans, seed).mark()
            if not loans:  # Code that ran beside a loan could have put it into its error.
                self._slips[exercise] = self._runner.slips
        return self._marks[key]

    @cached_property
    def _sources(self) -> dict[str, bytes]:
        files = modules_in(self.knnlib)
        return {f"knnlib/{f.relative_to(self.knnlib).as_posix()}": f.read_bytes() for f in files}

    @cached_property
    def _mentions(self) -> lending.Mentions:
        return lending.mentions_in(self._sources.values())

    @cached_property
    def _slow_libraries(self) -> set[str]:
        given = self.course.library.keys() - {lesson.file for lesson in self.course.lessons}
        return slow_libraries_in(
            source for file, source in self._sources.items() if file not in given
        )


def lent_names(course: Course, loans: Loans) -> tuple[str, ...]:
    """The exercises in some loans, earliest first, or the file if it has only lost something."""
    names: list[str] = []
    for lesson in course.lessons:
        if loan := loans.get(lesson.module):
            names += loan.names or [lesson.file]
    return tuple(names)
