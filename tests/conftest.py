import gc
import multiprocessing
import os
import runpy
import sys
import tempfile
from pathlib import Path

import pytest

from knncourse.student.workspace import Workspace
from tests.catalogue import write_solved, write_stubs

# The tests already fill every core, and idle BLAS threads spin.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

# Importing nbgrader takes seconds, so commands are forked from a process that has done it once.
if sys.platform == "linux":
    _processes = multiprocessing.get_context("forkserver")
    _processes.set_forkserver_preload(
        ["knncourse.classroom.demo", "knncourse.cli", "nbval.plugin", "tests.conftest"]
    )
else:
    _processes = multiprocessing.get_context("spawn")


def pytest_collection_finish():
    gc.freeze()  # Or the collector keeps walking through every library that was imported.


def run_module(module, *arguments, cwd, expect=0):
    """Run `python -m MODULE ARGUMENTS` in a process of its own, and return all that it printed."""
    with tempfile.TemporaryDirectory() as scratch:
        log = Path(scratch, "log")
        process = _processes.Process(target=_run, args=([module, *map(str, arguments)], cwd, log))
        process.start()
        process.join()
        printed = log.read_text("utf-8", errors="replace")
    assert process.exitcode == expect, printed
    return printed


def _run(command, cwd, log):
    os.chdir(cwd)
    with log.open("wb") as file:
        for stream in (1, 2):
            os.dup2(file.fileno(), stream)
    sys.argv = command
    runpy.run_module(command[0], run_name="__main__", alter_sys=True)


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
