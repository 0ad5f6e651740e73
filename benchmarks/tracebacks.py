"""Whether any wrong answer in the catalogue makes a lesson's cell show a traceback.

By default, every 8th answer. `--every 1` tries them all, which takes many minutes.
"""

import argparse
import sys
import tempfile
from collections import Counter
from pathlib import Path

from nbclient.exceptions import CellTimeoutError, DeadKernelError

from knncourse.course import built_in
from knncourse.judge import Lesson
from knncourse.student.workspace import Workspace
from tests.catalogue import answers
from tests.notebook.kernel import live_kernel
from tests.notebook.wrong_answers import LessonRun

COLUMNS = ("Answers", "Cells run", "Explained", "Tracebacks", "Kernels lost", "Slow cells left out")
SLOWEST_CELL = 0.4


def tally(lesson: Lesson, every: int) -> Counter[str]:
    names = [exercise.name for exercise in lesson.exercises]
    waiting = [a for a in answers() if a.mistake is not None and a.exercise in names][::every]
    counts = Counter({"Answers": len(waiting)})
    with tempfile.TemporaryDirectory() as folder:
        while waiting:
            with live_kernel(timeout=120, shutdown_kernel="immediate") as kernel:
                run = LessonRun(kernel, Workspace(Path(folder).resolve()), lesson, SLOWEST_CELL)
                counts["Slow cells left out"] = run.left_out
                try:
                    while waiting:
                        for outcome in run.outcomes(answer := waiting.pop()):
                            counts["Cells run"] += 1
                            counts["Explained"] += "knn-notice" in outcome.shown
                            counts["Tracebacks"] += outcome.is_traceback
                            if outcome.is_traceback:
                                print(answer, *outcome, sep="\n", file=sys.stderr)
                except (DeadKernelError, CellTimeoutError):
                    print(f"The kernel was lost to {answer}", file=sys.stderr)
                    counts["Kernels lost"] += 1
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lessons", nargs="*")
    parser.add_argument("--every", type=int, default=8)
    options = parser.parse_args()
    print(f"| Lesson | {' | '.join(COLUMNS)} |\n|{' --- |' * (len(COLUMNS) + 1)}")
    for lesson in [*map(built_in().lesson, options.lessons)] or built_in().lessons:
        counts = tally(lesson, options.every)
        print(f"| {lesson.number} | {' | '.join(str(counts[c]) for c in COLUMNS)} |", flush=True)


if __name__ == "__main__":
    main()
