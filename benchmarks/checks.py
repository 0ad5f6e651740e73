"""How long a student waits for a check, with `fork` as on Linux and without it as elsewhere."""

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

import nbformat
from nbclient import NotebookClient

from benchmarks import proving
from knncourse.build.notebooks import finished_notebook
from knncourse.course import built_in
from knncourse.judge import Lesson
from tests.catalogue import answers, write_solved

COLUMNS = ("First cell", "Pass, slowest", "Fail, median", "Fail, slowest", "`check LESSON`")
FORK = "from knncourse.judge import processes; processes.CAN_FORK &= {}\n"
READING_SECONDS = 0.3
"""A person does not run one check the instant that the last has ended."""


def seconds(action: Callable[[], object]) -> float:
    began = time.perf_counter()
    action()
    return time.perf_counter() - began


def in_a_notebook(lesson: Lesson, workspace: Path, can_fork: bool, every: int) -> list[float]:
    """From Shift+Enter to the result, picture included."""
    cells = finished_notebook(lesson).cells
    set_up = next(cell for cell in cells if "begin(" in cell.source and cell.cell_type == "code")
    client = NotebookClient(nbformat.v4.new_notebook())

    def run(source: str) -> float:
        time.sleep(READING_SECONDS)
        client.nb.cells.append(cell := nbformat.v4.new_code_cell(source))
        return seconds(lambda: client.execute_cell(cell, len(client.nb.cells) - 1))

    names = [exercise.name for exercise in lesson.exercises]
    wrong = [each for each in answers() if each.mistake is not None and each.exercise in names]
    failing = []
    with client.setup_kernel(cwd=workspace):
        first = run(FORK.format(can_fork) + set_up.source)
        passing = [run(f'check("{name}")') for name in names]
        for answer in wrong[::every]:
            write_solved(workspace, answer)
            failing.append(run(f'check("{answer.exercise}")'))
    return [first, max(passing), median(failing), max(failing)]


def in_a_terminal(lesson: Lesson, workspace: Path, can_fork: bool) -> float:
    program = FORK.format(can_fork) + "from knncourse.cli import main; main()"
    command = [sys.executable, "-P", "-c", program, "check", lesson.name]
    return min(
        seconds(lambda: subprocess.run(command, cwd=workspace, capture_output=True, check=True))
        for _ in range(2)
    )


def waits(lesson: Lesson, can_fork: bool, every: int) -> list[float]:
    with tempfile.TemporaryDirectory() as folder:
        workspace = write_solved(Path(folder)).parent
        terminal = in_a_terminal(lesson, workspace, can_fork)
        return [*in_a_notebook(lesson, workspace, can_fork, every), terminal]


def main() -> None:
    parser = proving.parser(__doc__)
    parser.add_argument("--every", type=int, default=16, help="of the wrong answers")
    options = parser.parse_args()
    print(f"| Lesson | {' | '.join(COLUMNS)} |\n| --- |" + " ---: |" * len(COLUMNS))
    for lesson in dict.fromkeys(map(built_in().lesson_of, proving.chosen(options.names))):
        pairs = zip(*(waits(lesson, fork, options.every) for fork in (True, False)), strict=True)
        row = " | ".join(f"{forked:.2f} / {spawned:.2f}" for forked, spawned in pairs)
        print(f"| {lesson.number} | {row} |", flush=True)


if __name__ == "__main__":
    main()
