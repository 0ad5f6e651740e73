"""`class grade` against stock nbgrader, on distinct submissions of lesson 5, half of them wrong."""

import argparse
import itertools
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

from knncourse import cells
from knncourse.classroom.folder import ClassFolder
from knncourse.classroom.grade_sheet import read_sheets
from knncourse.classroom.release.course_folder import make_course
from knncourse.course import built_in
from tests.catalogue import answers, write_solved
from tests.classroom import STOCK_EXECUTE

LESSON = built_in().lesson("5")


def make_class(root: Path, size: int) -> ClassFolder:
    """Students take the catalogue's answers in turn. A comment makes every module distinct."""
    folder = make_course(root, [LESSON])
    names = {exercise.name for exercise in LESSON.exercises}
    listed = [answer for answer in answers() if answer.exercise in names]
    right = itertools.cycle(answer for answer in listed if not answer.mistake)
    wrong = itertools.cycle(answer for answer in listed if answer.mistake)
    master = folder.master(LESSON).read_text(encoding="utf-8")
    for number in range(size):
        submitted = folder.submitted(f"s{number:04}", LESSON)
        write_solved(submitted, next(wrong if number % 2 else right))
        with (submitted / LESSON.file).open("a") as module:
            module.write(f"# Student {number}\n")
        notebook = master.replace(cells.UNANSWERED, f"Answer {number}")
        (submitted / f"{LESSON.name}.ipynb").write_text(notebook, encoding="utf-8")
    return folder


def run(folder: ClassFolder, *command: str) -> tuple[float, float]:
    """Seconds, and the peak resident megabytes of the command and all that it starts."""
    began, peak = time.perf_counter(), 0
    with tempfile.TemporaryFile() as log:
        process = psutil.Popen(
            [sys.executable, "-m", *command], cwd=folder.root, stdout=log, stderr=log
        )
        while process.poll() is None:
            with suppress(psutil.Error):
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(member.memory_info().rss for member in family))
            with suppress(psutil.TimeoutExpired):
                process.wait(0.5)
        log.seek(0)
        if process.returncode:
            raise subprocess.SubprocessError(log.read().decode()[-2000:])
    return time.perf_counter() - began, peak / 1e6


def marks(folder: ClassFolder) -> dict[str, object]:
    return {each.student.id: each.marks for each in read_sheets(folder, [LESSON])[0].standings}


def sample_of(folder: ClassFolder, root: Path, size: int) -> ClassFolder:
    """A copy of the course, seed and all, with students from across it, half of them wrong."""
    shutil.copytree(folder.root, root, ignore=shutil.ignore_patterns("submitted"))
    sample, students = ClassFolder.open(root), folder.students_who_submitted(LESSON)
    for number in range(size):
        student = students[number * len(students) // size // 2 * 2 + number % 2]
        shutil.copytree(folder.submitted(student, LESSON), sample.submitted(student, LESSON))
    return sample


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=100, help="submissions in the class")
    parser.add_argument("--stock", type=int, default=8, help="of them, for stock nbgrader")
    options = parser.parse_args()
    if options.size % 2 or not 0 < options.stock <= options.size:
        parser.error("the class must be of an even size, and no smaller than the sample")
    print("| Grader | Submissions | Seconds | Seconds each | Peak MB |\n| --- |" + " ---: |" * 4)

    def row(grader: str, size: int, took: float, peak: float) -> None:
        print(f"| {grader} | {size:,} | {took:.1f} | {took / size:.3f} | {peak:.0f} |", flush=True)

    with tempfile.TemporaryDirectory() as scratch:
        folder = make_class(Path(scratch, "class"), options.size)
        sample = sample_of(folder, Path(scratch, "sample"), options.stock)
        ours, peak = run(folder, "knncourse", "class", "grade")
        row("`class grade`", options.size, ours, peak)
        stock, peak = run(sample, "nbgrader", "autograde", LESSON.name, *STOCK_EXECUTE)
        stock += run(sample, "nbgrader", "generate_feedback", LESSON.name)[0]
        row("stock `Execute` and feedback", options.stock, stock, peak)

        # Its two commands start only once, however large the class.
        start = 2 * run(sample, "nbgrader", "db", "assignment", "list")[0]
        ratio = (start + (stock - start) * options.size / options.stock) / ours
        print(f"\nOn {options.size:,} submissions, `class grade` is {ratio:.0f} times as fast.")
        mine, theirs = marks(folder), marks(sample)
        agree = sum(theirs[student] == mine[student] for student in theirs)
        print(f"With one seed, the two give the same marks to {agree} of {len(theirs)} students.")


if __name__ == "__main__":
    main()
