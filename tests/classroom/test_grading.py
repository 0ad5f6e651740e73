import io
import shutil
import subprocess
import sys
import time
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import redirect_stderr
from dataclasses import replace
from functools import cache

import psutil
import pytest

from benchmarks.classroom import EXERCISE
from knncourse import reference
from knncourse.build.notebooks import model_answers
from knncourse.classroom.assessments import fingerprints
from knncourse.classroom.assessments.submission import Submission
from knncourse.classroom.folder import ClassFolder
from knncourse.classroom.grade_sheet import Status
from knncourse.classroom.grading import command, pool
from knncourse.classroom.pages.refresh import refresh
from knncourse.classroom.release.additions import add
from knncourse.classroom.release.assignments import release
from knncourse.classroom.release.course_folder import make_course
from knncourse.classroom.release.points import reweigh
from knncourse.classroom.report.page import write_report
from knncourse.errors import CourseError
from knncourse.judge.trial import Trial
from tests.catalogue import write_stubs, wrong
from tests.classroom.conftest import (
    CONFINED,
    FULL,
    LESSON,
    TOTAL,
    WRAPS,
    answered,
    code_marks,
    exported,
    feedback,
    grade,
    hand_in,
    mark_by_hand,
    standings,
)
from tests.killing import contents, killed_at_every_write
from tests.stored import stored_by_0_1_0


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
    assert (standing.status, standing.total()) == (Status.TO_MARK, None)
    mark_by_hand(course, "a", "units_question", 5)
    assert standings(course)["a"].total() == standing.score + 1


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
    assert [(row["ID"], row[LESSON.name]) for row in rows] == [
        ("", str(TOTAL + 3)),
        ("1", "0"),
        ("2", str(TOTAL - 5)),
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


@pytest.fixture
def judged(monkeypatch):
    """The students whose work is judged from now on. Each gets the assessment that they had."""
    students = []

    def assess(submission, confined):
        students.append(submission.student)
        return submission.assessment()

    monkeypatch.setattr(pool, "assess", assess)
    return students


def test_unchanged_work_is_not_judged_again(graded, judged):
    master = graded.master(LESSON)
    master.write_text(master.read_text("utf-8").replace("Euclid", "Euklid"), "utf-8")
    (graded.submitted("s001", LESSON) / "timestamp.txt").write_text("2020-01-01 00:00:00 UTC")
    grade(graded)
    assert judged == []


@pytest.mark.parametrize(
    "file", ["checks/distances/lesson.py", "judge/trial.py", "worker/loader.py", "cli/student.py"]
)
def test_a_corrected_check_has_the_work_judged_again(graded, judged, monkeypatch, tmp_path, file):
    package = shutil.copytree(
        fingerprints._PACKAGE, tmp_path / "copy", ignore=shutil.ignore_patterns("lab", "*.pyc")
    )
    with (package / file).open("a") as module:
        module.write("CORRECTED = True\n")
    monkeypatch.setattr(fingerprints, "_PACKAGE", package)
    monkeypatch.setattr(fingerprints, "_software", cache(fingerprints._software.__wrapped__))
    assert standings(graded)["s002"].marks["manhattan"] == 5  # Until then, the marks stand.
    grade(graded)
    assert judged == ([] if file.startswith("cli") else ["s001", "s002", "s003"])


def test_libraries_decide_marks_too(graded, monkeypatch):
    course, module = graded.course, "import scipy.spatial"
    before = fingerprints.grader(course, LESSON, module)
    library = {**course.library, "knnlib/validation.py": "# corrected"}
    assert fingerprints.grader(replace(course, library=library), LESSON, module) != before
    installed = fingerprints._version
    for name, matters in (("numpy", True), ("scipy", True), ("jinja2", False)):
        monkeypatch.setattr(
            fingerprints, "_version", lambda asked, name=name: asked == name or installed(asked)
        )
        assert (fingerprints.grader(course, LESSON, module) != before) == matters


def test_what_the_first_release_graded_still_stands(tmp_path):
    course = ClassFolder.open(stored_by_0_1_0("knn101", tmp_path))
    page = feedback(course, "s002")
    leak = course.feedback("s002", LESSON) / "assessment.json"
    shutil.copy(course.autograded("s002", LESSON) / leak.name, leak)

    def totals():
        return {student: each.total() for student, each in standings(course).items()}

    assert totals() == {"s001": 31, "s002": 11, "s003": None}
    assert Submission(course, LESSON.name, "s002").assessment().answers["units_question"].text
    refresh(course, LESSON)
    assert feedback(course, "s002") == page
    assert not leak.exists()
    assert not list(course.root.glob("autograded/**/*.py"))

    mark_by_hand(course, "s001", "units_question", 1)
    refresh(course, LESSON)
    assert "29 of 31" in feedback(course, "s001")
    assert "earlier version" not in str([each.flags for each in grade(course).values()])
    assert totals() == {"s001": 29, "s002": 11, "s003": None}


def test_a_kill_at_any_write_gives_no_wrong_grade_and_the_next_run_finishes(graded, monkeypatch):
    for student in ("s002", "s003"):
        shutil.rmtree(graded.submitted(student, LESSON))
    mark_by_hand(graded, "s001", "units_question", 2)
    hand_in(graded, "s001", notebook=answered(graded, "A new answer."))
    fresh = pool.assess(Submission(graded, LESSON.name, "s001"), CONFINED)
    monkeypatch.setattr(pool, "assess", lambda *_: fresh)

    def run(course):
        command.grade(course, [LESSON], confined=False, jobs=1)

    copies = killed_at_every_write(graded.root, lambda: run(graded))
    assert len(copies) > 8
    for course in map(ClassFolder.open, copies):
        assert standings(course)["s001"].total() is None  # The mark was for another answer.
        run(course)
        standing = standings(course)["s001"]
        assert (standing.total(), sum(code_marks(standing).values())) == (None, TOTAL)
        for kept in ("feedback", "autograded", "assessments"):
            assert contents(course.root / kept) == contents(graded.root / kept)


def test_two_runs_at_once_take_turns_and_a_killed_one_leaves_no_process(course):
    for number in range(4):
        hand_in(course, f"s{number}")
    line = [sys.executable, "-m", "knncourse", "class", "grade", *["--no-sandbox"] * (not CONFINED)]
    run = psutil.Popen(line, cwd=course.root, stdout=subprocess.DEVNULL)
    while not list(course.root.glob("assessments/*/*.json")):
        assert run.poll() is None
        time.sleep(0.01)
    helpers = run.children(recursive=True)
    run.suspend()
    with ThreadPoolExecutor(1) as thread, redirect_stderr(printed := io.StringIO()):
        second = thread.submit(grade, course)
        while "Waiting for `class grade`" not in printed.getvalue() and not second.done():
            time.sleep(0.01)
        was_waiting = not second.done()
        run.kill()
        run.wait()
    assert was_waiting
    assert [code_marks(standing) for standing in second.result().values()] == [FULL] * 4
    deadline = time.monotonic() + 60
    while any(map(is_alive, helpers)):
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_marks_by_hand_on_work_that_could_not_be_judged_do_not_outlive_it(course):
    (hand_in(course, "a", notebook=answered(course, "")) / LESSON.file).unlink()
    grade(course)
    for name in FULL:
        mark_by_hand(course, "a", name, 1)
    assert standings(course)["a"].total() == len(FULL)
    hand_in(course, "a")
    assert standings(course)["a"].total() is None


def test_marks_that_newer_checks_change_are_listed(graded, capsys):
    submission = Submission(graded, LESSON.name, "s002")
    old = submission.assessment()
    replace(old, grader="older", scores=old.scores | {"manhattan": 3}).save(submission.record)
    grade(graded)
    (line,) = (line for line in capsys.readouterr().out.splitlines() if "Changed" in line)
    assert line == "Changed by newer checks: s002, 01_distances: manhattan from 3 to 5."


def test_an_added_exercise_keeps_the_marks_and_a_corrected_one_voids_its_own(tmp_path):
    course = ClassFolder.open(stored_by_0_1_0("knn101", tmp_path))
    marks = standings(course)["s001"].marks
    release(course, LESSON)
    assert standings(course)["s001"].total() == 31

    (file := tmp_path / "hit_rate.py").write_text(EXERCISE)
    add(course, LESSON, file)
    standing = standings(course)["s001"]
    assert (standing.marks, standing.total()) == (marks | {"hit_rate": None}, None)
    assert "Total so far" in feedback(course, "s001")
    standing = grade(course)["s001"]
    assert standing.marks == marks | {"hit_rate": 0}
    assert standing.flags == ["`hit_rate` is not in their notebook. Did they get the update?"]
    write_report(course, [LESSON], report := tmp_path / "report.html")
    assert "2 of these were made with knncourse 0.1.0" in report.read_text("utf-8")

    file.write_text(EXERCISE.replace("t == g", "t != g"))
    add(course, LESSON, file)
    assert standings(course)["s001"].marks == marks | {"hit_rate": None}


def test_a_graded_cell_that_is_no_exercise_is_named(course, capsys):
    master = course.master(LESSON)
    master.write_text(
        master.read_text("utf-8").replace('_id": "euclidean"', '_id": "mine"'), "utf-8"
    )
    hand_in(course, "a")
    assert not command.grade(course, [LESSON], CONFINED)
    assert "`mine` is a graded cell but no exercise" in capsys.readouterr().out
    assert standings(course)["a"].marks["manhattan"] == 5


def test_feedback_shows_a_module_as_written_and_a_slip_once(course):
    module = hand_in(course, "a") / LESSON.file
    module.write_bytes(f"# coding: gbk\n{module.read_text('utf-8')}\n1 / 0  # 距离\n".encode("gbk"))
    assert code_marks(grade(course)["a"]) == FULL
    page = feedback(course, "a")
    assert ("距离" in page, page.count("cannot be run")) == (True, 1)
