"""What the instructor's commands do and say."""

from collections import Counter
from pathlib import Path
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from knncourse.classroom import exporting
from knncourse.classroom.collecting import run as collecting
from knncourse.classroom.demo import make_sample_class
from knncourse.classroom.folder import ClassFolder
from knncourse.classroom.grading import run as grading
from knncourse.classroom.grading import sandbox
from knncourse.classroom.grading.submission import Submission
from knncourse.classroom.reporting import write_report
from knncourse.classroom.roster import read_roster
from knncourse.classroom.standing import Standing, read_sheets
from knncourse.classroom.tables import write_csv
from knncourse.errors import CourseError
from knncourse.judge.model import Lesson


def collect(
    folder: ClassFolder, lesson: Lesson, path: Path, roster: Path | None, timezone: str | None
) -> bool:
    try:
        zone = ZoneInfo(timezone) if timezone else None
    except (ZoneInfoNotFoundError, ValueError):
        raise CourseError(
            f"{timezone!r} is not a time zone. Write it as in Europe/Paris."
        ) from None
    outcome = collecting.collect(
        folder, lesson, path, read_roster(roster) if roster else None, zone
    )
    kinds = _tally(Counter(outcome.placed.values()))
    print(f"Collected {len(outcome.placed)} for {lesson.name}{kinds}.")
    if replaced := [student for student, how in outcome.placed.items() if how == "replaced"]:
        print(f"Replaced, with the earlier version kept in superseded/: {', '.join(replaced)}.")
    if outcome.timed_by:
        print(f"Where their times came from{_tally(Counter(outcome.timed_by.values()))}.")
    for name, reason in outcome.unplaced.items():
        print(_printable(f"Not placed: {name}: {reason}."))
    return bool(outcome.placed) and not outcome.unplaced


def grade(
    folder: ClassFolder,
    lessons: list[Lesson],
    confined: bool,
    force: bool = False,
    jobs: int | None = None,
) -> bool:
    submissions = [
        Submission(folder, lesson.name, student)
        for lesson in lessons
        for student in folder.students_who_submitted(lesson)
    ]
    if not submissions:
        raise CourseError("There is nothing to grade in submitted/. Collect some work first.")
    if confined:
        sandbox.require_confinement(folder, "--no-sandbox")
    failed = []
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=Console(stderr=True), refresh_per_second=2) as progress:
        graded = grading.grade(folder, submissions, confined, force, jobs)
        for submission, assessment in progress.track(
            graded, len(submissions), description="Grading"
        ):
            if assessment.error:
                failed.append(f"{submission.student}, {submission.assignment}: {assessment.error}")
    print(
        f"Graded {len(submissions) - len(failed)} of {len(submissions)}. Feedback is in feedback/."
    )
    for line in sorted(failed):
        print(_printable(f"Not graded: {line}."))
    print("`knncourse class report` lists any that need a look.")
    return not failed


def report(folder: ClassFolder, lessons: list[Lesson], file: Path) -> None:
    write_report(folder, read_sheets(folder, lessons), file)
    print(f"Wrote {file}")


def export(
    folder: ClassFolder,
    lessons: list[Lesson],
    kind: str,
    file: Path,
    unmarked_as_zero: bool,
    worksheet: Path | None,
    heading: str,
) -> None:
    def total(standing: Standing) -> float | None:
        return standing.total(unmarked_as_zero)

    sheets = read_sheets(folder, lessons)
    if kind != "moodle":
        rows = (exporting.canvas if kind == "canvas" else exporting.plain)(sheets, total)
    elif len(sheets) == 1:
        rows, remarks = exporting.moodle(sheets[0], total, worksheet, heading)
        for remark in remarks:
            print(_printable(remark))
    else:
        raise CourseError("Moodle takes one assignment at a time. Say which.")
    write_csv(file, rows)
    print(f"Wrote {file}")
    blank = Counter(
        str(each.status) for sheet in sheets for each in sheet.standings if total(each) is None
    )
    if blank:
        print(f"Left blank, not zero{_tally(blank)}.")


def demo(root: Path, size: int) -> None:
    folder = make_sample_class(root, size)
    lessons = folder.assignments()
    # The sample's code is the course's own, so it is safe to run where it cannot be confined.
    grade(folder, lessons, confined=sandbox.obstacle(folder) is None)
    report(folder, lessons, root / "report.html")


def _tally(counts: Counter[str]) -> str:
    return ": " + ", ".join(f"{count} {label}" for label, count in counts.items()) if counts else ""


def _printable(text: str) -> str:
    """A file name can hold the codes that drive a terminal."""
    return "".join(character if character.isprintable() else "?" for character in text)
