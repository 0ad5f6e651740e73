"""Grades as a table, plain or for an LMS. Where there is no grade, none is written: never 0."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field, replace
from pathlib import Path

from knncourse.classroom.columns import find_column
from knncourse.classroom.folder import ClassFolder
from knncourse.classroom.grade_sheet import Sheet, read_sheets
from knncourse.classroom.lms import SYSTEMS
from knncourse.classroom.lms.system import Address, Column, Rows, System
from knncourse.classroom.recipients import audience
from knncourse.classroom.words import printable, tally
from knncourse.errors import CourseError
from knncourse.judge import Lesson
from knncourse.storage import atomic_write
from knncourse.tables import Table, as_csv


@dataclass(frozen=True)
class Options:
    unmarked_as_zero: bool = False
    worksheet: Path | None = None
    column: str | None = None
    out_of: float | None = None


@dataclass
class _Filled:
    """One assignment's column."""

    column: Column
    table: Table | None
    grades: dict[Address, float] = field(default_factory=dict)
    remarks: list[str] = field(default_factory=list)
    by_hand: list[str] = field(default_factory=list)


def export(
    folder: ClassFolder, lessons: list[Lesson], kind: str, file: Path, options: Options
) -> bool:
    """Whether every grade found its place."""
    system = SYSTEMS.get(kind)
    _refuse_what_does_not_apply(system, lessons, file, options)
    sheets = read_sheets(folder, lessons)
    filled = [_fill(folder, sheet, system, options) for sheet in sheets] if system else []
    files = _files(system, filled, sheets, file) if system else {file: _plain(sheets, options)}
    for each in filled:
        for remark in (*each.remarks, *(f"Enter by hand: {line}." for line in each.by_hand)):
            print(printable(remark))
    has_grades = any(each.grades for each in filled)
    steps = system.import_steps if system and has_grades else "It holds no grade yet."
    for path, rows in files.items():
        atomic_write(path, as_csv(rows))
        print(f"Wrote {path}" + (f". {steps}" if system else ""))
    for line in _marks_for_earlier_work(sheets, options):
        print(printable(line))
    standings = (each for sheet in sheets for each in sheet.standings)
    none = (each for each in standings if each.total(options.unmarked_as_zero) is None)
    if blank := Counter(str(each.status) for each in none):
        print(f"Left {'as they are' if system else 'blank'}, not zero{tally(blank)}.")
    return not any(each.by_hand for each in filled)


def _marks_for_earlier_work(sheets: list[Sheet], options: Options) -> list[str]:
    return [
        f"{each.student.id}, {sheet.lesson.name}: your mark by hand for {name} was kept, though "
        "the work has changed since."
        for sheet in sheets
        for each in sheet.standings
        for name, item in each.items.items()
        if item.is_for_earlier_work and each.total(options.unmarked_as_zero) is not None
    ]


def _refuse_what_does_not_apply(
    system: System | None, lessons: list[Lesson], file: Path, options: Options
) -> None:
    per_column = {"--column": options.column, "--out-of": options.out_of}
    for name, value in (per_column | {"--worksheet": options.worksheet}).items():
        if value is not None and not system:
            raise CourseError(f"{name} applies only to an LMS. Name yours with --format.")
        if value is not None and name in per_column and len(lessons) > 1:
            raise CourseError(f"{name} is about one assignment. Say which.")
    if system and system.has_one_column and len(lessons) > 1:
        raise CourseError(f"{system.title} takes one assignment at a time. Say which.")
    if options.out_of is not None and not 0 < options.out_of < 1e6:
        raise CourseError("--out-of must be more than 0.")
    if file.suffix.lower() in (".xlsx", ".xls"):
        raise CourseError(f"Grades are written as CSV. Call the file {file.stem}.csv.")


def _plain(sheets: list[Sheet], options: Options) -> Rows:
    names = [name for sheet in sheets for name in sheet.points]
    header = ["assignment", "student_id", "name", "email", "status", "score", "max_score"]
    rows: Rows = [[*header, "late_penalty", "submitted_utc", *names]]
    for sheet in sheets:
        for each in sheet.standings:
            who = [each.student.roster_id or each.student.id, each.student.name, each.student.email]
            grade = [str(each.status), each.total(options.unmarked_as_zero), _points(sheet)]
            time = each.lateness.time
            late = [each.penalty if each.marks else None, time and time.replace(tzinfo=None)]
            rows.append([sheet.lesson.name, *who, *grade, *late, *map(each.marks.get, names)])
    return rows


def _fill(folder: ClassFolder, sheet: Sheet, system: System, options: Options) -> _Filled:
    people, points = audience(folder, sheet, system, options.worksheet), _points(sheet)
    came_from_it = any(recipient.origin for _, recipient in people.recipients)
    column = find_column(
        sheet.lesson, system, people.table, came_from_it, options.column, options.out_of
    )
    most = float(column.points or points)
    filled = _Filled(replace(column, points=most), people.table)
    filled.remarks.append(_destination(sheet, system, column))
    scale = most / points if points else 1
    claims: dict[Address, dict[str, float]] = defaultdict(dict)
    for standing, recipient in people.recipients:
        if (total := standing.total(options.unmarked_as_zero)) is None:
            continue
        student, grade = standing.student, round(float(total) * scale, 2)
        who = f"{student.id} ({student.name})" if student.name else student.id
        if system.skips_extra_credit and grade > most:
            filled.remarks.append(f"{who} has {grade:g}, but {system.title} takes only {most:g}.")
            grade = most
        if not (addresses := system.addresses(recipient, people.listed)):
            filled.by_hand.append(f"{grade:g} for {who}, whose row in {system.title} is not known")
        for address in addresses:
            claims[address][who] = grade
    if filled.by_hand and not claims:
        raise CourseError(f"None of the grades can be matched to a student. {system.matching_help}")
    for address, grades in claims.items():
        if len(set(grades.values())) == 1:
            filled.grades[address] = next(iter(grades.values()))
        else:
            rivals = " or ".join(f"{grade:g} for {who}" for who, grade in grades.items())
            filled.by_hand.append(f"{rivals}, who are one student in {system.title}")
    return filled


def _destination(sheet: Sheet, system: System, column: Column) -> str:
    goes, points = f"{sheet.lesson.name} goes into {column.title!r}", _points(sheet)
    if not column.points:
        return (
            f"{goes}, out of {points:g}. If {system.title} has it out of another number, "
            "give its table of grades as --worksheet FILE."
        )
    scaled = f", scaled from {points:g} points to {column.points:g}"
    return f"{goes}{scaled if column.points != points else ''}."


def _files(
    system: System, filled: list[_Filled], sheets: list[Sheet], file: Path
) -> dict[Path, Rows]:
    """One file, unless that would need an empty cell, which can erase a grade."""

    def rows(parts: list[_Filled]) -> Rows:
        grades = {address: [each.grades[address] for each in parts] for address in parts[0].grades}
        return system.grade_rows([each.column for each in parts], grades, parts[0].table)

    if all(each.grades.keys() == filled[0].grades.keys() for each in filled):
        return {file: rows(filled)}
    return {
        file.with_stem(f"{file.stem}-{sheet.lesson.name}"): rows([each])
        for sheet, each in zip(sheets, filled, strict=True)
    }


def _points(sheet: Sheet) -> float:
    return float(sum(sheet.points.values()))
