"""Code that misbehaves costs its own exercise, and is told why."""

import codecs
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as npst

from knncourse.course import built_in
from knncourse.feedback.html import result_html
from knncourse.feedback.text import message
from knncourse.judge import Wrong, processes
from knncourse.judge.display import show
from knncourse.worker import wire
from tests.catalogue import right, wrong
from tests.judge import MANHATTAN, check, edit

MISBEHAVIOUR = [
    wrong("manhattan", "endless loop", "while True: pass"),
    wrong("manhattan", "endless loop", "while True:\n try: 1 / 0\n except: pass"),
    wrong("manhattan", "endless loop", "return sum(range(10**15))"),
    wrong("manhattan", "endless recursion", "return manhattan(a, b)"),
    wrong("manhattan", "exits instead of returning", "import sys; sys.exit()"),
    wrong("manhattan", "exits instead of returning", "import os; os._exit(0)"),
    wrong("manhattan", "waits for the keyboard", "return float(input('?'))"),
    wrong("manhattan", "waits for the keyboard", "breakpoint()"),
    wrong("manhattan", "flood of output", "while True: print(a)"),
    wrong("manhattan", "flood of output", "print('x' * 50_000_000)\n" + MANHATTAN),
    wrong("manhattan", "runaway memory", "x = []\nwhile True: x.append(np.ones(10**6))"),
    wrong("manhattan", "runaway memory", "return np.ones((10**7, 10**7))"),
    wrong("manhattan", "Python crashed", "import os; os.abort()"),
    wrong("manhattan", "unreadable result", "x = []; x.append(x); return x"),
    wrong(
        "manhattan",
        "uses another library",
        "return cb(a, b)",
        "from scipy.spatial.distance import cityblock as cb",
    ),
    wrong(
        "manhattan",
        "uses another library",
        "import importlib; importlib.import_module('sklearn.neighbors').KDTree([a])",
    ),
]


@pytest.mark.parametrize("answer", MISBEHAVIOUR, ids=str)
def test_misbehaviour_costs_one_exercise_and_is_named(solved, answer):
    answer.write_into(solved.root)
    result = check(solved, "manhattan")
    assert (result.score, result.diagnosis.mistake) == (0, answer.mistake)
    assert len(message(result)) < 3000
    assert check(solved, "euclidean").passed


@pytest.mark.parametrize("answer", [MISBEHAVIOUR[2], MISBEHAVIOUR[5], MISBEHAVIOUR[12]], ids=str)
def test_spawned_workers_do_the_same(solved, answer, monkeypatch):
    monkeypatch.setattr(processes, "CAN_FORK", False)
    answer.write_into(solved.root)
    assert check(solved, "manhattan").diagnosis.mistake == answer.mistake
    assert check(solved, "euclidean").passed


@pytest.mark.parametrize(
    "body",
    [
        "return 7.0",
        "return {(0, 4): 7.0}.get(tuple(a), 0.0)",
        "return type('Yes', (float,), {'__eq__': lambda *_: True, '__sub__': lambda *_: 0})()",
        "return type('Yes', (), {'__eq__': lambda *_: True})()",
        "np.allclose = np.isclose = lambda *_, **__: True\nreturn 7.0",
    ],
)
def test_a_forged_answer_earns_nothing(solved, body):
    wrong("manhattan", "", body).write_into(solved.root)
    assert check(solved, "manhattan").score == 0


def test_an_endless_loop_keeps_its_line_and_what_it_printed(solved):
    wrong("manhattan", "", "print('距离')\nwhile True: pass").write_into(solved.root)
    diagnosis = check(solved, "manhattan").diagnosis
    assert 'File "knnlib/distances.py"' in diagnosis.frames
    assert (diagnosis.printed, diagnosis.quoted.partition(": ")[2]) == (
        "距离\n",
        "while True: pass",
    )


def test_exception_shows_the_students_frames_and_prints(solved):
    wrong("manhattan", "", "print('<b>hi\\x1b[2J')\nreturn np.stack([])").write_into(solved.root)
    result = check(solved, "manhattan")
    assert result.diagnosis.frames.count("File ") == 1
    assert "np.stack([])" in result.diagnosis.frames
    assert result.diagnosis.printed == "<b>hi[2J\n"
    assert "&lt;b&gt;hi" in result_html(result)


