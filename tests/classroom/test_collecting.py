import io
import json
import shutil
import unicodedata
import zipfile
from pathlib import PurePosixPath

import pytest

from knncourse import reference
from knncourse.classroom import archives
from knncourse.classroom.archives import Refused
from knncourse.classroom.collect.run import collect
from knncourse.classroom.contents import pick_work
from knncourse.classroom.grade_sheet import Status
from knncourse.course import built_in
from knncourse.errors import CourseError
from knncourse.student.carry_over import carry_over
from knncourse.student.submission import write_submission
from knncourse.student.workspace import Workspace
from tests.catalogue import write_solved, write_stubs
from tests.classroom.conftest import (
    FULL,
    LESSON,
    NOTEBOOK,
    answered,
    exported,
    grade,
    hand_in,
    standings,
)
from tests.classroom.downloads import MODULE, placed, take, time_of, version, zipped
from tests.conftest import knncourse


def test_what_students_really_hand_in(course):
    notebook = json.dumps(answered(course))
    nested = {
        "work/hw1/knnlib/distances.py": version("nested"),
        "work/hw1/my notebook.ipynb": notebook,
        "work/hw1/knnlib/.ipynb_checkpoints/distances-checkpoint.py": version("old"),
        "__MACOSX/work/hw1/knnlib/._distances.py": "\0",
    }
    clone = {"c/knnlib/distances.py": version("own"), "c/solutions/knnlib/distances.py": MODULE}
    outcome = take(
        course,
        {
            "a_1_10_work.zip": zipped(nested),
            "b_2_20_outer.zip": zipped(
                {"inner.ZIP": zipped({"knnlib\\distances.py": version("inner")})}
            ),
            "c_3_30_my_code (1).py": version("bare"),
            "d_4_41_work-1.zip": zipped({"distances.py": version("second")}),
            "d_4_40_work.zip": zipped({"distances.py": version("first")}),
            "李明_LATE_5_50_作业.zip": zipped(clone),
            "LATE_anon_x7Kp2_60_distances.py": version("anonymous"),
            "e_6_60_two.zip": zipped({"a.py": version("a"), "b.py": version("b")}),
            "f_7_70_essay.pdf": "%PDF",
            "g_8_80_broken.zip": b"PK\3\4",
            "h_9_90_escape.zip": zipped({"../../distances.py": MODULE}),
            "../i_10_100_distances.py": MODULE,
            "notes.txt": "",
        },
    )
    assert placed(course) == {
        "1": "nested",
        "2": "inner",
        "3": "bare",
        "4": "second",
        "5": "own",
        "anon_x7Kp2": "anonymous",
    }
    assert (course.submitted("1", LESSON) / NOTEBOOK).read_text() == notebook
    reasons = {
        "e (6)": "different versions",
        "f (7)": "holds neither",
        "g (8)": "damaged",
        "h (9)": "outside its folder",
        "../i_10_100_distances.py": "outside its folder",
        "notes.txt": "whose it is",
    }
    assert outcome.unplaced.keys() == reasons.keys()
    assert all(words in outcome.unplaced[name] for name, words in reasons.items())
    assert time_of(course, "1") is None, "the time of the download is no time of handing in"


def test_an_archive_past_the_limit_is_refused(course, monkeypatch):
    monkeypatch.setattr(archives, "MAX_BYTES", 10**6)
    deep = zipped({"distances.py": MODULE})
    for _ in range(5):
        deep = zipped({"again.zip": deep})
    outcome = take(course, {"big.zip": zipped({"distances.py": "#" * 2 * 10**6}), "deep.zip": deep})
    assert "more than 1 MB" in outcome.unplaced["big"]
    assert "nested" in outcome.unplaced["deep"]


