"""Code with holes in it, which the student's own expressions and variables fill."""

import ast
import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cache, lru_cache
from typing import Any, NamedTuple

_ATOMS = (
    ast.Name | ast.Constant | ast.Call | ast.Attribute | ast.Subscript | ast.Slice | ast.Starred,
    ast.List | ast.Tuple | ast.Dict | ast.Set | ast.JoinedStr,
    ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp,
)
MATCHED = "ABCFG"
"""In a pattern, each stands for any expression."""
MOST_FILLINGS = 16
_VARIABLE = re.compile(r"(?<![\w.])\w+\b(?!=\w|=-)")

Choices = list[tuple[float, str]]


class Template(NamedTuple):
    form: str
    """For `str.format`."""
    holes: tuple[tuple[str, int], ...]
    """Those to be filled from the scope, each with the kinds that fit it."""


def template(text: str, holes: Mapping[str, int]) -> Template:
    """A hole that no kind fits is left for the caller to fill."""
    names = [name for name in dict.fromkeys(_VARIABLE.findall(text)) if name in holes]
    form = text.replace("{", "{{").replace("}", "}}")
    form = _VARIABLE.sub(lambda word: f"{{{word[0]}}}" if word[0] in names else word[0], form)
    return Template(form, tuple((name, int(holes[name])) for name in names if holes[name]))


def fillings(choices: Iterable[tuple[str, Choices]]) -> list[tuple[float, dict[str, str]]]:
    """The likeliest ways to give each hole a different one of its choices."""
    found: list[tuple[float, dict[str, str]]] = [(1, {})]
    for hole, options in choices:
        found = [
            (weight * share, filling | {hole: text})
            for weight, filling in found
            for share, text in options[:MOST_FILLINGS]
            if text not in filling.values()
        ]
        found = sorted(found, key=lambda each: -each[0])[:MOST_FILLINGS]
    return found


def match(pattern: str, node: ast.AST) -> dict[str, ast.expr] | None:
    found: dict[str, Any] = {}
    return found if _matches(parsed(pattern), node, found) else None


@lru_cache(maxsize=4096)
def operand(node: ast.AST) -> str:
    """An expression's text, fit to stand beside any operator."""
    text = ast.unparse(node)
    if isinstance(node, ast.Tuple) and any(isinstance(item, ast.Slice) for item in node.elts):
        return text[1:-1]
    return text if isinstance(node, _ATOMS) and not text.isdigit() else f"({text})"


@cache
def parsed(text: str) -> ast.expr:
    return ast.parse(text, mode="eval").body


def names_in(node: ast.AST) -> Iterator[str]:
    return (each.id for each in ast.walk(node) if isinstance(each, ast.Name))


def bound_in(owner: ast.AST) -> set[str]:
    nodes = list(ast.walk(owner))
    stored = {each.id for each in nodes if type(each) is ast.Name and type(each.ctx) is ast.Store}
    return stored | {each.arg for each in nodes if isinstance(each, ast.arg)}


def _matches(pattern: Any, node: Any, found: dict[str, Any]) -> bool:
    if isinstance(pattern, ast.Name) and pattern.id in MATCHED:
        bound: Any = found.setdefault(pattern.id, node)
        return node is not None and (bound is node or operand(bound) == operand(node))
    if type(pattern) is not type(node):
        return False
    if isinstance(pattern, list):
        pairs = zip(pattern, node, strict=False)
        return len(pattern) == len(node) and all(_matches(*pair, found) for pair in pairs)
    if isinstance(pattern, ast.AST):
        fields = (field for field in pattern._fields if field != "ctx")
        return all(
            _matches(getattr(pattern, f, None), getattr(node, f, None), found) for f in fields
        )
    return bool(pattern == node)
