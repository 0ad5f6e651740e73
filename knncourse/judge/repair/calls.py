"""Small edits to a call: arguments that are out of order, surplus or forgotten."""

import ast
from collections.abc import Iterator
from itertools import combinations

from knncourse.judge.repair import rules
from knncourse.judge.repair.site import LIBRARIES, Site
from knncourse.judge.repair.switches import stands_alone
from knncourse.judge.repair.templates import (
    operand,
)
from knncourse.judge.repair.versions import Edit


def other_arguments(site: Site) -> Iterator[Edit]:
    node, scope, subject = site.node, site.scope, "the arguments of"
    name = getattr(node.func, "attr", None) or getattr(node.func, "id", "")
    arguments, keywords = list(map(operand, node.args)), list(map(ast.unparse, node.keywords))

    def call(likelihood: float, given: list[str], sort: object = None) -> Edit:
        return site.edit(likelihood, subject, f"{operand(node.func)}({', '.join(given)})", sort)

    for argument in filter(stands_alone, node.args[:1]):
        yield site.edit(50, rules.CALL, operand(argument), name)
    if isinstance(node.func, ast.Attribute) and operand(node.func.value) not in LIBRARIES:
        yield site.edit(45, rules.CALL, operand(node.func.value), name)
    yield from (call(50, order + keywords) for order in reorderings(arguments))
    given = arguments + keywords
    for place, dropped in enumerate((*node.args, *node.keywords)):
        likelihood = {ast.keyword: 50, ast.Constant: 30}.get(type(dropped), 8)
        yield call(likelihood, given[:place] + given[place + 1 :], given[place])

    forgotten = [
        (likelihood, text)
        for likelihood, functions, texts in rules.KEYWORDS
        if name in functions.split()
        for text in texts
    ]
    # An argument with a default is easily left out. A function that was handed in is not known.
    unpassed = scope.parameters.get(name, ())[len(arguments) :]
    unknown = ["p"] * (name in scope.terms)
    forgotten += [(85, f"{each}={each}") for each in (*unpassed, *unknown) if each in scope.terms]
    forgotten += [(20, f"{each}={each} + 1") for each in unpassed if each in scope.terms]
    for likelihood, text in forgotten:
        if text.split("=")[0] not in {each.arg for each in node.keywords}:
            yield call(likelihood, [*given, text], text)


def reorderings(items: list[str]) -> Iterator[list[str]]:
    for first, second in combinations(range(min(len(items), 5)), 2):
        order = list(items)
        order[first], order[second] = order[second], order[first]
        yield order
