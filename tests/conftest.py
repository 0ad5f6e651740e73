import subprocess
import sys

import pytest

from knncourse.workspace import Workspace
from tests.catalogue import write_solved, write_stubs


def run_module(module, *arguments, cwd, expect=0, **options):
    """Run a command as a user would, and return all that it printed."""
    command = [sys.executable, "-P", "-m", module, *map(str, arguments)]
    run = subprocess.run(
        command,
        cwd=cwd,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
        **options,
    )
    assert run.returncode == expect, run.stdout
    return run.stdout


def knncourse(*arguments, **options):
    return run_module("knncourse", *arguments, **options)


@pytest.fixture
def untouched(tmp_path):
    """A workspace of stubs, without notebooks, at an awkward path."""
    return Workspace(write_stubs(tmp_path.resolve() / "Année 1 课程").parent)


@pytest.fixture
def solved(untouched):
    write_solved(untouched.root)
    return untouched
