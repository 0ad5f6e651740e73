"""Each instructor's command on one assignment of 200 students, from a Canvas download onwards."""

import argparse
import csv
import json
import shutil
import subprocess
import sys
import tempfile
import time
import zipfile
from dataclasses import asdict
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import psutil

from knncourse.classroom.demo import make_sample_class
from knncourse.classroom.folder import ClassFolder
from knncourse.classroom.marking.marks import FORMAT, Change, Mark
from knncourse.classroom.marking.scripts import read_scripts

EXERCISE = '''"""What share of the guesses is right?"""

from knncourse.judge import exercise


def cases(rng):
    for n in (1, 2, 5, 50):
        yield {"truth": rng.integers(0, 2, n), "guessed": rng.integers(0, 2, n)}


@exercise(points=4, cases=cases)
def hit_rate(truth, guessed):
    """Return the share of the places at which the two agree."""
    ### BEGIN SOLUTION
    return sum(t == g for t, g in zip(truth, guessed)) / len(truth)
    ### END SOLUTION
'''


def make_download(scratch: Path, size: int) -> None:
    """The sample class's work as Canvas packs it, and Canvas's table of grades."""
    sample = make_sample_class(scratch / "sample", size)
    lesson = sample.course.lesson("1")
    with zipfile.ZipFile(scratch / "submissions.zip", "w") as download:
        for student in sample.students_who_submitted(lesson):
            number = 1000 + int(student.removeprefix("s"))
            work = shutil.make_archive(
                str(scratch / "work"), "zip", sample.submitted(student, lesson)
            )
            sender = f"student{'_LATE' * (number % 7 == 0)}_{number}"
            download.write(work, f"{sender}_{number + 5000}_01_distances-submission.zip")
    with (scratch / "canvas.csv").open("w", newline="") as stream:
        table = csv.writer(stream)
        table.writerow(["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Distances (7)"])
        table.writerow(["Points Possible", "", "", "", "", 10])
        table.writerows([f"{n}, Student", 1000 + n, "", "", "", ""] for n in range(1, size + 1))
    (scratch / "hit_rate.py").write_text(EXERCISE)


def mark_every_answer(folder: ClassFolder) -> None:
    """Writes the file that an assistant would send back."""
    lesson, marks = folder.course.lesson("1"), []
    for number, script in enumerate(read_scripts(folder, lesson)[0]):
        mark = Mark(2 / 3, f"Why does $\\sigma$ scale too, number {number}?")
        whose = [*script.students], script.question.name, script.digest
        marks.append(asdict(Change(*whose, script.mark, mark, "assistant-1", time=0)))
    file = {"format": FORMAT, "lesson": lesson.name, "marks": marks}
    (folder.root / "marks.json").write_text(json.dumps(file))


def open_the_marking_page(cwd: Path) -> None:
    began = time.perf_counter()
    line = [sys.executable, "-m", "knncourse", "class", "mark", "1", "--no-browser"]
    with psutil.Popen(line, cwd=cwd, stdout=subprocess.PIPE, text=True) as server:
        url = next(line.split()[-1] for line in server.stdout if line.startswith("Mark at"))
        with build_opener(ProxyHandler({})).open(url) as page:
            page.read()
        took, used = time.perf_counter() - began, sum(server.cpu_times()[:2])
        server.terminate()
    print(f"| `class mark 1`, until its page is loaded | {took:.1f} | {used:.1f} |", flush=True)


def run(command: str, cwd: Path) -> None:
    def processor_seconds() -> float:
        return sum(psutil.Process().cpu_times()[2:4])

    began, used = time.perf_counter(), processor_seconds()
    line = [sys.executable, "-m", "knncourse", "class", *command.split()]
    if (done := subprocess.run(line, cwd=cwd, capture_output=True, text=True)).returncode:
        sys.exit(f"`class {command}` failed:\n{done.stdout}{done.stderr}")
    took, used = time.perf_counter() - began, processor_seconds() - used
    print(f"| `class {command}` | {took:.1f} | {used:.1f} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=200)
    parser.add_argument("--keep", type=Path, help="a new folder in which to leave the course")
    options = parser.parse_args()
    print("| Command | Seconds | Processor seconds, without workers |\n| --- | ---: | ---: |")
    with tempfile.TemporaryDirectory() as scratch:
        root = (options.keep or Path(scratch)).resolve() / "knn101"
        make_download(root.parent, options.students)
        run("init knn101 --lesson 1", root.parent)
        for command in (
            "collect 1 ../submissions.zip --roster ../canvas.csv",
            "grade 1",
            "grade",
            "due 1 2027-02-01T17:00 --timezone UTC",
            "late 10%",
            "extend 1 1001 2",
            "dismiss 1 1011",
            "mark 1 --split 3",
            "gradescope 1",
        ):
            run(command, root)
        open_the_marking_page(root)
        mark_every_answer(ClassFolder.open(root))
        run("mark 1 marks.json", root)
        for command in ("return 1", "report", "export", "export 1 --format canvas"):
            run(command, root)
        if not options.keep:
            for command in ("weigh 1 minkowski 4", "add 1 ../hit_rate.py", "release"):
                run(command, root)


if __name__ == "__main__":
    main()
