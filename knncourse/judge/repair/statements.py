"""Small edits to whole statements: one that is missing, surplus, or in the wrong place."""

import ast
import re
from collections.abc import Iterator
from itertools import permutations
from textwrap import dedent, indent
from typing import Any

from knncourse.judge.repair.code import Edit, Splice, Unit
from knncourse.judge.repair.scope import Scope

STATEMENT, PLACE = "this statement", "where this statement stands, and how far it is indented"
BEFORE, AFTER = "what is missing before this line", "what is missing after this line"
_MIRROR = {"left": "right", "right": "left", "low": "high", "high": "low", "near": "far"}
_LOOPS = ast.For | ast.While

Option = tuple[float, str, list[Splice]]


class Block:
    """The statements at one level of indentation."""

    def __init__(self, unit: Unit, owner: Any, body: list[Any], scope: Scope) -> None:
        self.unit, self.owner, self.body, self.scope = unit, owner, body, scope

    def edits(self, place: int, was_run: bool) -> Iterator[Edit]:
        node = self.body[place]
        if not self._margin(node).strip():  # It does not share a line with an `if`.
            options = [*self._moved(place)]
            if was_run:
                options += [*self._rewritten(node), *self._added(place)]
            for likelihood, subject, splices in options:
                yield Edit(likelihood, subject, node, splices.copy)

    def _rewritten(self, node: Any) -> Iterator[Option]:
        text = self.text(node)

        def to(likelihood: float, *texts: str) -> Iterator[Option]:
            return ((likelihood, STATEMENT, [self._replacing(node, new)]) for new in texts)

        yield from to(45, "pass")
        match node:
            case ast.Expr(ast.Call(ast.Name("print"), [*_, last])):
                yield from to(85, f"return {ast.unparse(last)}")
            case ast.Expr(value):
                yield from to(80 if node is self.body[-1] else 30, f"return {text}")
                used = (each.id for each in ast.walk(value) if isinstance(each, ast.Name))
                kept = [name for name in dict.fromkeys(used) if name in self.scope.variables]
                yield from to(35, *(f"{name} = {text}" for name in kept))
                for _, name in self.scope.choices("TABLE", node.lineno):
                    yield from to(10, f"{name}.update({text})", f"{name} += {text}")
            case ast.Assign([target], value):
                name, new = ast.unparse(target), ast.unparse(value)
                yield from to(70 if isinstance(self.owner, _LOOPS) else 15, f"{name} += {new}")
                if isinstance(value, ast.Call) and re.search(r"sort|append|shuffle|extend", new):
                    yield from to(60, new, *_in_place(name, value))
                if name in self.scope.born and self.scope.born[name] < node.lineno:
                    records = (f"{name} = {best}({name}, {new})" for best in ("min", "max"))
                    yield from to(30, *records, f"{name}.append({new})")
            case ast.AugAssign(target, operator, value):
                name, new = ast.unparse(target), ast.unparse(value)
                yield from to(60, f"{name} = {ast.unparse(ast.BinOp(target, operator, value))}")
                yield from to(40, *(f"{name} {sign} {new}" for sign in ("=", "+=", "-=", "*=")))
            case ast.Break() | ast.Continue():
                yield from to(60, "break", "continue")
            case ast.Return(value):
                yield from to(
                    25, "continue", "break", "return []", "return None", "return 0", "return {}"
                )
                yield from to(30, ast.unparse(value) if value else "pass")
                yield from to(10 if value else 50, *(f"return {n}" for n in self.scope.variables))
            case ast.If():
                yield from to(25, f"while{text[2:]}", f"el{text}")

    def _moved(self, place: int) -> Iterator[Option]:
        node, owner = self.body[place], self.owner
        text, rest = self.text(node), self.body[place:]
        if text.startswith("elif"):
            yield 90, STATEMENT, [self._replacing(node, text.removeprefix("el"))]
        elif not isinstance(owner, ast.FunctionDef | ast.ClassDef):
            gone = self._replacing(node, "pass" * (len(self.body) == 1), until=rest[-1])
            likelihood = 85 if isinstance(node, ast.Return) and isinstance(owner, _LOOPS) else 40
            moved = "\n".join(map(self.text, rest))
            if place or isinstance(node, ast.Return):
                yield likelihood, PLACE, [gone, self._inserting(owner, moved, after=True)]
            if isinstance(node, ast.Assign) and len(self.body) > 1:
                yield 45, PLACE, [self._replacing(node, ""), self._inserting(owner, text)]
        if place:
            previous = self.body[place - 1]
            gone = self._replacing(node, "")
            yield 25, PLACE, [self._inserting(previous, text), gone]
            if isinstance(previous, _LOOPS | ast.If):
                yield 45, PLACE, [self._inserting(previous.body[-1], text, after=True), gone]
        for loop in (each for each in rest[1:] if isinstance(each, _LOOPS)):
            likelihood = (
                45 if isinstance(getattr(node, "value", None), ast.Constant | ast.List) else 8
            )
            yield (
                likelihood,
                PLACE,
                [self._replacing(node, ""), self._inserting(loop.body[0], text)],
            )
        if isinstance(node, _LOOPS):  # What is done between items is due after the last one too.
            for inner in (each for each in ast.walk(node) if isinstance(each, ast.Expr)):
                yield (
                    20,
                    "what is missing after this loop",
                    [self._inserting(node, self.text(inner), True)],
                )

    def _added(self, place: int) -> Iterator[Option]:
        node, names = self.body[place], self.scope.variables
        is_function, is_last = isinstance(self.owner, ast.FunctionDef), node is self.body[-1]

        def add(likelihood: float, *texts: str, after: bool = False) -> Iterator[Option]:
            for new in texts:
                yield likelihood, AFTER if after else BEFORE, [self._inserting(node, new, after)]

        if is_function and place == 0:
            given = [argument.arg for argument in self.owner.args.args]
            as_floats = [f"{name} = np.array({name}, dtype=float)" for name in given]
            yield from add(50, "\n".join(as_floats[:2]), *as_floats)
            yield from add(25, *(f"{name} = np.asarray({name})" for name in given))
            yield from add(20, *(f"{name} = list({name})" for name in given))
            yield from add(60, *["np.random.seed(seed)"] * ("seed" in self.scope.unused))
            yield from add(20, *(f"nonlocal {name}" for name in names))
            for value in ("", " []", *(f" {name}" for name in given[1:])):
                yield from add(25, *(f"if {n} is None:\n    return{value}" for n in given[:1]))
                yield from add(15, *(f"if len({n}) == 0:\n    return{value}" for n in given[:1]))
        if is_last and not isinstance(node, ast.Return):
            returns = [f"return {name}" for name in reversed(names)]
            yield from add(60 if is_function else 6, *returns, after=True)
            pairs = [f"return {one}, {other}" for one, other in permutations(names[-5:], 2)]
            yield from add(15, *pairs * is_function, after=True)
            yield from add(25, *["break", "continue"] * isinstance(self.owner, ast.If), after=True)
            if isinstance(self.owner, _LOOPS):
                steps = (f"{name} {sign} 1" for name in names for sign in ("+=", "-="))
                yield from add(15, *steps, after=True)
            if isinstance(self.owner, ast.If):
                # What is compared with a record so far is often what should have been kept.
                tested = [ast.unparse(each) for each in _operands(self.owner.test)]
                yield from add(40, *(f"{a} = {b}" for a, b in permutations(tested, 2)), after=True)
                yield from add(3, *(f"{a} = {b}" for a, b in permutations(names, 2)), after=True)
        if isinstance(node, ast.Return) or (place and "append" in self.text(self.body[place - 1])):
            yield from add(14, *(f"{name}.sort()" for name in names))
        mirrored = re.sub("|".join(_MIRROR), lambda word: _MIRROR[word[0]], self.text(node))
        if mirrored != self.text(node):
            yield from add(40, mirrored, after=True)

    def text(self, node: Any) -> str:
        return dedent(b"".join(self.unit.lines[node.lineno - 1 : node.end_lineno]).decode()).strip()

    def _margin(self, node: Any) -> str:
        return self.unit.lines[node.lineno - 1][: node.col_offset].decode()

    def _replacing(self, node: Any, text: str, until: Any = None) -> Splice:
        lines = indent(text, self._margin(node)) + "\n" * bool(text)
        return (node.lineno, 0), ((until or node).end_lineno + 1, 0), lines

    def _inserting(self, node: Any, text: str, after: bool = False) -> Splice:
        at = (node.end_lineno + 1 if after else node.lineno, 0)
        return at, at, indent(text, self._margin(node)) + "\n"


def _in_place(name: str, call: ast.Call) -> Iterator[str]:
    """`x = y.sort()` was meant to leave `y`, sorted, in `x`."""
    for subject in (*call.args[:1], getattr(call.func, "value", call.func)):
        text = ast.unparse(subject)
        yield f"{name} = {text}\n{ast.unparse(call).replace(text, name, 1)}"


def _operands(test: ast.expr) -> Iterator[ast.expr]:
    for node in ast.walk(test):
        if isinstance(node, ast.Compare):
            yield from (node.left, *node.comparators)