def test_moodle_from_download_to_worksheet(course):
    worksheet = (
        "\ufeffIdentifier,Full name,Email address,Grade,Last modified (submission),"
        "Last modified (grade)\n"
        'Participant 11,Élève Un,one@example.org,,"Monday, 1 February 2027, 3:14 PM",-\n'
        "Participant 12,Same Name,two@example.org,,-,-\n"
        "Participant 13,Same Name,three@example.org,,-,-\n"
    )
    members = {
        unicodedata.normalize("NFD", "Élève Un_11_assignsubmission_file_/distances.py"): version(
            "one"
        ),
        "Same Name_13_assignsubmission_file_distances.py": version("three"),
        "Same Name_99_assignsubmission_file/distances.py": version("who"),
        "No One_14_assignsubmission_file/distances.py": version("nobody"),
    }
    outcome = take(course, {f"download/{name}": text for name, text in members.items()}, worksheet)
    assert placed(course) == {"one@example.org": "one", "three@example.org": "three"}
    assert outcome.unplaced == {
        "Same Name (99)": "several students on the roster match",
        "No One (14)": "not on the roster",
    }
    assert time_of(course, "one@example.org") == "2027-02-01 20:14:00 UTC"

    grade(course)
    total = str(sum(FULL.values()))
    rows = exported(course, "moodle", True, course.root / "table.csv")
    assert [row["Grade"] for row in rows] == [total, "", total]
    assert [row["Grade"] for row in exported(course, "moodle")] == ["", "", ""]


def test_a_blackboard_username_is_never_guessed(course):
    members = {"HW_1_j_doe_attempt_2027-02-01-10-00-00_distances.py": version("j")}
    assert "a roster would" in take(course, members).unplaced["HW_1_j_doe"]
    assert "several" in take(course, members, "id\ndoe\nj_doe\n").unplaced["HW_1_j_doe"]
    assert take(course, members, "id\nj_doe\n").placed == {"j_doe": "new"}


def test_a_worksheet_joins_the_class_roster(course):
    (course.root / "roster.csv").write_text(
        "id,name,email\n1,A B,a@x.org\n2,A B,b@x.org\n3,C,c@x.org\n"
    )
    worksheet = "Identifier,Full name,Email address,Grade\n"
    worksheet += (
        "Participant 7,A B,a@x.org,\nParticipant 8,A B,b@x.org,\nParticipant 9,C,c@x.org,\n"
    )
    members = {"A B_8_assignsubmission_file/distances.py": version("b")}
    assert take(course, members).placed == {}
    assert take(course, members, worksheet).placed == {"2": "new"}
    hand_in(course, "3")
    grade(course)
    rows = exported(course, "moodle", True, course.root / "table.csv")
    assert [row["Grade"] for row in rows] == ["", "36", "36"]


def test_rival_versions(course):
    beside_a_stub = {
        LESSON.file: reference.stubbed(LESSON.file) + "# x",
        "knnlib/copy.py": version("copy"),
    }
    outcome = take(
        course,
        {
            "a_1_1_work.zip": zipped(beside_a_stub),
            "b_2_2_work.zip": zipped(
                {LESSON.file: version("checked"), "backup.py": version("old")}
            ),
            "c_3_3_work.zip": zipped({LESSON.file: version("zipped")}),
            "c_3_4_distances.py": version("corrected"),
            "d_4_5_work.zip": zipped(
                {LESSON.file: reference.stubbed(LESSON.file), "02.ipynb": "{}"}
            ),
        },
    )
    assert placed(course) == {"1": "copy", "2": "checked"}
    assert "different versions" in outcome.unplaced["c (3)"]
    assert "no work on 01_distances" in outcome.unplaced["d (4)"]
    assert "backup.py" in str(grade(course)["2"].flags)


def test_slips_make_no_students(course):
    with pytest.raises(CourseError, match="one entry for each student"):
        take(course, {LESSON.file: MODULE, NOTEBOOK: "{}"})
    with pytest.raises(CourseError, match="one entry for each student"):
        collect(course, LESSON, course.root)
    with pytest.raises(CourseError, match="one entry for each student"):
        collect(course, LESSON, course.root / "zips" / f"{LESSON.name}.zip")
    with pytest.raises(CourseError, match="not released"):
        collect(course, built_in().lesson("3"), course.root)
    assert not (course.root / "submitted").exists()


