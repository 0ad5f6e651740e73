"""Grades as a table for an LMS. Where there is no grade, the cell is empty: never 0."""

from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any

from knncourse.classroom.folder import ClassFolder
from knncourse.classroom.grade_sheet import Sheet, Standing, read_sheets
from knncourse.classroom.roster import comparable
from knncourse.classroom.tables import read_csv, write_csv
from knncourse.classroom.words import printable, tally
from knncourse.errors import CourseError
from knncourse.judge import Lesson

Rows = list[list[Any]]


Total = Callable[[Standing], float | None]


def plain(sheets: list[Sheet], total: Total) -> Rows:
    names = [name for sheet in sheets for name in sheet.points]
    header = ["assignment", "student_id", "name", "email", "status", "score", "max_score"]
    rows: Rows = [[*header, "late_penalty", "submitted_utc", *names]]
    for sheet in sheets:
        for each in sheet.standings:
            who = [each.student.roster_id or each.student.id, each.student.name, each.student.email]
            grade = [str(each.status), total(each), float(sum(sheet.points.values()))]
            late = [
                each.penalty if each.marks else None,
                each.lateness.time and each.lateness.time.replace(tzinfo=None),
            ]
            rows.append([sheet.lesson.name, *who, *grade, *late, *map(each.marks.get, names)])
    return rows


def canvas(sheets: list[Sheet], total: Total) -> Rows:
    rows: Rows = [
        [
            "Student",
            "ID",
            "SIS User ID",
            "SIS Login ID",
            "Section",
            *(sheet.lesson.name for sheet in sheets),
        ],
        [
            "Points Possible",
            "",
            "",
            "",
            "",
            *(float(sum(sheet.points.values())) for sheet in sheets),
        ],
    ]
    grades = [{each.student.id: total(each) for each in sheet.standings} for sheet in sheets]
    students = {each.student.id: each.student for sheet in sheets for each in sheet.standings}
    owners: dict[str, str] = {}
    for id_, student in students.items():
        canvas_id = student.lms_id or id_
        if not canvas_id.isdigit():
            raise CourseError(
                f"Canvas needs each student's number, and {id_} has none. "
                "Give it in roster.csv, in a column headed lms_id."
            )
        if (other := owners.setdefault(canvas_id, id_)) != id_:
            raise CourseError(f"{other} and {id_} have the same Canvas number, {canvas_id}.")
        rows.append(
            [student.name or id_, canvas_id, "", "", student.section, *(g.get(id_) for g in grades)]
        )
    return rows


def moodle(
    sheet: Sheet, total: Total, worksheet: Path | None, heading: str
) -> tuple[Rows, list[str]]:
    """Fill in Moodle's worksheet, or write its required columns. Also returns what to tell."""
    by_number = {
        each.origin.key: each
        for each in sheet.standings
        if each.origin and each.origin.lms == "moodle"
    }
    if worksheet:
        header, *body = read_csv(worksheet) or [[]]
    elif by_number:
        header = ["Identifier", "Full name", "Grade", "Last modified (grade)"]
        body = [
            [f"Participant {key}", each.student.name, "", "-"] for key, each in by_number.items()
        ]
    else:
        raise CourseError("Nothing was collected from Moodle, so give its worksheet: --worksheet.")
    if heading not in header:
        raise CourseError(f"The worksheet has no column {heading!r}. Name the one with --column.")
    numbers = ["".join(filter(str.isdigit, row[0])) for row in body]
    if absent := sorted(by_number.keys() - set(numbers)):
        raise CourseError(f"{worksheet} has no participant {absent[0]}. Is it for this assignment?")

    rows: Rows = [header, *([*row, *[""] * (len(header) - len(row))] for row in body)]
    for row in rows[1:]:  # The worksheet may hold grades from an earlier export.
        row[header.index(heading)] = None
    points = float(sum(sheet.points.values()))
    maximum = _maximum_grade(header, body, heading)
    scale = maximum / points if maximum and points else 1
    remarks = (
        [f"Scaled from {points:g} points to Moodle's maximum, {maximum:g}."] if scale != 1 else []
    )
    if not maximum:
        remarks.append(f"Grades are out of {points:g}. Make that the maximum grade in Moodle.")
    for standing in sheet.standings:
        if (score := total(standing)) is None:
            continue
        if standing.origin and standing.origin.lms == "moodle":
            places = [numbers.index(standing.origin.key)]
        else:  # Work that was placed by hand.
            email = comparable(standing.student.email)
            places = [n for n, row in enumerate(body) if email and email in map(comparable, row)]
        if len(places) == 1:
            rows[1 + places[0]][header.index(heading)] = score * scale
        else:
            grade = f"{standing.student.id}, {round(score * scale, 2):g}"
            remarks.append(f"Enter by hand, as Moodle's number is unknown: {grade}")
    return rows, remarks


def _maximum_grade(header: list[str], body: list[list[str]], heading: str) -> float | None:
    """Moodle puts it just after the grade, under a heading in its own language."""
    english = [n for n, title in enumerate(header) if title.lower() == "maximum grade"]
    columns = english if heading == "Grade" else [header.index(heading) + 1]
    try:
        (maximum,) = {float(row[columns[0]].replace(",", ".")) for row in body}
    except (IndexError, ValueError):
        return None
    return maximum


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
        rows = (canvas if kind == "canvas" else plain)(sheets, total)
    elif len(sheets) == 1:
        rows, remarks = moodle(sheets[0], total, worksheet, heading)
        for remark in remarks:
            print(printable(remark))
    else:
        raise CourseError("Moodle takes one assignment at a time. Say which.")
    write_csv(file, rows)
    print(f"Wrote {file}")
    blank = Counter(
        str(each.status) for sheet in sheets for each in sheet.standings if total(each) is None
    )
    if blank:
        print(f"Left blank, not zero{tally(blank)}.")
