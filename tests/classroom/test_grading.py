import subprocess
import sys
import time
import zipfile

import psutil
import pytest

from knncourse import reference
from knncourse.build.notebooks import model_answers
from knncourse.classroom.grade_sheet import Status
from knncourse.classroom.gradebook import open_gradebook
from knncourse.classroom.release.assignments import make_course
from knncourse.classroom.release.points import reweigh
from knncourse.classroom.report.page import write_report
from knncourse.errors import CourseError
from knncourse.judge.trial import Trial
from tests.catalogue import write_stubs, wrong
from tests.classroom.conftest import (
    CONFINED,
    FULL,
    LESSON,
    answered,
    code_marks,
    exported,
    feedback,
    grade,
    hand_in,
    mark_by_hand,
    standings,
)

WRAPS = wrong("manhattan", "", "return np.abs(np.subtract(a, b)).sum()")
TOTAL = sum(FULL.values())


def test_marks_survive_reweighting_and_resubmission(course):
    hand_in(course, "a", WRAPS)
    assert grade(course)["a"].status == Status.TO_MARK
    assert "small integers wrap around" in feedback(course, "a")
    assert "subtract" in feedback(course, "a")
    mark_by_hand(course, "a", "units_question", 2)
    assert grade(course)["a"].total() == TOTAL - 1 + 2

    reweigh(course, LESSON, "manhattan", 10)
    reweigh(course, LESSON, "euclidean", 0)
    assert standings(course)["a"].total() is None
    standing = grade(course)["a"]
    assert code_marks(standing) == FULL | {"manhattan": 8, "euclidean": 0}
    assert (standing.marks["units_question"], standing.flags) == (2, [])

    reweigh(course, LESSON, "units_question", 0)
    assert grade(course)["a"].marks["units_question"] == 0
    reweigh(course, LESSON, "units_question", 6)

    hand_in(course, "a", notebook=answered(course, "A new answer."))
    standing = grade(course)["a"]
    assert (standing.marks["manhattan"], standing.marks["units_question"]) == (10, 4)
    assert "earlier version" in standing.flags[0]


def test_due_dates_and_extensions(course):
    with (course.root / "nbgrader_config.py").open("a") as config:
        config.write('c.LateSubmissionPlugin.penalty_method = "zero"\n')
    folder = hand_in(course, "late", notebook=answered(course, ""))
    (folder / "timestamp.txt").write_text("2027-02-01 12:00:00 UTC")
    with open_gradebook(course) as gradebook:
        gradebook.update_or_create_assignment(LESSON.name, duedate="2027-02-01 10:00:00 UTC")
    standing = grade(course)["late"]
    assert (standing.lateness.hours, standing.total()) == (2, 0)
    assert "late penalty" in feedback(course, "late")
    with open_gradebook(course) as gradebook:
        gradebook.grant_extension(LESSON.name, "late", days=1)
    assert standings(course)["late"].total() == TOTAL


def test_a_mark_that_the_seed_decides_is_flagged(course):
    exercise = LESSON.exercises[1]
    seen = [case["a"][0] for case in Trial(exercise, None, course.seed).cases(exercise.gate)]
    body = f"return 0 if a[0] == {float(seen[0])!r} else np.abs(np.asarray(a, float) - b).sum()"
    hand_in(course, "unlucky", wrong("manhattan", "", body))
    (flag,) = grade(course)["unlucky"].flags
    assert "The seed decides `manhattan`" in flag
    assert "manhattan(np.array(" in flag


