"""How long a student waits: for a check in a notebook, for `knncourse check`, and for Run All."""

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
from tests.catalogue import answers, write_solved, write_stubs

COLUMNS = (
    "Pass, slowest",
    "Fail, median",
    "Fail, slowest",
    "`check`, solved",
    "`check`, untouched",
    "Run All",
)


def seconds(action: Callable[[], object]) -> float:
    began = time.perf_counter()
    action()
    return time.perf_counter() - began


def in_a_notebook(lesson: Lesson, workspace: Path) -> tuple[list[float], dict[str, float]]:
    """The time from Shift+Enter to the result: for each solution, and each wrong answer."""
    notebook = finished_notebook(lesson)
    set_up = next(
        cell for cell in notebook.cells if "begin(" in cell.source and cell.cell_type == "code"
    )
    client = NotebookClient(nbformat.v4.new_notebook())

    def run(source: str) -> float:
        client.nb.cells.append(cell := nbformat.v4.new_code_cell(source))
        return seconds(lambda: client.execute_cell(cell, len(client.nb.cells) - 1))

    names = [exercise.name for exercise in lesson.exercises]
    failing = {}
    with client.setup_kernel(cwd=workspace):
        run(set_up.source)
        passing = [run(f'check("{name}")') for name in names]
        for number, answer in enumerate(answers()):
            if answer.mistake and answer.exercise in names:
                write_solved(workspace, answer)
                failing[f"{answer} ({number})"] = run(f'check("{answer.exercise}")')
    return passing, failing


def in_a_terminal(lesson: Lesson, workspace: Path) -> float:
    command = [sys.executable, "-P", "-m", "knncourse", "check", lesson.name]
    return median(
        seconds(lambda: subprocess.run(command, cwd=workspace, capture_output=True))
        for _ in range(3)
    )


def run_all(lesson: Lesson, workspace: Path) -> float:
    return seconds(lambda: NotebookClient(finished_notebook(lesson)).execute(cwd=workspace))


def main() -> None:
    exercises = proving.chosen(proving.parser(__doc__).parse_args().names)
    print(f"| Lesson | {' | '.join(COLUMNS)} |\n| --- |" + " ---: |" * len(COLUMNS))
    slowest = []
    for lesson in dict.fromkeys(map(built_in().lesson_of, exercises)):
        with tempfile.TemporaryDirectory() as solved, tempfile.TemporaryDirectory() as untouched:
            write_solved(Path(solved))
            write_stubs(Path(untouched))
            whole = f"{run_all(lesson, Path(solved)):.1f}"
            if any(exercise.libraries for exercise in lesson.exercises):
                whole = f"{run_all(lesson, Path(solved)):.1f} ({whole} with compilation)"
            terminal = [in_a_terminal(lesson, Path(folder)) for folder in (solved, untouched)]
            passing, failing = in_a_notebook(lesson, Path(solved))
        times = [max(passing), median(failing.values()), max(failing.values()), *terminal]
        print(
            f"| {lesson.number} | {' | '.join(f'{t:.2f}' for t in times)} | {whole} |", flush=True
        )
        slowest.append(max(failing, key=failing.__getitem__))
    print("\nSlowest to diagnose:", *slowest, sep="\n- ")


if __name__ == "__main__":
    main()
