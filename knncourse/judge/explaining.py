"""Turns a fault into a failure that teaches: a small input, the cause, and the mistake's name."""

from dataclasses import replace
from functools import partial

from knncourse.judge.common_mistakes import COMMON_MISTAKES, REMEMBERS
from knncourse.judge.diagnosis import Evidence
from knncourse.judge.model import Lesson, Mistake
from knncourse.judge.problems import describe_problem
from knncourse.judge.result import Failure
from knncourse.judge.showing import show_answer, show_call
from knncourse.judge.shrinking import shrink
from knncourse.judge.trial import Fault, Trial


def explain(lesson: Lesson, trial: Trial, fault: Fault) -> Failure:
    exercise = trial.exercise
    mistake = None
    has_call = not fault.reply.on_import and not fault.stub
    if has_call:
        fault, mistake = _investigate(trial, fault)
    reply = fault.reply
    failure = Failure(
        claim=fault.part.claim if has_call else "",
        reason=fault.reason,
        call=show_call(exercise, fault.case) if has_call else "",
        printed=reply.printed,
        case=fault.case,
    )
    if fault.kind == "wrong":
        due = "" if fault.due is None else show_answer(exercise, fault.due)
        # Long answers are cut short, and may differ only past the cut. The reason says where.
        if (got := show_answer(exercise, reply.value)) != due or "..." not in got:
            failure = replace(failure, got=got, due=due)
        if exercise.draw:
            failure = replace(failure, picture=partial(exercise.draw, fault.case, reply.value))
    elif not fault.reason:
        reason, name, advice = describe_problem(lesson, exercise, fault)
        frames = reply.frames + (reply.detail if fault.kind == "error" else "")
        frames = "" if fault.stub == exercise.name else frames.rstrip()
        failure = replace(failure, reason=reason, mistake=name, advice=advice, frames=frames)
    if mistake:
        failure = replace(failure, mistake=mistake.name, advice=mistake.advice)
    return failure


def without_student_text(failure: Failure) -> Failure:
    """Keep only what the judge wrote: code that ran beside a loan could have copied it out."""
    return Failure(
        claim=failure.claim,
        reason="It fails on this input, even with the course's versions of what it calls.",
        mistake=failure.mistake,
        advice=failure.advice,
        call=failure.call,
        due=failure.due,
        case=failure.case,
    )


def _investigate(trial: Trial, fault: Fault) -> tuple[Fault, Mistake | None]:
    candidates = [fault]
    if fault.kind in ("wrong", "error", "changed"):
        trial.runner.restart()
        alone = trial.attempt(fault.part, fault.case)
        if alone is None:
            return fault, Evidence(trial, fault, fault.case).first_that_fits([REMEMBERS])
        smallest = shrink(trial, alone)
        # A function that keeps state may fail the smaller case only because of the search for it.
        trial.runner.restart()
        confirmed = trial.attempt(smallest.part, smallest.case)
        candidates = [confirmed, alone] if confirmed and smallest is not alone else [alone]
    for mistakes in (trial.exercise.mistakes, COMMON_MISTAKES):
        for candidate in candidates:
            if mistake := Evidence(trial, candidate, fault.case).first_that_fits(mistakes):
                return candidate, mistake
    return candidates[0], None
