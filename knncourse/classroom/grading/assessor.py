"""Assesses one submission. It needs no kernel and no gradebook, so many can run side by side."""

from typing import Any

from knncourse import cells
from knncourse.classroom.archives import Refused
from knncourse.classroom.contents import read_work
from knncourse.classroom.grading import outputs
from knncourse.classroom.grading.notebook import rebuild, stage
from knncourse.classroom.grading.submission import Assessment, Submission, digest
from knncourse.classroom.likeness import is_verbatim
from knncourse.classroom.work import Work
from knncourse.feedback.html import notice_html, result_html
from knncourse.judge.judge import PUBLIC_SEED, Judge
from knncourse.judge.result import Result


def assess(submission: Submission, confined: bool) -> tuple[Assessment, dict[str, Any]]:
    """Returns the marks and the notebook that shows them. A failure leaves the code unmarked."""
    lesson, assessment, work = submission.lesson, Assessment(), Work()
    results: dict[str, Result] = {}
    shown: dict[str, str] = {}
    master = submission.folder.master(lesson)
    points = cells.points(cells.parse(master.read_bytes()))
    try:
        work = read_work(submission.submitted, lesson)
        if lesson.file not in work.modules:
            raise Refused(f"it does not contain {lesson.file}")
        assessment.flags += work.notes
        if not work.has_code(lesson):
            assessment.flags.append(f"Every exercise in `{lesson.file}` is still a stub.")
        stage(work, lesson, submission.autograded)
        results = _judge(submission, points, confined, assessment.flags)
        shown = {name: result_html(result) for name, result in results.items()}
        assessment.fingerprint = submission.fingerprint(work)
    except Refused as refusal:
        assessment.error = str(refusal)
    except Exception as error:  # Whatever went wrong, it must not become a zero or stop the class.
        assessment.error = f"the grader failed ({type(error).__name__}: {error})"

    source = _decoded(work.modules.get(lesson.file, b""))
    rebuilt = rebuild(master, work)
    for name, cell in cells.graded_cells(rebuilt.notebook["cells"]):
        if cells.is_question(cell):
            answer = rebuilt.answers[name]
            assessment.scores[name] = 0 if answer == "" or not points[name] else None
            assessment.digests[name] = digest(answer)
            if answer is None and points[name]:
                assessment.flags.append(f"The answer to `{name}` could not be found.")
            continue
        result = None if assessment.error else results.get(name)
        assessment.scores[name] = result.score if result else None
        assessment.digests[name] = digest(source)
        if result and result.diagnosis and result.diagnosis.mistake:
            assessment.mistakes[name] = result.diagnosis.mistake
        verdict = shown[name] if result else notice_html(f"Not graded: {assessment.error}.")
        cell["outputs"] = [outputs.code_output(source, name), outputs.score_output(result, verdict)]
    outputs.show_module(rebuilt.notebook, lesson, source)
    assessment.is_verbatim = is_verbatim(work.modules.get(lesson.file, b""), lesson)
    return assessment, rebuilt.notebook


def _judge(
    submission: Submission, points: dict[str, float], confined: bool, flags: list[str]
) -> dict[str, Result]:
    knnlib = submission.autograded / "knnlib"
    secret, public = (
        Judge(submission.folder.course, knnlib, seed, confined)
        for seed in (submission.folder.seed, PUBLIC_SEED)
    )
    results = {}
    for exercise in (
        exercise for exercise in submission.lesson.exercises if exercise.name in points
    ):
        result = secret.check(exercise)
        # Only lost marks get a second opinion: one for every pass would double the time.
        at_home = public.score(exercise) if result.diagnosis and result.started else result.score
        if result.diagnosis and at_home != result.score:
            flags.append(
                f"The seed decides `{exercise.name}`: {result.score:g} on the class's data, "
                f"{at_home:g} on the data that students see. It fails on `{result.diagnosis.call}`"
            )
        results[exercise.name] = result.worth(points[exercise.name])
    return results


def _decoded(module: bytes) -> str:
    return module.decode("utf-8-sig", errors="replace").replace("\r\n", "\n")
