"""Later attempts, later downloads and second thoughts lose nothing."""

import json

import pytest

from knncourse import reference
from knncourse.classroom.grade_sheet import Status
from knncourse.classroom.gradebook import open_gradebook
from knncourse.classroom.schedule import extend
from knncourse.errors import CourseError
from tests.classroom.conftest import (
    LESSON,
    NOTEBOOK,
    answered,
    exported,
    grade,
    hand_in,
    mark_by_hand,
    standings,
)
from tests.classroom.downloads import MODULE, attempt, placed, take, time_of, version, zipped


def test_collecting_again_loses_nothing(course):
    first = {
        "a_1_10_distances.py": version("first"),
        f"a_1_11_{NOTEBOOK}": json.dumps(answered(course)),
    }
    take(course, first)
    (course.submitted("1", LESSON) / LESSON.file).write_text(version("repaired"))
    take(course, first)
    assert placed(course) == {"1": "repaired"}
    take(course, {"a_1_20_distances.py": version("second")})
    assert take(course, first).placed == {"1": "unchanged"}
    unseen = {"a_1_15_distances.py": version("between")}
    assert "later version" in take(course, unseen).unplaced["a (1)"]
    assert placed(course) == {"1": "second"}
    assert "Weight decides" in (course.submitted("1", LESSON) / NOTEBOOK).read_text()


def due(course, time):
    with open_gradebook(course) as gradebook:
        gradebook.update_or_create_assignment(LESSON.name, duedate=f"2027-02-{time} UTC")


def test_every_attempt_is_kept_and_one_can_be_brought_back(course):
    due(course, "01 17:00:00")
    early = attempt("s_one", "01-10-00-00", content=version("early"))
    both = attempt("s_one", "02-10-00-00", content=version("later")) | early
    assert take(course, both).placed == {"s_one": "new"}
    assert (placed(course), time_of(course, "s_one")) == (
        {"s_one": "later"},
        "2027-02-02 15:00:00 UTC",
    )
    assert "replaced `superseded/s_one/01_distances-1`" in str(grade(course)["s_one"].flags)

    submitted, shelf = course.submitted("s_one", LESSON), course.superseded("s_one")
    submitted.rename(shelf / "01_distances-late")
    (shelf / "01_distances-1").rename(submitted)
    assert take(course, both).placed == {"s_one": "unchanged"}
    assert (placed(course), grade(course)["s_one"].lateness.hours) == ({"s_one": "early"}, 0)


def test_an_attempt_with_no_work_replaces_nothing(course):
    whole = zipped({LESSON.file: MODULE, NOTEBOOK: json.dumps(answered(course))})
    download = attempt("a", "01-10-00-00", "work.zip", whole) | attempt("b", "01-10-00-00", None)
    outcome = take(course, download | attempt("a", "03-10-00-00", "notes.pdf", "%PDF"))
    assert (outcome.placed, outcome.unplaced.keys()) == ({"a": "new"}, {"a", "b"})
    assert "Weight decides" in (course.submitted("a", LESSON) / NOTEBOOK).read_text()
    assert time_of(course, "a") == "2027-02-01 15:00:00 UTC"


def test_stubs_and_blanks_do_not_replace_work(course):
    take(course, {"a_1_10_distances.py": version("work")})
    fresh = {LESSON.file: reference.stubbed(LESSON.file), NOTEBOOK: json.dumps(answered(course))}
    assert take(course, {"a_1_20_all.zip": zipped(fresh)}).placed == {"1": "replaced"}
    assert placed(course) == {"1": "work"}
    blank = {NOTEBOOK: course.master(LESSON).read_bytes()}
    assert (
        "no code and no answers"
        in take(course, {"a_1_30_all.zip": zipped(fresh | blank)}).unplaced["a (1)"]
    )
    take(course, {"a_1_40_all.zip": zipped({LESSON.file: version("better")} | blank)})
    assert placed(course) == {"1": "better"}
    assert "Weight decides" in (course.submitted("1", LESSON) / NOTEBOOK).read_text()