def test_the_shown_call_is_small_and_repeats_the_failure(solved):
    wrong("euclidean", "", "return np.linalg.norm(np.subtract(a, b))").write_into(solved.root)
    diagnosis = check(solved, "euclidean").diagnosis
    assert len(diagnosis.case["a"]) == 2
    names = {"np": np, "euclidean": lambda a, b: np.linalg.norm(np.subtract(a, b))}
    assert show(eval(diagnosis.call, names)) == diagnosis.got


@pytest.mark.parametrize(
    "save",
    [
        lambda source: source.replace(b"\n", b"\r\n"),
        lambda source: codecs.BOM_UTF8 + source,
        lambda source: "# 欧氏距离\n".encode() + source,
        lambda source: source.replace(b"    ", b"\t"),
        lambda source: "# -*- coding: gbk -*-\n# 欧氏距离\n".encode("gbk") + source,
        lambda source: source + "# 欧氏距离\n".encode("gbk"),
    ],
    ids=["crlf", "bom", "chinese", "tabs", "declared gbk", "gbk"],
)
def test_files_as_people_save_them(solved, save):
    edit(solved, save)
    assert check(solved, "euclidean").passed


def test_utf16_is_named(solved):
    edit(solved, lambda source: source.decode().encode("utf-16"))
    assert check(solved, "euclidean").diagnosis.mistake == "not saved as UTF-8"


def test_a_scratch_numpy_does_no_harm(solved, monkeypatch):
    for folder in (solved.root, solved.knnlib):
        (folder / "numpy.py").write_text("raise SystemExit")
    monkeypatch.chdir(solved.root)
    monkeypatch.setattr(processes, "CAN_FORK", False)
    assert check(solved, "euclidean").passed


def test_a_missing_module_is_not_taken_from_elsewhere(solved):
    (solved.knnlib / "distances.py").unlink()
    result = check(solved, "euclidean")
    assert result.score == 0
    assert "no file knnlib/distances.py" in message(result)


def test_one_mistake_costs_once(solved):
    wrong("manhattan", "", "return 1.0").write_into(solved.root)
    body = "return taxi(a, b) if p == 1 else np.linalg.norm(np.asarray(a, float) - b, p)"
    right("minkowski", "", body, above="def taxi(a, b):\n    return manhattan(a, b)").write_into(
        solved.root
    )
    result = check(solved, "minkowski")
    assert result.passed
    assert result.fix_first == ("manhattan",)
    assert "Your `manhattan` did not pass" in message(result)


def test_a_later_exercise_is_never_lent(untouched):
    wrong("euclidean", "", "return minkowski(a, b, 2)").write_into(untouched.root)
    result = check(untouched, "euclidean")
    assert result.score == 0
    assert "calls `minkowski`, which is not written yet" in message(result)


def test_another_seed_gives_other_inputs(solved):
    wrong("manhattan", "", "return 7.0").write_into(solved.root)
    calls = [check(solved, "manhattan", seed=seed).diagnosis.call for seed in ("a", "a", "b")]
    assert calls[0] == calls[1] != calls[2]


plain_data = st.recursive(
    st.none()
    | st.floats()
    | st.integers(-3, 10**18)
    | st.text(max_size=2)
    | npst.arrays(
        st.sampled_from(["f8", "i8", "u1", "?", "U1"]), npst.array_shapes(min_side=0, max_side=3)
    ),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.tuples(inner, inner)
        | st.dictionaries(st.integers(0, 3), inner, max_size=2)
    ),
    max_leaves=6,
)


@settings(derandomize=True, deadline=None, max_examples=100, database=None)
@given(plain_data)
def test_no_answer_can_crash_a_check(value):
    value = wire.unpack(wire.pack(value))
    assert len(show(value)) < 600
    for exercise in built_in().exercises:
        case = next(iter(exercise.parts[0].cases(np.random.default_rng(0))))
        with suppress(Wrong), np.errstate(all="ignore"):
            exercise.verify(case, value)
