"""The part of a student's module that an exercise rests on, and edits to its text."""

import ast
from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import pairwise
from textwrap import dedent, indent
from typing import Any

from knncourse.source import function_source, statements_in, text_of, with_stubs

MAX_CHARACTERS = 20_000

Splice = tuple[tuple[int, int], tuple[int, int], str]
"""From one line and column to another, and the text to put there."""


@dataclass(frozen=True)
class Unit:
    """One top-level statement. Lines within it count from 1."""

    line: int
    text: str

    @cached_property
    def tree(self) -> Any:
        return statements_in(self.text)[0]

    @cached_property
    def lines(self) -> list[bytes]:
        return self.text.encode().splitlines(keepends=True)  # Columns are counted in bytes.

    def spliced(self, splices: list[Splice]) -> "Unit":
        text = b"".join(self.lines)
        for start, stop, new in sorted(splices, reverse=True):
            text = text[: self._offset(*start)] + new.encode() + text[self._offset(*stop) :]
        return replace(self, text=text.decode())

    def _offset(self, line: int, column: int) -> int:
        return sum(map(len, self.lines[: line - 1])) + column


@dataclass(frozen=True)
class Edit:
    likelihood: float
    """Roughly how often an edit of this sort is the one, from 0 to 100."""
    subject: str
    """What to look at, in words that leave the fix to the student."""
    node: Any
    """The expression or statement that it is about."""
    splices: Callable[[], list[Splice]]
    """Put off, since most edits are never tried."""
    sort: object = None
    """Equal for edits that undo the same slip in different places."""


Code = tuple[Unit, ...]


def together(*edits: Edit) -> list[Splice]:
    """The splices of several edits to one statement, or none if they overlap."""
    splices = sorted(splice for edit in edits for splice in edit.splices())
    return splices if all(one[1] <= other[0] for one, other in pairwise(splices)) else []


def own_code(module: bytes, name: str, given: str, others: Collection[str]) -> Code:
    """The definitions that `name` reaches, but for `others` and those that were given."""
    theirs = {unit.text for _, unit in _definitions(given)}
    defined = {
        defines: unit
        for defines, unit in _definitions(text_of(module))
        if defines == name or not (defines in others or unit.text in theirs)
    }
    reached = [name] if name in defined else []
    for each in reached:
        mentioned = (node.id for node in ast.walk(defined[each].tree) if isinstance(node, ast.Name))
        reached += [n for n in dict.fromkeys(mentioned) if n in defined and n not in reached]
    units = sorted({defined[each] for each in reached}, key=lambda unit: unit.line)
    return tuple(units) if sum(len(unit.text) for unit in units) <= MAX_CHARACTERS else ()


@lru_cache(maxsize=32)
def _definitions(source: str) -> list[tuple[str, Unit]]:
    lines, found = source.split("\n"), []
    for node in statements_in(source):
        first = min(each.lineno for each in (node, *getattr(node, "decorator_list", ())))
        unit = Unit(first, "\n".join(lines[first - 1 : node.end_lineno]) + "\n")
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            found.append((node.name, unit))
        # An assignment may share its line with the start of another statement.
        elif isinstance(node, ast.Assign) and not node.col_offset and statements_in(unit.text):
            found += [(each.id, unit) for each in node.targets if isinstance(each, ast.Name)]
    return found


def with_body(source: str, name: str, body: str) -> str:
    """One of the course's functions, with this in place of its solution."""
    stub = function_source(with_stubs(source), name)
    return stub[: stub.rindex("    raise NotImplementedError")] + indent(dedent(body), "    ")
