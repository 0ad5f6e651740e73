"""Every small edit to some code, likeliest first."""

import ast
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from knncourse.judge.repair.code import Code, Edit, Unit, together
from knncourse.judge.repair.expressions import expression_edits
from knncourse.judge.repair.scope import Scope
from knncourse.judge.repair.statements import Block

_NOT_RUN = ("annotation", "returns", "decorator_list")


def edits_to(
    code: Code, scope: Scope, suspicion: Callable[[int], float]
) -> list[tuple[Unit, Edit]]:
    """`suspicion` weighs a line of the module, and is 0 for one that was not run."""
    weighed = []
    for unit in code:
        walked = _walk(unit, unit.tree, scope, suspicion, 1)
        found = [(edit.likelihood * weight, edit) for weight, edits in walked for edit in edits]
        weighed += [(weight, unit, edit) for weight, edit in (*found, *_repeated(found))]
    return [(unit, edit) for _, unit, edit in sorted(weighed, key=lambda each: -each[0])]


def _repeated(found: list[tuple[float, Edit]]) -> Iterator[tuple[float, Edit]]:
    """Whoever makes a slip once tends to make it wherever they can."""
    sorts = defaultdict(list)
    for weight, edit in found:
        sorts[edit.sort].append((weight, edit))
    for sort, alike in sorts.items():
        if sort and 2 <= len(alike) <= 4:
            weights, edits = zip(*alike, strict=True)
            yield 0.6 * min(weights), replace(edits[0], splices=partial(together, *edits))


def _walk(
    unit: Unit, node: Any, scope: Scope, suspicion: Callable[[int], float], weight: float
) -> Iterator[tuple[float, Iterator[Edit]]]:
    def weight_of(statement: Any) -> float:
        last = statement.lineno if hasattr(statement, "body") else statement.end_lineno
        return max(suspicion(unit.line + line - 1) for line in range(statement.lineno, last + 1))

    if isinstance(node, ast.FunctionDef):
        scope = scope.within(node)
    for field, value in ast.iter_fields(node):
        children = [
            child
            for child in (value if isinstance(value, list) else [value])
            if isinstance(child, ast.AST) and field not in _NOT_RUN and not _is_docstring(child)
        ]
        if children and isinstance(children[0], ast.stmt):
            block = Block(unit, node, children, scope)
            for place, child in enumerate(children):
                is_definition = isinstance(child, ast.FunctionDef)
                inner = 1 if is_definition else weight_of(child)
                yield inner or 0.8, block.edits(place, was_run=bool(inner))
                if inner:
                    yield from _walk(unit, child, scope, suspicion, inner)
        else:
            for child in children:
                if isinstance(child, ast.expr):
                    yield weight, expression_edits(child, node, scope)
                yield from _walk(unit, child, scope, suspicion, weight)


def _is_docstring(node: ast.AST) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
