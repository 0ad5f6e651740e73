"""Feedback through nbgrader's exchange, beside work that came another way."""

import json
import os
import shutil
import stat
import subprocess
import sys
import sysconfig
import tempfile
import zipfile
from functools import partial
from pathlib import Path

import pytest

import knncourse
from knncourse.classroom.returns import return_feedback
from tests.catalogue import write_solved
from tests.classroom.conftest import (
    LESSON,
    NOTEBOOK,
    answered,
    grade,
    hand_in,
    mark_by_hand,
    needs_linux,
)
from tests.classroom.downloads import MODULE, take
from tests.conftest import run_module
from tests.killing import contents, killed_at_every_write

pytestmark = needs_linux


def connect(course, exchange):
    exchange.mkdir()
    exchange.chmod(0o777)
    settings = f"c.Exchange.root = {str(exchange)!r}\n"
    with (course.root / "nbgrader_config.py").open("a") as config:
        config.write(settings)
    return settings + "c.CourseDirectory.course_id = 'knn101'\n"


def test_each_gets_feedback_the_way_that_their_work_came(course, tmp_path, monkeypatch):
    monkeypatch.chdir(course.root)
    connect(course, exchange := tmp_path / "exchange")
    for student in ("marked", "unmarked"):
        (hand_in(course, student) / "submission_secret.txt").write_text(student)
    (course.submitted("marked", LESSON) / "origin.json").write_text('{"lms": "x", "time": 1}')
    take(course, {"zipped.py": MODULE})
    grade(course)
    for student in ("marked", "zipped"):
        mark_by_hand(course, student, "units_question", 1)

    copies = killed_at_every_write(course.root, lambda: return_feedback(course, LESSON))
    (released,) = contents(exchange).values()
    assert released == (course.feedback("marked", LESSON) / "01_distances.html").read_bytes()
    for packed in (root / "feedback-01_distances.zip" for root in (*copies, course.root)):
        if packed.exists() or packed.parent == course.root:
            assert zipfile.ZipFile(packed).namelist() == ["zipped.html"]

    said = run_module("nbgrader", "release_feedback", LESSON.name, cwd=course.root)
    assert "zipped did not use the exchange" in said
    assert len(contents(exchange)) == 2


@pytest.mark.system
def test_between_two_users(course):
    import pwd

    teacher, student = pwd.getpwnam("daemon"), pwd.getpwnam("nobody")
    with tempfile.TemporaryDirectory() as scratch:
        (machine := Path(scratch)).chmod(0o755)
        as_user = partial(run_as, install_for_everyone(machine / "venv"))
        settings = connect(course, machine / "exchange")
        office, home = shutil.copytree(course.root, machine / "office"), machine / "home"
        home.mkdir()
        (home / "nbgrader_config.py").write_text(settings)
        for user, folder in ((teacher, office), (student, home)):
            for path in (folder, *folder.rglob("*")):
                os.chown(path, user.pw_uid, user.pw_gid)
            folder.chmod(0o700)

        as_user(teacher, office, "nbgrader release_assignment 01_distances")
        as_user(student, home, "nbgrader fetch_assignment 01_distances")
        write_solved(home / LESSON.name)
        (home / LESSON.name / NOTEBOOK).write_text(json.dumps(answered(course)))
        as_user(student, home, "nbgrader submit 01_distances")
        as_user(teacher, office, "nbgrader collect 01_distances")
        as_user(teacher, office, "knncourse class grade --jobs 1")
        as_user(teacher, office, "knncourse class return 1 --unmarked-as-zero")
        as_user(student, home, "nbgrader fetch_feedback 01_distances")

        (page,) = home.glob("01_distances/feedback/*/01_distances.html")
        assert (
            page.read_bytes() == (office / "feedback/nobody" / LESSON.name / page.name).read_bytes()
        )
        assert page.stat().st_uid == student.pw_uid
        for hidden in ("inbound", "feedback"):
            assert not (machine / "exchange/knn101" / hidden).stat().st_mode & stat.S_IROTH


def install_for_everyone(venv):
    """This Python and this checkout may lie in root's home, so the system's Python gets a copy."""
    python = shutil.which("python{}.{}".format(*sys.version_info), path=os.defpath)
    subprocess.run([python or sys.executable, "-m", "venv", "--without-pip", venv], check=True)
    (packages,) = venv.glob("lib/*/site-packages")

    def link(source, target):
        try:
            os.link(source, target)
        except OSError:
            shutil.copy(source, target)

    checkout = Path(knncourse.__file__).parents[1]
    for source, target in {
        sysconfig.get_path("purelib"): packages,
        checkout / "knncourse": packages / "knncourse",
        checkout / "solutions": packages / "knncourse/solutions",
    }.items():
        ignore = shutil.ignore_patterns("*.pth")
        shutil.copytree(source, target, ignore=ignore, copy_function=link, dirs_exist_ok=True)
    return venv / "bin/python"


def run_as(python, user, folder, command):
    """With a strict umask, as shared machines often have."""
    done = subprocess.run(
        [python, "-m", *command.split()],
        cwd=folder,
        env={"HOME": str(folder), "USER": user.pw_name, "PATH": os.defpath, "LC_ALL": "C.UTF-8"},
        user=user.pw_uid,
        group=user.pw_gid,
        extra_groups=[],
        umask=0o077,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout + done.stderr
