"""A running notebook follows edits to knnlib, and never runs old code in silence."""

import os
from datetime import datetime

import pytest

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
def run(kernel, untouched):
    kernel.enter(untouched)
    assert kernel.run(SET_UP) == ""
    return kernel.run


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
    value, notice = run(everything).split("\n", 1)
    assert (value, "oops(" in notice) == (str((3,) * 9), True)
    assert "was never closed" in run("check('euclidean')")
    assert run("1 + 1") == "2"
    save(4)
    assert run(everything) == str((4,) * 9)


def test_check_notices_code_that_it_cannot_see(run):
    assert "Is it saved?" not in run("check('euclidean')")
    assert "Is it saved?" in run("check('euclidean')")
    run("def manhattan(a, b): return 7.0")
    assert "A cell of this notebook defines" in run("check('manhattan')")


def test_a_verdict_says_which_save_it_judged(run, untouched):
    saved = datetime(2026, 3, 4, 15, 6, 7).timestamp()
    os.utime(untouched.knnlib / "distances.py", (saved, saved))
    assert "knnlib/distances.py as it was saved at 15:06:07" in run("check('euclidean')")


def test_a_function_that_could_not_be_read_comes_back_with_its_fix(kernel, untouched):
    wrong("euclidean", "", "return (1").write_into(untouched.root)
    kernel.enter(untouched)
    assert "was never closed" in kernel.run(SET_UP)
    assert kernel.run("held = [euclidean]") == ""
    assert "was never closed" in kernel.run("d = euclidean(0, 0)")
    assert "waits for a fault" in kernel.run("d")
    wrong("euclidean", "", "return 1").write_into(untouched.root)
    assert kernel.run("euclidean(0, 0), held[0](0, 0)") == "(1, 1)"
    assert "has to be run first" in kernel.run("d")


def test_imports_that_failed_are_made_once_they_can_be(kernel, untouched):
    file = untouched.knnlib / "distances.py"
    stub = file.read_text()
    file.write_text(stub.replace("def euclidean", "def euclid"))
    kernel.enter(untouched)
    assert "cannot import name" in kernel.run(SET_UP)
    file.write_text(stub)
    assert "waits for the exercise <code>manhattan" in kernel.run("manhattan(0, 0)")


def test_a_name_from_a_cell_that_has_not_been_run(run, untouched):
    untouched.fill_in()
    assert "needs <code>wines</code> from another cell" in run("wines.shape")
    wrong("euclidean", "", "return wines").write_into(untouched.root)
    assert "NameError" in run("euclidean(0, 0)")


def test_kernels_are_reloaded_wherever_they_are_held(run, untouched):
    wrong("box_distance", "", "return 1").write_into(untouched.root)
    run("from knnlib.fast.kernels import box_distance, kernel\nheld = [box_distance]")
    run("@kernel\ndef mine(): return box_distance(0, 0, 0, 0)")
    both = "held[0](0, 0, 0, 0), held[0].py_func(0, 0, 0, 0), mine()"
    assert run(both) == "(1, 1, 1)"
    wrong("box_distance", "", "return 2").write_into(untouched.root)
    assert run(both) == "(2, 2, 2)"

    wrong("box_distance", "", "return np.clip(p, 0, 1)").write_into(untouched.root)
    said = run("box_distance(0, 0, 0, 0)")
    assert "cannot compile <code>np.clip</code> on single numbers" in said
    assert "return np.clip(p, 0, 1)" in said


def test_run_all_uses_up_no_hints(run):
    def run_all():
        run("1")
        return run("hint('euclidean')")

    assert ["Hint 2" in run_all() for _ in range(3)] == [False] * 3
    assert "Hint 2" in run("hint('euclidean')")
    assert "Hint 3" not in run_all()
    assert "Hint 3" in run("hint('euclidean')  # In a new cell.")


def test_stopping_a_cell_shows_the_students_line_and_none_of_the_courses(run, untouched):
    wrong("minkowski", "", "raise KeyboardInterrupt").write_into(untouched.root)
    said = run("from knncourse.figures.distances import unit_ball\nunit_ball(module.minkowski, 2)")
    assert "stopped here" in said
    assert "Traceback" not in said
    said = run("def stop(*_): raise KeyboardInterrupt\nunit_ball(stop, 2)")
    assert said.strip().endswith("KeyboardInterrupt")
    assert "Traceback" not in said
