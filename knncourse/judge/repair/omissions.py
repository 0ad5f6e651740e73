"""Statements that learners leave out."""

import ast
import re
from collections.abc import Iterator
from itertools import combinations, permutations

from knncourse.judge.repair.spot import LOOPS, Spot
from knncourse.judge.repair.templates import bound_in, operand
from knncourse.judge.repair.versions import Edit
from knncourse.worker.kinds import Kind

_MIRROR = {"left": "right", "right": "left", "low": "high", "high": "low", "near": "far"}
_ORDERS = ast.Lt | ast.LtE | ast.Gt | ast.GtE


def omitted(spot: Spot) -> Iterator[Edit]:
    node = spot.node
    if spot.place == 0 and isinstance(spot.owner, ast.FunctionDef):
        yield from _at_the_start(spot)
    if node is spot.block[-1] and not isinstance(node, ast.Return):
        yield from _at_the_end(spot)
    has_just_added = spot.place and "append" in spot.text_of(spot.block[spot.place - 1])
    if isinstance(node, ast.Return) or has_just_added:
        for name in spot.variables(Kind.LIST):
            yield from spot.before(20, [f"{name}.sort()"])
            keys = spot.variables(Kind.FUNCTION)
            yield from spot.before(10, (f"{name}.sort(key={key})" for key in keys))
    if isinstance(node, LOOPS):
        yield from _around_a_loop(spot)

    # What is done to one side, or to one of two rows that go together, is due to the other too.
    mirrored = re.sub("|".join(_MIRROR), lambda word: _MIRROR[word[0]], spot.text)
    yield from spot.after(40, {mirrored} - {spot.text})
    if isinstance(node, ast.Assign) and "[" in ast.unparse(node.targets[0]):
        for one, other in permutations(spot.variables(Kind.ROW), 2):
            yield from spot.after(20, {re.sub(rf"\b{one}\b", other, spot.text)} - {spot.text})


def _at_the_start(spot: Spot) -> Iterator[Edit]:
    given = [argument.arg for argument in spot.owner.args.args]
    rows = [name for name in spot.variables(Kind.SEQUENCE) if name in given]
    for likelihood, form in (
        (50, "np.array({}, dtype=float)"),
        (30, "np.asarray({})"),
        (20, "list({})"),
    ):
        lines = [f"{name} = {form.format(name)}" for name in rows]
        yield from spot.before(likelihood, ["\n".join(lines[:2])] * (len(lines) > 1) + lines)
    yield from spot.before(60, ["np.random.seed(seed)"] * ("seed" in given))
    if spot.owner is not spot.unit.tree:
        assigned = [name for name in spot.variables() if name in bound_in(spot.owner) - {*given}]
        yield from spot.before(20, (f"nonlocal {name}" for name in assigned))
        yield from spot.before(15, (f"nonlocal {a}, {b}" for a, b in combinations(assigned[:6], 2)))
    for first in given[:1]:
        for likelihood, test in ((25, f"{first} is None"), (15, f"len({first}) == 0")):
            values = ("", " []", " {}", *(f" {name}" for name in given[1:]))
            yield from spot.before(likelihood, (f"if {test}:\n    return{each}" for each in values))


def _at_the_end(spot: Spot) -> Iterator[Edit]:
    names, after = spot.variables(), spot.after
    if isinstance(spot.owner, ast.FunctionDef):
        yield from after(60, (f"return {name}" for name in reversed(names)))
        yield from after(15, (f"return {a}, {b}" for a, b in permutations(names[-5:], 2)))
        return
    yield from after(6, (f"return {name}" for name in reversed(names)))
    if spot.is_in_a_loop:
        yield from after(25, ["break", "continue"] * isinstance(spot.owner, ast.If))
        counters = spot.variables(Kind.WHOLE)
        yield from after(12, (f"{name} {sign} 1" for name in counters for sign in ("+=", "-=")))
    yield from after(40, _records_kept(spot.owner))
    for kind in (Kind.NUMBER, Kind.OBJECT):
        yield from after(3, (f"{a} = {b}" for a, b in permutations(spot.variables(kind)[:12], 2)))


def _around_a_loop(spot: Spot) -> Iterator[Edit]:
    for node in ast.walk(spot.node):
        if isinstance(node, ast.Expr | ast.If) and (node.end_lineno or 0) - node.lineno < 3:
            # What is done between items is due after the last one too.
            yield from spot.after(20 if isinstance(node, ast.Expr) else 8, [spot.text_of(node)])
        if total := _added_to(node):  # It may need to start again.
            yield from spot.before(25, [f"{ast.unparse(total)} = 0"])
            if isinstance(total, ast.Subscript):
                yield from spot.before(15, [f"{operand(total.value)}[:] = 0"])


def _records_kept(statement: ast.stmt) -> Iterator[str]:
    """What is compared with a record so far is often what should have been kept."""
    for node in ast.walk(statement):
        if isinstance(node, ast.Compare) and isinstance(node.ops[0], _ORDERS):
            for one, other in permutations((node.left, node.comparators[0])):
                if isinstance(one, ast.Name | ast.Subscript | ast.Attribute):
                    yield f"{ast.unparse(one)} = {ast.unparse(other)}"


def _added_to(node: ast.AST) -> ast.expr | None:
    match node:
        case ast.AugAssign(target):
            return target
        case ast.Assign([target], value) if operand(target) in ast.unparse(value):
            return target
    return None
