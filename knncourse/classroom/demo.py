"""A sample class for lesson 1. Its work is put together at random from typical answers."""

import json
import random
from datetime import datetime, timedelta
from pathlib import Path
from textwrap import indent

from knncourse import cells
from knncourse.classroom import schedule
from knncourse.classroom.folder import ClassFolder
from knncourse.classroom.grading import sandbox
from knncourse.classroom.grading.command import grade
from knncourse.classroom.release.course_folder import make_course
from knncourse.classroom.report.page import write_report
from knncourse.course import built_in
from knncourse.errors import CourseError
from knncourse.storage import atomic_write
from knncourse.tables import as_csv

_DUE = datetime(2027, 2, 1, 17)

# Each piece is chosen from a list, in which the right answers come first and are the likeliest.
_FLOATS = ("np.asarray(a, dtype=float) - b", "np.subtract(a, b, dtype=float)", "np.subtract(a, b)")
_PIECES = {
    "euclidean": [
        [f"gaps = {each}" for each in _FLOATS],
        ["return np.sqrt(np.sum(gaps**2))", "return (gaps @ gaps) ** 0.5", "return gaps @ gaps"],
    ],
    "manhattan": [
        [f"gaps = {each}" for each in _FLOATS],
        ["return np.abs(gaps).sum()", "return sum(abs(gaps))", "return abs(gaps.sum())"],
    ],
    "minkowski": [
        [f"gaps = np.abs({each})" for each in _FLOATS],
        ["top = gaps.max()"] * 5 + ["top = gaps.max("],
        ["if p == np.inf or top == 0:\n    return top"] * 2 + ["if p == np.inf:\n    return top"],
        ["return top * np.sum((gaps / top) ** p) ** (1 / p)", "return np.sum(gaps**p) ** (1 / p)"],
    ],
    "pairwise_distances": [
        ["queries, points = np.asarray(queries, float), np.asarray(points, float)"],
        [
            "gaps = np.abs(queries[:, None, :] - points[None, :, :])",
            "gaps = abs(queries[:, None] - points)",
            "gaps = abs(points[:, None] - queries)",
        ],
        ["top = gaps.max(axis=2)\nif p == np.inf:\n    return top"],
        ["gaps /= np.where(top > 0, top, 1)[:, :, None]"],
        ["return top * (gaps**p).sum(axis=2) ** (1 / p)"],
    ],
    "standardize": [
        ["train, other = np.asarray(train, float), np.asarray(other, float)"],
        ["mean, spread = train.mean(axis=0), train.std(axis=0)"],
        ["spread[np.ptp(train, axis=0) == 0] = 1", "spread[spread == 0] = 1"],
        [
            "return (train - mean) / spread, (other - mean) / spread",
            "return (train - mean) / spread, (other - other.mean(axis=0)) / spread",
        ],
    ],
}
_SENTENCES = [
    ["Weight decides.", "Weight does, as kilograms vary more.", "Both count the same."],
    ["In millimetres height takes over.", "Then height wins.", "The unit changes nothing."],
    [r"The unit cancels in $(x - \mu) / \sigma$.", "Standardising undoes that.", ""],
]


def make_sample_class(root: Path, size: int) -> ClassFolder:
    """Some students are late, some hand nothing in, and some notebooks are damaged."""
    if root.exists() and any(root.iterdir()):
        raise CourseError(f"{root} is not empty. The demo needs a new folder.")
    lesson = built_in().lessons[0]
    folder, rng = make_course(root, [lesson]), random.Random(1)
    students = {number: f"s{number:03}" for number in range(1, size + 1)}
    roster = [["id", "name"], *([id_, f"Student {number}"] for number, id_ in students.items())]
    atomic_write(folder.root / "roster.csv", as_csv(roster))
    stubs = (folder.release(lesson) / lesson.file).read_text(encoding="utf-8")
    notebook = folder.master(lesson).read_text(encoding="utf-8")

    def chosen(pieces: list[list[str]]) -> list[str]:
        return [rng.choices(each, [*[3] * len(each[1:]), 0.6])[0] for each in pieces]

    for number, student in students.items():
        if number % 12 == 0:
            continue
        module = stubs
        for name, pieces in _PIECES.items():
            stub = f'    raise NotImplementedError("Exercise {name}: your code here")'
            module = module.replace(stub, indent("\n".join(chosen(pieces)), "    "))
        answer = " ".join(chosen(_SENTENCES)) if number % 3 else ""
        answered = notebook.replace(cells.UNANSWERED, json.dumps(answer)[1:-1])
        time = _DUE + timedelta(hours=rng.uniform(1, 60) * (1 if number % 7 == 0 else -1))
        submitted = folder.submitted(student, lesson)
        atomic_write(submitted / lesson.file, module)
        atomic_write(submitted / f"{lesson.name}.ipynb", answered if number % 20 else answered[:99])
        atomic_write(submitted / "timestamp.txt", f"{time:%Y-%m-%d %H:%M:%S} UTC")

    schedule.set_due(folder, lesson, f"{_DUE} UTC")
    schedule.set_policy(folder, lesson, "10%", grace=0)
    if 14 in students:
        schedule.extend(folder, lesson, students[14], days=3)
    return folder


def demo(root: Path, size: int) -> None:
    folder = make_sample_class(root, size)
    lessons = folder.assignments()
    # The sample's code is the course's own, so it is safe to run where it cannot be confined.
    grade(folder, lessons, confined=sandbox.obstacle(folder) is None)
    write_report(folder, lessons, root / "report.html")
    print(f"Wrote {root / 'report.html'}")
