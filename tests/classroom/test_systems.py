"""Each learning system, from its download to the grades and the feedback that it is given."""

import csv
import io
import json
import re
import shlex
import tarfile
import zipfile
from pathlib import Path

import nbformat
import pytest
from typer.testing import CliRunner

from knncourse import reference
from knncourse.classroom.lms import SYSTEMS
from knncourse.classroom.lms.system import Recipient
from knncourse.classroom.origin import Origin
from knncourse.classroom.students import Student
from knncourse.cli import app
from knncourse.errors import CourseError
from tests.classroom.conftest import LESSON, NOTEBOOK, answered, grade, mark_by_hand, standings
from tests.classroom.downloads import MODULE, attempt, placed, take, version, zipped

STUBS = reference.stubbed(LESSON.file) + "# stubs"
GRADEBOOK = """Student,ID,SIS User ID,SIS Login ID,Section,Quiz (8),Homework 1 (9),Current Score
    Points Possible,,,,,5.00,10.00,(read only)
"One, Student",501,s1,one,A,4.00,,
"Two, Student",502,s2,two,A,3.00,,
"Three, Student",503,s3,three,A,,,
"Four, Student",504,s4,four,A,,9.00,
"""
WORKSHEET = (
    'Identifier,"Full name","Email address",Status,Group,Grade,"Maximum Grade",'
    '"Last modified (submission)","Last modified (grade)","Feedback comments"\n'
    "Participant 11,Student One,one@x.org,Submitted,Red,,100.00,{on_time},-,\n"
    "Participant 12,Student Two,two@x.org,Submitted,Blue 2,,100.00,{late},-,- see me\n"
    "Participant 13,Student Three,three@x.org,Submitted,Red,,100.00,{on_time},-,\n"
    "Participant 14,Student Four,four@x.org,No submission,Green,7.00,100.00,-,-,\n"
).format(on_time='"Monday, 1 February 2027, 4:30 PM"', late='"Tuesday, 2 February 2027, 9:00 AM"')


@pytest.fixture
def run(course, monkeypatch):
    monkeypatch.chdir(course.root)

    def run(*arguments, expect=0):
        result = CliRunner().invoke(app, ["class", *arguments], catch_exceptions=False)
        assert result.exit_code == expect, result.output
        return result.output

    return run


@pytest.fixture
def term(course, run):
    """A class whose work is due at 17:00 in Paris, and loses a quarter a day."""
    run("due", "1", "2027-02-01 17:00", "--timezone", "Europe/Paris")
    run("late", "25%", "--grace", "15")

    class Term:
        def work(self, created="2027-02-01T10:00:00+00:00", module=MODULE):
            manifest = {"format": 1, "lesson": LESSON.name, "created": created}
            files = {LESSON.file: module, NOTEBOOK: json.dumps(answered(course))}
            return zipped(files | {"submission.json": json.dumps(manifest)})

        def collect(self, members, *tables, expect=0):
            (course.root / "download.zip").write_bytes(zipped(members))
            options = []
            for number, text in enumerate(tables):
                (course.root / f"{number}.csv").write_text(text, "utf-8")
                options += ["--roster", f"{number}.csv"]
            said = run("collect", "1", "download.zip", *options, expect=expect)
            for file in course.root.glob("?.csv"):
                file.unlink()  # What is needed of them has been remembered.
            return said

        def finish(self, *options):
            """Gives 39 points to all who solved it. Returns the grades, and the feedback."""
            for student in grade(course).keys() & course.students_who_submitted(LESSON):
                mark_by_hand(course, student, "units_question", 3)
            run("export", "1", *options)
            run("return", "1")
            return rows(course), files_in(course.root / "feedback-01_distances.zip")

    return Term()


def rows(course, name="grades.csv"):
    with (course.root / name).open(encoding="utf-8-sig", newline="") as stream:
        return list(csv.DictReader(stream))


def files_in(file):
    with zipfile.ZipFile(io.BytesIO(file) if isinstance(file, bytes) else file) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def page(course, student):
    return (course.feedback(student, LESSON) / "01_distances.html").read_bytes()


