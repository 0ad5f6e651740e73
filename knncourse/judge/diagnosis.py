"""Turns failures into diagnoses: a small input, the cause, the line, and the mistake's name."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property, partial

from knncourse.judge import pointers
from knncourse.judge.common_mistakes import COMMON_MISTAKES, REMEMBERS
from knncourse.judge.course import Course
from knncourse.judge.display import show_answer, show_call
from knncourse.judge.evidence import Evidence
from knncourse.judge.experiments import Experiments
from knncourse.judge.explanations import describe_ending
from knncourse.judge.model import Mistake
from knncourse.judge.patterns import pattern_in
from knncourse.judge.repair.code import Code, own_code, with_body
from knncourse.judge.repair.scope import Scope, parameters_in
from knncourse.judge.repair.search import Repair, Search
from knncourse.judge.result import Diagnosis
from knncourse.judge.shrinker import shrink
from knncourse.judge.trial import Failure, Trial
from knncourse.source import text_of
from knncourse.worker.verdicts import Verdict

SHRINKING, SEARCHING = 150_000, 650_000
"""The effort that each may take."""
AFTER_A_NAME = 0.15
"""The share of a search that a whole class is given, once a mistake has been named."""
_REPEATABLE = (Verdict.WRONG, Verdict.ERROR, Verdict.CHANGED, Verdict.OVER_BUDGET)


class Diagnoser:
    def __init__(self, course: Course, trial: Trial, module: bytes, is_brief: bool) -> None:
        self.course, self.trial, self.exercise = course, trial, trial.exercise
        self.lesson, self.module = course.lesson_of(trial.exercise), module
        self.experiments = Experiments(trial, SEARCHING)
        self._repairs: list[Repair] = []
        self._is_brief = is_brief

    def diagnose(self, failures: Sequence[Failure]) -> Iterator[Diagnosis]:
        """A cause that is behind several failures is explained once."""
        explained = set()
        for failure in failures:
            diagnosis = self._diagnose(failure)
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
        if (
            failure.verdict in _REPEATABLE
            and not failure.reply.on_import
            and mistake is not REMEMBERS
        ):
            samples = self.experiments.samples
            if mistake and self._is_brief:
                effort = self.experiments.effort
                effort.left = min(effort.left, AFTER_A_NAME * SEARCHING)
            repair = self._repair(failure)
            if mistake and repair and self._would_pass(mistake, failure):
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
        found = Search(self.experiments, self._code, self._scope(failure), failure).run()
        self._repairs += filter(None, [found])
        return found

    def _scope(self, failure: Failure) -> Scope:
        library = self.course.library
        given = [library[each.file] for each in self.course.lessons]
        parameters = parameters_in([*given, *(unit.text for unit in self._code)])
        beside = parameters_in([library[self.lesson.file]]).items()
        numbers = {name for name, value in failure.case.items() if isinstance(value, int | float)}
        return Scope(
            parameters,
            frozenset({"p", *numbers}),
            tuple(name for name, taken in beside if len(taken) == 1 and name != self.exercise.name),
        )

    def _would_pass(self, mistake: Mistake, failure: Failure) -> bool:
        """A mistake whose own example passes the case cannot be why the student's code fails it."""
        if not mistake.example or mistake not in self.exercise.mistakes:
            return False
        self.trial.runner.restart()
        unit = next(u for u in self._code if getattr(u.tree, "name", None) == self.exercise.name)
        example = with_body(
            self.course.library[self.lesson.file], self.exercise.name, mistake.example
        )
        passes = not self.experiments.running([(unit.line, example)]).attempt(
            failure.part, failure.case
        )
        self.trial.runner.holds_secrets = True
        return passes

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


def without_student_text(diagnosis: Diagnosis) -> Diagnosis:
    """Keep only what the judge wrote: code that ran beside a loan could have copied it out."""
    reason = "It fails on this input, even with the course's versions of what it calls."
    return replace(diagnosis, reason=reason, got="", frames="", printed="", picture=lambda: None)
