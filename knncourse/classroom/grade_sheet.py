"""Where each student stands on an assignment. Every page and every export shows this.

Nothing here writes: penalties are worked out from the due dates and the marks as they are now.
"""

from collections.abc import Collection
from dataclasses import dataclass, field
from enum import StrEnum

from nbgrader.api import Gradebook, SubmittedNotebook

from knncourse import cells
from knncourse.classroom.assessments.record import Assessment
from knncourse.classroom.assessments.submission import Submission
from knncourse.classroom.deadlines import Lateness, read_deadline
from knncourse.classroom.folder import ClassFolder
from knncourse.classroom.gradebook import everyone, graded_notebooks, open_gradebook
from knncourse.classroom.origin import Origin
from knncourse.classroom.rubrics.ticks import Ticks, read_ticks
from knncourse.classroom.students import Student
from knncourse.errors import CourseError
from knncourse.judge.model import Lesson
from knncourse.storage import read_json


class Status(StrEnum):
    GRADED = "graded"
    TO_MARK = "written answers to mark"
    NOT_GRADED = "not graded"
    NOT_PLACED = "handed in, but not collected"
    MISSING = "no submission"


@dataclass(frozen=True)
class Item:
    """How one exercise or question was marked."""

    points: float
    auto: float | None = None
    by_hand: float | None = None
    extra: float = 0.0
    is_for_earlier_work: bool = False
    """Whether the work has changed since it was marked by hand."""
    comment: str = ""
    ticks: Ticks = field(default_factory=dict)

    @property
    def mark(self) -> float | None:
        given = self.auto if self.by_hand is None else self.by_hand
        return None if given is None else given + self.extra


@dataclass
class Standing:
    student: Student
    lateness: Lateness = field(default_factory=Lateness)
    status: Status = Status.MISSING
    items: dict[str, Item] = field(default_factory=dict)
    """Empty unless the work that is in `submitted/` has been graded."""
    assessment: Assessment = field(default_factory=Assessment)
    origin: Origin | None = None
    obstacle: str = ""
    """Why work that was handed in has no grade, unless it only waits for a marker."""
    refusal: str = ""
    """Why an upload of theirs could not be collected."""

    @property
    def marks(self) -> dict[str, float | None]:
        return {name: item.mark for name, item in self.items.items()}

    @property
    def score(self) -> float:
        """The marks so far, before any penalty."""
        return round(sum(item.mark or 0.0 for item in self.items.values()), 6)

    @property
    def penalty(self) -> float:
        return round(self.lateness.penalty(self.score), 2) if self.items else 0.0

    def total(self, unmarked_as_zero: bool = False) -> float | None:
        """None unless there is a grade to give: only a grade may look like one."""
        if self.status == Status.GRADED or (unmarked_as_zero and self.status == Status.TO_MARK):
            return max(0.0, round(self.score - self.penalty, 6))
        return None


@dataclass(frozen=True)
class Sheet:
    """The whole class on one assignment."""

    lesson: Lesson
    points: dict[str, float]
    standings: list[Standing]
    unplaced: dict[str, str]
    """Uploads that were not placed and belong to no known student, with the reason."""


def read_sheets(folder: ClassFolder, lessons: list[Lesson]) -> list[Sheet]:
    if not lessons:
        raise CourseError("Nothing has been collected yet.")
    with open_gradebook(folder) as gradebook:
        return [read_sheet(folder, gradebook, lesson) for lesson in lessons]


def read_sheet(
    folder: ClassFolder, gradebook: Gradebook, lesson: Lesson, only: Collection[str] | None = None
) -> Sheet:
    """With `only`, it has the standings of just those students."""
    points = cells.points(cells.parse(folder.master(lesson).read_bytes()))
    students = everyone(folder, gradebook, lesson)
    notebooks = graded_notebooks(gradebook, lesson, only)
    deadline = read_deadline(folder, gradebook, lesson)
    unplaced = read_json(folder.unplaced(lesson))
    refused = {entry["student"]: entry["why"] for entry in unplaced.values()}

    standings = []
    for id_ in sorted(students if only is None else students.keys() & set(only)):
        standings.append(standing := Standing(students[id_], deadline.of(id_)))
        submission = Submission(folder, lesson.name, id_)
        if submission.submitted.is_dir():
            standing.origin = Origin.load(submission.submitted)
            _fill_in(standing, submission, notebooks.get(id_), points)
        is_placed_by_hand = standing.status != Status.MISSING and not standing.origin
        if id_ in refused and not is_placed_by_hand:
            standing.refusal = refused[id_]
            standing.status = standing.status if standing.origin else Status.NOT_PLACED
    strays = {
        name: entry["why"] for name, entry in unplaced.items() if entry["student"] not in students
    }
    return Sheet(lesson, points, standings, strays)


def _fill_in(
    standing: Standing,
    submission: Submission,
    notebook: SubmittedNotebook | None,
    points: dict[str, float],
) -> None:
    standing.status = Status.NOT_GRADED
    # There is no assessment if nbgrader ran the notebook in a kernel, which leaves that notebook.
    assessment = submission.assessment()
    if not notebook or not (assessment or submission.notebook.exists()):
        standing.obstacle = "It has not been graded yet."
        return
    if assessment and not submission.is_the_work_of(assessment):
        standing.obstacle = "The work or the assignment has changed since it was graded."
        return

    standing.assessment = assessment or Assessment(terms=submission.terms)
    changed = [n for n, now in submission.terms.items() if standing.assessment.terms.get(n) != now]
    comments = {comment.name: comment.manual_comment or "" for comment in notebook.comments}
    standing.items = {name: Item(worth) for name, worth in points.items()}
    for grade in (grade for grade in notebook.grades if grade.name in points):
        standing.items[grade.name] = Item(
            points[grade.name],
            auto=None if grade.name in changed else grade.auto_score,
            by_hand=grade.manual_score,
            extra=grade.extra_credit or 0.0,
            is_for_earlier_work=grade.manual_score is not None and grade.needs_manual_grade,
            comment=comments.get(grade.name, ""),
            ticks=read_ticks(submission.folder, submission.lesson, submission.student, grade),
        )

    unmarked = {name for name, mark in standing.marks.items() if mark is None}
    questions = {n for n, cell in cells.graded_cells(submission.master) if cells.is_question(cell)}
    if unmarked - questions and standing.assessment.error:
        standing.obstacle = f"The code was not graded: {standing.assessment.error}."
    elif stale := [f"`{name}`" for name in changed if name in unmarked]:
        standing.obstacle = f"It was graded before a change to {', '.join(stale)}."
    elif unmarked - questions:
        standing.obstacle = "The code was not graded: grading did not finish."
    else:
        items = [item for name, item in standing.items.items() if name in questions and item.points]
        is_to_mark = unmarked or any(item.is_for_earlier_work for item in items)
        standing.status = Status.TO_MARK if is_to_mark else Status.GRADED