def test_canvas(course, run, term):
    groups = "name,canvas_user_id,group_name\nStudent One,501,Team_1\nStudent Two,502,Team_1\n"
    first = {"team_1_501_70_work.zip": term.work(module=STUBS), "fourstudent_504_text.html": ""}
    assert "seems to be a group's" in term.collect(first, GRADEBOOK, expect=1)
    second = {
        "team_1_501_80_work-1.zip": term.work(created="2031-01-01T00:00:00+00:00"),
        "threestudent_LATE_503_81_work.zip": term.work(),
    }
    assert "Team_1 (2)" in term.collect(second, groups)

    run("extend", "1", "s4", "1")  # An id that only the remembered table gives.
    with pytest.raises(CourseError, match=r"--column, from 'Quiz \(8\)', 'Homework 1 \(9\)'"):
        run("export", "1", "--format", "canvas")
    grades, feedback = term.finish("--format", "canvas", "--column", "homework 1")
    assert list(grades[0])[5:] == ["Homework 1 (9)"]
    # Canvas's verdict outranks both students' clocks, and 504's 9.00 is not erased.
    assert {row["ID"]: row["Homework 1 (9)"] for row in grades[1:]} == {
        "501": "10",
        "502": "10",
        "503": "7.5",
    }
    assert {name: files_in(data) for name, data in feedback.items()} == {
        "team1_501_80_work-1.zip": {"feedback.html": page(course, "501")},
        "threestudent_503_81_work.zip": {"feedback.html": page(course, "503")},
    }

    mark_by_hand(course, "502", "units_question", 1)
    assert "pages of: 501, 502" in run("return", "1", expect=1), "Canvas gives a group one file"
    assert list(files_in(course.root / "feedback-01_distances-by-hand.zip")) == [
        "501.html",
        "502.html",
    ]


def test_moodle(course, term):
    # Each team's number is that of a participant in the other team.
    red, blue = "Red_12_assignsubmission_file/work.zip", "Blue 2_13_assignsubmission_file/work.zip"
    term.collect(
        {red: term.work("2027-01-30T10:00:00+00:00", STUBS)}, WORKSHEET.replace("4:30", "1:30")
    )
    assert "2 replaced" in term.collect({red: term.work(), blue: term.work()}, WORKSHEET)
    grades, feedback = term.finish("--format", "moodle")
    assert {row["Identifier"][-2:]: row["Grade"] for row in grades} == {
        "11": "100",
        "12": "75",
        "13": "100",
        "14": "",
    }
    assert standings(course)["four@x.org"].status == "no submission"
    assert "Feedback comments" not in grades[0], "Moodle would save any that differed"
    assert [row["Last modified (grade)"] != "-" for row in grades] == [True, True, True, False]
    assert feedback == {
        f"Student {name}_{number}_assignsubmission_file/feedback.html": page(
            course, f"{name.lower()}@x.org"
        )
        for name, number in (("One", 11), ("Two", 12), ("Three", 13))
    }


def test_blackboard(course, term):
    column = "Lesson 1 [Total Pts: 20 Score] |4711"
    table = f"Last Name\tFirst Name\tUsername\tGroup\t{column}\n"
    table += "One\tS\ts_one\tRed Team\t\nTwo\tS\ts_two\tRed Team\t\n"
    table += "Three\tS\ts_three\t\t\nFour\tS\ts4\t\t9\n"
    (course.root / "roster.csv").write_text(table, "utf-16")
    term.collect(
        attempt("Red Team", "01-09-00-00", "work.zip", term.work(module=STUBS))
        | attempt("Red Team", "01-17-10-00", "work.zip", term.work())
        | attempt("s_three", "02-17-00-01", "work.zip", term.work())
    )
    grades, feedback = term.finish("--format", "blackboard")
    assert grades == [
        {"Username": "s_one", column: "20"},
        {"Username": "s_three", column: "10"},
        {"Username": "s_two", column: "20"},
    ]
    assert feedback == {f"{id_}.html": page(course, id_) for id_ in ("s_one", "s_two", "s_three")}


