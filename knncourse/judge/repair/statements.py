"""Small edits to a whole statement: one that is of the wrong form, or in the wrong place."""

import ast
import re
from collections.abc import Iterator

from knncourse.judge.repair.code import span_of
from knncourse.judge.repair.spot import LOOPS, Spot
from knncourse.judge.repair.templates import match, names_in, operand
from knncourse.judge.repair.versions import Edit, Swap
from knncourse.worker.kinds import Kind

PLACE = "where this statement stands, and how far it is indented"
_LITERALS = ast.Constant | ast.List | ast.Tuple | ast.Dict


def rewritten(spot: Spot) -> Iterator[Edit]:
    text, instead = spot.text, spot.instead
    yield from instead(45, ["pass"])
    match spot.node:
        case ast.Expr(ast.Call(ast.Name("print"), [*_, last])):
            yield from instead(85, [f"return {ast.unparse(last)}"])
        case ast.Expr(value) if spot.scope.kind_of(value) != Kind.NOTHING:
            yield from instead(80 if spot.node is spot.block[-1] else 30, [f"return {text}"])
            yield from instead(35, (f"{name} = {text}" for name in _variables_in(value, spot)))
            for name in spot.variables(Kind.COLLECTION):
                yield from instead(25, (f"{name}.update({text})", f"{name} += {text}"))
        case ast.Assign([target], value):
            yield from _other_assignments(spot, target, value)
        case ast.AugAssign(target, operator, value):
            name, new = ast.unparse(target), ast.unparse(value)
            yield from instead(60, [f"{name} = {ast.unparse(ast.BinOp(target, operator, value))}"])
            for sign in ("=", "+=", "-=", "*="):
                yield from _with_sign(spot, 40, sign)
            if isinstance(target, ast.Subscript):
                at_each = f"np.add.at({operand(target.value)}, {operand(target.slice)}, {new})"
                yield from instead(40, (_counted(target, new), at_each))
        case ast.Break() | ast.Continue():
            yield from instead(60, ("break", "continue"))
        case ast.Return(value):
            yield from instead(25, ["continue", "break"] * spot.is_in_a_loop)
            if not isinstance(spot.owner, ast.FunctionDef):
                yield from instead(25, ("return []", "return None", "return 0", "return {}"))
            if value:
                yield from instead(30, [ast.unparse(value)])
            else:
                yield from instead(50, (f"return {name}" for name in spot.variables()))
        case ast.If() if text.startswith("if"):
            yield from instead(25, [f"while{text[2:]}"])
            if spot.place and isinstance(spot.block[spot.place - 1], ast.If):
                yield from instead(25, [f"el{text}"])
        case ast.For():
            yield from _with_positions(spot)
            yield from _worked_out_once(spot)


def moved(spot: Spot) -> Iterator[Edit]:
    node, owner, text, rest = spot.node, spot.owner, spot.text, spot.block[spot.place :]
    gone = spot.replacing(node, "")
    if text.startswith("elif"):
        yield from spot.instead(90, [text.removeprefix("el")])
        return
    if not isinstance(owner, ast.FunctionDef | ast.ClassDef):
        if spot.place or isinstance(node, ast.Return):
            yield spot.edit(
                85 if isinstance(node, ast.Return) and isinstance(owner, LOOPS) else 40,
                PLACE,
                spot.replacing(node, "pass" * (len(spot.block) == 1), until=rest[-1]),
                spot.inserting(owner, "\n".join(map(spot.text_of, rest)), after=True),
            )
        if isinstance(node, ast.Assign) and len(spot.block) > 1:
            yield spot.edit(45, PLACE, gone, spot.inserting(owner, text))
    if spot.place:
        previous = spot.block[spot.place - 1]
        yield spot.edit(25, PLACE, spot.inserting(previous, text), gone)
        if isinstance(previous, LOOPS | ast.If):
            yield spot.edit(45, PLACE, spot.inserting(previous.body[-1], text, after=True), gone)
    for loop in (each for each in rest[1:] if isinstance(each, LOOPS)):
        likelihood = 45 if isinstance(getattr(node, "value", None), _LITERALS) else 8
        again = spot.inserting(loop.body[0], text)
        yield spot.edit(likelihood, PLACE, gone, again)
        changed = (each.target for each in ast.walk(loop) if isinstance(each, ast.AugAssign))
        if any(text.startswith(f"{ast.unparse(each)} =") for each in changed):
            yield spot.edit(25, "how long the value from this line lasts", again)


