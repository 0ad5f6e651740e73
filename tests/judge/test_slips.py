"""One slip costs only what depends on it, and the student is still shown it."""

import ast

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from knncourse import reference
from knncourse.feedback.text import message
from knncourse.source import function_lines, statements_in
from tests.catalogue import right, wrong
from tests.judge import MANHATTAN, check, check_lesson, edit, failing


@pytest.mark.parametrize(
    "body", ["return (1 +", "return 'a", '"""oops\nreturn 1', "x = 1\n  return x", "break"]
)
def test_a_function_that_cannot_be_read_costs_itself(solved, body):
    wrong("manhattan", "", body).write_into(solved.root)
    results = check_lesson(solved)
    assert failing(results) == {"manhattan"}
    assert results["manhattan"].diagnosis.mistake == "syntax error"
    assert str(solved.root) not in message(results["manhattan"])
    assert [slip.file for slip in results["euclidean"].slips] == ["knnlib/distances.py"]


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("print(euclidean([1, 2], [1, 2, 3]))", "ValueError"),
        ("%matplotlib inline", "SyntaxError"),
        ("return 5", "SyntaxError"),
        ("import sys; sys.exit()", "sys.exit()"),
        ("name = input()", "nobody is there to type"),
        ("import os; os.abort()", "made Python itself stop"),
        ("any(iter(int, 1))", "still running"),
        ("import seaborn_or_so", "neither installed"),
    ],
)
def test_a_stray_statement_costs_nothing(solved, line, said):
    edit(solved, lambda source: source.replace(b"def manh", line.encode() + b"\ndef manh"))
    results = check_lesson(solved)
    assert failing(results) == set()
    (slip,) = results["standardize"].slips
    assert (solved.knnlib / "distances.py").read_text().split("\n")[slip.line - 1] == line
    assert said in message(results["standardize"])


@pytest.mark.parametrize("file", ["__init__.py", "validation.py"])
def test_a_stray_line_in_a_given_file_costs_nothing(solved, file):
    edit(solved, lambda source: source.replace(b'"""\n', b'"""\n   oops )\n', 1), file)
    result = check(solved, "linear_scan")
    assert result.passed
    assert f"knncourse reset knnlib/{file}" in message(result)


def test_what_needs_a_skipped_statement_is_shown_its_error(solved):
    above = "EPSILON = float(open('eps.txt').read())"
    right("manhattan", "", MANHATTAN + " + EPSILON", above).write_into(solved.root)
    results = check_lesson(solved)
    assert failing(results) == {"manhattan"}
    assert "FileNotFoundError" in results["manhattan"].diagnosis.frames


def test_a_spoilt_class_of_an_earlier_lesson_costs_nothing_later(solved):
    edit(solved, lambda source: source.replace(b"class Node", b"class Node Node"), "kdtree.py")
    result = check(solved, "nearest")
    assert (result.passed, result.fix_first) == (True, ("knnlib/kdtree.py",))


@settings(derandomize=True, deadline=None, max_examples=60, database=None)
@given(st.integers(0, 400), st.sampled_from(["(", ")", "'", '"""', " $ ", "\n\t", "[{"]))
def test_damage_inside_one_function_leaves_the_others_whole(offset, damage):
    source = reference.read("knnlib/distances.py")
    lines = function_lines(source, "minkowski")
    end = len("".join(source.splitlines(keepends=True)[: lines.stop])) - 1 - offset
    damaged = source[:end] + damage + source[end:]

    def others(text):
        functions = (each for each in statements_in(text) if isinstance(each, ast.FunctionDef))
        return [ast.dump(each) for each in functions if each.name != "minkowski"]

    assert others(damaged) == others(source)
