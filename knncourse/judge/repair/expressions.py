"""Small edits to one expression."""

import ast
import math
from collections.abc import Iterator, Mapping
from functools import cache

import numpy as np

from knncourse.judge.repair import rules
from knncourse.judge.repair.calls import other_arguments, reorderings
from knncourse.judge.repair.scope import UNKNOWN
from knncourse.judge.repair.site import Site
from knncourse.judge.repair.switches import stands_alone
from knncourse.judge.repair.templates import (
    MATCHED,
    Template,
    fillings,
    match,
    operand,
    parsed,
    template,
)
from knncourse.judge.repair.versions import Edit, Family
from knncourse.worker.kinds import Kind


def expression_edits(site: Site) -> Iterator[Family]:
    node = site.node
    for likelihood, subject, pattern, replacements in _rules_for(node.__class__):
        if (found := match(pattern, node)) is not None:
            yield likelihood, _by_rule(site, likelihood, subject, replacements, found, pattern)
    if site.prominence:
        # Where the call raised, there is no telling what was meant to be there.
        weight = site.prominence * (0.4 if site.kind == UNKNOWN else 1)
        steps = [(weight * each, rules.VALUE, new) for each, new in _steps_for(site.kind)]
        if site.is_a_condition:
            steps += [(each, rules.CONDITION, new) for each, new in rules.CONDITIONS]
        is_tested = site.is_a_condition or isinstance(site.parent, ast.BoolOp)
        if is_tested and site.kind != Kind.TRUTH:
            steps.append((60, rules.CONDITION, rules.TRUTH_VALUES))
        if node is getattr(site.parent, "iter", None):
            steps += [(each, rules.VALUE, new) for each, new in rules.LOOPED_OVER]
        # The same step is forgotten on each result, but not on each operand.
        is_a_result = isinstance(site.parent, ast.Return | ast.Tuple | ast.BoolOp)
        sort = type(site.parent) if is_a_result else None
        for likelihood, subject, new in steps:
            yield likelihood, _by_rule(site, likelihood, subject, new, {"A": node}, sort)
    yield 75, _other_words(site)
    yield 25, _other_terms(site)
    if isinstance(node, ast.Call):
        yield 80, other_arguments(site)


def _by_rule(
    site: Site,
    likelihood: float,
    subject: str,
    replacements: tuple[str, ...],
    found: Mapping[str, ast.expr],
    sort: object,
) -> Iterator[Edit]:
    texts = {name: operand(node) for name, node in found.items()}
    is_sure = all(map(stands_alone, found.values()))
    for place, (form, holes) in enumerate(map(_template, replacements)):
        for weight, filling in fillings((hole, site.choices(kind)) for hole, kind in holes):
            text = form.format(**texts, **filling)
            if is_sure or _is_an_expression(text):
                alike = sort and (sort, form, *filling.values())
                yield site.edit(likelihood * 0.95**place * weight, subject, text, alike)


def _other_words(site: Site) -> Iterator[Edit]:
    """Another number, variable, attribute or function in the place of this one."""
    match site.node:
        case ast.Constant(bool(value)):
            yield site.edit(60, "the value", repr(not value))
            yield from _by_rule(site, 20, "the value", ("not ITEMS", "FLAG"), {}, None)
        case ast.Constant(int(value) | float(value)):
            near = dict.fromkeys((value + 1, value - 1, 0, 1, -1, 2))
            for place, number in enumerate(each for each in near if each != value):
                usual = 70 if place < 2 else 45 if number == -1 else 25
                yield site.edit(usual, "the number", repr(number))
            yield site.edit(25, "the number", "np.inf")
            yield site.edit(15, "the number", repr(float(value)))
            for likelihood, new in rules.FOR_A_NUMBER:
                yield from _by_rule(site, likelihood, "the number", new, {}, None)
        case ast.Constant("inf"):
            yield site.edit(60, "the value", "np.inf")
        case ast.Attribute(attr="inf") | ast.Call(args=[ast.Constant("inf")]):
            yield from (site.edit(40, "the value", other) for other in ("-np.inf", "0"))
        case ast.Name(name):
            yield from _other_names(site, name)
        case ast.Attribute(owner, name):
            for other in _relatives(name):
                yield site.edit(75, "the name", f"{operand(owner)}.{other}", _either(name, other))
            if site.prominence and name != "shape":
                yield site.edit(25, "the name", operand(owner))
        case ast.Set() | ast.SetComp():
            yield site.edit(50, "the brackets of", f"[{operand(site.node)[1:-1]}]")
        case ast.Tuple(items) | ast.List(items):
            text = operand(site.node)
            start, end = (text[0], text[-1]) if stands_alone(site.node) else ("", "")
            for order in reorderings(list(map(operand, items))):
                yield site.edit(60, "the order in", start + ", ".join(order) + end)
            if isinstance(site.parent, ast.Return):
                values = filter(stands_alone, items)
                yield from (site.edit(20, "what is returned in", operand(item)) for item in values)


def _other_names(site: Site, name: str) -> Iterator[Edit]:
    if name not in site.scope.terms and name in vars(np):
        yield site.edit(30, "the name", f"np.{name}")
    yield from (site.edit(75, "the name", other) for other in _relatives(name))
    if name in site.scope.terms or site.kind == UNKNOWN:
        share = 1 if stands_alone(site.node) else 0.3  # It is being assigned to.
        for weight, other in site.choices(site.kind):
            if other != name and other.isidentifier():
                likelihood = share * weight * (20 + 45 * _likeness(name, other))
                yield site.edit(likelihood, "the name", other, _either(name, other))


def _other_terms(site: Site) -> Iterator[Edit]:
    """Something else of the student's, in the place of the whole expression."""
    if site.prominence:
        size = sum(1 for _ in ast.walk(site.node))
        for weight, other in site.choices(site.kind):
            yield site.edit(weight * (20 if size < 12 else 8), rules.VALUE, other)
        for weight, other in site.choices(Kind.ANY):
            yield site.edit(weight * 3, rules.VALUE, other)
        if site.kind & Kind.NUMBER:
            yield from (site.edit(8, rules.VALUE, number) for number in "01")


def _either(name: str, other: str) -> frozenset[str]:
    """Two names may each have been written for the other."""
    return frozenset((name, other))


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
def _rules_for(kind: type) -> rules.Rules:
    return tuple(rule for rule in rules.ANYWHERE if type(parsed(rule[2])) is kind)


@cache
def _steps_for(kind: int) -> list[tuple[float, tuple[str, ...]]]:
    return [
        (likelihood, new)
        for fitting, likelihood, new in rules.STEPS
        if fitting & kind & Kind.ANY and not fitting & ~Kind.ANY & ~kind
    ]


@cache
def _template(text: str) -> Template:
    return template(text, dict.fromkeys(MATCHED, 0) | rules.HOLES)


def _is_an_expression(text: str) -> bool:
    try:
        return stands_alone(ast.parse(f"({text})", mode="eval").body)
    except SyntaxError:
        return False
