"""Reads a student's own table from a CSV file."""

import csv
import math
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from knncourse.errors import CourseError


def read_csv(
    file: str | Path, features: Sequence[str], label: str
) -> tuple[np.ndarray, np.ndarray]:
    """Return the named columns as an (n, d) array of floats, and the label column as text.

    The file is UTF-8, with commas between the cells and the columns' names in its first row.
    """
    if isinstance(features, str) or not features or label in features:
        raise CourseError("features must be a list of column names, without the label's.")
    rows = _rows(Path(file).expanduser())
    if len(rows) < 2:
        raise CourseError(f"{file} needs a row of column names, and rows of data beneath it.")
    (_, header), *body = rows
    for name in (*features, label):
        if header.count(name) != 1:
            raise CourseError(
                f"{file} needs exactly one column called {name!r}. Split at its commas, its first "
                f"row holds {header}."
            )
    points, labels = [], []
    for number, row in body:
        where = f"Row {number} of {file}"
        if len(row) != len(header):
            raise CourseError(f"{where} has {len(row)} cells, but there are {len(header)} names.")
        cells = dict(zip(header, row, strict=True))
        if not cells[label]:
            raise CourseError(f"{where} has nothing under {label!r}.")
        points.append([_number(cells[name], name, where) for name in features])
        labels.append(cells[label])
    return np.array(points), np.array(labels)


def _rows(file: Path) -> list[tuple[int, list[str]]]:
    """The rows that are not blank, numbered as in a spreadsheet."""
    try:
        with file.open(encoding="utf-8-sig", newline="") as text:
            reader = csv.reader(text, strict=True, skipinitialspace=True)
            rows = [[cell.strip() for cell in row] for row in reader]
    except OSError as error:
        raise CourseError(f"{file} cannot be read: {error.strerror}.") from None
    except (UnicodeDecodeError, csv.Error) as error:
        raise CourseError(f"{file} is not CSV in UTF-8. Save it as that. ({error})") from None
    return [(number, row) for number, row in enumerate(rows, start=1) if any(row)]


def _number(cell: str, name: str, where: str) -> float:
    try:
        if math.isfinite(number := float(cell)):
            return number
    except ValueError:
        pass
    raise CourseError(f"{where} has {cell!r} under {name!r}, where a number such as 1.5 is due.")
