"""Tables, read as spreadsheets save them, and written so that they are safe to open in one."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from zipfile import BadZipFile

from knncourse.errors import CourseError

MAX_BYTES = 50_000_000

# With more candidates than these, a few names are too little to choose by.
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "cp1252", "gb18030", "cp932")

_Line = tuple[int, list[str]]


@dataclass(frozen=True)
class Table:
    file: Path
    header: list[str]
    rows: dict[int, list[str]]
    """By the row's number in the file. Each is as long as the header, with its cells trimmed."""

    def error(self, row: int, fault: str) -> CourseError:
        return CourseError(f"In {self.file}, row {row}: {fault}")


def read_table(file: Path, is_header: Callable[[list[str]], bool] | None = None) -> Table:
    """Read CSV in any common encoding and dialect, or the first sheet of an `.xlsx` workbook.

    Empty rows are left out, and so are titles above the header: the first row that `is_header`
    accepts or, by default, that is as wide as most. With no such row, the table is empty.
    """
    if not file.is_file():
        raise CourseError(f"There is no file called {file}.")
    if file.stat().st_size > MAX_BYTES:
        raise CourseError(f"{file} is larger than {MAX_BYTES // 10**6} MB, the limit for a table.")
    read = _workbook_lines if file.suffix.lower() in (".xlsx", ".xlsm") else _text_lines
    lines = [(number, cells) for number, row in read(file) if (cells := _trimmed(row))]
    is_header = is_header or _as_wide_as_most(lines)
    start = next((n for n, (_, cells) in enumerate(lines) if is_header(cells)), None)
    if start is None:
        return Table(file, [], {})
    table = Table(file, lines[start][1], {})
    width = len(table.header)
    for number, cells in lines[start + 1 :]:
        if len(cells) > width:
            raise table.error(
                number,
                f"there are {len(cells)} cells under {width} headings. "
                "If a cell holds a comma, put it in quotes.",
            )
        table.rows[number] = cells + [""] * (width - len(cells))
    return table


def as_csv(rows: Iterable[Sequence[object]]) -> bytes:
    """UTF-8, with the mark by which Excel knows it. None is an empty cell."""
    text = io.StringIO()
    csv.writer(text).writerows([_inert(cell) for cell in row] for row in rows)
    return text.getvalue().encode("utf-8-sig", errors="replace")


def decode(data: bytes, encodings: Iterable[str] = _ENCODINGS) -> str:
    """Text from a program that does not say how it was encoded."""
    import chardet

    # Only these cells say anything about it, and among many others they would be overlooked.
    telling = b"\n".join(cell for cell in re.split(rb"[,;\t\r\n]", data) if not cell.isascii())
    encoding = chardet.detect(telling or data, include_encodings=encodings)["encoding"]
    return data.decode(encoding or "utf-8", errors="replace")


def _text_lines(file: Path) -> Iterator[_Line]:
    from clevercsv import Detector

    text = decode(file.read_bytes())
    if "\0" in text:
        raise CourseError(f"{file} is not a table that can be read. Save it as .xlsx or as CSV.")
    beginning = "".join(text[:5_000].splitlines(keepends=True)[:12])
    dialect = Detector().detect(beginning, delimiters=[",", ";", "\t"])
    delimiter = (dialect and dialect.delimiter) or ","
    stream, number = io.StringIO(text, newline=""), 0
    try:
        rows = csv.reader(stream, delimiter=delimiter, skipinitialspace=True, strict=True)
        for number, row in enumerate(rows, 1):
            yield number, row
    except csv.Error:
        raise CourseError(
            f'In {file}, row {number + 1}: a quotation mark (") is not closed where its cell ends.'
        ) from None


def _workbook_lines(file: Path) -> Iterator[_Line]:
    from openpyxl import load_workbook

    try:
        book = load_workbook(io.BytesIO(file.read_bytes()), read_only=True, data_only=True)
        sheet = book.worksheets[0]
        sheet.reset_dimensions()  # Some programs record them wrongly, and rows would be lost.
        for number, row in enumerate(sheet.iter_rows(values_only=True), 1):
            yield number, ["" if cell is None else str(cell) for cell in row]
    except (BadZipFile, KeyError, IndexError, ValueError, SyntaxError, OSError):
        raise CourseError(f"{file} is damaged, has a password, or is not a workbook.") from None


def _trimmed(row: list[str]) -> list[str]:
    cells = [cell.strip() for cell in row]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _as_wide_as_most(lines: list[_Line]) -> Callable[[list[str]], bool]:
    widths = Counter(len(cells) for _, cells in lines)
    usual = max(widths, key=lambda width: (widths[width], width > 1, -width), default=0)
    return lambda cells: len(cells) >= usual


def _inert(cell: object) -> object:
    """A spreadsheet would run text that begins like a formula."""
    if isinstance(cell, float):
        return f"{round(cell, 2):g}"
    is_formula = (
        isinstance(cell, str) and cell != "-" and cell.lstrip().startswith(("=", "+", "-", "@"))
    )
    return f"'{cell}" if is_formula else cell
