"""What passes through the exchange, and what stays private, where a class shares a machine."""

import os
import shutil

import pytest
from nbgrader.exchange import ExchangeFactory

from knncourse.classroom.gradebook import configuration, course_directory
from knncourse.classroom.release.assignments import release
from knncourse.classroom.release.course_folder import set_up
from knncourse.student.update import update
from knncourse.student.workspace import Workspace
from tests.classroom.conftest import LESSON, needs_linux

pytestmark = needs_linux
needs_root = pytest.mark.skipif(os.name == "nt" or os.getuid(), reason="it gives files away")


@pytest.fixture
def leave(tmp_path):
    def submission(student, hour, text):
        time = f"2027-02-01 {hour}:00:00.000000 UTC"
        folder = tmp_path / f"exchange/knn101/inbound/{student}+{LESSON.name}+{time}+abc"
        (folder / "knnlib").mkdir(parents=True)
        (folder / "knnlib/distances.py").write_text(text)
        return folder

    return submission


def collected(course, tmp_path):
    settings, directory = configuration(course), course_directory(course)
    settings.Exchange.root, directory.assignment_id = str(tmp_path / "exchange"), LESSON.name
    ExchangeFactory(config=settings).Collect(coursedir=directory, config=settings).start()
    files = (file for file in (course.root / "submitted").rglob("*") if file.is_file())
    return {f"{f.relative_to(course.root).parts[1]}/{f.name}": f.read_text() for f in files}


def give(folder, user):
    import pwd

    for path in (folder, *folder.rglob("*")):
        os.lchown(path, pwd.getpwnam(user).pw_uid, -1)


def test_only_plain_files_are_taken(course, tmp_path, leave):
    folder = leave("s001", 10, "mine")
    (folder / "knnlib/seed.py").symlink_to(course.root / "class.json")
    (folder / "answers").symlink_to(course.root / "source")
    (folder / "broken").symlink_to("nowhere")
    os.mkfifo(folder / "pipe")
    assert collected(course, tmp_path) == {"s001/distances.py": "mine"}


def test_a_huge_submission_costs_the_others_nothing(course, tmp_path, leave):
    os.truncate(leave("s001", 10, "") / "knnlib/distances.py", 200_000_000)
    leave("s002", 10, "small")
    assert collected(course, tmp_path) == {"s002/distances.py": "small"}


@needs_root
def test_work_belongs_to_the_account_that_left_it(course, tmp_path, leave):
    give(leave("daemon", 10, "own"), "daemon")
    give(other := leave("daemon", 11, "under another name"), "nobody")
    os.link(course.root / "class.json", other / "seed.py")
    assert collected(course, tmp_path) == {
        "daemon/distances.py": "own",
        "nobody/distances.py": "under another name",
    }


def test_a_new_course_folder_is_private(tmp_path):
    assert set_up(tmp_path / "term/knn101").root.stat().st_mode & 0o077 == 0


def test_a_correction_is_found_in_the_exchange_of_ones_own_course(course, tmp_path):
    student = Workspace(shutil.copytree(course.release(LESSON), tmp_path / "home" / LESSON.name))
    with (course.source(LESSON) / "knnlib/validation.py").open("a") as given:
        given.write("# Corrected.\n")
    release(course, LESSON)
    shutil.copytree(course.release(LESSON), tmp_path / "exchange/knn101/outbound" / LESSON.name)
    for name, is_found in ("'another'", False), ("undefined", False), ("'knn101'", True):
        (student.shelf / "nbgrader_config.py").write_text(
            f"c.Exchange.root = {str(tmp_path / 'exchange')!r}\n"
            f"c.CourseDirectory.course_id = {name}"
        )
        assert student.is_behind == is_found
    update(student)
    assert (student.knnlib / "validation.py").read_text().endswith("# Corrected.\n")
    assert not student.is_behind