def test_brightspace(course, run, term):
    column = "Lesson 1 Points Grade <Numeric MaxPoints:80 Weight:10>"
    table = f"OrgDefinedId,Last Name,First Name,{column},End-of-Line Indicator\n"
    table += (
        "#001,One,Student,,#\n#002,Two,Student,,#\n#003,Three,Student,,#\n#004,Four,Student,9,#\n"
    )
    groups = "id,group\n001,Red\n002,Red\n"
    download = {
        "7-88 - Red - Feb 1, 2027 1000 AM - work.zip": term.work(),
        "43-88 - Student Three - Feb 1, 2027 915 PM - my - work.zip": term.work(),
        "43-88 - Student Three - Jan 31, 2027 1130 PM/work.zip": term.work(module=STUBS),
        "index.html": "",
    }
    term.collect(download, table, groups)
    grades, feedback = term.finish("--format", "brightspace")
    assert [list(row.values()) for row in grades] == [
        ["001", "80", "#"],
        ["002", "80", "#"],
        ["003", "60", "#"],
    ]
    assert list(grades[0]) == ["OrgDefinedId", column, "End-of-Line Indicator"]
    assert feedback == {
        "7-88 - Red - Feb 1, 2027 1000 AM - feedback.html": page(course, "001"),
        "43-88 - Student Three - Feb 1, 2027 915 PM - feedback.html": page(course, "003"),
    }


def test_a_plain_folder(course, run, term):
    (course.root / "roster.csv").write_text("id,group\ns1,Red\ns2,Red\ns3,\ns4,\n")
    term.collect({"Red.zip": term.work(module=STUBS)})
    term.collect({"Red.zip": term.work(), "s3/a.zip": term.work("2027-02-03T17:00:00+00:00")})
    grade(course)
    with pytest.raises(CourseError, match="3 written answers to mark"):
        run("return", "1")
    grades, feedback = term.finish()
    assert [row["score"] for row in grades] == ["39", "39", "9.75", ""]
    assert list(feedback) == ["s1.html", "s2.html", "s3.html"]

    late = page(course, "s3")
    run("extend", "1", "S3", "3")
    assert page(course, "s3") != late
    mark_by_hand(course, "s1", "units_question", None)
    assert "Held back: 1 written" in run("return", "1", "-o", "pages")
    assert {file.name: file.read_bytes() for file in (course.root / "pages").iterdir()} == {
        f"{student}.html": page(course, student) for student in ("s2", "s3")
    }


@pytest.mark.parametrize(
    ("name", "roster", "student"),
    [
        ("team_1_501_7001_01_distances-submission.zip", None, "501"),
        ("team_1_LATE_501_7001_x.zip", None, "501"),
        ("team_1_501_7001_x.zip", "id\n501\n", "501"),
        ("team_1_501_7001_x.zip", "id,group\n1,\n501,Team_1\n", "501"),
        ("one_501_7001_2023001_01_distances.zip", None, "501"),
        ("one_12_345_678_x.zip", "id,name\n12,S One\n345,S Two\n", "12"),
        ("one_501_7001_x.zip", "id,lms_id\n501,777\ns1,501\n", "s1"),
        ("team_1_501_7001_x.zip", None, None),
        ("team_1_501_7001_x.zip", "id\n1\n501\n", None),
    ],
)
def test_canvas_names_with_several_numbers(course, name, roster, student):
    outcome = take(course, {name: zipped({LESSON.file: MODULE})}, roster)
    assert list(outcome.placed) == [student] * bool(student)
    assert student or "several numbers" in str(outcome.unplaced)