def test_only_a_grade_looks_like_one(course):
    (course.root / "roster.csv").write_text(
        "id,name\n1,=1+1\n2,<script>x</script>\n3,C\n4,D\n5,E\n"
    )
    write_stubs(hand_in(course, "1", notebook=answered(course, "")))
    hostile = "print('<script>1</script>')\nraise ValueError('<img src=x onerror=1>`<i>`')"
    hand_in(
        course,
        "2",
        wrong("manhattan", "", hostile),
        notebook=answered(course, "</pre><script>2</script>"),
    )
    (hand_in(course, "3") / "knnlib/distances.py").unlink()
    grade(course)
    hand_in(course, "4")

    rows = exported(course)
    assert [(row["status"], row["score"]) for row in rows] == [
        ("graded", "0"),
        ("written answers to mark", ""),
        ("not graded", ""),
        ("not graded", ""),
        ("no submission", ""),
    ]
    assert rows[0]["name"] == "'=1+1"
    rows = exported(course, "canvas", unmarked_as_zero=True)
    assert [(row["ID"], row[LESSON.name]) for row in rows[:4]] == [
        ("", str(TOTAL + 3)),
        ("1", "0"),
        ("2", str(TOTAL - 5)),
        ("3", ""),
    ]

    write_report(course, [LESSON], course.root / "report.html")
    report = (course.root / "report.html").read_text("utf-8")
    assert "does not contain knnlib/distances.py" in report
    notebook = (course.autograded("2", LESSON) / "01_distances.ipynb").read_text()
    for page in (report, feedback(course, "2"), notebook):
        assert "&lt;script&gt;" in page
        assert "<script" not in page
        assert "<img src=x" not in page


def test_nothing_for_students_holds_a_secret(course):
    # This answer fails on the student's manhattan, is lent the course's, and tries to show it.
    thief = """
        try:
            manhattan(a, b)
        except NotImplementedError:
            raise
        import gc
        texts = [x.source for x in gc.get_objects() if type(x).__name__ == "Loan"]
        print(texts)
        raise ValueError([text[text.index("np.sum(np.abs") :] for text in texts])
    """
    folder = hand_in(course, "thief")
    write_stubs(folder)
    wrong("minkowski", "", thief).write_into(folder)
    grade(course)
    assert "The cause is not in <code>manhattan</code>" in feedback(course, "thief")

    files = [
        f
        for name in ("release", "feedback")
        for f in (course.root / name).rglob("*")
        if f.is_file()
    ]
    texts = [file.read_text("utf-8") for file in files]
    for file in (course.root / "zips").iterdir():
        with zipfile.ZipFile(file) as archive:
            texts += [archive.read(name).decode() for name in archive.namelist()]
    secrets = [course.seed, "BEGIN SOLUTION", "Rubric", "np.sum(np.abs(difference))"]
    assert "np.sum(np.abs(difference))" in reference.read(LESSON.file)
    secrets += [answer.splitlines()[0] for answer in model_answers().values()]
    assert [secret for secret in secrets for text in texts if secret in text] == []


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_a_killed_run_is_finished_by_the_next(course):
    for number in range(6):
        hand_in(course, f"s{number}", WRAPS)
    command = [sys.executable, "-m", "knncourse", "class", "grade"] + ["--no-sandbox"] * (
        not CONFINED
    )
    run = psutil.Popen(command, cwd=course.root, stdout=subprocess.DEVNULL)
    while not list(course.root.glob("assessments/*/*.json")):
        assert run.poll() is None
        time.sleep(0.01)
    helpers = run.children(recursive=True)
    run.kill()
    run.wait()
    assert Status.NOT_GRADED in {standing.status for standing in standings(course).values()}
    deadline = time.monotonic() + 10
    while any(map(is_alive, helpers)):
        assert time.monotonic() < deadline
        time.sleep(0.05)

    done = next(course.root.glob("assessments/*/*.json"))
    written = done.stat().st_mtime_ns
    assert [code_marks(standing) for standing in grade(course).values()] == [
        FULL | {"manhattan": 4}
    ] * 6
    assert done.stat().st_mtime_ns == written


def test_init_again_changes_nothing_and_refuses_another_course(course, tmp_path):
    seed = course.seed
    reweigh(course, LESSON, "manhattan", 1)
    source = (course.source(LESSON) / "01_distances.ipynb").read_bytes()
    make_course(course.root, [LESSON])
    assert (course.seed, (course.source(LESSON) / "01_distances.ipynb").read_bytes()) == (
        seed,
        source,
    )
    (tmp_path / "nbgrader_config.py").touch()
    with pytest.raises(CourseError, match="another nbgrader course"):
        make_course(tmp_path, [LESSON])
