"""Reads a student's own table, as a spreadsheet saves it."""

import math
import re
from collections.abc import Sequence
from pathlib import Path
from unicodedata import normalize

import numpy as np

from knncourse.errors import CourseError
from knncourse.tables import Table, read_table

_MARKS = {"point": (".", ","), "comma": (",", ".")}
"""For each way to write a number: its decimal mark, and what may stand between thousands."""


def read_csv(
    file: str | Path, features: Sequence[str], label: str, decimal: str | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """Return the named columns as an (n, d) array of floats, and the label column as text.

    The file is CSV or an `.xlsx` workbook, with a row of column names above the data. `decimal`,
    "point" or "comma", is needed only if the numbers leave that in doubt, as 1,250 does.
    """
    if isinstance(features, str) or not features or label in features:
        raise CourseError("features must be a list of column names, without the label's.")
    if decimal not in (None, *_MARKS):
        raise CourseError('decimal must be "point" or "comma".')
    path, names = Path(file).expanduser(), [*features, label]
    table = read_table(path, lambda cells: {*map(_key, names)} <= {*map(_key, cells)})
    table = table if table.header else read_table(path)
    if not table.rows:
        raise CourseError(f"{file} needs a row of column names, and rows of data beneath it.")
    *columns, labels = (_column(table, name) for name in names)
    for row, cell in labels.items():
        if not cell:
            raise table.error(row, f"there is nothing under {label!r}.")
    numbers = _numbers(table, dict(zip(features, columns, strict=True)), decimal)
    return np.transpose([numbers[name] for name in features]), np.array(list(labels.values()))


def _key(name: str) -> str:
    return " ".join(normalize("NFKC", name).casefold().split())


def _column(table: Table, name: str) -> dict[int, str]:
    places = [n for n, each in enumerate(table.header) if each == name]
    places = places or [n for n, each in enumerate(table.header) if _key(each) == _key(name)]
    if len(places) != 1:
        raise CourseError(
            f"{table.file} needs exactly one column called {name!r}. "
            f"Its columns are {table.header}."
        )
    # Or two labels that look the same, typed on different keyboards, would be two classes.
    return {row: normalize("NFKC", cells[places[0]]) for row, cells in table.rows.items()}


def _numbers(
    table: Table, columns: dict[str, dict[int, str]], decimal: str | None
) -> dict[str, list[float]]:
    """A file writes all its numbers in one way, so each cell rules out the ways that misfit."""
    ways = [decimal] if decimal else list(_MARKS)
    cells = [(name, row, cell) for name, column in columns.items() for row, cell in column.items()]
    for name, row, cell in cells:
        example = "1,5" if ways == ["comma"] else "1.5"
        if not (ways := [way for way in ways if math.isfinite(_number(cell, way))]):
            raise table.error(row, f"{cell!r} under {name!r} should be a number such as {example}.")
    for name, row, cell in cells if len(ways) > 1 else ():
        if "," in cell:  # A point with no comma anywhere is a decimal point.
            raise table.error(
                row,
                f"{cell!r} under {name!r} can be read in two ways. If its comma is a decimal mark, "
                'add decimal="comma" to the call. If it marks thousands, add decimal="point".',
            )
    return {
        name: [_number(cell, ways[0]) for cell in column.values()]
        for name, column in columns.items()
    }


def _number(cell: str, way: str) -> float:
    """NaN if the cell is not a number written in this way."""
    mark, between = _MARKS[way]
    text = cell.replace("\N{MINUS SIGN}", "-")
    if grouped := re.match(rf"[-+]?[1-9]\d{{0,2}}([{between}'’\s]\d{{3}})+(?!\d)", text):
        text = re.sub(r"[^-\d]", "", grouped[0]) + text[grouped.end() :]
    try:
        return math.nan if between in text else float(text.replace(mark, "."))
    except ValueError:
        return math.nan