def test_canvas_anonymous_work_keeps_its_marks_when_names_are_shown(course, run):
    (course.root / "roster.csv").write_text(GRADEBOOK.replace("Homework 1", "Lesson 1"))
    assert take(course, {"anon_aB3_70_distances.py": MODULE}).placed == {"anon_aB3": "new"}
    grade(course)
    with pytest.raises(CourseError, match="download with names"):
        run("export", "--format", "canvas", "--unmarked-as-zero")
    assert take(course, {"onestudent_501_70_distances.py": MODULE}).placed == {
        "anon_aB3": "unchanged"
    }
    run("export", "--format", "canvas", "--unmarked-as-zero")
    assert [(row["ID"], row["Lesson 1 (9)"]) for row in rows(course)[1:]] == [("501", "9.23")]

    run("return", "1", "--unmarked-as-zero")
    ((name, text),) = files_in(course.root / "feedback-01_distances.zip").items()
    assert name == "onestudent_501_70_distances.py"
    assert all(line.startswith("#") for line in text.decode().splitlines())
    assert b"minkowski" in text
    assert not re.search(rb"</\w+>|font-family", text)


def test_options_that_do_not_apply_are_refused(course, run):
    take(course, {"a_501_70_distances.py": MODULE})
    (course.root / "canvas.csv").write_text(GRADEBOOK)
    for options, words in {
        "--column A": "only to an LMS",
        "--worksheet canvas.csv": "only to an LMS",
        "--format moodle --worksheet canvas.csv": "not Moodle's",
        "--format canvas --column A": "out of",
        "--format canvas --worksheet canvas.csv --column A": "no one column called 'A'",
        "--format canvas --worksheet canvas.csv --column Quiz --out-of 7": "is out of 5",
    }.items():
        with pytest.raises(CourseError, match=words):
            run("export", "1", *options.split())
    assert not (course.root / "grades.csv").exists()


def test_a_moodle_team_that_was_collected_without_its_worksheet(course, run):
    take(course, {"Red_12_assignsubmission_file/distances.py": MODULE})
    grade(course)
    with pytest.raises(CourseError, match="--worksheet"):
        run("export", "--format", "moodle", "--unmarked-as-zero")
    (course.root / "w.csv").write_text(WORKSHEET)
    run("export", "--format", "moodle", "--unmarked-as-zero", "--worksheet", "w.csv")
    assert [row["Grade"] for row in rows(course)] == ["92.31", "", "92.31", ""]
    mark_by_hand(course, "Red", "units_question", 5)
    assert "takes only 100" in run("export", "--format", "moodle", "--worksheet", "w.csv")
    assert rows(course)[0]["Grade"] == "100"


def test_moodles_other_names(course):
    def upload(name):
        return {f"{name}_assignsubmission_file/distances.py": version("x")}

    worksheet = WORKSHEET.replace("Green", "Default group").replace("No submission", "Draft (not")
    members = (
        upload("Red-Student One_11") | upload("Red-Student Three_13") | upload("Default group")
    )
    outcome = take(course, members, worksheet)
    assert (list(placed(course)), outcome.unplaced) == (
        ["four@x.org", "one@x.org", "three@x.org"],
        {},
    )
    assert Origin.load(course.submitted("one@x.org", LESSON)).members == (
        "one@x.org",
        "three@x.org",
    )
    assert "draft" in standings(course)["four@x.org"].origin.notes[0]
    stranger = take(course, upload("Ex-Student Two_98"), worksheet)
    assert stranger.unplaced == {"Ex-Student Two (98)": "not on the roster"}
    assert "another number" in str(take(course, upload("Student Two_99"), worksheet).unplaced)


def test_moodles_blind_marking_in_german(course, run):
    (course.root / "roster.csv").write_text("id,name\ns1,Student One\n")
    worksheet = (
        "ID,Status,Bewertung,Bestwertung,Zuletzt geändert (Abgabe),Zuletzt geändert (Bewertung)\n"
        'Teilnehmer/in11,x,,"10,00","Samstag, 30. Januar 2027, 10:00",-\n'
        'Teilnehmer/in12,x,,"10,00",-,-\n'
    )
    outcome = take(
        course, {"Teilnehmerin_11_assignsubmission_file/distances.py": MODULE}, worksheet
    )
    assert str(outcome.origins["Participant_11"].time) == "2027-01-30 15:00:00+00:00"
    grade(course)
    run("export", "--format", "moodle", "--unmarked-as-zero")
    assert [(row["ID"], row["Bewertung"]) for row in rows(course)] == [
        ("Teilnehmer/in11", "9.23"),
        ("Teilnehmer/in12", ""),
    ]


