"""Due dates, extensions and what lateness costs."""

from datetime import UTC, datetime, timedelta

import pytest

from knncourse.classroom import schedule
from knncourse.classroom.collect.run import collect
from knncourse.classroom.deadlines import ShareADay, lateness, read_deadline
from knncourse.classroom.folder import ClassFolder
from knncourse.classroom.gradebook import open_gradebook
from knncourse.classroom.origin import Origin, TimeSource
from knncourse.classroom.times import parse_time
from knncourse.errors import CourseError
from tests.classroom.conftest import LESSON
from tests.classroom.downloads import MODULE, attempt, take, time_of, zipped
from tests.killing import killed_at_every_write

DUE = datetime(2027, 2, 1, 17, tzinfo=UTC)


@pytest.mark.parametrize(
    ("minutes", "extension", "cost"),
    [
        (-5, 0, 0),
        (15, 0, 0),
        (16, 0, 12),
        (1440, 0, 12),
        (1441, 0, 24),
        (9999, 0, 40),
        (1455, 1, 0),
    ],
)
def test_a_share_for_each_day_begun(minutes, extension, cost):
    time = DUE + timedelta(minutes=minutes)
    assert lateness(time, DUE, timedelta(extension), ShareADay(30, 15)).penalty(40) == cost


@pytest.mark.parametrize(
    ("verdict", "hours", "source", "extension", "hours_late", "is_doubted"),
    [
        (True, -5, TimeSource.STUDENT, 0, 24, True),
        (True, None, TimeSource.UNKNOWN, 0, 24, True),
        (True, 30, TimeSource.STUDENT, 0, 30, False),
        (True, -5, TimeSource.STUDENT, 1, 0, True),
        (True, -5, TimeSource.TABLE, 0, 0, True),
        (False, 5, TimeSource.STUDENT, 0, 0, True),
        (False, 5, TimeSource.TABLE, 0, 5, True),
        (False, None, TimeSource.UNKNOWN, 0, 0, False),
        (None, None, TimeSource.UNKNOWN, 0, 0, True),
    ],
)
def test_whose_word_counts(verdict, hours, source, extension, hours_late, is_doubted):
    time = hours and DUE + timedelta(hours=hours)
    origin = Origin("canvas", late=verdict, time=time, time_from=source)
    late = lateness(time, DUE, timedelta(extension), ShareADay(10), origin)
    assert (late.hours, bool(late.doubt)) == (hours_late, is_doubted)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("2027-02-01 17:00:00 UTC", "2027-02-01 17:00:00+00:00"),
        ("2027/2/1 17:00", "2027-02-01 17:00:00"),
        ("1 Feb 2027 5pm EST", "2027-02-01 17:00:00-05:00"),
        ("03.02.2027 17:00", "2027-02-03 17:00:00"),
        ("2/13/2027 17:00", "2027-02-13 17:00:00"),
        ("lundi 1 février 2027, 17:00", "2027-02-01 17:00:00"),
        ("2027年02月01日 星期一 17:00", "2027-02-01 17:00:00"),
        ("01/02/2027 17:00", "None"),
        ("2027-02-01", "None"),
    ],
)
def test_times_as_they_are_written(text, expected):
    assert str(parse_time(text)) == expected


def deadline(course):
    with open_gradebook(course) as gradebook:
        return read_deadline(course, gradebook, LESSON)


def test_setting_dates_and_policies(course):
    schedule.set_due(course, LESSON, "2027-02-01", "Asia/Shanghai")
    assert deadline(course).due == datetime(2027, 2, 1, 15, 59, 59, tzinfo=UTC)
    schedule.set_due(course, LESSON, "2027-02-02 01:00")
    assert deadline(course).due == DUE
    take(course, attempt("a", "01-18-00-00"), zone="UTC")
    assert deadline(course).of("a").penalty(40) == 0
    schedule.set_policy(course, LESSON, "50", 0)
    schedule.set_policy(course, None, "10 %", 0)
    assert deadline(course).of("a").penalty(40) == 20
    schedule.extend(course, LESSON, "a", 1)
    assert schedule.describe(course, LESSON)[1:] == [
        "Late work loses 50% of its score for each day begun.",
        "a has until 2027-02-03 01:00 CST.",
    ]
    schedule.set_due(course, LESSON, "none")
    assert deadline(course).of("a").hours == 0
    for share in ("0.1", "101%", "half"):
        with pytest.raises(CourseError, match="such as 10%"):
            schedule.set_policy(course, None, share, 0)
    with pytest.raises(CourseError, match="not clear"):
        schedule.set_due(course, LESSON, "02/03/2027 17:00")


def test_nbgraders_own_settings_still_count(course):
    with (course.root / "nbgrader_config.py").open("a") as config:
        config.write('c.LateSubmissionPlugin.penalty_method = "zero"\n')
    course = ClassFolder.open(course.root)
    with open_gradebook(course) as gradebook:
        gradebook.update_or_create_assignment(LESSON.name, duedate="2027-02-01 17:00:00 UTC")
    take(course, attempt("a", "01-17-00-01") | attempt("b", "01-17-00-00"), zone="UTC")
    assert [deadline(course).of(student).penalty(33) for student in "ab"] == [33, 0]


def test_setting_dates_killed_at_every_write(course):
    def settle(folder):
        schedule.set_due(folder, LESSON, "2027-02-01 17:00", "UTC")
        schedule.set_policy(folder, None, "10%", 0)
        schedule.extend(folder, LESSON, "a", 1)

    take(course, attempt("a", "03-18-00-00"), zone="UTC")
    copies = [
        ClassFolder.open(copy)
        for copy in killed_at_every_write(course.root, lambda: settle(course))
    ]
    assert {deadline(folder).of("a").penalty(40) for folder in copies} == {0, 12, 8}
    for folder in copies[::4]:
        settle(folder)
        assert deadline(folder).of("a").penalty(40) == 8


def test_a_zone_that_is_given_after_collecting_corrects_the_times(course, tmp_path):
    written = {"a": "2027-02-01 16:50", "b": "2027-02-01 16:50 UTC", "edited": "2027-02-01 16:50"}
    files = {f"{student}/timestamp.txt": time for student, time in written.items()}
    files |= {f"{student}/distances.py": MODULE for student in written}
    (download := tmp_path / "all.zip").write_bytes(zipped(files))
    collect(course, LESSON, download)
    (course.submitted("edited", LESSON) / "timestamp.txt").write_text("2027-02-01 01:00:00 UTC")
    schedule.set_due(course, LESSON, "2027-02-01 17:00", "Asia/Kathmandu")
    assert [time_of(course, student)[11:16] for student in written] == ["11:05", "16:50", "01:00"]
