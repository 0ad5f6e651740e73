"""Turns failures into diagnoses: a small input, the cause, the line, and the mistake's name."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property, partial

from knncourse.judge import pointers
from knncourse.judge.common_mistakes import COMMON_MISTAKES, REMEMBERS
from knncourse.judge.course import Course
from knncourse.judge.display import show_answer, show_call
from knncourse.judge.evidence import Evidence
from knncourse.judge.examples import Examples
from knncourse.judge.experiments import COSTLY_SECONDS, Experiments
from knncourse.judge.explanations import describe_ending
from knncourse.judge.model import Mistake
from knncourse.judge.patterns import pattern_in
from knncourse.judge.repair.code import Code, own_code
from knncourse.judge.repair.proof import Repair
from knncourse.judge.repair.scope import Scope, parameters_in
from knncourse.judge.repair.search import Search
from knncourse.judge.result import Diagnosis
from knncourse.judge.shrinker import shrink
from knncourse.judge.trial import Failure, Trial
from knncourse.source import text_of
from knncourse.worker.kinds import kind_of
from knncourse.worker.verdicts import Verdict

SHRINKING, SEARCHING = 150_000, 750_000
"""The effort that each may take."""
A_PREREQUISITE, A_SLOW_PART = 0.96, 0.9
"""Each has already made the student wait, and leaves this share of the search."""
NAMED_AT_HOME, NAMED_IN_CLASS = 0.7, 0.12
"""The share of a search that is left once a mistake has been named."""
_REPEATABLE = (Verdict.WRONG, Verdict.ERROR, Verdict.CHANGED, Verdict.OVER_BUDGET)


class Diagnoser:
    def __init__(
        self, course: Course, trial: Trial, module: bytes, is_brief: bool, prerequisites: int
    ) -> None:
        self.course, self.trial, self.exercise = course, trial, trial.exercise
        self.lesson, self.module = course.lesson_of(trial.exercise), module
        slow_parts = sum(part.seconds >= COSTLY_SECONDS for part in self.exercise.parts)
        self._effort = SEARCHING * A_PREREQUISITE**prerequisites * A_SLOW_PART**slow_parts
        self.experiments = Experiments(trial, self._effort)
        self.examples = Examples(self.experiments, course.library[self.lesson.file])
        self._repairs: list[Repair] = []
        self._is_brief = is_brief

    def diagnose(self, failures: Sequence[Failure]) -> Iterator[Diagnosis]:
        """A cause that is behind several failures is explained once."""
        explained = set()
        for failure in failures:
            diagnosis = self._diagnose(failure)
            if len(failures) == 1 and self._can_repeat(failure) and not _says_why(diagnosis):
                diagnosis = next(self._diagnose_others(failure), diagnosis)
            cause = diagnosis.mistake or diagnosis.lines or diagnosis.pattern
            if cause and cause in explained:
                texts = dict.fromkeys(("mistake", "advice", "pointer", "quoted", "edit"), "")
                diagnosis = replace(diagnosis, **texts, pattern="The cause is the same as above.")  # type: ignore[arg-type]
            explained |= {diagnosis.mistake, diagnosis.lines, diagnosis.pattern}
            yield diagnosis

    def _diagnose(self, failure: Failure) -> Diagnosis:
        if failure.stub:
            return self._describe(failure)
        mistake, repair, pattern = None, None, ""
        if not failure.reply.on_import:
            failure, mistake = self._investigate(failure)
        if self._can_repeat(failure) and mistake is not REMEMBERS:
            samples, effort = self.experiments.samples, self.experiments.effort
            if mistake:
                share = NAMED_IN_CLASS if self._is_brief else NAMED_AT_HOME
                effort.left = min(effort.left, share * self._effort)
            repair = self._repair(failure)
            if mistake and repair and self.examples.rules_out(mistake, failure):
                mistake = None
            if not (repair or mistake):
                pattern = pattern_in(failure, samples, self.exercise)
            self.trial.runner.restart()
        stop = pointers.to_stop(self._code, self.lesson.file, failure)
        pointer = pointers.to_repair(self._code, repair) if repair else stop
        diagnosis = replace(
            self._describe(failure),
            pattern=pattern,
            lines=tuple(sorted({*pointer.lines, *stop.lines})),
            pointer=pointer.words,
            quoted=pointers.quote(text_of(self.module), pointer.lines),
            edit=pointer.edit,
        )
        return (
            replace(diagnosis, mistake=mistake.name, advice=mistake.advice)
            if mistake
            else diagnosis
        )

    def _diagnose_others(self, shown: Failure) -> Iterator[Diagnosis]:
        """Of two faults, one may be plain to see on another input."""
        failures = [each.failure for each in self.experiments.samples if each.failure]
        if raising := [each for each in failures if each.verdict is Verdict.ERROR]:
            yield from filter(_says_why, [self._diagnose(raising[0])])
        for part in (each for each in self.exercise.parts if each is not shown.part):
            for other in [f for f in failures if f.part is part and f.verdict is Verdict.WRONG][:1]:
                evidence = Evidence(self.trial, other, other.case)
                # A mistake's test may assume that the earlier parts pass, so ask for more.
                mistake = evidence.first_that_fits(self.exercise.mistakes)
                if mistake and self.examples.answers_alike(mistake, other):
                    found = self._diagnose(other)
                    yield from [found] * (found.mistake == mistake.name)

    def _can_repeat(self, failure: Failure) -> bool:
        return failure.verdict in _REPEATABLE and not (failure.stub or failure.reply.on_import)

    def _investigate(self, failure: Failure) -> tuple[Failure, Mistake | None]:
        trial, candidates = self.trial, [failure]
        if failure.verdict in (Verdict.WRONG, Verdict.ERROR, Verdict.CHANGED):
            trial.runner.restart()
            alone = trial.attempt(failure.part, failure.case)
            if alone is None:
                return failure, Evidence(trial, failure, failure.case).first_that_fits([REMEMBERS])
            smallest = shrink(Experiments(trial, SHRINKING), alone)
            # A function that keeps state may fail the smaller case only because of the search.
            trial.runner.restart()
            confirmed = trial.attempt(smallest.part, smallest.case)
            candidates = [confirmed, alone] if confirmed and smallest is not alone else [alone]
        evidence = [Evidence(trial, candidate, failure.case) for candidate in candidates]
        for mistakes in (self.exercise.mistakes, COMMON_MISTAKES):
            for each in evidence:
                if mistake := each.first_that_fits(mistakes):
                    return each.failure, mistake
        return candidates[0], None

    def _repair(self, failure: Failure) -> Repair | None:
        for repair in self._repairs:
            if all(failure.part is not other.part for other in repair.failing):
                return repair
        is_spent = self.experiments.effort.left <= 0
        if is_spent or not self._code or failure.part not in self.experiments.parts:
            return None
        answers = self.examples.units
        found = Search(self.experiments, self._code, self._scope(failure), failure, answers).run()
        self.trial.runner.holds_secrets |= bool(answers)
        self._repairs += filter(None, [found])
        return found

    def _scope(self, failure: Failure) -> Scope:
        library = self.course.library
        given = [library[each.file] for each in self.course.lessons]
        parameters = parameters_in([*given, *(unit.text for unit in self._code)])
        beside = parameters_in([library[self.lesson.file]]).items()
        return Scope(
            parameters,
            tuple(name for name, taken in beside if len(taken) == 1 and name != self.exercise.name),
            {name: kind_of(value) for name, value in failure.case.items()},
        )

    @cached_property
    def _code(self) -> Code:
        earlier = {each.name for each in self.course.exercises_before(self.exercise)}
        return own_code(
            self.module, self.exercise.name, self.course.library[self.lesson.file], earlier
        )

    def _describe(self, failure: Failure) -> Diagnosis:
        exercise, reply = self.exercise, failure.reply
        has_call = not reply.on_import and not failure.stub
        diagnosis = Diagnosis(
            claim=failure.part.claim if has_call else "",
            reason=failure.reason,
            call=show_call(exercise, failure.case) if has_call else "",
            printed=reply.printed,
            case=failure.case,
        )
        if failure.verdict is Verdict.WRONG:
            expected = "" if failure.expected is None else show_answer(exercise, failure.expected)
            # Long answers are cut short, and may differ only past the cut. The reason says where.
            if (got := show_answer(exercise, reply.value)) != expected or "..." not in got:
                diagnosis = replace(diagnosis, got=got, expected=expected)
            if exercise.draw:
                return replace(diagnosis, picture=partial(exercise.draw, failure.case, reply.value))
        elif not failure.reason:
            reason, name, advice = describe_ending(self.lesson, exercise, failure)
            frames = reply.frames + (reply.detail if failure.verdict is Verdict.ERROR else "")
            frames = "" if failure.stub == exercise.name else frames.rstrip()
            return replace(diagnosis, reason=reason, mistake=name, advice=advice, frames=frames)
        return diagnosis


def _says_why(diagnosis: Diagnosis) -> bool:
    return bool(diagnosis.mistake or diagnosis.lines)


def without_student_text(diagnosis: Diagnosis) -> Diagnosis:
    """Keep only what the judge wrote: code that ran beside a loan could have copied it out."""
    reason = "It fails on this input, even with the course's versions of what it calls."
    return replace(diagnosis, reason=reason, got="", frames="", printed="", picture=lambda: None)
