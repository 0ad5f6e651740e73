"""A running notebook follows edits to knnlib, and never runs old code in silence."""

import nbformat
import pytest
from nbclient import NotebookClient

from tests.catalogue import wrong

SET_UP = """
from knncourse.notebook import begin, check, hint
begin("01_distances")
import knnlib.distances as module
from knnlib.distances import euclidean, manhattan
"""
EXTRAS = """
import functools
LIMIT = {0}
def twice(f):
    return lambda: 2 * f()
@twice
def decorated(): return {0}
@functools.cache
def cached(): return {0}
class Thing:
    def size(self): return {0}
"""


@pytest.fixture
def run(untouched):
    """Runs a cell in a live kernel, and returns what it showed."""
    client = NotebookClient(nbformat.v4.new_notebook(), allow_errors=True)

    def run_cell(source):
        client.nb.cells.append(cell := nbformat.v4.new_code_cell(source))
        client.execute_cell(cell, len(client.nb.cells) - 1)
        shown = [
            out.get("data") or {"": f"{out.get('ename')}: {out.get('evalue')}"}
            for out in cell.outputs
        ]
        return "\n".join(data.get("text/html") or next(iter(data.values())) for data in shown)

    with client.setup_kernel(cwd=untouched.root):
        assert run_cell(SET_UP) == ""
        yield run_cell


def test_waiting_then_reloading(run, untouched):
    assert "waits for the exercise <code>euclidean" in run("d = euclidean([0], [1])")
    assert "waits for the exercise <code>euclidean" in run("d + 1")
    assert "NameError" in run("misspelt")
    assert "Did you mean euclidean" in run("check('euclid')")
    assert "Hint 1 of 3" in run("hint('euclidean').data")

    file = untouched.knnlib / "distances.py"
    stub = file.read_text()

    def save(number, tail=""):
        file.write_text(stub + EXTRAS.format(number) + tail)
        wrong("euclidean", "", f"return {number}").write_into(untouched.root)

    save(1)
    run("from knnlib.distances import LIMIT, Thing, cached, decorated")
    run("held, thing = [euclidean, decorated, cached], Thing()")
    everything = (
        "euclidean(0, 0), module.euclidean(0, 0), held[0](0, 0), held[1]() // 2, held[2](), "
        "decorated() // 2, cached(), thing.size(), LIMIT"
    )
    assert run(everything) == str((1,) * 9)
    save(2)
    assert run(everything) == str((2,) * 9)

    save(3, tail="oops(\n")
    assert run(everything).endswith(str((3,) * 9))
    assert "was never closed" in run("check('euclidean')")
    assert run("1 + 1") == "2"
    save(4)
    assert run(everything) == str((4,) * 9)


def test_check_notices_code_that_it_cannot_see(run):
    assert "Is it saved?" not in run("check('euclidean')")
    assert "Is it saved?" in run("check('euclidean')")
    run("def manhattan(a, b): return 7.0")
    assert "A cell of this notebook defines" in run("check('manhattan')")