def test_a_time_zone_can_be_corrected(course):
    first = attempt("a", "01-10-00-00", content=version("first"))
    download = first | attempt("a", "01-11-00-00", content=version("second"))
    take(course, download, zone="UTC")
    assert take(course, download).placed == {"a": "with a new time"}
    again = attempt("a", "05-10-00-00", content=version("second"))
    assert take(course, download | again).placed == {"a": "unchanged"}
    assert (placed(course), time_of(course, "a")) == ({"a": "second"}, "2027-02-01 16:00:00 UTC")
    (shelved,) = course.versions("a", LESSON)
    assert (shelved / "timestamp.txt").read_text() == "2027-02-01 15:00:00 UTC"


def test_the_same_work_again_is_no_later_and_no_second_student(course):
    def worksheet(day):
        header = "Identifier,Full name,Email address,Grade,Last modified (submission)"
        return f"{header}\nParticipant 7,A B,a@x.org,90,2027-02-{day} 10:00\n"

    upload = {"A B_7_assignsubmission_file/distances.py": MODULE}
    take(course, upload, worksheet("01"))
    for table in (None, worksheet("03")):
        assert take(course, upload, table).placed == {"a@x.org": "unchanged"}
    assert time_of(course, "a@x.org") == "2027-02-01 15:00:00 UTC"
    assert exported(course, "moodle", worksheet=course.root / "table.csv")[0]["Grade"] == ""


def test_a_table_of_times_adds_to_the_roster(course):
    (course.root / "roster.csv").write_text("id,lms_id\ns1,101\ns2,102\n")
    uploads = {"a_101_1_distances.py": MODULE, "b_102_2_distances.py": MODULE}
    outcome = take(course, uploads, "id,submitted\ns1,2027-02-01 10:00\n")
    assert [origin.time_from for origin in outcome.origins.values()] == ["roster", "unknown"]


@pytest.mark.parametrize(
    ("file", "first_id"),
    [
        ("S1.py", "S1"),
        ("a_101_1_distances.py", "101"),
        ("A OB_7_assignsubmission_file/distances.py", "A_OB"),
    ],
)
def test_a_roster_that_comes_late_makes_no_second_student(course, file, first_id):
    take(course, {file: MODULE})
    grade(course)
    mark_by_hand(course, first_id, "units_question", 2)
    (course.root / "roster.csv").write_text("id,name,lms_id\ns1,A O'B,101\n")
    assert take(course, {file: MODULE}).placed == {first_id: "unchanged"}
    assert [(row["student_id"], row["score"]) for row in exported(course)] == [("s1", "38")]
    assert [row["ID"] for row in exported(course, "canvas")] == ["", "101"]


def test_an_extension_can_come_before_the_work(course):
    (course.root / "roster.csv").write_text("id,lms_id\nlate,48211\n")
    with pytest.raises(CourseError, match="no due date"):
        extend(course, LESSON, "late", 2)
    due(course, "01 17:00:00")
    with pytest.raises(CourseError, match="Did you mean late"):
        extend(course, LESSON, "lat", 2)
    assert str(extend(course, LESSON, "48211", 1.5)) == "2027-02-03 05:00:00+00:00"
    assert standings(course)["late"].status == Status.MISSING
    with open_gradebook(course) as gradebook:
        assert gradebook.assignment_submissions(LESSON.name) == []
    take(course, attempt("late", "03-01-00-00"))
    assert grade(course)["late"].lateness.hours == 1
    extend(course, LESSON, "late", 0)
    assert grade(course)["late"].lateness.hours == 37


def test_an_old_download_does_not_bring_back_a_refusal(course):
    old = {"a_1_10_work.zip": "damaged"}
    assert take(course, old).unplaced
    take(course, {"a_1_20_distances.py": MODULE})
    assert not take(course, old).unplaced
    assert not standings(course)["1"].refusal
    assert take(course, {"a_1_30_work.zip": "damaged"}).unplaced


def test_commands_that_come_too_early_say_what_is_missing(course, capsys):
    due(course, "01 17:00:00")
    with pytest.raises(CourseError, match="No students are known yet"):
        extend(course, LESSON, "s001", 2)
    take(course, {"a_1_10_distances.py": MODULE})
    exported(course, "canvas")
    assert "It holds no grade yet." in capsys.readouterr().out


def test_export_names_a_mark_by_hand_on_code_that_has_changed(graded, capsys):
    mark_by_hand(graded, "s003", "minkowski", 4)
    hand_in(graded, "s003", notebook=answered(graded, ""))
    grade(graded)
    exported(graded)
    assert "s003, 01_distances: your mark by hand for minkowski" in capsys.readouterr().out
