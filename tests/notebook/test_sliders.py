"""The kernel's side of a slider."""

import pytest

from knncourse.notebook.sliders import MIME_TYPE
from tests.catalogue import wrong

SET_UP = """
from knncourse.notebook import begin, explore, slider, sliders
begin("01_distances")
from knnlib.distances import euclidean
"""
EXPLORE = "explore(lambda n: euclidean(n, 0), n=slider(lambda: range(euclidean(0, 1)), start=2))"


@pytest.fixture
def write(kernel, untouched):
    def write_euclidean(body):
        wrong("euclidean", "", body).write_into(untouched.root)

    write_euclidean("return 3 if b else 100 + a")
    kernel.enter(untouched)
    assert kernel.run(SET_UP) == ""
    return write_euclidean


def test_the_picture_and_the_length_follow_the_code(kernel, write):
    move = kernel.explore(EXPLORE)
    assert move(n="1")["text/plain"] == "Sliders: n = 1\n101"
    write("return 5 if b else 200 + a")
    output = move(n="2")
    assert output["text/plain"] == "Sliders: n = 2\n202"
    assert output[MIME_TYPE]["sliders"][0]["labels"] == list("01234")
    write("return 2 if b else 300 + a")
    assert move(n="4")["text/plain"] == "Sliders: n = 1\n301"


def test_an_endless_loop_is_stopped(kernel, write):
    kernel.run("spare, sliders.SPARE_SECONDS = sliders.SPARE_SECONDS, 0.2")
    move = kernel.explore(EXPLORE)
    kernel.run("sliders.SPARE_SECONDS = spare")
    write("while a == 1: b += 1\nreturn 3")
    said = move(n="1")["text/plain"]
    assert "endless loop" in said
    assert "while a == 1" in said
    assert move(n="0")["text/plain"] == "Sliders: n = 0\n3"


def test_other_editors_get_widgets_that_hold_the_picture(kernel, write):
    model = kernel.outputs(EXPLORE)[-1].data["application/vnd.jupyter.widget-view+json"]["model_id"]
    kernel.run(
        "from ipywidgets import widget_serialization\n"
        f"n, picture = widget_serialization['from_json']('IPY_MODEL_{model}', None).children"
    )
    write("return 9 if b else 200 + a")
    kernel.run("n.value = 1")
    assert kernel.run("print(n.description, n.max, picture.value)") == "n = 1 8 <pre>201</pre>\n"
