"""A sample class for lesson 1, made by putting common mistakes into the course's own solution."""

import json
import random
from pathlib import Path

from knncourse import cells, reference
from knncourse.classroom.folder import ClassFolder
from knncourse.classroom.grading import sandbox
from knncourse.classroom.grading.command import grade
from knncourse.classroom.release.assignments import make_course
from knncourse.classroom.report.page import write_report
from knncourse.classroom.roster import ROSTER_FILE
from knncourse.course import built_in
from knncourse.errors import CourseError
from knncourse.storage import atomic_write
from knncourse.tables import as_csv

_DIFFERENCE = "np.asarray(a, dtype=float) - np.asarray(b, dtype=float)"
# How likely each slip is, the text that it replaces, and what it puts there.
_SLIPS = (
    (0.15, "np.sqrt(np.sum(difference**2))", "np.sum(difference**2) ** 1/2"),
    (0.15, "np.sum(np.abs(difference))", "np.sum(difference)"),
    (0.3, f"gaps = np.abs({_DIFFERENCE})", "gaps = np.abs(np.subtract(a, b))"),
    (0.2, "queries[:, None, :] - points[None, :, :]", "points[:, None] - queries"),
    (0.4, "train.max(axis=0) == train.min(axis=0)", "train.std(axis=0) == 0"),
    (0.15, "(other - mean)", "(other - other.mean(axis=0))"),
    (0.04, "largest = gaps.max()", "largest = gaps.max("),
    (0.85, "difference", "delta"),  # Not a mistake: most students do not copy word for word.
)
_ANSWER = (
    "Weight decides, until height is in millimetres. Standardised, the unit makes no difference."
)


def make_sample_class(root: Path, size: int) -> ClassFolder:
    if root.exists() and any(root.iterdir()):
        raise CourseError(f"{root} is not empty. The demo needs a new folder.")
    lesson = built_in().lessons[0]
    folder, rng = make_course(root, [lesson]), random.Random(1)
    students = [f"student_{number:03}" for number in range(1, size + 1)]
    atomic_write(folder.root / ROSTER_FILE, as_csv([["id"], *([student] for student in students)]))
    notebook = json.dumps(json.loads(folder.master(lesson).read_bytes()))
    for number, student in enumerate(students, 1):
        if number % 12 == 0:
            continue
        source = reference.unmarked(lesson.file)
        for chance, right, slip in _SLIPS:
            source = source.replace(right, slip) if rng.random() < chance else source
        answered = notebook.replace(cells.UNANSWERED, _ANSWER) if number % 3 else notebook
        submitted = folder.submitted(student, lesson)
        atomic_write(submitted / lesson.file, source)
        atomic_write(submitted / f"{lesson.name}.ipynb", answered if number % 10 else answered[:99])
    return folder


def demo(root: Path, size: int) -> None:
    folder = make_sample_class(root, size)
    lessons = folder.assignments()
    # The sample's code is the course's own, so it is safe to run where it cannot be confined.
    grade(folder, lessons, confined=sandbox.obstacle(folder) is None)
    write_report(folder, lessons, root / "report.html")
    print(f"Wrote {root / 'report.html'}")
