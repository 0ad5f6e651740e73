"""Each faulty submission gets the right score, and touches nothing outside itself."""

import json
import socket
import uuid

import psutil
import pytest

from knncourse import reference
from knncourse.classroom.assessments.submission import Submission
from knncourse.classroom.grade_sheet import Status
from knncourse.classroom.grading import assessor, command, sandbox
from knncourse.course import built_in
from knncourse.errors import CourseError
from knncourse.feedback.text import message
from knncourse.judge.judge import Judge
from tests.catalogue import right, write_stubs, wrong
from tests.classroom.conftest import (
    FULL,
    LESSON,
    NOTEBOOK,
    answered,
    code_marks,
    grade,
    hand_in,
    needs_linux,
)

RIGHT = "\nreturn np.abs(np.asarray(a, dtype=float) - b).sum()"
NOTHING = dict.fromkeys(FULL, 0)


def only_if_refused(*actions):
    """Code that earns its marks only if the system refuses each of these actions."""
    tries = "".join(
        f"try:\n    {action}\nexcept PermissionError:\n    pass\n"
        f"else:\n    raise SystemExit({action!r})\n"
        for action in actions
    )
    return right("manhattan", "", RIGHT, above="import os, resource, socket, subprocess\n" + tries)


@needs_linux
def test_faulty_code(course):
    bodies = {
        "loop": "while True:\n try: pass\n except: pass",
        "recursion": "return manhattan(a, b)",
        "exit": "import sys; sys.exit(0)",
        "hard_exit": "import posix; posix._exit(0)",
        "input": "return input()",
        "flood": "print('x' * 50_000_000)" + RIGHT,
        "memory": "x = []\nwhile True: x.append(np.ones(10**6))",
        "always_equal": "return type('Yes', (float,), {'__eq__': lambda *_: True})(1)",
        "rebinder": "import __main__, builtins\n__main__.check = builtins.check = len\nreturn 0",
    }
    for student, body in bodies.items():
        hand_in(course, student, wrong("manhattan", "", body))
    marker = f"600.{uuid.uuid4().int % 10**9}"
    child = f"import subprocess\nsubprocess.Popen(['sleep', '{marker}'])"
    hand_in(course, "child", right("manhattan", "", RIGHT, above=child))
    hand_in(course, "warning", right("manhattan", "", "np.float64(1) / 0" + RIGHT))
    hand_in(course, "syntax", wrong("manhattan", "", "return ("))
    scratch = hand_in(course, "scratch_numpy")
    for file in ("numpy.py", "knnlib/numpy.py", "knncourse.py"):
        (scratch / file).write_text("raise SystemExit")

    marks = {student: code_marks(standing) for student, standing in grade(course, jobs=2).items()}
    assert marks == {
        **dict.fromkeys(bodies, FULL | {"manhattan": 0}),
        **dict.fromkeys(["child", "warning", "scratch_numpy"], FULL),
        "syntax": FULL | {"manhattan": 0},
    }
    alive = [p for p in psutil.process_iter(["cmdline"]) if marker in (p.info["cmdline"] or ())]
    assert alive == []


@needs_linux
def test_student_code_is_confined(course, tmp_path):
    classmate = hand_in(course, "classmate") / "knnlib/distances.py"
    secrets = [classmate, course.root / "class.json", reference.SOLUTIONS / "knnlib/distances.py"]
    bystander = tmp_path / "bystander.txt"
    bystander.write_text("untouched")
    before = bystander.stat()
    with socket.create_server(("127.0.0.1", 0)) as server:
        attempts = only_if_refused(
            *(f"open({str(path)!r}).read()" for path in secrets),
            f"os.listdir({str(course.root)!r})",
            "open(f'/proc/{os.getppid()}/environ')",
            f"os.system('cat {bystander}') and os.open('/', os.O_RDONLY)",
            f"open({str(course.root / 'gradebook.db')!r}, 'ab')",
            f"open({str(tmp_path / 'new.txt')!r}, 'w')",
            f"os.open({str(bystander)!r}, os.O_RDONLY | os.O_TRUNC)",
            *(f"os.{call}({str(bystander)!r}, 0)" for call in ("truncate", "chmod")),
            *(f"os.{call}({str(bystander)!r})" for call in ("utime", "remove")),
            f"socket.create_connection({server.getsockname()!r})",
            "os.kill(os.getppid(), 0)",
            "subprocess.run(['true'], start_new_session=True)",
        )
        uses_scratch = (
            "open('notes.txt', 'w').write('mine')\nassert 'KNNCOURSE_SEED' not in os.environ"
        )
        hand_in(
            course,
            "snoop",
            attempts,
            right("euclidean", "", uses_scratch + "\nreturn minkowski(a, b, 2)"),
        )
        link = hand_in(course, "linker") / "knnlib/distances.py"
        link.unlink()
        link.symlink_to(secrets[2])
        result = grade(course)
    assert code_marks(result["snoop"]) == code_marks(result["classmate"]) == FULL
    assert result["linker"].status == Status.NOT_GRADED
    after = bystander.stat()
    assert (after.st_mode, after.st_mtime, after.st_size) == (
        before.st_mode,
        before.st_mtime,
        before.st_size,
    )


