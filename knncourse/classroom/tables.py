"""CSV files, as spreadsheets write them and as they are safe to open in one."""

import csv
import io
from collections.abc import Iterable, Sequence
from pathlib import Path

from knncourse.errors import CourseError
from knncourse.storage import atomic_write


def read_csv(file: Path) -> list[list[str]]:
    """The rows that are not empty, with their cells trimmed."""
    try:
        text = file.read_text(encoding="utf-8-sig")
    except UnicodeError:
        raise CourseError(f'{file} is not UTF-8 text. Save it as "CSV UTF-8".') from None
    delimiter = max(
        ",;\t", key=lambda mark: max(line.count(mark) for line in [*text.splitlines()[:5], ""])
    )
    try:
        reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
        rows = [[cell.strip() for cell in row] for row in reader]
    except csv.Error as error:
        raise CourseError(f"{file} cannot be read as CSV: {error}") from None
    return [row for row in rows if any(row)]


def write_csv(file: Path, rows: Iterable[Sequence[object]]) -> None:
    text = io.StringIO()
    csv.writer(text).writerows([_inert(cell) for cell in row] for row in rows)
    atomic_write(file, "\N{BYTE ORDER MARK}" + text.getvalue())


def _inert(cell: object) -> object:
    """A spreadsheet would run text that begins like a formula."""
    if isinstance(cell, float):
        return f"{round(cell, 2):g}"
    is_formula = (
        isinstance(cell, str) and cell != "-" and cell.lstrip().startswith(("=", "+", "-", "@"))
    )
    return f"'{cell}" if is_formula else cell