def test_one_members_upload_can_stand_for_the_group(course):
    roster = "id,group\n501,Red\n502,Red\n503,Blue\n504,Blue\n"
    uploads = {f"a_{number}_{number}0_distances.py": MODULE for number in (501, 503, 504)}
    outcome = take(course, uploads, roster, by_group=True)
    assert list(outcome.placed) == ["501", "502"]
    assert outcome.unplaced.keys() == {"a (503)", "a (504)"}
    again = take(course, {"a_502_9000_distances.py": version("again")})
    assert again.placed == {"501": "replaced", "502": "replaced"}


def test_groups_can_be_given_late_and_corrected(course):
    red = zipped({LESSON.file: version("red"), NOTEBOOK: json.dumps(answered(course))})
    download = attempt("Red", "02-10-00-00", "work.zip", red)
    download |= attempt("Blue", "01-10-00-00", content=version("blue"))
    take(course, download)
    outcome = take(course, download, "id,group\na,Red\nb,Red\nc,Blue\n")
    assert "delete submitted/Red/" in outcome.lacks["Red"]
    take(course, download, "id,group\na,Red\nb,Blue\nc,Blue\n")
    assert [placed(course)[student] for student in "abc"] == ["red", "blue", "blue"]
    assert "Weight decides" not in (course.submitted("b", LESSON) / NOTEBOOK).read_text("utf-8")


def test_the_commands_in_the_manual(course, run):
    download = zipped({"onestudent_48211_7_distances.py": MODULE})
    (course.root.parent / "submissions.zip").write_bytes(download)
    table = GRADEBOOK.replace("501", "48211").replace("Homework 1", "Distances")
    (course.root.parent / "gradebook.csv").write_text(table)
    manual = (Path(__file__).parents[2] / "docs/lms.md").read_text("utf-8")
    for command in re.findall(r"^knncourse class (.+)", manual, re.M):
        said = grade(course) if command == "grade" else run(*shlex.split(command))
    assert "(48211) has until 2027-02-03 17:00 CET" in said
    assert rows(course)[1]["Distances (9)"] == "9.23"


def test_a_number_is_never_trusted_in_a_language_that_is_not_listed(course):
    times = '10,Tak,"sobota, 30 stycznia 2027, 10:00",-\n'
    worksheet = "Nr,Osoba,Stan,Zespół,Ocena,Maks.,Zmiana,Czas pracy,Czas oceny\n"
    worksheet += f"Uczestnik 11,Student One,x,Red,,{times}Uczestnik 12,Student Two,x,Blue,,{times}"
    team = {"Red_12_assignsubmission_file/distances.py": MODULE}
    assert take(course, team, worksheet).unplaced == {"Red (12)": "not on the roster"}
    blind = f"Nr,Stan,Ocena,Maks.,Zmiana,Czas pracy,Czas oceny\nUczestnik 12,x,,{times}"
    outcome = take(
        course, team | {"Uczestnik_12_assignsubmission_file/distances.py": MODULE}, blind
    )
    assert (list(outcome.placed), list(outcome.unplaced)) == (["Participant_12"], ["Red (12)"])


def test_canvas_feedback_opens_as_what_it_is_named():
    def answer(name):
        recipient = Recipient(Student("s"), None, None, name)
        return io.BytesIO(SYSTEMS["canvas"].feedback(recipient, None, b"<p>Well done</p>")[name])

    nbformat.validate(notebook := nbformat.read(answer("s_1_2_work.ipynb"), 4))
    assert notebook.cells[0].source == "Well done"
    with tarfile.open(fileobj=answer("s_1_2_work.tar.gz")) as archive:
        assert archive.extractfile("feedback.html").read() == b"<p>Well done</p>"
