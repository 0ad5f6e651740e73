"""Turns a failure into a diagnosis: a small input, the cause, and the mistake's name."""

from dataclasses import replace
from functools import partial

from knncourse.judge.common_mistakes import COMMON_MISTAKES, REMEMBERS
from knncourse.judge.display import show_answer, show_call
from knncourse.judge.evidence import Evidence
from knncourse.judge.explanations import describe_ending
from knncourse.judge.model import Lesson, Mistake
from knncourse.judge.result import Diagnosis
from knncourse.judge.shrinker import shrink
from knncourse.judge.trial import Failure, Trial
from knncourse.worker.verdicts import Verdict


def diagnose(lesson: Lesson, trial: Trial, failure: Failure) -> Diagnosis:
    exercise = trial.exercise
    mistake = None
    has_call = not failure.reply.on_import and not failure.stub
    if has_call:
        failure, mistake = _investigate(trial, failure)
    reply = failure.reply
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
            diagnosis = replace(
                diagnosis, picture=partial(exercise.draw, failure.case, reply.value)
            )
    elif not failure.reason:
        reason, name, advice = describe_ending(lesson, exercise, failure)
        frames = reply.frames + (reply.detail if failure.verdict is Verdict.ERROR else "")
        frames = "" if failure.stub == exercise.name else frames.rstrip()
        diagnosis = replace(diagnosis, reason=reason, mistake=name, advice=advice, frames=frames)
    if mistake:
        diagnosis = replace(diagnosis, mistake=mistake.name, advice=mistake.advice)
    return diagnosis


def without_student_text(diagnosis: Diagnosis) -> Diagnosis:
    """Keep only what the judge wrote: code that ran beside a loan could have copied it out."""
    return Diagnosis(
        claim=diagnosis.claim,
        reason="It fails on this input, even with the course's versions of what it calls.",
        mistake=diagnosis.mistake,
        advice=diagnosis.advice,
        call=diagnosis.call,
        expected=diagnosis.expected,
        case=diagnosis.case,
    )


def _investigate(trial: Trial, failure: Failure) -> tuple[Failure, Mistake | None]:
    candidates = [failure]
    if failure.verdict in (Verdict.WRONG, Verdict.ERROR, Verdict.CHANGED):
        trial.runner.restart()
        alone = trial.attempt(failure.part, failure.case)
        if alone is None:
            return failure, Evidence(trial, failure, failure.case).first_that_fits([REMEMBERS])
        smallest = shrink(trial, alone)
        # A function that keeps state may fail the smaller case only because of the search for it.
        trial.runner.restart()
        confirmed = trial.attempt(smallest.part, smallest.case)
        candidates = [confirmed, alone] if confirmed and smallest is not alone else [alone]
    for mistakes in (trial.exercise.mistakes, COMMON_MISTAKES):
        for candidate in candidates:
            if mistake := Evidence(trial, candidate, failure.case).first_that_fits(mistakes):
                return candidate, mistake
    return candidates[0], None
