"""Merges notebooks, a cell at a time."""

import json
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from itertools import count, takewhile

from knncourse import cells
from knncourse.cells import Cell
from knncourse.merge.records import WHOLE, Merged, Record, digest

OWN_CELL = "own-"
"""How the id of a cell begins if `class add` made it."""

_ALIKE = 0.6


def by_key(notebook: Iterable[Cell]) -> dict[str, Cell]:
    """A cell is known by its name if it has one, and otherwise by its text."""
    found: dict[str, Cell] = {}
    for cell in notebook:
        key = _name(cell) or digest(cell["source"])
        while key in found:
            key += "'"
        found[key] = cell
    return found


def record_of(notebook: bytes) -> Record:
    keyed = by_key(cells.parse(notebook))
    record = {key: f"{digest(cell['source'])} {_points(cell)}" for key, cell in keyed.items()}
    return {key: entry.strip() for key, entry in record.items()} | {
        WHOLE: digest(json.dumps(list(record.items())))
    }


def digests_in(record: Record) -> set[str]:
    return {entry.split()[0] for key, entry in record.items() if key != WHOLE and entry}


def merge(
    mine: bytes,
    new: bytes,
    given: Record,
    edits_win: bool,
    earlier: Collection[str] = (),
    renewed: Collection[str] = (),
) -> Merged:
    """`given` is of what `mine` began as, and `earlier` has the digests of any other given cells.

    A student gets every new cell, beside any that they wrote or changed. With `edits_win`, as for
    an instructor, what was reworded, reweighted or deleted stays so, but for the keys in `renewed`.
    """
    ours, theirs = by_key(cells.parse(mine)), by_key(cells.parse(new))
    merger = _Merger(ours, theirs, given, digests_in(given) | set(earlier), edits_win, renewed)
    merged = _with_distinct_ids(list(merger.cells()))
    before, after = (dict(cells.graded_cells(each)) for each in (ours.values(), merged))
    changes = [
        f"added the {'question' if cells.is_question(cell) else 'check'} `{name}`"
        for name, cell in after.items()
        if name not in before
    ]
    changes += [f"removed `{name}`" for name in before if name not in after]
    changes += [
        f"`{name}` is now worth {_points(cell)}"
        for name, cell in after.items()
        if name in before and _points(cell) != _points(before[name])
    ]
    old = {digest(cell["source"]) for cell in ours.values()}
    ungraded = (cell for cell in merged if not dict(cells.graded_cells([cell])))
    if fresh := sum(digest(cell["source"]) not in old for cell in ungraded):
        changes.append(f"{fresh} new or reworded cell{'s' * (fresh != 1)}")
    if merged == list(ours.values()):
        return Merged(mine, changes, merger.notes)
    # Ids came with version 4.5 of the format.
    notebook = json.loads(mine) | {"cells": merged, "nbformat": 4, "nbformat_minor": 5}
    text = json.dumps(notebook, indent=1, ensure_ascii=False) + "\n"
    return Merged(text.encode(errors="backslashreplace"), changes, merger.notes)


