import pytest

from knncourse.classroom.folder import ClassFolder
from knncourse.classroom.marking import command
from knncourse.classroom.marking.scripts import read_scripts
from knncourse.classroom.release.points import reweigh
from knncourse.errors import CourseError
from tests.classroom.conftest import (
    LESSON,
    answered,
    feedback,
    grade,
    hand_in,
    mark_by_hand,
    standings,
)
from tests.classroom.marking.conftest import QUESTION, answers_on, handed_out, marks_file
from tests.conftest import knncourse
from tests.killing import killed_at_every_write
from tests.stored import stored_by_0_1_0


def mark_of(course, student):
    return standings(course)[student].marks[QUESTION]


def take_in(course, *files, overwrite=False):
    return command.take_in(course, LESSON, list(files), overwrite)


def test_each_unmarked_answer_goes_to_one_assistant_without_a_name_or_the_seed(graded):
    mark_by_hand(graded, "s002", QUESTION, 1)
    command.split(graded, LESSON, 1, shows_names=False)
    pages = command.split(graded, LESSON, 5, shows_names=False)
    assert sorted(pages[0].parent.glob("*.html")) == pages
    assert sorted(len(a["students"]) for page in pages for a in answers_on(page)) == [1, 2]
    for page in pages:
        for secret in (graded.seed, "s001", "s003", "Student One", graded.root.name):
            assert secret not in page.read_text("utf-8")


def test_a_groups_mark_reaches_each_member_and_their_feedback(graded, tmp_path):
    answers = handed_out(graded)
    group = answers.get("s003") or answers["s004"]
    file = marks_file(tmp_path / "marks.json", group, 2 / 3, "Say *why*.")
    assert "2 taken" in knncourse("class", "mark", 1, file, cwd=graded.root)
    for member in ("s003", "s004"):
        assert mark_of(graded, member) == 2
        assert "Say <em>why</em>." in feedback(graded, member)


def test_a_clash_is_reported_and_the_first_mark_stays_unless_overwritten(graded, tmp_path, capsys):
    answer = handed_out(graded)["s001"]
    first = marks_file(tmp_path / "a.json", answer, 1)
    second = marks_file(tmp_path / "b.json", answer, 0, "No.", marker="assistant-2 y")
    assert not take_in(graded, first, second)
    clash = 's001, units_question: Somebody else has given it 3, and this is 0 ("No.").'
    assert clash in capsys.readouterr().out
    assert mark_of(graded, "s001") == 3
    assert take_in(graded, second, overwrite=True)
    assert mark_of(graded, "s001") == 0


def test_an_assistants_latest_word_counts_in_whatever_order_files_come(graded, tmp_path):
    answer = handed_out(graded)["s001"]
    files = [marks_file(tmp_path / f"{n}.json", answer, n / 3, time=n) for n in (1, 3, 2, 3)]
    assert take_in(graded, *files)
    assert mark_of(graded, "s001") == 3
    mark_by_hand(graded, "s001", QUESTION, 0.5)
    assert take_in(graded, *files)
    assert mark_of(graded, "s001") == 0.5


def test_a_mark_for_an_answer_that_has_changed_is_not_taken(graded, tmp_path, capsys):
    file = marks_file(tmp_path / "marks.json", handed_out(graded)["s001"], 1)
    hand_in(graded, "s001", notebook=answered(graded, "On second thoughts, height."))
    grade(graded)
    assert not take_in(graded, file)
    assert "s001, units_question: The answer has changed" in capsys.readouterr().out
    assert mark_of(graded, "s001") is None


def test_a_mark_keeps_its_share_if_the_points_change_meanwhile(graded, tmp_path):
    file = marks_file(tmp_path / "marks.json", handed_out(graded)["s001"], 2 / 3)
    reweigh(graded, LESSON, QUESTION, 6)
    assert take_in(graded, file)
    assert grade(graded)["s001"].marks[QUESTION] == 4


def test_a_mark_out_of_range_or_for_nobody_is_not_taken(graded, tmp_path, capsys):
    answer = handed_out(graded)["s001"]
    files = [marks_file(tmp_path / f"{s}.json", answer, s) for s in (-1, 2, float("nan"))]
    files.append(marks_file(tmp_path / "other.json", answer | {"students": ["0"]}, 1))
    assert not take_in(graded, *files)
    assert capsys.readouterr().out.count("0 taken, 0 known already, 1 not taken") == 4
    assert mark_of(graded, "s001") is None


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("<!DOCTYPE html>", "not a file of marks"),
        ('{"format": 1, "lesson": "01_distances", "marks": [{}]}', "not a file of marks"),
        ('{"format": 1, "lesson": "02_linear_scan"}', "holds marks for '02_linear_scan'"),
        ('{"format": 2}', "newer knncourse"),
    ],
)
def test_a_wrong_file_is_refused_by_name(new_course, tmp_path, content, message):
    (file := tmp_path / "marks.json").write_text(content)
    with pytest.raises(CourseError, match=f"marks.json .*{message}"):
        take_in(new_course, file)


def test_a_merge_that_is_killed_is_finished_by_the_next(graded, tmp_path):
    answer = handed_out(graded)["s001"]
    take_in(graded, marks_file(tmp_path / "first.json", answer, 0))
    file = marks_file(tmp_path / "second.json", answer, 1, "Well put.", time=2)
    for copy in killed_at_every_write(graded.root, lambda: take_in(graded, file)):
        assert take_in(course := ClassFolder.open(copy), file)
        assert mark_of(course, "s001") == 3
        assert "Well put." in feedback(course, "s001")


def test_the_marks_of_a_course_graded_by_0_1_0_can_be_reviewed(tmp_path):
    scripts, not_graded = read_scripts(
        ClassFolder.open(stored_by_0_1_0("knn101", tmp_path)), LESSON
    )
    assert (len(scripts), not_graded) == (2, [])
    for script in scripts:
        assert script.is_marked and script.answer.text and len(script.question.criteria) == 3


def test_marking_before_grading_says_what_to_do(course):
    hand_in(course, "s001")
    with pytest.raises(CourseError, match="Run `knncourse class grade 1` first"):
        command.split(course, LESSON, 2, shows_names=False)
