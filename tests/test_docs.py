"""The commands that the guides show are run, in order, and their links lead somewhere."""

import re
import shlex
import shutil
import zipfile
from pathlib import Path

import pytest

from knncourse.classroom.demo import demo
from tests.catalogue import write_solved
from tests.classroom.conftest import needs_linux
from tests.conftest import run_module

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BENCHMARKS = re.findall(
    r"python -m (benchmarks[^`]*)`", (ROOT / "docs/benchmarks.md").read_text("utf-8")
)


def commands(page):
    blocks = re.findall(r"```sh\n(.*?)```", (ROOT / page).read_text("utf-8"), re.S)
    return [line for block in blocks for line in block.splitlines()]


def follow(page, folder, on_entering=lambda folder: None):
    for program, *arguments in map(shlex.split, commands(page)):
        if program == "cd":
            on_entering(folder := folder / arguments[0])
        else:
            run_module(program, *arguments, cwd=folder)
    return folder


def test_student_guide(tmp_path):
    assert (
        follow("docs/student.md", tmp_path, write_solved) / "01_distances-submission.zip"
    ).exists()


@needs_linux
def test_instructor_guide(tmp_path):
    work = write_solved(tmp_path / "work").parent
    shutil.copy(ROOT / "notebooks/01_distances.ipynb", work)  # Its question is left blank.
    with zipfile.ZipFile(tmp_path / "submissions.zip", "w") as download:
        download.write(shutil.make_archive(work, "zip", work), "onestudent_48211_7_work.zip")
    (tmp_path / "gradebook.csv").write_text(
        "Student,ID,SIS User ID,SIS Login ID,Section,Distances (7)\nPoints Possible,,,,,13\n"
        "Student One,48211,,,,\nStudent Two,48212,,,,\n"
    )
    course = follow("docs/instructor.md", tmp_path)
    assert (course / "grades.csv").read_text("utf-8").splitlines()[2:] == [
        "Student One,48211,,,,12"
    ]
    assert zipfile.ZipFile(course / "feedback-01_distances.zip").namelist() == [
        "onestudent_48211_7_work.zip"
    ]
    assert re.search("handed in.*?Student Two", (course / "report.html").read_text("utf-8"), re.S)
    assert "40 of 40" in (course / "feedback/48211/01_distances/01_distances.html").read_text(
        "utf-8"
    )


def test_the_demo(tmp_path):
    demo(tmp_path / "sample", 1)
    assert "Student 1 " in (tmp_path / "sample/report.html").read_text("utf-8")


@pytest.mark.parametrize("command", BENCHMARKS)
def test_benchmarks_start(command):
    """They take minutes, so this only shows that each imports and accepts its arguments."""
    if "search" in command or "approximate" in command:
        pytest.importorskip("faiss", reason="the peers are not installed")
    assert "usage:" in run_module(*command.split(), "--help", cwd=ROOT)


def test_ci_runs_the_test_command_in_the_readme():
    (command,) = (line for line in commands("README.md") if "pytest" in line)
    assert command.removeprefix(".venv/bin/") in (ROOT / ".ci/run").read_text()


def test_windows_gets_the_same_commands_in_a_form_that_powershell_5_takes():
    (block,) = re.findall(r"```powershell\n(.*?)```", (ROOT / "README.md").read_text("utf-8"), re.S)
    translated = block.replace(".\\.venv\\Scripts\\", ".venv/bin/").replace("py -m", "python3 -m")
    assert translated.splitlines() == commands("README.md")[:3]
    assert not any("&&" in line for line in commands("README.md"))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    prose = re.sub(r"`[^`]*`", "", page.read_text("utf-8"))
    targets = re.findall(r"\]\((?!https:)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []
