"""Where each student stands on an assignment. The report and the export both read this."""

from dataclasses import dataclass, field
from datetime import UTC, datetime
from enum import StrEnum
from typing import Any

from nbgrader.api import Gradebook, MissingEntry, SubmittedAssignment

from knncourse import __version__, cells
from knncourse.classroom.folder import ORIGIN_FILE, ClassFolder
from knncourse.classroom.gradebook import everyone, open_gradebook
from knncourse.classroom.grading.lateness import settle_lateness
from knncourse.classroom.grading.submission import Assessment, Submission
from knncourse.classroom.roster import Student
from knncourse.errors import CourseError
from knncourse.judge.model import Lesson
from knncourse.storage import read_json


class Status(StrEnum):
    GRADED = "graded"
    TO_MARK = "written answers to mark"
    NOT_GRADED = "not graded"
    NOT_PLACED = "handed in, but not collected"
    MISSING = "no submission"


@dataclass
class Standing:
    student: Student
    status: Status = Status.MISSING
    marks: dict[str, float | None] = field(default_factory=dict)
    penalty: float = 0.0
    time: datetime | None = None
    hours_late: float = 0.0
    assessment: Assessment = field(default_factory=Assessment)
    origin: dict[str, Any] = field(default_factory=dict)
    flags: list[str] = field(default_factory=list)

    def total(self, unmarked_as_zero: bool = False) -> float | None:
        """None unless there is a grade to give: only a grade may look like one."""
        if self.status == Status.GRADED or (unmarked_as_zero and self.status == Status.TO_MARK):
            return max(0.0, sum(mark or 0 for mark in self.marks.values()) - self.penalty)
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
        return [_read_sheet(folder, gradebook, lesson) for lesson in lessons]


def _read_sheet(folder: ClassFolder, gradebook: Gradebook, lesson: Lesson) -> Sheet:
    submitted = set(folder.students_who_submitted(lesson))
    students = everyone(folder, gradebook, lesson)
    unplaced = read_json(folder.unplaced(lesson))
    refused = {entry["student"]: entry["why"] for entry in unplaced.values()}

    master = cells.parse(folder.master(lesson).read_bytes())
    questions = {name for name, cell in cells.graded_cells(master) if cells.is_question(cell)}
    found = []
    for id_ in sorted(students):
        found.append(standing := Standing(students[id_]))
        if id_ in submitted:
            _fill_in(standing, Submission(folder, lesson.name, id_), gradebook, questions)
        is_placed_by_hand = id_ in submitted and not standing.origin
        if id_ in refused and not is_placed_by_hand:
            standing.flags.append(f"An upload could not be collected: {refused[id_]}.")
            standing.status = standing.status if id_ in submitted else Status.NOT_PLACED
    strays = {
        name: entry["why"] for name, entry in unplaced.items() if entry["student"] not in students
    }
    return Sheet(lesson, cells.points(master), found, strays)


def _fill_in(
    standing: Standing, submission: Submission, gradebook: Gradebook, questions: set[str]
) -> None:
    standing.status = Status.NOT_GRADED
    standing.origin = read_json(submission.submitted / ORIGIN_FILE)
    try:
        notebook = gradebook.find_submission_notebook(
            submission.assignment, submission.assignment, submission.student
        )
    except MissingEntry:
        standing.flags.append("It has not been graded yet.")
        return
    assessment = Assessment.load(submission.autograded)
    if assessment and not assessment.error and not submission.is_current(assessment):
        standing.flags.append("The work or the assignment has changed since it was graded.")
        return

    standing.assessment = assessment or Assessment()
    standing.flags += [*standing.assessment.flags, *standing.origin.get("notes", ())]
    settle_lateness(gradebook, submission, notebook)
    standing.time = notebook.assignment.timestamp
    standing.hours_late = notebook.assignment.total_seconds_late / 3600
    standing.penalty = notebook.late_submission_penalty or 0.0
    for grade in notebook.grades:
        is_marked = grade.auto_score is not None or grade.manual_score is not None
        standing.marks[grade.name] = grade.score if is_marked else None
        if grade.manual_score is not None and grade.needs_manual_grade:
            standing.flags.append(
                f"The manual mark for `{grade.name}` may be for an earlier version."
            )
        if (grade.manual_score or 0) > grade.max_score:
            standing.flags.append(
                f"The manual mark for `{grade.name}` is more than it is now worth."
            )

    unmarked = {name for name, mark in standing.marks.items() if mark is None}
    if unmarked - questions:
        standing.flags.append(
            f"The code was not graded: {standing.assessment.error or 'grading did not finish'}."
        )
    else:
        standing.status = Status.TO_MARK if unmarked else Status.GRADED
    standing.flags += _doubts_about_origin(standing, notebook.assignment)
    if standing.hours_late:
        standing.flags += _versions_on_time(submission, notebook.assignment.duedate)[-1:]


def _versions_on_time(submission: Submission, due: datetime) -> list[str]:
    folder = submission.folder
    return [
        f"It is late, and replaced `{version.relative_to(folder.root).as_posix()}`, which was not."
        for version, origin in folder.shelved(submission.student, submission.lesson).items()
        if origin.get("time") and datetime.fromisoformat(origin["time"]) <= due.replace(tzinfo=UTC)
    ]


def _doubts_about_origin(standing: Standing, entry: SubmittedAssignment) -> list[str]:
    doubts = []
    late, version = standing.origin.get("late"), standing.origin.get("version")
    if late is not None and late != bool(standing.hours_late) and not entry.extension:
        doubts.append(
            f"Canvas says that it was {'late' if late else 'on time'}, but the gradebook does not."
        )
    elif late is None and entry.duedate and not standing.time:
        doubts.append("Nothing says when it was handed in, so it counts as on time.")
    if version not in (None, __version__):
        doubts.append(f"It was made with knncourse {version}, and graded with {__version__}.")
    return doubts