@dataclass
class _Merger:
    ours: dict[str, Cell]
    theirs: dict[str, Cell]
    given: Record
    known: Collection[str]
    edits_win: bool
    renewed: Collection[str]
    notes: list[str] = field(default_factory=list)

    def cells(self) -> Iterator[Cell]:
        ours, theirs = list(self.ours), list(self.theirs)
        matcher = SequenceMatcher(None, ours, theirs, autojunk=False)
        for _, start, stop, new_start, new_stop in matcher.get_opcodes():
            old = ours[start:stop]
            arriving = [key for key in theirs[new_start:new_stop] if key not in self.ours]
            # What was typed just below a cell stays there, and the rest stays above the next.
            leading = list(takewhile(lambda key: not self._is_obsolete(key), old))
            own = [key for key in old if key not in self.theirs and not self._is_obsolete(key)]
            for key in leading:
                yield from self._kept(key)
            yield from (self.theirs[key] for key in arriving if self._is_wanted(key, own))
            for key in old[len(leading) :]:
                yield from self._kept(key)

    def _is_obsolete(self, key: str) -> bool:
        is_as_given = digest(self.ours[key]["source"]) in self.known
        return key not in self.theirs and is_as_given and not key.endswith("'")

    def _kept(self, key: str) -> Iterator[Cell]:
        mine, new = self.ours[key], self.theirs.get(key)
        if not new:
            is_withdrawn = key in self.given and _name(mine) and not self.edits_win
            if not self._is_obsolete(key):
                yield _as_plain(mine) if is_withdrawn else mine
            return
        was, _, points = self.given.get(key, "").partition(" ")
        ours, theirs = digest(mine["source"]), digest(new["source"])
        is_answer = not self.edits_win and _marking(new).get("solution")
        if ours == theirs:
            chosen = mine | {name: new[name] for name in new.keys() & {"attachments"}}
        elif key in self.renewed or (ours in self.known and not is_answer):
            chosen = new
        elif is_answer or theirs == was:
            chosen = mine
        elif self.edits_win and mine["cell_type"] == "markdown":
            chosen = mine
            self._note_conflict(mine)
        else:
            chosen = new
        is_reweighted = self.edits_win and key not in self.renewed and _points(mine) != points
        if _points(new) and _points(chosen):
            worth = _marking(mine if is_reweighted and _points(mine) else new)["points"]
            marking = _marking(chosen) | {"points": worth}
            chosen = chosen | {"metadata": chosen["metadata"] | {"nbgrader": marking}}
        yield chosen
        if digest(chosen["source"]) != ours and ours not in self.known and key not in self.renewed:
            yield _as_plain(mine)

    def _is_wanted(self, key: str, own: list[str]) -> bool:
        """Whether to add a cell that mine lacks. `own` are the person's cells in the same place."""
        new = self.theirs[key]
        if key in self.renewed or (_name(new) and not self.edits_win):
            return True
        edited = next((self.ours[each] for each in own if _is_alike(self.ours[each], new)), None)
        if key in self.given:
            return not (self.edits_win or edited)
        if self.edits_win and not _name(new) and new["cell_type"] == "markdown":
            if edited:
                self._note_conflict(edited)
            return not edited and not self._replaces_only_what_was_deleted(key)
        return True

    def _replaces_only_what_was_deleted(self, key: str) -> bool:
        given, theirs = [each for each in self.given if each != WHOLE], list(self.theirs)
        blocks = SequenceMatcher(None, given, theirs, autojunk=False).get_opcodes()
        return any(
            kind == "replace"
            and key in theirs[new_start:new_stop]
            and stop - start >= new_stop - new_start
            and not self.ours.keys() & given[start:stop]
            for kind, start, stop, new_start, new_stop in blocks
        )

    def _note_conflict(self, mine: Cell) -> None:
        opening = " ".join(mine["source"].split()[:8])
        self.notes.append(f'Your cell "{opening} ..." was kept, though there is newer wording.')


def _marking(cell: Cell) -> Cell:
    marking = cell["metadata"].get("nbgrader")
    return marking if isinstance(marking, dict) else {}


def _name(cell: Cell) -> str:
    id_ = str(cell.get("id"))
    return str(_marking(cell).get("grade_id") or (id_ if id_.startswith(OWN_CELL) else ""))


def _points(cell: Cell) -> str:
    points = _marking(cell).get("points")
    return f"{points:g}" if isinstance(points, int | float) else ""


def _is_alike(one: Cell, other: Cell) -> bool:
    words = (cell["source"].split()[:2000] for cell in (one, other))
    is_same_kind = one.get("cell_type") == other.get("cell_type")
    return is_same_kind and SequenceMatcher(None, *words).ratio() >= _ALIKE


def _as_plain(cell: Cell) -> Cell:
    return cell | {"metadata": {}, "id": None}


def _with_distinct_ids(notebook: list[Cell]) -> list[Cell]:
    taken, seen = {str(cell.get("id")) for cell in notebook}, set()
    unused = (id_ for number in count() if (id_ := f"cell-{number}") not in taken)
    for place, cell in enumerate(notebook):
        if not isinstance(cell.get("id"), str) or cell["id"] in seen:
            notebook[place] = cell | {"id": next(unused)}
        seen.add(notebook[place]["id"])
    return notebook
