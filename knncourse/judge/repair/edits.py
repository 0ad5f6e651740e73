"""Every small edit to some code, likeliest first."""

import ast
import heapq
from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import count
from typing import Any

from knncourse.judge.repair.code import Code, Unit, children_of
from knncourse.judge.repair.expressions import expression_edits
from knncourse.judge.repair.fragments import Fragments
from knncourse.judge.repair.omissions import omitted
from knncourse.judge.repair.scope import SCOPES, Scope
from knncourse.judge.repair.site import Site
from knncourse.judge.repair.spot import Spot
from knncourse.judge.repair.statements import moved, rewritten
from knncourse.judge.repair.templates import operand
from knncourse.judge.repair.versions import Change, Edit, Family, can_combine

UNLIKELY = 0.3
"""An edit that is less likely than this is not worth trying."""


def edits_to(
    code: Code, scope: Scope, fragments: Fragments, suspicion: Callable[[int], float]
) -> Iterator[Change]:
    """`suspicion` weighs a line of the module, and is 0 for one that was not run."""
    waiting: list[tuple[float, int, Unit, Any]] = []
    sorts: dict[object, list[Edit]] = defaultdict(list)
    order, seen = count(), set()

    def wait(likelihood: float, unit: Unit, item: Any) -> None:
        if likelihood >= UNLIKELY:
            heapq.heappush(waiting, (-likelihood, next(order), unit, item))

    for unit in code:
        for weight, (likelihood, edits) in _walk(unit, unit.tree, scope, fragments, suspicion, 1):
            wait(weight * likelihood, unit, (weight, edits))
    while waiting:
        negated, _, unit, item = heapq.heappop(waiting)
        if not isinstance(item, Edit):
            for edit in item[1]:
                wait(item[0] * edit.likelihood, unit, edit)
        elif (key := (unit.line, item.swaps, item.splices)) not in seen and not _is_idle(item):
            seen.add(key)
            yield unit, item._replace(likelihood=-negated)
            if item.sort:
                for edit in _repeated(item, sorts[unit.line, item.sort]):
                    wait(-0.6 * negated, unit, edit)


def _is_idle(edit: Edit) -> bool:
    """It changes nothing, or puts a list inside itself, which NumPy would never finish reading."""
    for node, parent, text in edit.swaps:
        receiver = getattr(getattr(parent, "func", None), "value", None)
        if operand(node) in (text, f"({text})") or (receiver and operand(receiver) == text):
            return True
    return False


def _repeated(edit: Edit, alike: list[Edit]) -> Iterator[Edit]:
    """Whoever makes a slip once tends to make it wherever they can."""
    if len(alike) < 4:
        for others in (alike, *([each] for each in alike)):
            if others and can_combine(edit, *others):
                swaps = tuple(swap for each in (*others, edit) for swap in each.swaps)
                yield others[0]._replace(swaps=swaps, sort=None)
        alike.append(edit)


def _walk(
    unit: Unit,
    node: Any,
    scope: Scope,
    fragments: Fragments,
    suspicion: Callable[[int], float],
    weight: float,
) -> Iterator[tuple[float, Family]]:
    def weight_of(statement: Any) -> float:
        last = statement.lineno if hasattr(statement, "body") else statement.end_lineno
        return max(suspicion(unit.line + line - 1) for line in range(statement.lineno, last + 1))

    if isinstance(node, SCOPES):
        scope = scope.within(node)
    for children in children_of(node):
        if children and isinstance(children[0], ast.stmt):
            for place, child in enumerate(children):
                spot = Spot(unit, node, children, place, scope)
                inner = 1 if isinstance(child, ast.FunctionDef) else weight_of(child)
                if spot.begins_its_line:
                    yield inner or 0.8, (90, moved(spot))
                if spot.begins_its_line and inner:
                    families = (85, rewritten(spot)), (60, omitted(spot)), fragments.before(spot)
                    yield from ((inner, family) for family in families)
                if inner:
                    yield from _walk(unit, child, scope, fragments, suspicion, inner)
        else:
            for child in children:
                if isinstance(child, ast.expr):
                    site = Site(child, node, scope)
                    yield from ((weight, family) for family in expression_edits(site))
                    yield weight, fragments.in_place_of(site, unit)
                yield from _walk(unit, child, scope, fragments, suspicion, weight)
