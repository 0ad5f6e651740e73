"""Assesses one submission. It needs no kernel and no gradebook, so many can run side by side."""

import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from knncourse import cells
from knncourse.classroom.archives import Refused
from knncourse.classroom.assessments import fingerprints
from knncourse.classroom.assessments.answers import recover_answers
from knncourse.classroom.assessments.record import Answer, Assessment, Check, Flag, digest
from knncourse.classroom.assessments.submission import Submission
from knncourse.classroom.pages.listings import excerpt
from knncourse.feedback.html import result_html
from knncourse.judge.judge import PUBLIC_SEED, Judge
from knncourse.judge.result import Result
from knncourse.student.graded import stage


def assess(submission: Submission, confined: bool) -> Assessment:
    """A failure leaves the code unmarked."""
    lesson, points = submission.lesson, cells.points(submission.master)
    assessment = Assessment(terms=submission.terms, answers=recover_answers(submission.master, []))
    try:
        assessment.files = submission.files  # First, in case they change while they are read.
        assessment.module, assessment.answers = submission.module, submission.answers
        if lesson.file not in submission.work.modules:
            raise Refused(f"it does not contain {lesson.file}")
        results, flags = _judge(submission, points, confined)
        shown = _without_repeated_slips(results)
        assessment.checks = {name: _check(shown[name], submission.module) for name in results}
        assessment.flags = [*_doubts(submission, results), *flags]
        assessment.scores = {name: results[name].worth(points[name]).score for name in results}
        # A release refuses such a cell, but 0.1.0 did not.
        if strays := [n for n in points if points[n] and n not in {*results, *assessment.answers}]:
            raise Refused(
                f"`{strays[0]}` is a graded cell but no exercise, so mark it in formgrader, or "
                "make it one with `knncourse class add`"
            )
        assessment.grader = fingerprints.grader(submission.folder.course, lesson, submission.module)
        assessment.fingerprint = submission.fingerprint
    except Refused as refusal:
        assessment.error = str(refusal)
    except Exception as error:  # Whatever went wrong, it must not become a zero or stop the class.
        assessment.error = f"the grader failed ({type(error).__name__}: {error})"

    for name in points:
        assessment.scores.setdefault(name, None if points[name] else 0)
        assessment.digests[name] = digest(assessment.module)
    for name, answer in assessment.answers.items():
        assessment.scores[name] = 0 if answer == Answer() or not points[name] else None
        assessment.digests[name] = answer.digest if answer else digest(None)
        if not answer and points[name]:
            assessment.flags.append(Flag(f"The answer to `{name}` could not be found.", [name]))
    return assessment


def _judge(
    submission: Submission, points: dict[str, float], confined: bool
) -> tuple[dict[str, Result], list[Flag]]:
    folder, results, flags = submission.folder, {}, []
    # Not in autograded/, where opening the notebook in Jupyter would run the code unconfined.
    with (
        tempfile.TemporaryDirectory(prefix="knncourse-", ignore_cleanup_errors=True) as scratch,
        Judge(
            folder.course,
            stage(folder.course, submission.work.modules, Path(scratch)),
            folder.seed,
            confined,
        ) as judge,
    ):
        for exercise in submission.lesson.exercises:
            if (name := exercise.name) not in points:
                continue
            result = results[name] = judge.check(exercise, every_part=True)
            # Only lost marks get a second opinion: one for every pass would double the time.
            if not (result.diagnosis and result.diagnosis.call and points[name]):
                continue
            if (at_home := judge.score(exercise, PUBLIC_SEED)) != result.score:
                text = (
                    f"The seed decides `{name}`: {result.score:g} on the class's data, {at_home:g} "
                    f"on the data that students see. It fails on `{result.diagnosis.call}`"
                )
                flags.append(Flag(text, [name]))
    return results, flags


def _without_repeated_slips(results: dict[str, Result]) -> dict[str, Result]:
    """A page tells of a slip beside what failed, or else once, beside the first exercise."""
    told = {(s.file, s.line) for each in results.values() if not each.passed for s in each.slips}
    shown = dict(results)
    for name, result in results.items():
        if result.passed:
            new = tuple(slip for slip in result.slips if (slip.file, slip.line) not in told)
            told |= {(slip.file, slip.line) for slip in new}
            shown[name] = replace(result, slips=new)
    return shown


def _check(result: Result, module: str) -> Check:
    diagnoses = [result.diagnosis, *result.others] if result.diagnosis else []
    return Check(
        mistakes=list(dict.fromkeys(each.mistake for each in diagnoses if each.mistake)),
        verdict=result_html(result, reveal=True, headline=False),
        code=excerpt(module, result.exercise.name, {n for each in diagnoses for n in each.lines}),
    )


def _doubts(submission: Submission, results: dict[str, Result]) -> Iterator[Flag]:
    """Reasons why the marks may not be those that the student's work deserves."""
    work, file = submission.work, submission.lesson.file
    yield from map(Flag, work.notes)
    # These failed before any call: they are stubs, or they are missing, or they do not load.
    uncalled = {n: r for n, r in results.items() if r.diagnosis and not r.diagnosis.call}
    unloaded = [name for name, result in uncalled.items() if result.started]

    if not work.has_code(submission.lesson):
        yield Flag(f"Every exercise in `{file}` is still a stub.", [*results])
    elif received := dict(cells.graded_cells(cells.parse(work.notebook or b""))):
        for name in (name for name in uncalled if name not in received):
            yield Flag(f"`{name}` is not in their notebook. Did they get the update?", [name])
            unloaded = [other for other in unloaded if other != name]

    cost = f" That cost {', '.join(f'`{name}`' for name in unloaded)}." if unloaded else ""
    # Where a diagnosis quotes the error, its own result's slip leaves that out.
    every_slip = sorted((s for r in results.values() for s in r.slips), key=lambda s: len(s.text))
    if slips := [*{(slip.file, slip.line): slip.text for slip in every_slip}.values()]:
        more = f" Other statements left out: {len(slips) - 1}." if slips[1:] else ""
        yield Flag(f"{slips[0]}{more}{cost}", unloaded)
    elif unloaded and (diagnosis := uncalled[unloaded[0]].diagnosis):
        yield Flag(f"`{file}` does not load in full. {diagnosis.reason}{cost}", unloaded)