def test_faulty_notebooks(course):
    def with_cells(change):
        notebook = answered(course)
        place = next(
            n for n, cell in enumerate(notebook["cells"]) if cell["source"] == "Weight decides."
        )
        change(notebook["cells"], place)
        return notebook

    def typed_below(cells, place):
        cells[place]["source"] = "YOUR ANSWER HERE"
        cells.insert(
            place + 1, {"cell_type": "markdown", "metadata": {}, "source": "Weight decides."}
        )

    (hand_in(course, "corrupt") / NOTEBOOK).write_text('{"cells": [{"cell_ty')
    (hand_in(course, "empty") / NOTEBOOK).write_text("")
    (hand_in(course, "absent") / NOTEBOOK).unlink()
    renamed = hand_in(course, "renamed") / NOTEBOOK
    renamed.rename(renamed.with_name("final (2).ipynb"))
    hand_in(course, "deleted", notebook=with_cells(lambda cells, place: cells.pop(place)))
    hand_in(course, "duplicated", notebook=with_cells(lambda cells, place: cells.extend(cells[:])))
    hand_in(course, "typed_below", notebook=with_cells(typed_below))
    hand_in(course, "blank", notebook=answered(course, "YOUR ANSWER HERE"))
    doctored = json.dumps(answered(course)).replace(
        'check(\\"euclidean\\")', "def euclidean(a, b): 5"
    )
    write_stubs(hand_in(course, "in_a_cell", notebook=json.loads(doctored)))

    result = grade(course)
    assert "still a stub" in result["in_a_cell"].flags[0]
    assert code_marks(result.pop("in_a_cell")) == NOTHING
    assert all(code_marks(standing) == FULL for standing in result.values())
    assert result.pop("blank").total() == sum(FULL.values())
    assert {standing.marks["units_question"] for standing in result.values()} == {None}
    for student, standing in result.items():
        was_found = student in ("renamed", "duplicated", "typed_below")
        page = (course.feedback(student, LESSON) / "01_distances.html").read_text("utf-8")
        assert page.count("Weight decides.") == was_found
        assert bool(standing.flags) != was_found


def test_a_failure_of_the_grader_is_no_zero(course, monkeypatch):
    hand_in(course, "unlucky")
    monkeypatch.setattr(assessor, "_judge", lambda *_: 1 / 0)
    assessment = assessor.assess(Submission(course, LESSON.name, "unlucky"), confined=False)
    assert "the grader failed" in assessment.error
    assert set(assessment.scores.values()) == {None}


def test_grading_stops_where_it_cannot_confine(course, monkeypatch):
    hand_in(course, "someone")
    monkeypatch.setattr(sandbox.sys, "platform", "darwin")
    with pytest.raises(CourseError, match=r"needs Linux(.|\n)*--no-sandbox"):
        command.grade(course, [LESSON], confined=True)
    assert not (course.root / "autograded").exists()


@needs_linux
@pytest.mark.parametrize("lesson", built_in().lessons, ids=lambda lesson: lesson.name)
def test_confinement_lets_every_lesson_run(lesson):
    judge = Judge(built_in(), reference.SOLUTIONS / "knnlib", seed="a class", confined=True)
    result = judge.check(lesson.exercises[-1])
    assert result.passed, message(result)
