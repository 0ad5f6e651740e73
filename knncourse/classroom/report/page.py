"""The class report: how the class did, what to teach again, and who needs a look."""

from collections import Counter
from pathlib import Path
from statistics import mean
from typing import Any

from knncourse.classroom.folder import ClassFolder
from knncourse.classroom.grade_sheet import Sheet, Status, read_sheets
from knncourse.feedback.html import templates
from knncourse.judge import Lesson
from knncourse.judge.common_mistakes import COMMON_MISTAKES
from knncourse.storage import atomic_write

SHOWN_MISTAKES = 10


def write_report(folder: ClassFolder, lessons: list[Lesson], file: Path) -> None:
    template = templates("knncourse.classroom").get_template("report.html")
    assignments = [_summary(sheet) for sheet in read_sheets(folder, lessons)]
    atomic_write(file, template.render(course=folder.root.name, assignments=assignments))


def _summary(sheet: Sheet) -> dict[str, Any]:
    standings = sheet.standings
    counts = Counter(each.status for each in standings)
    mistakes = Counter(item for each in standings for item in each.assessment.mistakes.items())
    advice = {
        (exercise.name, mistake.name): mistake.advice
        for exercise in sheet.lesson.exercises
        for mistake in (*COMMON_MISTAKES, *exercise.mistakes)
    }
    return {
        "sheet": sheet,
        "counts": [(status, counts[status]) for status in Status if counts[status]],
        "scores": [_scores(sheet, name) for name in sheet.points],
        "mistakes": [
            (exercise, mistake, count, advice.get((exercise, mistake), ""))
            for (exercise, mistake), count in mistakes.most_common(SHOWN_MISTAKES)
        ],
        "flagged": [each for each in standings if each.flags],
        "verbatim": [each for each in standings if each.assessment.is_verbatim],
    }


def _scores(sheet: Sheet, name: str) -> dict[str, Any]:
    points = sheet.points[name]
    marks = [mark for each in sheet.standings if (mark := each.marks.get(name)) is not None]
    full = sum(mark >= points for mark in marks)
    none = sum(mark == 0 < points for mark in marks)
    waiting = sum(each.marks.get(name, 0) is None for each in sheet.standings)
    return {
        "name": name,
        "points": points,
        "mean": mean(marks) if len(marks) > waiting else None,
        "shares": {
            "full": full,
            "some": len(marks) - full - none,
            "none": none,
            "unmarked": waiting,
        },
    }
