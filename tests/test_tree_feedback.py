"""The step-throughs of lessons 4 and 5, and what their checks show of a wrong answer."""

import textwrap

import numpy as np
import pytest

from knncourse.checks.kdsearch import traps
from knncourse.checks.trees import BOOK_POINTS, plant
from knncourse.course import built_in
from knncourse.errors import CourseError
from knncourse.figures import kdsearch as searches
from knncourse.figures import kdtree as constructions
from knncourse.figures.replay import read_tree, record_construction, record_search
from knncourse.geometry.nodes import tree_from
from knncourse.geometry.searches import Outcome
from knncourse.geometry.trees import tree_of
from knncourse.judge import Wrong
from knncourse.judge.judge import Judge
from knnlib import kdsearch, kdtree
from tests.catalogue import answers, write_solved

BOOK_TREE = tree_of(plant(BOOK_POINTS))
TREE_EXERCISES = [*built_in().select("4"), *built_in().select("5")]


def answer(exercise, label):
    return next(a for a in answers() if (a.exercise, a.label) == (exercise, label))


def written(exercise, label):
    """An answer from the catalogue, as a function."""
    arguments = "points" if exercise == "build_tree" else "root, target, p=2"
    body = textwrap.indent(textwrap.dedent(answer(exercise, label).body), "    ")
    namespace = vars(kdtree) | vars(kdsearch)
    exec(f"def {exercise}({arguments}):\n{body}", namespace)
    return namespace[exercise]


@pytest.mark.parametrize(
    ("build_tree", "order"),
    [
        (kdtree.build_tree, [1, 2, 4, 5, 3, 6, 7]),
        (written("build_tree", "level by level from a queue"), [1, 2, 3, 4, 5, 6, 7]),
        (
            written("build_tree", "pairs of point and row, and the lower median"),
            [1, 3, 7, 6, 2, 5, 4],
        ),
    ],
)
def test_construction_is_replayed_in_the_order_of_the_code(build_tree, order):
    assert record_construction(build_tree, [*BOOK_POINTS, [6, 9]], most=7)[1] == order


@pytest.mark.parametrize(
    ("nearest", "visited"),
    [
        (kdsearch.nearest, [1, 2, 5, 4]),
        (written("nearest", "the book's climb"), [1, 2, 5, 4]),
        (written("nearest", "an eager stack"), [1, 2, 5, 4, 3, 6]),
        (written("nearest", "the search never backtracks"), [1, 2, 5]),
    ],
)
def test_search_is_replayed_in_the_order_of_the_code(nearest, visited):
    assert record_search(nearest, BOOK_TREE, [3, 4.5]).visited == visited


def test_the_ball_shrinks_step_by_step():
    root, target = kdtree.build_tree(BOOK_POINTS), [3, 4.5]
    steps = searches.steps(kdsearch.nearest, root, target)
    alts = [searches.replay(kdsearch.nearest, root, target, step).alt for step in steps]
    ends = ["is 4.72.", "is 2.06.", "is 2.06.", "is 1.8.", "4 of 6 nodes; returned point 0."]
    assert [alt[-len(end) :] for alt, end in zip(alts, ends, strict=True)] == ends


def test_a_step_past_the_end_of_edited_code_shows_its_end():
    hasty = written("nearest", "the search never backtracks")
    picture = searches.replay(hasty, kdtree.build_tree(BOOK_POINTS), [3, 4.5], step=4)
    assert "returned point 1, but missed point 0" in picture.alt


def test_a_search_that_fails_is_shown_as_far_as_it_got():
    def stuck(root, target):
        while root.left:
            pass

    def falls_off(root, target):
        return root.left.left.left.point

    root = kdtree.build_tree(BOOK_POINTS)
    assert "1 of 6 nodes; it went round in circles" in searches.replay(stuck, root, [0, 0]).alt
    assert "3 of 6 nodes; it raised AttributeError" in searches.replay(falls_off, root, [0, 0]).alt


def test_a_wrong_tree_is_drawn_as_it_is():
    loses_points = written("build_tree", "points are lost")
    assert "1 node" in constructions.construction(loses_points, BOOK_POINTS).alt


def test_what_cannot_be_drawn_is_refused():
    looped = kdtree.build_tree(BOOK_POINTS)
    looped.right.right = looped
    with pytest.raises(CourseError, match="already in the tree"):
        read_tree(looped)
    with pytest.raises(CourseError, match="up to 63 nodes"):
        constructions.construction(kdtree.build_tree, np.ones((64, 2)))
    with pytest.raises(CourseError, match="two coordinates"):
        searches.replay(kdsearch.nearest, kdtree.build_tree([[1, 2, 3]]), [0, 0, 0])


def test_the_skipped_branch_is_the_first_on_the_way_to_the_missed_point():
    outcome = Outcome(traps.HIDDEN, {"answer": (7.2, 5), "after visiting": [0, 2, 5]})
    assert (outcome.returned, outcome.missed, outcome.skipped) == ([5], 3, 2)


def test_a_failure_is_small_and_its_lines_rebuild_the_very_tree(tmp_path):
    label = "only the sibling's own point is tried"
    knnlib = write_solved(tmp_path, answer("nearest", label))
    diagnosis = Judge(built_in(), knnlib).check(built_in().exercise("nearest")).diagnosis
    assert len(diagnosis.case["points"]) == 4
    assert "but missed" in diagnosis.picture().alt

    notebook = {"np": np, "tree_from": tree_from, "nearest": written("nearest", label)}
    set_up, call = diagnosis.call.splitlines()
    exec(set_up, notebook)
    rebuilt, checked = read_tree(notebook["tree"]), tree_of(diagnosis.case)
    np.testing.assert_equal(rebuilt, checked)
    assert f"Point {eval(call, notebook)[1]} is at" in diagnosis.reason


@pytest.mark.parametrize("broken", ["wrong", "unreadable"])
def test_lesson_4_costs_nothing_in_lesson_5(tmp_path, broken):
    knnlib = write_solved(tmp_path, answer("build_tree", "the axis never changes"))
    if broken == "unreadable":
        (knnlib / "kdtree.py").write_text("def (")
    judge = Judge(built_in(), knnlib)
    assert all(judge.score(exercise) == exercise.points for exercise in built_in().select("5"))


@pytest.mark.parametrize("exercise", TREE_EXERCISES, ids=lambda exercise: exercise.name)
def test_nonsense_is_judged_wrong_without_a_crash(exercise):
    case = next(iter(exercise.parts[0].cases(np.random.default_rng(0))))
    scraps = [
        None,
        "ab",
        np.nan,
        10**9,
        [[1], [2, 3]],
        (None, None),
        ([9], 0, "x"),
        np.ones((3, 3)),
    ]
    scraps += [(np.nan, 0), ([np.inf] * 2, [0, 0]), {1: 2}]
    values = [
        *scraps,
        *({"answer": scrap, "after visiting": scrap} for scrap in scraps),
        *({"nodes with index": scrap} for scrap in scraps),
        *({"root": {"point": scrap, "index": 0, "axis": 0}} for scrap in scraps),
        *({"root": {"point": [1, 8], "index": scrap, "axis": scrap}} for scrap in scraps),
        *({0: scrap, 1: scrap} for scrap in scraps),
    ]
    for value in values:
        with pytest.raises(Wrong):
            exercise.verify(case, value)
        exercise.draw(case, value)
