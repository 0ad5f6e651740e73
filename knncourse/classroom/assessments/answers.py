"""Recovers a student's written answers from a notebook in any state."""

import re
from collections.abc import Collection
from contextlib import suppress
from itertools import dropwhile, islice, takewhile
from typing import Any
from urllib.parse import quote

from knncourse import cells
from knncourse.cells import Cell
from knncourse.classroom.assessments.record import Answer
from knncourse.merge.records import digest

MAX_CHARACTERS = 20_000


def recover_answers(
    master: list[Cell], submitted: list[Cell], earlier: Collection[str] = ()
) -> dict[str, Answer | None]:
    """By question: blank if there is plainly no answer, None if it cannot be found.

    `earlier` has the digests of cells that only earlier releases had.
    """
    questions = (name for name, cell in cells.graded_cells(master) if cells.is_question(cell))
    return {name: _recover(name, master, submitted, earlier) for name in questions}


def _recover(
    name: str, master: list[Cell], submitted: list[Cell], earlier: Collection[str]
) -> Answer | None:
    original = dict(cells.graded_cells(master))[name]
    prompt = master[master.index(original) - 1]
    given = {cell["source"] for cell in master}

    def is_added(cell: Cell) -> bool:
        is_given = cell["source"] in given or digest(cell["source"]) in earlier
        return not is_given and not dict(cells.graded_cells([cell]))

    def is_answer_cell(cell: Cell) -> bool:
        return name in dict(cells.graded_cells([cell]))

    found: list[Cell] = []
    for place, cell in enumerate(submitted):
        # An answer is often typed into a new cell, just below the question or its answer cell.
        following = islice(dropwhile(is_added, submitted[place + 1 :]), 1)
        was_the_prompt = digest(cell["source"]) in earlier and any(map(is_answer_cell, following))
        if is_answer_cell(cell) or cell["source"] == prompt["source"] or was_the_prompt:
            found += [cell] * is_answer_cell(cell)
            found += takewhile(is_added, submitted[place + 1 :])
    answer = _joined([_read(cell) for cell in found])
    return answer if answer.text or any(map(is_answer_cell, submitted)) else None


def _read(cell: Cell) -> Answer:
    text = cell["source"].replace(cells.UNANSWERED, "").strip()
    if text and cell.get("cell_type") == "code":
        # A new cell is a code cell, and prose typed into one was never run.
        with suppress(LookupError, TypeError, AttributeError):
            if cell["execution_count"] is not None:
                return _joined([Answer(_fenced(text)), *map(_read_output, cell["outputs"])])
    attachments = cell.get("attachments")
    return Answer(text, attachments if isinstance(attachments, dict) else {})


def _read_output(output: dict[str, Any]) -> Answer:
    data = output.get("data", {})
    if "image/png" in data:
        picture = {"output.png": {"image/png": data["image/png"]}}
        return Answer("![A figure](attachment:output.png)", picture)
    text = "".join(output.get("text") or data.get("text/plain", "")).strip("\n")
    return Answer(text and _fenced(text))


def _fenced(code: str) -> str:
    fence = "```" + max(re.findall("`+", code), key=len, default="")
    return f"{fence}\n{code}\n{fence}"


def _joined(pieces: list[Answer]) -> Answer:
    """Each piece once. Jupyter calls every pasted picture `image.png`, so some get new names."""
    texts: list[str] = []
    attachments: dict[str, Any] = {}
    for number, piece in enumerate({piece.digest: piece for piece in pieces}.values()):
        text = piece.text
        for name, picture in piece.attachments.items():
            unique = f"{number}-{name}" if name in attachments else name
            for spell in (str, quote):
                text = text.replace(f"attachment:{spell(name)}", f"attachment:{spell(unique)}")
            attachments[unique] = picture
        texts.append(text)
    text = "\n\n".join(filter(None, texts))
    if len(text) > MAX_CHARACTERS:
        text = text[:MAX_CHARACTERS] + "\n\n[The rest is in the submitted notebook.]"
    return Answer(text, attachments if text else {})
