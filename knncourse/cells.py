"""Reads notebooks as plain JSON: quickly, and however much a student has damaged them."""

import json
from collections.abc import Iterable, Iterator
from typing import Any

Cell = Any

UNANSWERED = "YOUR ANSWER HERE"


def parse(notebook: bytes) -> list[Cell]:
    """The cells, each with a `source` string and a `metadata` dict. Empty if unreadable."""
    try:
        cells = [cell for cell in json.loads(notebook)["cells"] if isinstance(cell, dict)]
        return [
            cell
            | {
                "source": "".join(cell.get("source", "")),
                "metadata": dict(cell.get("metadata", {})),
            }
            for cell in cells
        ]
    except (ValueError, LookupError, TypeError, RecursionError):
        return []


def graded_cells(cells: Iterable[Cell]) -> Iterator[tuple[str, Cell]]:
    """The checks and the written answers, each with its name."""
    for cell in cells:
        marking = cell["metadata"].get("nbgrader")
        if isinstance(marking, dict) and marking.get("grade"):
            yield str(marking.get("grade_id")), cell


def points(cells: Iterable[Cell]) -> dict[str, float]:
    found = {name: cell["metadata"]["nbgrader"].get("points") for name, cell in graded_cells(cells)}
    return {name: value for name, value in found.items() if isinstance(value, int | float)}


def is_question(cell: Cell) -> bool:
    return bool(cell["metadata"]["nbgrader"].get("solution"))


def is_unanswered(cell: Cell) -> bool:
    return cell["source"].strip() in ("", UNANSWERED)
