"""Recovers a student's written answers from a notebook in any state."""

from itertools import takewhile

from knncourse import cells
from knncourse.cells import Cell

MAX_CHARACTERS = 20_000


def recover(name: str, master: list[Cell], submitted: list[Cell]) -> str | None:
    """The answer to a question: empty if there is plainly none, None if it cannot be found."""
    original = dict(cells.graded_cells(master))[name]
    prompt = master[master.index(original) - 1]
    given = {cell["source"] for cell in master}

    def is_added(cell: Cell) -> bool:
        return cell["source"] not in given and not dict(cells.graded_cells([cell]))

    def is_answer_cell(cell: Cell) -> bool:
        return name in dict(cells.graded_cells([cell]))

    found: list[Cell] = []
    for place, cell in enumerate(submitted):
        # An answer is often typed into a new cell, just below the question or its answer cell.
        if is_answer_cell(cell) or cell["source"] == prompt["source"]:
            found += [cell] * is_answer_cell(cell)
            found += takewhile(is_added, submitted[place + 1 :])
    texts = [cell["source"].replace(cells.UNANSWERED, "").strip() for cell in found]
    answer = "\n\n".join(dict.fromkeys(filter(None, texts)))
    if len(answer) > MAX_CHARACTERS:
        return answer[:MAX_CHARACTERS] + "\n\n[The rest is in the submitted notebook.]"
    return answer or ("" if any(map(is_answer_cell, submitted)) else None)
