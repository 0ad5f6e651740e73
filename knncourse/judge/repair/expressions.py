"""Small edits to one expression."""

import ast
import math
from collections.abc import Iterator
from functools import cache, partial
from itertools import combinations, product
from typing import Any

import numpy as np

from knncourse.judge.repair import rules
from knncourse.judge.repair.code import Edit, Splice
from knncourse.judge.repair.scope import Scope

_WILDCARDS = frozenset("ABCFG")
_CHOICES = frozenset(("NAME", "NUMBER", "TABLE", "HELPER"))
_BINDS_TIGHTLY = ast.BinOp | ast.UnaryOp | ast.Compare | ast.BoolOp | ast.Attribute | ast.IfExp
_ATOMS = ast.Name | ast.Constant | ast.Call | ast.Attribute | ast.Subscript | ast.List | ast.Slice

Bindings = dict[str, Any]
Option = tuple[float, str, Any, *tuple[object, ...]]
"""A likelihood, what to look at, a new expression or a maker of one, and the sort of edit."""


def expression_edits(node: ast.expr, parent: ast.AST, scope: Scope) -> Iterator[Edit]:
    for likelihood, subject, new, *sort in (
        *_by_rule(node, parent, scope),
        *_other_words(node, parent, scope),
        *_other_arguments(node, scope),
    ):
        yield Edit(likelihood, subject, node, partial(_splices, node, parent, new), tuple(sort))


def _splices(node: Any, parent: ast.AST, new: Any) -> list[Splice]:
    new = new() if callable(new) else new
    text = ast.unparse(new)
    if isinstance(new, ast.Tuple) and isinstance(parent, ast.Subscript):
        text = text[1:-1]
    is_held = isinstance(parent, _BINDS_TIGHTLY) or (
        isinstance(parent, ast.Subscript) and node is parent.value
    )
    is_looser = isinstance(parent, ast.Compare | ast.BoolOp) and isinstance(
        new, ast.BinOp | ast.UnaryOp
    )
    is_looser |= isinstance(parent, ast.BoolOp) and isinstance(new, ast.Compare)
    if is_held and not is_looser and not isinstance(new, _ATOMS):
        text = f"({text})"
    return [((node.lineno, node.col_offset), (node.end_lineno, node.end_col_offset), text)]


def _by_rule(node: ast.expr, parent: ast.AST, scope: Scope) -> Iterator[Option]:
    for likelihood, subject, pattern, replacements in (
        *_rules_for(type(node).__name__),
        *_by_role(node, parent),
    ):
        found: Bindings = {}
        if not _matches(_parsed(pattern), node, found):
            continue
        for place, replacement in enumerate(replacements):
            words, template = _words_in(replacement), _parsed(replacement)
            if not words & {"p", "k"} <= scope.born.keys():
                continue
            wildcards = sorted(words & _CHOICES)
            for chosen in product(*(scope.choices(each, node.lineno) for each in wildcards)):
                texts = {each: text for each, (_, text) in zip(wildcards, chosen, strict=True)}
                weight = 0.95**place * math.prod(weight for weight, _ in chosen)
                new = partial(_filled, template, found | {w: _parsed(t) for w, t in texts.items()})
                yield likelihood * weight, subject, new, pattern, replacement, str(texts)


def _by_role(node: ast.expr, parent: ast.AST) -> rules.Rules:
    if isinstance(node, ast.Constant | ast.Slice | ast.Tuple | ast.Starred | ast.Lambda):
        return ()
    if isinstance(getattr(node, "ctx", None), ast.Store):
        return ()
    match parent:
        case ast.If() | ast.While() | ast.IfExp() if node is parent.test:
            is_a_value = isinstance(node, ast.Name | ast.Attribute | ast.Subscript)
            return rules.CONDITIONS + rules.TRUTH_VALUES * is_a_value
        case ast.For() | ast.comprehension() if node is parent.iter:
            return rules.LOOPED_OVER
        case ast.Return() | ast.Assign() | ast.AugAssign() | ast.Tuple() | ast.IfExp():
            return rules.RESULTS
        case ast.ListComp() | ast.GeneratorExp() | ast.Lambda():
            return rules.RESULTS
        case ast.Slice() | ast.Compare() | ast.Call(func=ast.Name("range")):
            return rules.BOUNDS
        case ast.Subscript() if node is parent.slice:
            return rules.BOUNDS
        case ast.Call() if node is parent.func:
            return ()
        case ast.Call() | ast.BinOp() | ast.keyword() | ast.List():
            return rules.ARGUMENTS
    return ()


