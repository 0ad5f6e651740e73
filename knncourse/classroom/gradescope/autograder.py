"""Grades the one submission that Gradescope has laid out, and writes its `results.json`."""

import json
import shutil
import sys
import tempfile
from collections.abc import Collection
from pathlib import Path
from typing import Any

from knncourse import cells
from knncourse.classroom.archives import Refused
from knncourse.classroom.assessments.submission import Submission
from knncourse.classroom.folder import ClassFolder
from knncourse.classroom.gradescope.archive import COURSE_FOLDER
from knncourse.classroom.grading import sandbox
from knncourse.classroom.grading.assessor import assess
from knncourse.errors import CourseError
from knncourse.judge.judge import PUBLIC_SEED, Judge
from knncourse.student.graded import stage


def run(root: Path) -> None:
    """If the grader fails it writes no results, so that Gradescope reports it and gives no mark."""
    folder, file = ClassFolder.open(root / "source" / COURSE_FOLDER), root / "results/results.json"
    file.parent.mkdir(exist_ok=True)
    file.touch()
    reason = sandbox.obstacle(folder, file)
    file.unlink()
    if reason:
        raise CourseError(f"Student code cannot be confined here, so none was run: {reason}.")
    (release,) = (folder.root / "release").iterdir()
    submission = Submission(folder, release.name, "student")
    shutil.rmtree(submission.submitted, ignore_errors=True)
    shutil.copytree(root / "submission", submission.submitted, symlinks=True)
    try:
        results = _results(submission)
    except Refused as refusal:
        advice = "Upload the zip that `knncourse submit` makes."
        results = {"score": 0, "output": f"This could not be graded: {refusal}.\n{advice}"}
    file.write_text(json.dumps({"output_format": "text"} | results, indent=1))


def _results(submission: Submission) -> dict[str, Any]:
    if submission.lesson.file not in submission.work.modules:
        raise Refused(f"it does not contain {submission.lesson.file}")
    assessment = assess(submission, confined=True)
    if assessment.error:
        raise CourseError(f"Not graded: {assessment.error}.")
    for flag in assessment.flags:
        print(flag.text)  # Gradescope shows this to the staff alone.
    points = {name: worth for name, worth in cells.points(submission.master).items() if worth}
    scores = {name: assessment.scores[name] or 0 for name in assessment.checks if name in points}
    tests = [
        {
            "name": name,
            "score": score,
            "max_score": points[name],
            "status": "passed" if score == points[name] else "failed",
            "output": assessment.checks[name].verdict + assessment.checks[name].code,
            "output_format": "html",
        }
        for name, score in scores.items()
    ]
    tests += [
        {"name": f"{name} (marked by hand)", "output": answer.text}
        for name, answer in assessment.answers.items()
        if answer and answer.text and name in points
    ]
    receipt = {"name": "What was received", "output": _receipt(submission, scores)}
    return {
        "score": round(sum(scores.values()), 4),
        "test_output_format": "text",
        "tests": [
            receipt | {"visibility": "visible"},
            # A student who saw the class's data while they could still resubmit could memorise it.
            *(test | {"visibility": "after_published"} for test in tests),
        ],
    }


def _receipt(submission: Submission, marked: Collection[str]) -> str:
    """Tells at once of a wrong file, and no more than the student's own notebook does."""
    lines = [*submission.work.notes, "On the data in your notebook (marks come from fresh data):"]
    with tempfile.TemporaryDirectory() as scratch:
        knnlib = stage(submission.folder.course, submission.work.modules, Path(scratch))
        with Judge(submission.folder.course, knnlib, PUBLIC_SEED, confined=True) as judge:
            for exercise in (each for each in submission.lesson.exercises if each.name in marked):
                passes = judge.score(exercise) == exercise.points
                lines.append(f"  {exercise.name}: {'passes' if passes else 'does not pass yet'}")
    for name, answer in submission.answers.items():
        state = "not found" if not answer else "answered" if answer.text else "not answered"
        lines.append(f"Written question {name}: {state}")
    return "\n".join(lines)


if __name__ == "__main__":
    try:
        run(Path(sys.argv[1]))
    except CourseError as error:
        sys.exit(str(error))
