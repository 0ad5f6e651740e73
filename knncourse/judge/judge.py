"""Checks the exercises in one `knnlib` folder, so that each mistake costs once."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from knncourse.judge import loans as lending
from knncourse.judge.course import Course
from knncourse.judge.diagnosis import diagnose, without_student_text
from knncourse.judge.model import Exercise, Lesson
from knncourse.judge.result import Result
from knncourse.judge.runner import Runner, Target
from knncourse.judge.trial import Marks, Trial
from knncourse.worker.loader import Loan, Loans

PUBLIC_SEED = "self-study"
SEED_VARIABLE = "KNNCOURSE_SEED"
"""How a class's seed reaches a notebook that nbgrader runs in a kernel."""


class Judge:
    """Remembers what it has found, so make a new one when the files change."""

    def __init__(
        self, course: Course, knnlib: Path, seed: str = PUBLIC_SEED, confined: bool = False
    ) -> None:
        self.course = course
        self.knnlib, self.seed, self.confined = knnlib.resolve(), seed, confined
        self._marks: dict[tuple[object, ...], Marks] = {}
        self._importable: dict[str, bool] = {}

    def check(self, exercise: Exercise, every_part: bool = False) -> Result:
        lesson = self.course.lesson_of(exercise)
        marks, loans = self._best_marks(exercise)
        with self._trial(exercise, loans) as trial:
            failures = marks.failures if every_part else marks.failures[:1]
            diagnoses = [diagnose(lesson, trial, failure) for failure in failures]
        if loans and self.confined:
            diagnoses = [without_student_text(diagnosis) for diagnosis in diagnoses]
        elif loans:
            diagnoses = [replace(diagnosis, printed="") for diagnosis in diagnoses]
        return Result(
            lesson=lesson,
            exercise=exercise,
            score=marks.score,
            points=exercise.points,
            earned=marks.earned,
            diagnosis=next(iter(diagnoses), None),
            others=tuple(diagnoses[1:]),
            started=marks.started,
            fix_first=lent_names(self.course, loans),
        )

    def score(self, exercise: Exercise) -> int:
        """The score alone, without the cost of a diagnosis."""
        return self._best_marks(exercise)[0].score

    def loans_for(self, lesson: Lesson, names: Collection[str]) -> Loans:
        """What code that uses `names` must borrow from the lessons before `lesson`."""
        earlier = self.course.exercises_before(lesson.exercises[0])
        needed = lending.reachable(self.course, names, self._mentions)
        return self._lend([e for e in earlier if e.name in needed], self._unimportable(lesson))

    def _best_marks(self, exercise: Exercise) -> tuple[Marks, Loans]:
        marks = self._mark(exercise, {})
        if not marks.failure or not marks.started:
            return marks, {}
        lesson = self.course.lesson_of(exercise)
        broken = self._unimportable(lesson) if marks.failure.reply.on_import else []
        if marks.failure.reply.on_import and not broken:
            return marks, {}
        needed = lending.reachable(
            self.course, [exercise.name], self._mentions, own=[exercise.name]
        )
        earlier = self.course.exercises_before(exercise)
        loans = self._lend([e for e in earlier if e.name in needed], broken)
        if loans and (retried := self._mark(exercise, loans)).score >= marks.score:
            return retried, loans
        return marks, {}

    def _lend(self, needed: Sequence[Exercise], broken: Sequence[Lesson]) -> Loans:
        """Lend each needed exercise that fails even when those before it have been lent."""
        loans = {
            lesson.module: lending.loan(self.course, lesson, (), whole=True) for lesson in broken
        }
        for exercise in needed:
            lesson = self.course.lesson_of(exercise)
            lent = loans.get(lesson.module, Loan("", (), whole=False))
            if lent.whole or self._mark(exercise, loans).failure:
                loans[lesson.module] = lending.loan(
                    self.course, lesson, (*lent.names, exercise.name), lent.whole
                )
        return loans

    def _unimportable(self, lesson: Lesson) -> list[Lesson]:
        """The lessons before this one whose own modules fail on import."""
        broken: list[Lesson] = []
        for earlier in self.course.lessons_before(lesson):
            if earlier.module not in self._importable:
                loans = self._lend([], broken)
                target = Target(self.knnlib, earlier.module, None, loans, self.confined)
                with Runner(target) as runner:
                    self._importable[earlier.module] = runner.load() is None
            if not self._importable[earlier.module]:
                broken.append(earlier)
        return broken

    def _mark(self, exercise: Exercise, loans: Loans) -> Marks:
        key = (exercise, *loans.items())
        if key not in self._marks:
            with self._trial(exercise, loans) as trial:
                self._marks[key] = trial.mark()
        return self._marks[key]

    @contextmanager
    def _trial(self, exercise: Exercise, loans: Loans) -> Iterator[Trial]:
        module = self.course.lesson_of(exercise).module
        with Runner(Target(self.knnlib, module, exercise, dict(loans), self.confined)) as runner:
            yield Trial(exercise, runner, self.seed)

    @cached_property
    def _mentions(self) -> lending.Mentions:
        return lending.mentions_in(self.knnlib)


def lent_names(course: Course, loans: Loans) -> tuple[str, ...]:
    """The exercises and whole files in some loans, earliest first."""
    names: list[str] = []
    for lesson in course.lessons:
        if loan := loans.get(lesson.module):
            names += [lesson.file] if loan.whole else loan.names
    return tuple(names)
