"""Newer given text is merged into files that somebody has worked in."""

import json

import pytest

from knncourse import cells
from knncourse.merge import modules, notebooks
from knncourse.merge.files import plan_merge, record_of

OLD = '''"""Old."""

from math import floor, sqrt


def given(x):
    return floor(x)


def first(x):
    """Old words."""
    raise NotImplementedError("Exercise first: your code here")


def second(x):
    """Old words."""
    raise NotImplementedError("Exercise second: your code here")
'''
THIRD = '\n\ndef third():\n    raise NotImplementedError("Exercise third: your code here")\n'
NEW = OLD.replace("Old", "New").replace("floor, sqrt", "ceil").replace("floor", "ceil") + THIRD
STUB = 'raise NotImplementedError("Exercise first: your code here")'


def merged_module(mine, new=NEW, edits_win=False):
    merged = modules.merge(mine.encode(), new.encode(), modules.record_of(OLD), edits_win)
    return merged.content.decode(), merged.notes


def test_a_module_keeps_the_work_and_takes_the_rest():
    helper = "\n\n# My helper.\ndef helper():\n    return 1\n"
    assert merged_module(OLD) == (NEW, [])
    text, notes = merged_module(OLD.replace(STUB, "return helper()  # Mine.") + helper)
    assert (text, notes) == (NEW.replace(STUB, "return helper()  # Mine.") + helper, [])


def test_an_import_that_is_no_longer_given_stays_if_the_work_needs_it():
    names = {}
    exec(merged_module(OLD.replace(STUB, "return sqrt(x)"))[0], names)
    assert (names["first"](9), names["given"](0.5)) == (3, 1)


def test_a_clash_is_settled_and_named():
    mine = OLD.replace("floor(x)", "int(x)") + "\n\ndef extra():\n    return 'mine'\n"
    new = NEW + "\n\ndef extra():\n    return 'theirs'\n"
    text, notes = merged_module(mine, new)
    assert "ceil(x)" in text and "'mine'" in text and "'theirs'" not in text
    assert ["`given`" in notes[0], "`extra`" in notes[1]] == [True, True]
    assert "int(x)" in merged_module(mine, edits_win=True)[0]


def test_changed_arguments_are_pointed_out():
    _, notes = merged_module(OLD.replace(STUB, "return 1"), NEW.replace("first(x)", "first(x, k)"))
    assert notes == ["`first` should now take (x, k). Change yours to match."]


def test_a_module_keeps_its_encoding():
    mine = ("# coding: gbk\n" + OLD.replace(STUB, "return '距离'")).replace("\n", "\r\n")
    merged = modules.merge(mine.encode("gbk"), NEW.encode(), modules.record_of(OLD), False)
    expected = "# coding: gbk\n" + NEW.replace(STUB, "return '距离'")
    assert merged.content == expected.replace("\n", "\r\n").encode("gbk")


def test_a_module_that_cannot_be_read_waits_for_the_next_time(tmp_path):
    (tmp_path / "knnlib").mkdir()
    (tmp_path / (file := "knnlib/m.py")).write_text(OLD.replace(STUB, "return ("))
    given = {file: record_of(file, OLD.encode())}
    plan = plan_merge(tmp_path, {file: NEW.encode()}, given)
    assert (plan.files, plan.records) == ({}, given)
    assert "line 12" in plan.notes[0]


def notebook(*texts):
    """A text such as `q/3: words` is an answer cell called q, worth 3 points."""
    made = []
    for number, text in enumerate(texts):
        cell = {"cell_type": "markdown", "id": f"cell-{number}", "metadata": {}, "source": text}
        if text.startswith("q/"):
            marking = {"grade": True, "solution": True, "grade_id": "q", "points": int(text[2])}
            cell |= {"metadata": {"nbgrader": marking}, "source": text[5:]}
        made.append(cell)
    return json.dumps({"cells": made, "metadata": {}}).encode()


def merged_cells(old, mine, new, edits_win):
    record = notebooks.record_of(notebook(*old))
    result = cells.parse(
        notebooks.merge(notebook(*mine), notebook(*new), record, edits_win).content
    )
    assert len({cell["id"] for cell in result}) == len(result)
    worth = [cells.points([cell]).get("q") for cell in result]
    return [
        f"q/{w}: {c['source']}" if w else c["source"] for w, c in zip(worth, result, strict=True)
    ]


ASK, REWORDED, EDITED = (f"why is the sky {word} at noon" for word in ("blue", "azure", "grey"))


@pytest.mark.parametrize(
    ("mine", "new", "expected"),
    [
        (
            [ASK, "q/3: mine", "end"],
            ["top", REWORDED, "q/2: ", "end"],
            ["top", REWORDED, "q/2: mine", "end"],
        ),
        (
            [ASK, "typed", "q/3: ", "end"],
            [REWORDED, "q/3: ", "end"],
            [REWORDED, "typed", "q/3: ", "end"],
        ),
        ([ASK, "q/3: ", "typed", "end"], [ASK, "q/3: ", "fin"], [ASK, "q/3: ", "typed", "fin"]),
        ([EDITED, "q/3: ", "end"], [ASK, "q/3: ", "fin"], [EDITED, "q/3: ", "fin"]),
        ([EDITED, "q/3: ", "end"], [REWORDED, "q/3: ", "end"], [EDITED, REWORDED, "q/3: ", "end"]),
        ([ASK, "end"], [ASK, "q/3: ", "fin"], [ASK, "q/3: ", "fin"]),
        ([ASK, "q/3: mine", "end"], ["end"], ["mine", "end"]),
    ],
    ids=["answer", "above", "below", "edit", "clash", "deleted", "withdrawn"],
)
def test_a_student_keeps_all_that_they_wrote(mine, new, expected):
    assert merged_cells([ASK, "q/3: ", "end"], mine, new, edits_win=False) == expected


@pytest.mark.parametrize(
    ("mine", "expected"),
    [
        ([ASK, "q/3: old", "end"], [REWORDED, "q/3: new", "end"]),
        ([EDITED, "q/5: old", "end", "more"], [EDITED, "q/5: new", "end", "more"]),
        ([ASK, "q/3: my rubric"], [REWORDED, "q/3: my rubric"]),
        (["end"], ["end"]),
    ],
    ids=["untouched", "reworded", "rubric", "deleted"],
)
def test_an_instructors_edits_win(mine, expected):
    old, new = [ASK, "q/3: old", "end"], [REWORDED, "q/3: new", "end"]
    assert merged_cells(old, mine, new, edits_win=True) == expected


def test_an_instructors_order_stays():
    old = ["a", "b", "c", "d"]
    assert merged_cells(old, ["c", "a", "b", "d"], [*old, "e"], True) == ["c", "a", "b", "d", "e"]
