"""What an edit may bring in at some place in the code, and how likely each thing is to be meant."""

import ast
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

from knncourse.judge.repair.templates import operand
from knncourse.source import statements_in
from knncourse.worker.kinds import Kind, kind_of

Parameters = Mapping[str, list[str]]
"""Of each function, by its name."""
Kinds = Mapping[ast.AST, int]
"""What each expression was seen to hold."""

_ANY = Kind.ANY.value
UNKNOWN = (Kind.ANY | Kind.NEGATIVE | Kind.ARRAY | Kind.LIST | Kind.INTEGERS).value
COMPREHENSIONS = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp
SCOPES = ast.FunctionDef | ast.Lambda | COMPREHENSIONS


class Term(NamedTuple):
    """A variable, or a short expression of the student's own such as `node.axis`."""

    kind: int
    weight: float
    since: int
    """The line on which it first appears, or 0 for a parameter."""


@dataclass(frozen=True, eq=False)
class Scope:
    parameters: Parameters
    helpers: tuple[str, ...] = ()
    """The module's functions of one argument."""
    arguments: Mapping[str, int] = field(default_factory=dict)
    """What the failing case holds, which tells of a parameter that is never used."""
    kinds: Kinds = field(default_factory=dict)
    terms: Mapping[str, Term] = field(default_factory=dict)

    def within(self, owner: Any) -> "Scope":
        held = held_by_variables(owner, self.kinds)
        found: dict[str, Term] = {}
        given = dict(_kinds_of_defaults(owner)) | dict(self.arguments)
        for node in _own_nodes(owner):
            if isinstance(node, ast.arg) or isinstance(getattr(node, "ctx", None), ast.Store):
                if name := getattr(node, "arg", None) or getattr(node, "id", None):
                    kind = held.get(name) or given.get(name, UNKNOWN)
                    is_forgotten = name not in held and name not in ("_", "self")
                    is_bound = isinstance(node, ast.arg) or not isinstance(owner, ast.FunctionDef)
                    since = 0 if is_bound else node.lineno
                    found.setdefault(name, Term(int(kind), 4 if is_forgotten else 1, since))
            elif _is_a_term(node) and self.kinds.get(node, Kind.FUNCTION) != Kind.FUNCTION:
                found.setdefault(operand(node), Term(int(self.kinds[node]), 0.4, node.lineno))
        outer = {text: term._replace(since=0) for text, term in self.terms.items()}
        return replace(self, terms=outer | found)

    @cached_property
    def variables(self) -> list[str]:
        return [text for text in self.terms if text.isidentifier()]

    def kind_of(self, node: ast.AST) -> int:
        """Any kind, if the call raised before the expression had a value."""
        if isinstance(node, ast.Name) and node not in self.kinds and node.id in self.terms:
            return self.terms[node.id].kind
        return self.kinds.get(node, UNKNOWN)

    def choices(self, kind: int, line: int) -> list[tuple[float, str]]:
        """The terms of some kind that could be used on a line, each with a weight, best first."""
        kind &= _ANY
        if (kind, line) not in self._choices:
            found = [
                (term.weight * (1 if term.since <= line else 0.25), text)
                for text, term in self.terms.items()
                if term.kind & kind
            ]
            found += [(1, name) for name in self.helpers if kind == Kind.FUNCTION]
            self._choices[kind, line] = sorted(found, key=lambda choice: -choice[0])
        return self._choices[kind, line]

    @cached_property
    def _choices(self) -> dict[tuple[int, int], list[tuple[float, str]]]:
        return {}


def held_by_variables(owner: ast.AST, kinds: Kinds) -> dict[str, int]:
    """For each variable that is read, every kind that it was seen to hold."""
    held: dict[str, int] = {}
    for node in ast.walk(owner):
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load):
            held[node.id] = held.get(node.id, 0) | kinds.get(node, 0)
    return held


def parameters_in(sources: Iterable[str]) -> Parameters:
    return {name: found for source in sources for name, found in _parameters(source).items()}


@lru_cache(maxsize=64)
def _parameters(source: str) -> Parameters:
    found = {}
    for statement in statements_in(source):
        for node in ast.walk(statement):
            if isinstance(node, ast.FunctionDef):
                # A class is called by its own name.
                name = getattr(statement, "name", "") if node.name == "__init__" else node.name
                found[name] = [each.arg for each in node.args.args if each.arg != "self"]
    return found


def _own_nodes(owner: ast.AST) -> Iterator[Any]:
    """In the order in which they are written, without those of inner scopes."""
    waiting = [owner]
    while waiting:
        yield (node := waiting.pop())
        if node is owner or not isinstance(node, SCOPES):
            waiting += reversed(list(ast.iter_child_nodes(node)))


def _kinds_of_defaults(owner: Any) -> Iterator[tuple[str, int]]:
    if isinstance(owner, ast.FunctionDef):
        for argument, default in zip(
            owner.args.args[::-1], owner.args.defaults[::-1], strict=False
        ):
            if isinstance(default, ast.Name):
                yield argument.arg, Kind.FUNCTION
            elif isinstance(default, ast.Constant) and default.value is not None:
                yield argument.arg, kind_of(default.value)


def _is_a_term(node: ast.AST) -> bool:
    is_a_length = isinstance(node, ast.Call) and getattr(node.func, "id", "") == "len"
    is_a_piece = isinstance(node, ast.Attribute | ast.Subscript)
    return (is_a_length or is_a_piece) and len(text := operand(node)) <= 24 and text[:3] != "np."
