"""The class report: who needs a look, what to teach again, and how each student did."""

import os
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from statistics import mean, median
from typing import Any
from urllib.parse import quote

from knncourse import __version__
from knncourse.classroom.assessments.submission import Submission
from knncourse.classroom.folder import ClassFolder
from knncourse.classroom.grade_sheet import Item, Sheet, Standing, Status, read_sheets
from knncourse.classroom.likeness.findings import find_likenesses
from knncourse.classroom.pages.feedback import is_up_to_date
from knncourse.classroom.report.flags import open_flags
from knncourse.classroom.times import duration
from knncourse.feedback.html import templates
from knncourse.judge import Lesson
from knncourse.judge.common_mistakes import COMMON_MISTAKES
from knncourse.storage import atomic_write


@dataclass
class _Mistake:
    """One thing to teach again, however many exercises it cost."""

    name: str
    advice: str
    exercises: dict[str, None] = field(default_factory=dict)
    students: dict[str, Standing] = field(default_factory=dict)


def write_report(folder: ClassFolder, lessons: list[Lesson], file: Path) -> None:
    template = templates("knncourse.classroom").get_template("report.html")
    assignments = [_summary(folder, sheet, file) for sheet in read_sheets(folder, lessons)]
    page = template.render(
        course=folder.root.name, assignments=assignments, share=_share, duration=duration
    )
    atomic_write(file, page)


def _summary(folder: ClassFolder, sheet: Sheet, file: Path) -> dict[str, Any]:
    counts = Counter(each.status for each in sheet.standings)
    totals = [total for each in sheet.standings if (total := each.total(True)) is not None]
    ranked = sorted(sheet.standings, key=_weakest_first)
    flagged = defaultdict(list)
    for standing in ranked:
        for flag in open_flags(folder, sheet.lesson, standing):
            flagged[flag].append(standing)
    graded = [(Submission(folder, sheet.lesson.name, s.student.id), s) for s in ranked if s.items]
    # A page that disagrees with this one is not linked.
    pages = {work.student: work.page for work, s in graded if is_up_to_date(work.page, s)}
    return {
        "sheet": sheet,
        "counts": [(status, counts[status]) for status in Status if counts[status]],
        "median": median(totals) if totals else None,
        "is_unfinished": bool(counts[Status.TO_MARK]),
        "notices": [*_notices(graded, len(graded) - len(pages))],
        "flagged": flagged,
        "scores": [_scores(sheet, name) for name in sheet.points],
        "mistakes": _mistakes(sheet),
        "likenesses": find_likenesses(folder, sheet.lesson),
        "ranked": ranked,
        "links": {student: _link(page, file) for student, page in pages.items()},
    }


def _weakest_first(standing: Standing) -> tuple[float, float]:
    """By the share of what has been marked, so that waiting for a marker makes no one weak."""
    points = sum(item.points for item in standing.items.values() if item.mark is not None)
    if not points or (total := standing.total(unmarked_as_zero=True)) is None:
        return -1, 0
    return total / points, total


def _notices(graded: list[tuple[Submission, Standing]], stale_pages: int) -> Iterator[str]:
    judged = [(work, each.assessment) for work, each in graded if each.assessment.fingerprint]
    if older := sum(not work.has_the_grader_of(assessment) for work, assessment in judged):
        yield (
            f"The checks or their libraries have changed since {older} of these were graded. "
            "Their marks stand until `knncourse class grade` judges them again."
        )
    made_with = (
        each.origin.version for _, each in graded if each.origin and each.assessment.grader
    )
    for version, count in Counter(made_with).items():
        if version not in (None, __version__):
            yield (
                f"{count} of these were made with knncourse {version}, so the checks that those "
                "students saw may differ from the ones that graded them."
            )
    if stale_pages:
        yield (
            f"Marks or dates were changed outside knncourse, so {stale_pages} of the feedback "
            "pages are out of date, and are not linked. `knncourse class return` rewrites them."
        )


def _link(page: Path, report: Path) -> str:
    if page.anchor != report.resolve().anchor:  # On Windows, another drive.
        return page.as_uri()
    return quote(Path(os.path.relpath(page, report.resolve().parent)).as_posix())


def _share(item: Item) -> str:
    if item.mark is None:
        return "unmarked"
    return "full" if item.mark >= item.points else "some" if item.mark else "none"


def _scores(sheet: Sheet, name: str) -> dict[str, Any]:
    items = [each.items[name] for each in sheet.standings if each.items]
    marks = [item.mark for item in items if item.mark is not None]
    shares = Counter(map(_share, items))
    return {
        "name": name,
        "points": sheet.points[name],
        "mean": mean(marks) if len(marks) > shares["unmarked"] else None,
        "shares": {kind: shares[kind] for kind in ("full", "some", "none", "unmarked")},
    }


def _mistakes(sheet: Sheet) -> list[_Mistake]:
    """The commonest first."""
    found: dict[str, _Mistake] = {}
    for exercise in sheet.lesson.exercises:
        advice = {each.name: each.advice for each in (*COMMON_MISTAKES, *exercise.mistakes)}
        for standing in sheet.standings:
            check = standing.assessment.checks.get(exercise.name)
            for name in check.mistakes if check else ():
                mistake = found.setdefault(name, _Mistake(name, advice.get(name, "")))
                mistake.exercises[exercise.name] = None
                mistake.students[standing.student.id] = standing
    return sorted(found.values(), key=lambda mistake: -len(mistake.students))
