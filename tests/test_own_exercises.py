"""An instructor's file, as it is tried out, published and then judged at home."""

import pytest

from knncourse.course import with_own_exercises
from knncourse.errors import CourseError
from knncourse.judge.judge import Judge
from knncourse.own import trial_run
from knncourse.own.exercise_file import read_exercise
from knncourse.own.publication import publish
from knncourse.own.question_file import read_question
from knncourse.own.smaller_cases import SmallerCases
from tests.classroom.guide import EXAMPLES

RECALL, MEDOID, QUESTION = (EXAMPLES[name] for name in ("recall.py", "medoid.py", "question.md"))
SOLUTION = "return sum(t == g == 1 for t, g in zip(truth, guessed)) / sum(truth)"


def read(source):
    return read_exercise("own.py", source.encode(), "knnlib.distances")


def check(untouched, source, body, at_home=True):
    file = read(source)
    exercise = publish(file).exercise if at_home else file.exercise
    stub = exercise.stub.partition("raise Not")[0]
    (untouched.knnlib / "distances.py").write_text(f"import numpy as np\n{stub}{body}\n")
    course = with_own_exercises({"01_distances": [exercise]})
    return Judge(course, untouched.knnlib, "any seed").check(exercise)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("def cases(rng):", "def cases(rng)", "line 6: expected ':'"),
        ("from knncourse.judge import exercise", "", "line 11: NameError"),
        ("@exercise(points=6, cases=cases)", "", "above exactly one function"),
        ("points=6", "points=-1", "`points` must be"),
        ("points=6, ", "", "line 11: TypeError.*points"),
        ("cases=cases", "cases=cases, hints='one'", "`hints` must be a list"),
        ("### END SOLUTION", "", "between a line `### BEGIN SOLUTION`"),
        (f"{SOLUTION}\n    ### END SOLUTION", f"### END SOLUTION\n    {SOLUTION}", "Nothing lies"),
        ("    ### BEGIN", "    cases\n    ### BEGIN", "uses `cases` outside the solution markers"),
        ("    0.5", "    0.25", "example fails"),
        ('"guessed"', '"guess"', "does not fit `recall`.*guessed"),
        ("yield {", "return {", "must `yield`"),
        ("rng.integers(0, 2, n + 1)", "iter([1])", "holds a `list_iterator`"),
        ("[1, *rng", "[0, *rng", "gives NaN for {'truth'"),
        ("/ sum(truth)", "/ sum(truth) + truth[2]", "line 19: IndexError.*given {'truth'"),
        ("/ sum(truth)", "/ 0", "example fails.*raised:\n +ZeroDivisionError"),
        (
            "    for n in",
            "    rng = __import__('numpy').random.default_rng()\n    for n in",
            "`rng`",
        ),
        (SOLUTION, "return 0.5", "`return 0.5` would get full marks"),
        (SOLUTION, "return 0.5 if len(truth) == 3 else None", "returns nothing"),
        ("cases=cases", "cases=cases, verify=lambda case, answer: True", "accepts anything"),
        ("cases=cases", "cases=cases, verify=lambda case, answer: False", "rejects the solution's"),
        ("cases=cases", "cases=cases, verify=lambda answer: True", "when `verify` was given"),
        ('"""A missed', '# """A missed', "Begin the file with a docstring"),
    ],
)
def test_a_fault_is_named(old, new, message):
    assert old in RECALL
    with pytest.raises(CourseError, match=f"(?s)^own.py: .*{message}"):
        trial_run.try_out(read(RECALL.replace(old, new)), "secret")


def test_a_mistake_that_would_get_full_marks_is_a_fault():
    with pytest.raises(CourseError, match='"the farthest point" is right on every case'):
        trial_run.try_out(read(MEDOID.replace("argmax", "argmin")), "secret")


def test_an_endless_file_is_interrupted(monkeypatch):
    monkeypatch.setattr(trial_run, "PATIENCE_SECONDS", 0.05)
    with pytest.raises(CourseError, match="still running"), trial_run.with_patience("own.py"):
        read("while True: pass")


def test_a_file_gives_the_same_stub_however_it_was_saved():
    untidy = RECALL.replace("    ", "\t").replace("### END SOLUTION\n", "# end solution  ")
    assert read("\ufeff" + untidy.replace("\n", "\r\n")).description == read(RECALL).description


def test_the_stub_has_only_the_imports_that_it_needs():
    assert read(MEDOID).description.stub.startswith("import numpy as np\n\n\ndef medoid(")


@pytest.mark.parametrize("at_home", [True, False])
def test_the_failing_case_is_smaller_than_any_of_the_instructors(untouched, at_home):
    large = RECALL.replace("(1, 2, 5, 50)", "(40, 50)").replace(">>>", "So")
    precision = "return sum(np.equal(truth, 1) & np.equal(guessed, 1)) / max(1, sum(guessed))"
    case = check(untouched, large, precision, at_home).diagnosis.case
    assert len(case["truth"]) == len(case["guessed"]) == 2
    assert check(untouched, large, "return guessed[np.equal(truth, 1)].mean()", at_home).score == 6


def test_smaller_cases_keep_what_all_cases_share():
    samples = [{"points": [[0.123 + i, 2.0] for i in range(n)], "k": 3} for n in (3, 8)]
    smaller = list(SmallerCases(samples)(samples[1] | {"points": samples[1]["points"][:4]}))
    assert {(len(case["points"]), len(case["points"][0])) for case in smaller} == {(3, 2), (4, 2)}


@pytest.mark.parametrize("at_home", [True, False])
def test_any_right_answer_passes_and_a_named_mistake_is_named(untouched, at_home):
    sums = "np.linalg.norm(points[:, None] - points, axis=2).sum(axis=1)"
    last = f"return len(points) - 1 - np.argmin({sums}[::-1])"
    assert check(untouched, MEDOID, last, at_home).score == 4
    farthest = check(untouched, MEDOID, f"return np.argmax({sums})", at_home)
    assert (farthest.score, farthest.diagnosis.mistake) == (0, "the farthest point")
    first = check(untouched, MEDOID, "return 0", at_home)
    assert (first.score, first.diagnosis.mistake) == (0, "")


def test_what_cannot_be_judged_at_home_is_said_so(untouched):
    source = RECALL.replace("cases=cases", "cases=cases, verify=lambda c, a: a >= recall(**c)")
    assert "too many right answers" in publish(read(source)).caveat
    assert check(untouched, source, "return 2").passed
    assert not check(untouched, source, "return [2]").passed


def test_a_set_may_come_in_any_order(untouched):
    source = RECALL.replace(SOLUTION, "return {i for i, t in enumerate(truth) if t}")
    source = source.replace(">>>", "So")
    assert check(untouched, source, "return np.flatnonzero(truth)[::-1]").passed
    assert not check(untouched, source, "return {0}").passed


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (" points=2", "", "put one line such as"),
        ("**Rubric.**", "Marks:", "add a paragraph that begins"),
        ("useless?", "useless?\n\n## Rubric", "where students would see it"),
    ],
)
def test_a_faulty_question_is_named(old, new, message):
    with pytest.raises(CourseError, match=message):
        read_question("q.md", QUESTION.replace(old, new).encode())


def test_all_after_the_opening_of_the_answer_is_secret():
    question = read_question("q.md", (QUESTION + "\nA note to markers.").encode())
    assert question.text.endswith("useless?") and question.secret.endswith("markers.")
