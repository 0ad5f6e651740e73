"""The part of a student's module that an exercise rests on."""

import ast
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import accumulate
from typing import Any

from knncourse.source import statements_in, text_of

MAX_CHARACTERS, MAX_DEPTH = 20_000, 40
"""Longer code, or code that is nested deeper, is not searched."""

Splice = tuple[tuple[int, int], tuple[int, int], str]
"""From one line and column to another, and the text to put there."""


@dataclass(frozen=True)
class Unit:
    """One top-level statement. Lines within it count from 1."""

    line: int
    text: str

    @cached_property
    def tree(self) -> Any:
        return _tree_of(self.text)

    @cached_property
    def lines(self) -> list[bytes]:
        return self.text.encode().splitlines(keepends=True)  # Columns are counted in bytes.

    @cached_property
    def starts(self) -> list[int]:
        return [0, *accumulate(map(len, self.lines))]

    def spliced(self, splices: list[Splice]) -> "Unit":
        """Splices at one place are made in the order given."""
        text, pieces, done = self.text.encode(), [], 0
        for start, stop, new in sorted(splices, key=lambda splice: splice[:2]):
            pieces += [text[done : self.starts[start[0] - 1] + start[1]], new.encode()]
            done = self.starts[stop[0] - 1] + stop[1]
        return Unit(self.line, b"".join([*pieces, text[done:]]).decode())


Code = tuple[Unit, ...]


def unit_of(line: int, definition: str) -> Unit:
    """With its docstring blanked, since it will be compiled many times."""
    first, *rest = _tree_of(definition).body  # type: ignore[attr-defined]
    lines = definition.split("\n")
    start, stop = first.lineno - 1, first.end_lineno
    stands_alone = rest and rest[0].lineno > stop and lines[start][: first.col_offset].isspace()
    if _is_remark(first) and stands_alone:
        lines[start:stop] = [""] * (stop - start)
    return Unit(line, "\n".join(lines))


def span_of(node: Any) -> tuple[tuple[int, int], tuple[int, int]]:
    return (node.lineno, node.col_offset), (node.end_lineno, node.end_col_offset)


def children_of(node: ast.AST) -> Iterator[list[Any]]:
    """Those that are run when the code is called, field by field."""
    for field, value in ast.iter_fields(node):
        if field not in ("annotation", "returns", "decorator_list", "pattern", "ctx"):
            listed = value if isinstance(value, list) else [value]
            yield [each for each in listed if isinstance(each, ast.AST) and not _is_remark(each)]


def _is_remark(node: ast.AST) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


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
    is_short = sum(len(unit.text) for unit in units) <= MAX_CHARACTERS
    return tuple(units) if is_short and all(_is_shallow(unit.tree) for unit in units) else ()


def _is_shallow(tree: ast.AST) -> bool:
    level = [tree]
    for _ in range(MAX_DEPTH):
        level = [child for node in level for child in ast.iter_child_nodes(node)]
    return not level


@lru_cache(maxsize=128)
def _tree_of(text: str) -> ast.stmt:
    """The same text gives the same nodes, so what is worked out about them can be kept."""
    return statements_in(text)[0]


@lru_cache(maxsize=32)
def _definitions(source: str) -> list[tuple[str, Unit]]:
    lines, found = source.split("\n"), []
    for node in statements_in(source):
        first = min(each.lineno for each in (node, *getattr(node, "decorator_list", ())))
        text = "\n".join(lines[first - 1 : node.end_lineno]) + "\n"
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            found.append((node.name, unit_of(first, text)))
        # An assignment may share its line with the start of another statement.
        elif isinstance(node, ast.Assign) and not node.col_offset and statements_in(text):
            unit = Unit(first, text)
            found += [(each.id, unit) for each in node.targets if isinstance(each, ast.Name)]
    return found
