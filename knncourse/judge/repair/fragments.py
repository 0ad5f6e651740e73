"""Short pieces of the course's own answers to an exercise, as edits to a student's.

A piece is put in terms of the student's variables. It may not take the place of all that they
did with one of them, or any answer could be mended by writing another over its last line.
"""

import ast
import math
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import islice
from typing import Any

from knncourse.judge.repair import rules
from knncourse.judge.repair.code import Unit
from knncourse.judge.repair.scope import UNKNOWN, Kinds, Scope, held_by_variables
from knncourse.judge.repair.site import Site
from knncourse.judge.repair.spot import Spot
from knncourse.judge.repair.templates import (
    Choices,
    bound_in,
    fillings,
    names_in,
    operand,
    template,
)
from knncourse.judge.repair.versions import Edit, Family
from knncourse.worker.kinds import Kind

MOST_WORDS, MOST_HOLES = 12, 4
LIKELIHOOD = 30


@dataclass(frozen=True)
class Fragment:
    form: str
    """For `str.format`, with a hole for each variable."""
    holes: tuple[tuple[str, int], ...]
    kind: int
    """Of its value, or 0 for a statement."""
    words: frozenset[str]
    weight: float = 1


class Fragments:
    def __init__(self, answers: Callable[[], Sequence[tuple[Unit, Kinds]]]) -> None:
        """The answers are not asked for until the likelier edits have been tried."""
        self._answers = answers

    def in_place_of(self, site: Site, unit: Unit) -> Family:
        return LIKELIHOOD * bool(site.prominence or _is_a_number(site)), self._swaps(site, unit)

    def before(self, spot: Spot) -> Family:
        return LIKELIHOOD / 3, self._insertions(spot)

    def _swaps(self, site: Site, unit: Unit) -> Iterator[Edit]:
        text, needed = operand(site.node), _last_read_at(site, unit)
        words = _words_in(text)
        inside = (node for node in ast.walk(site.node) if _can_fill(node, site.scope))
        near = {operand(node): site.scope.kinds[node] for node in islice(inside, 8)}
        for fragment in self._all:
            if not fragment.kind & site.kind:
                continue
            likeness = len(words & fragment.words) / len(words | fragment.words)
            likelihood = LIKELIHOOD * fragment.weight * (0.4 + likeness)
            for weight, new in _filled(fragment, site.scope, site.node, near):
                if needed <= _words_in(new):
                    yield site.edit(likelihood * weight, rules.VALUE, new)
                if site.is_a_condition:
                    for both in (f"{text} and ({new})", f"({new}) or {text}"):
                        yield site.edit(LIKELIHOOD * weight / 4, rules.CONDITION, both)

    def _insertions(self, spot: Spot) -> Iterator[Edit]:
        for fragment in self._all:
            if not fragment.kind:
                for weight, new in _filled(fragment, spot.scope, spot.node, {}):
                    yield from spot.before(LIKELIHOOD / 3 * fragment.weight * weight, [new])

    @cached_property
    def _all(self) -> list[Fragment]:
        """What several answers share is likely to be a right part of them."""
        found: dict[str, Fragment] = {}
        for place, (unit, kinds) in enumerate(self._answers()):
            for fragment in _fragments_in(unit.tree, kinds):
                shape = fragment.form.format(**{h: n for n, (h, _) in enumerate(fragment.holes)})
                first = found.get(shape, fragment)
                weight = min(1, 0.3 + first.weight * (shape in found) + (place == 0))
                found[shape] = replace(first, weight=weight)
        return list(found.values())


def _can_fill(node: ast.AST, scope: Scope) -> bool:
    return node in scope.kinds and not isinstance(node, ast.Constant | ast.Lambda)


def _filled(
    fragment: Fragment, scope: Scope, node: Any, near: Mapping[str, int]
) -> Iterator[tuple[float, str]]:
    """`near` is the expression and its parts, each with its kind."""

    def choices(hole: str, fitting: int) -> Choices:
        found = {text: weight for weight, text in scope.choices(fitting, node.lineno)}
        for place, (text, kind) in enumerate(near.items()):
            if kind & fitting & ~Kind.FUNCTION.value:
                found.setdefault(text, 0.4 if place else 1)
        for text in found:
            found[text] *= (3 if text in near else 1) * (3 if text == hole else 1)
        best = max(found.values(), default=1)
        total = math.sqrt(best * sum(found.values()))
        return sorted(((weight / total, text) for text, weight in found.items()), reverse=True)[:5]

    for weight, filling in fillings((hole, choices(hole, kinds)) for hole, kinds in fragment.holes):
        yield weight, fragment.form.format(**filling)


def _fragments_in(function: Any, kinds: Kinds) -> Iterator[Fragment]:
    held = held_by_variables(function, kinds)
    for node, form, holes, words in _pieces_of(function):
        kind = kinds.get(node, 0) & Kind.ANY.value
        if isinstance(node, ast.stmt) or kind & ~Kind.FUNCTION:
            fitting = tuple((hole, (held.get(hole) or UNKNOWN) & Kind.ANY.value) for hole in holes)
            yield Fragment(form, fitting, kind, words)


@lru_cache(maxsize=128)
def _pieces_of(function: Any) -> list[tuple[ast.AST, str, list[str], frozenset[str]]]:
    variables, found = bound_in(function), []
    for node in (node for statement in function.body for node in ast.walk(statement)):
        if not _is_a_piece(node) or len(re.findall(r"\w+", text := ast.unparse(node))) > MOST_WORDS:
            continue
        inner = bound_in(node) if isinstance(node, ast.expr) else set()
        holes = [name for name in dict.fromkeys(names_in(node)) if name in variables - inner]
        if 0 < len(holes) <= MOST_HOLES:
            form = template(text, dict.fromkeys(holes, 0)).form
            found.append((node, form, holes, frozenset(_words_in(text) - {*holes})))
    return found


def _is_a_piece(node: ast.AST) -> bool:
    match node:
        case ast.If(body=[ast.Return() | ast.Break() | ast.Continue()], orelse=[]):
            return True
        case ast.Expr(ast.Call()) | ast.Delete() | ast.Assign([ast.Subscript()]):
            return True
    unwanted = ast.Name | ast.Constant | ast.NamedExpr | ast.JoinedStr
    return isinstance(node, ast.expr) and not isinstance(node, unwanted)


def _last_read_at(site: Site, unit: Unit) -> set[str]:
    """The variables that the student worked out for this expression, and for nothing after it."""
    inside = set(ast.walk(site.node))
    read_later = {
        name.id
        for name in _names_in(unit.tree)
        if name.lineno >= site.node.lineno and name not in inside and type(name.ctx) is ast.Load
    }
    worked_out = {text for text, term in site.scope.terms.items() if term.since}
    return {*names_in(site.node)} & worked_out - read_later


@lru_cache(maxsize=16)
def _names_in(statement: ast.stmt) -> list[ast.Name]:
    return [node for node in ast.walk(statement) if isinstance(node, ast.Name)]


def _is_a_number(site: Site) -> bool:
    return isinstance(site.node, ast.Constant) and bool(site.kind & Kind.NUMBER)


def _words_in(text: str) -> set[str]:
    return {*re.findall(r"\w+|[-+*/%@<>=!]+|\[", text)} - {"np"}