def _other_words(node: ast.expr, parent: ast.AST, scope: Scope) -> Iterator[Option]:
    """Another number, variable, attribute or function in the place of this one."""
    match node:
        case ast.Constant(bool(value)):
            yield 60, "the value", ast.Constant(not value)
        case ast.Constant(int(value) | float(value)):
            near = dict.fromkeys((value + 1, value - 1, 0, 1, -1, 2))
            for place, number in enumerate(each for each in near if each != value):
                yield (
                    70 if place < 2 else 45 if number == -1 else 25,
                    "the number",
                    _parsed(repr(number)),
                    value,
                    number,
                )
            yield 25, "the number", _parsed("np.inf")
            yield 15, "the number", ast.Constant(float(value))
            for share, wildcard, form in rules.FOR_A_NUMBER:
                for weight, name in scope.choices(wildcard, node.lineno):
                    text = form.replace(wildcard, name)
                    yield share * weight, "the number", _parsed(text), value, text
        case ast.Constant("inf"):
            yield 60, "the value", _parsed("np.inf")
        case ast.Attribute(attr="inf") | ast.Call(args=[ast.Constant("inf")]):
            yield from ((40, "the value", _parsed(other)) for other in ("-np.inf", "0"))
        case ast.Name(name):
            if name not in scope.variables and name in vars(np):
                yield 30, "the name", _parsed(f"np.{name}"), name
            for other in _relatives(name):
                yield 75, "the name", ast.Name(other), name, other
            is_called = isinstance(parent, ast.Call) and node is parent.func
            for weight, other in scope.choices("NAME", node.lineno) if name != "np" else ():
                is_alike = (name in scope.numbers) == (other in scope.numbers)
                likelihood = (12 + 45 * _likeness(name, other)) * weight * (1 if is_alike else 0.3)
                if other != name and (name in scope.born or not is_called):
                    yield likelihood, "the name", ast.Name(other), name, other
            if name in scope.variables and isinstance(node.ctx, ast.Load):
                yield from ((8, "the name", ast.Constant(number)) for number in (0, 1))
        case ast.Attribute(owner, name):
            for other in _relatives(name):
                yield 75, "the name", ast.Attribute(owner, other), name, other
            if name != "shape" and ast.unparse(owner) != "np":
                yield 25, "the name", owner
        case ast.Tuple(items):
            for order in _swaps(items):
                yield 60, "the order in", ast.Tuple(order)
            if isinstance(parent, ast.Return):
                yield from ((20, "what is returned in", item) for item in items)


def _other_arguments(node: ast.expr, scope: Scope) -> Iterator[Option]:
    if not isinstance(node, ast.Call):
        return
    function, arguments, keywords = node.func, node.args, node.keywords
    name = getattr(function, "attr", None) or getattr(function, "id", "")
    subject = "the arguments of"
    yield from ((50, rules.CALL, argument) for argument in arguments[:1])
    if isinstance(function, ast.Attribute) and ast.unparse(function.value) != "np":
        yield 45, rules.CALL, function.value
    for order in _swaps(arguments):
        yield 50, subject, ast.Call(function, order, keywords)
    for place in range(len(arguments)):
        yield (
            30 if isinstance(arguments[place], ast.Constant) else 8,
            subject,
            ast.Call(function, arguments[:place] + arguments[place + 1 :], keywords),
        )
    for dropped in keywords:
        yield 50, subject, ast.Call(function, arguments, [k for k in keywords if k is not dropped])

    forgotten = [
        (likelihood, text)
        for likelihood, functions, texts in rules.KEYWORDS
        if name in functions.split()
        for text in texts
    ]
    # An argument with a default is easily left out. A function that was handed in is not known.
    unpassed = scope.parameters.get(name, ())[len(arguments) :]
    unknown = ["p"] * (name in scope.variables)
    forgotten += [
        (85, f"{each}={each}") for each in (*unpassed, *unknown) if each in scope.variables
    ]
    forgotten += [(20, f"{each}={each} + 1") for each in unpassed if each in scope.variables]
    for likelihood, text in forgotten:
        keyword, value = text.split("=")
        if keyword not in {each.arg for each in keywords}:
            added = [*keywords, ast.keyword(keyword, _parsed(value))]
            yield likelihood, subject, ast.Call(function, arguments, added), text


def _swaps(items: list[ast.expr]) -> Iterator[list[ast.expr]]:
    for first, second in combinations(range(min(len(items), 5)), 2):
        order = list(items)
        order[first], order[second] = order[second], order[first]
        yield order


def _relatives(name: str) -> list[str]:
    return [
        other for family in rules.FAMILIES if name in family for other in family if other != name
    ]


@cache
def _likeness(name: str, other: str) -> float:
    """From 0 to 1. Variables that are confused tend to be named alike, or to come as a pair."""
    if len(name) == len(other) == 1:
        return 0.8 if abs(ord(name) - ord(other)) == 1 else 0.3
    pairs, others = ({text[at : at + 2] for at in range(len(text))} for text in (name, other))
    return math.sqrt(len(pairs & others) / len(pairs | others))


@cache
def _rules_for(kind: str) -> rules.Rules:
    return tuple(rule for rule in rules.ANYWHERE if type(_parsed(rule[2])).__name__ == kind)


@cache
def _parsed(text: str) -> ast.expr:
    return ast.parse(text, mode="eval").body


@cache
def _words_in(text: str) -> set[str]:
    return {node.id for node in ast.walk(_parsed(text)) if isinstance(node, ast.Name)}


def _matches(pattern: Any, node: Any, found: Bindings) -> bool:
    if isinstance(pattern, ast.Name) and pattern.id in _WILDCARDS:
        bound: Any = found.setdefault(pattern.id, node)
        return node is not None and (bound is node or ast.dump(bound) == ast.dump(node))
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


def _filled(template: Any, found: Bindings) -> Any:
    if isinstance(template, ast.Name):
        return found.get(template.id, template)
    if isinstance(template, list):
        return [_filled(item, found) for item in template]
    if not isinstance(template, ast.AST):
        return template
    return type(template)(
        **{name: _filled(part, found) for name, part in ast.iter_fields(template)}
    )
