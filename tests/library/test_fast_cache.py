"""Compiled code is reused between processes, but never outlives the kernel it was made from."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import knnlib
from tests.catalogue import write_solved
from tests.catalogue.fast import ANSWERS

# The smallest driver that runs on a kernel, since it compiles quickest.
ASK = """
import sys
import numpy as np

def ask():
    for name in [name for name in sys.modules if name.startswith("knnlib")]:
        del sys.modules[name]
    from knnlib.fast.sieve import _box_bounds
    out = np.empty((1, 1))
    _box_bounds(np.zeros((1, 2, 1)), np.full((1, 1), 3.0), out)
    print(out.item(), "cached" if _box_bounds.stats.cache_hits else "compiled")

def edit(old, new):
    from pathlib import Path
    path = Path("knnlib/fast/kernels.py")
    path.write_text(path.read_text().replace(old, new))
"""


@pytest.fixture
def workspace(tmp_path):
    ignore = shutil.ignore_patterns("__pycache__")
    shutil.copytree(Path(knnlib.__file__).parent, tmp_path / "knnlib", ignore=ignore)
    return tmp_path


def run(workspace, code):
    environment = os.environ | {"NUMBA_CACHE_DIR": str(workspace / "cache")}
    command = [sys.executable, "-B", "-c", ASK + code]
    result = subprocess.run(command, cwd=workspace, env=environment, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    return result.stdout.splitlines()


def test_drivers_follow_every_edit(workspace):
    assert run(workspace, "ask()") == ["9.0 compiled"]
    assert run(workspace, "edit('return total', 'return total + 1'); ask()") == ["10.0 compiled"]
    helper = "BONUS = 5\\n@kernel\\ndef bonus(): return BONUS + 10\\n@kernel\\ndef box_distance"
    edits = f"""
ask()
edit('total + 1', 'total'); ask()
edit('return total', 'return total + bonus()')
edit('@kernel\\ndef box_distance', '{helper}'); ask()
edit('BONUS + 10', 'BONUS + 20'); ask()
edit('BONUS = 5', 'BONUS = 6'); ask()
edit('# Always', '# Ever'); ask()
"""
    assert run(workspace, edits) == [
        *("10.0 cached", "9.0 cached"),
        *("24.0 compiled", "34.0 compiled", "35.0 compiled", "35.0 cached"),
    ]


def test_the_index_runs_on_other_working_kernels(tmp_path):
    working = (None, "arrays are made on every call")
    chosen = {answer.exercise: answer for answer in ANSWERS[::-1] if answer.mistake in working}
    write_solved(tmp_path, *chosen.values())
    code = """
from knnlib.fast import FastIndex
for dimension in 3, 12:
    points = np.random.default_rng(0).random((500, dimension))
    index = FastIndex(points)
    index.query(np.tile(points, (2, 1)), 1)
    due = np.sort(np.linalg.norm(points[:, None] - points, axis=2))[:, :4]
    is_right = np.allclose(index.query(points, 4)[0], due)
    grid = points.round()
    earliest = np.argsort(np.linalg.norm(grid[:, None] - grid, axis=2), kind="stable")[:, :4]
    found = FastIndex(grid).query(np.tile(grid, (2, 1)), 4)[1][:500]
    print(is_right and (found == earliest).all(), index.method)
"""
    assert run(tmp_path, code) == ["True tree", "True sieve"]


def test_an_unwritten_kernel_says_so_and_importing_compiles_nothing(workspace):
    path = workspace / "knnlib/fast/kernels.py"
    stub = 'raise NotImplementedError("Exercise positions_below: write it")'
    solution = re.compile("### BEGIN SOLUTION.*?### END SOLUTION", re.DOTALL)
    path.write_text(solution.sub(stub, path.read_text(), count=1))
    code = """
from numba.core import event
with event.install_recorder("numba:compile") as compilations:
    from knnlib.fast import FastIndex
    try:
        FastIndex([[0]])
    except NotImplementedError as error:
        print(error)
print(len(compilations.buffer))
print(*sorted(name for name in sys.modules if name.startswith("knnlib.") and "fast" not in name))
"""
    assert run(workspace, code) == ["Exercise positions_below: write it", "0", "knnlib.validation"]
