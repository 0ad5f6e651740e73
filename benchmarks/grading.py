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
from knncourse.classroom.release.assignments import make_course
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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[100, 1000])
    parser.add_argument("--stock", type=int, default=100, help="submissions for stock nbgrader")
    options = parser.parse_args()
    print("| Grader | Submissions | Seconds | Seconds each | Peak MB |\n| --- |" + " ---: |" * 4)

    def row(grader: str, size: int, took: float, peak: float) -> None:
        print(f"| {grader} | {size:,} | {took:.1f} | {took / size:.3f} | {peak:.0f} |", flush=True)

    ours: dict[str, object] = {}
    with tempfile.TemporaryDirectory() as scratch:
        for size in options.sizes:
            folder = make_class(Path(scratch, f"class{size}"), size)
            row("`class grade`", size, *run(folder, "knncourse", "class", "grade"))
            ours = ours or marks(folder)
            shutil.rmtree(folder.root)
        if size := options.stock:
            folder = make_class(Path(scratch, "stock"), size)
            took, peak = run(folder, "nbgrader", "autograde", LESSON.name, *STOCK_EXECUTE)
            took += run(folder, "nbgrader", "generate_feedback", LESSON.name)[0]
            row("stock `Execute` and feedback", size, took, peak)
            theirs = marks(folder)
            # Each course has its own seed, so this also shows whether the seed decides.
            agree = sum(theirs[student] == ours.get(student) for student in theirs)
            print(f"\nThe two give the same marks to {agree} of {size} students.")


if __name__ == "__main__":
    main()
