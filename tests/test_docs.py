"""The commands that the guides show are run, in order, and their links lead somewhere."""

import re
import shlex
import zipfile
from pathlib import Path

import pytest

from knncourse import reference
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
    with zipfile.ZipFile(tmp_path / "submissions.zip", "w") as download:
        download.writestr("onestudent_48211_7_distances.py", reference.read("knnlib/distances.py"))
    course = follow("docs/instructor.md", tmp_path)
    assert "What to teach again" in (tmp_path / "sample/report.html").read_text("utf-8")
    assert (course / "canvas.csv").read_text("utf-8").splitlines()[-1] == "onestudent,48211,,,,40"


@pytest.mark.parametrize("command", BENCHMARKS)
def test_benchmarks_start(command):
    """They take minutes, so this only shows that each imports and accepts its arguments."""
    if "search" in command:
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