def _other_assignments(spot: Spot, target: ast.expr, value: ast.expr) -> Iterator[Edit]:
    name, new, instead = ast.unparse(target), ast.unparse(value), spot.instead
    yield from _with_sign(spot, 70 if isinstance(spot.owner, LOOPS) else 15, "+=")
    if isinstance(value, ast.Call) and re.search(r"sort|append|shuffle|extend", new):
        # `x = y.sort()` was meant to leave `y`, sorted, in `x`.
        subjects = map(ast.unparse, (*value.args[:1], getattr(value.func, "value", value.func)))
        yield from instead(
            60, [new, *(f"{name} = {y}\n{new.replace(y, name, 1)}" for y in subjects)]
        )
    if isinstance(target, ast.Subscript):
        yield from instead(30, [_counted(target, new)])
    if isinstance(spot.owner, LOOPS):  # It was meant to build up.
        yield from instead(12, (f"{each} = {spot.text}" for each in _variables_in(value, spot)))
    if (term := spot.scope.terms.get(name)) and term.since < spot.node.lineno:
        yield from instead(30, (f"{name} = {best}({name}, {new})" for best in ("min", "max")))
        yield from instead(25, (f"{name}.append({new})", f"{name}[:] = {new}"))


def _with_sign(spot: Spot, likelihood: float, sign: str) -> Iterator[Edit]:
    """It touches only the sign, so that it can be paired with an edit to either side."""
    line = spot.node.lineno
    if found := re.match(rb"([^=]*?)[-+*/%@&|]*=", spot.unit.lines[line - 1]):
        yield spot.edit(
            likelihood, "this statement", ((line, found.end(1)), (line, found.end()), sign)
        )


def _with_positions(spot: Spot) -> Iterator[Edit]:
    """An item, or a search for it, stands where its position was meant."""
    loop = spot.node
    heading = (
        (*span_of(loop.target), f"position, {operand(loop.target)}"),
        (*span_of(loop.iter), f"enumerate({ast.unparse(loop.iter)})"),
    )
    for parent in (node for statement in loop.body for node in ast.walk(statement)):
        for node in ast.iter_child_nodes(parent):
            is_a_search = match("A.index(B)", node) is not None
            if is_a_search or (type(node) is ast.Name and node.id == operand(loop.target)):
                swap = Swap(node, parent, "position")
                yield Edit(40 if is_a_search else 12, "the value of", node, (swap,), heading)


def _worked_out_once(spot: Spot) -> Iterator[Edit]:
    """A total is worked out on each pass, from what the loop is changing."""
    loop = spot.node
    for parent in (node for statement in loop.body for node in ast.walk(statement)):
        for node in ast.iter_child_nodes(parent):
            is_a_total = match("F(A)", node) and spot.scope.kind_of(node) & Kind.NUMBER
            if is_a_total and {*names_in(node)}.isdisjoint(names_in(loop.target)):
                before = (spot.inserting(loop, f"at_first = {operand(node)}"),)
                yield Edit(10, "the value of", node, (Swap(node, parent, "at_first"),), before)


def _variables_in(value: ast.expr, spot: Spot) -> list[str]:
    return [name for name in dict.fromkeys(names_in(value)) if name in spot.scope.terms]


def _counted(entry: ast.Subscript, amount: str) -> str:
    table, key = operand(entry.value), operand(entry.slice)
    return f"{ast.unparse(entry)} = {table}.get({key}, 0) + {amount}"