def test_plain_folders_keep_their_dates(course):
    members = {
        "all/one/distances.py": version("one"),
        "all/two.zip": zipped({"distances.py": version("two")}),
    }
    take(course, members, times={"all/two.zip": (2027, 2, 1, 7, 0, 0)})
    assert placed(course) == {"one": "one", "two": "two"}
    assert time_of(course, "two") == "2027-02-01 12:00:00 UTC"


def test_from_release_zip_to_submission_and_on_to_the_next(course, tmp_path):
    home = tmp_path / "home"
    for file in (course.root / "zips").iterdir():
        shutil.unpack_archive(file, home)
    first, second = home / "01_distances", Workspace(home / "02_linear_scan")
    (first / LESSON.file).write_text(version("mine"))
    said = knncourse("submit", cwd=first)
    assert "36 of 36 points" in said
    assert "units_question is unanswered" in said
    handed_in = (first / "01_distances-submission.zip").read_bytes()
    manifest = json.loads(zipfile.ZipFile(io.BytesIO(handed_in)).read("submission.json"))
    assert manifest.keys() == {"format", "version", "lesson", "created"}

    misplaced = zipped(
        {"submission.json": '{"format": 1, "lesson": "03_voting"}', LESSON.file: MODULE}
    )
    outcome = take(course, {"a_1_1_x.zip": handed_in, "b_2_2_x.zip": misplaced})
    assert (placed(course), outcome.origins["1"].time_from) == ({"1": "mine"}, "student's clock")
    assert "made for 03_voting" in outcome.unplaced["b (2)"]

    assert carry_over(second) == [LESSON.file]
    (first / LESSON.file).write_text(version("improved"))
    assert carry_over(second) == [LESSON.file]
    (second.root / LESSON.file).write_text(version("edited here"))
    (first / LESSON.file).write_text(version("again"))
    assert carry_over(second) == []
    assert (second.root / LESSON.file).read_text() == version("edited here")


@pytest.mark.parametrize("lesson", built_in().lessons, ids=lambda lesson: lesson.name)
@pytest.mark.parametrize("write", [write_stubs, write_solved])
def test_a_zip_is_taken_for_its_own_lesson_and_no_other(tmp_path, write, lesson):
    workspace = Workspace(write(tmp_path).parent)

    def handed_in(lesson, name):
        with zipfile.ZipFile(write_submission(workspace, lesson)[0]) as archive:
            return {PurePosixPath(name, file): archive.read(file) for file in archive.namelist()}

    own = handed_in(lesson, "z.zip")
    others = [other for other in built_in().lessons if other is not lesson]
    for upload in (own, own | handed_in(others[0], "a.zip")):
        work = pick_work(upload, lesson)
        assert work.modules[lesson.file] == (tmp_path / lesson.file).read_bytes()
        assert (work.manifest.lesson, work.notes) == (lesson.name, ())
    for other in others:
        with pytest.raises(Refused, match=f"made for {lesson.name}"):
            pick_work(own, other)


def test_moodle_drops_apostrophes_and_has_a_maximum_of_its_own(course):
    worksheet = "Identifier,Full name,Email address,Grade,Maximum Grade\n"
    worksheet += "Participant 5,A O'B,a@x.org,,78.00\n"
    members = {"A OB_5_assignsubmission_file/distances.py": MODULE}
    assert take(course, members, worksheet).placed == {"a@x.org": "new"}
    grade(course)
    file = course.root / "table.csv"
    assert exported(course, "moodle", True, file)[0]["Grade"] == "72"
    file.write_text("Identifiant;Note;Note maximale\nParticipant 5;;19,50\n")
    assert exported(course, "moodle", True, file)[0]["Note"] == "18"


def test_an_upload_that_was_refused_is_no_missing_submission(course):
    (course.root / "roster.csv").write_text("id\n1\n2\n")
    take(course, {"a_1_10_essay.pdf": "%PDF", "b_2_20_distances.py": MODULE})
    refused = standings(course)["1"]
    assert (refused.status, refused.total(True)) == (Status.NOT_PLACED, None)
    assert "holds neither" in refused.flags[0]
    hand_in(course, "1")
    assert grade(course)["1"].flags == []
