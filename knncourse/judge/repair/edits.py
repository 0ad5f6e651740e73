"""Every small edit to some code, likeliest first."""

import ast
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import lru_cache, partial
from typing import Any

from knncourse.judge.repair.code import Code, Edit, Unit, together
from knncourse.judge.repair.expressions import Scope, expression_edits
from knncourse.judge.repair.statements import Block
from knncourse.source import statements_in

Parameters = Mapping[str, list[str]]
_NOT_RUN = ("annotation", "returns", "decorator_list")


def edits_to(
    code: Code, parameters: Parameters, suspicion: Callable[[int], float]
) -> list[tuple[Unit, Edit]]:
    """`suspicion` weighs a line of the module, and is 0 for one that was not run."""
    weighed = []
    for unit in code:
        walked = _walk(unit, unit.tree, Scope([], parameters), suspicion, 1)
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


def parameters_in(sources: Iterable[str]) -> Parameters:
    return {name: found for source in sources for name, found in _parameters(source).items()}


@lru_cache(maxsize=64)
def _parameters(source: str) -> Parameters:
    return {
        node.name: [argument.arg for argument in node.args.args if argument.arg != "self"]
        for statement in statements_in(source)
        for node in ast.walk(statement)
        if isinstance(node, ast.FunctionDef)
    }


def _walk(
    unit: Unit, node: Any, scope: Scope, suspicion: Callable[[int], float], weight: float
) -> Iterator[tuple[float, Iterator[Edit]]]:
    def weight_of(statement: Any) -> float:
        last = statement.lineno if hasattr(statement, "body") else statement.end_lineno
        return max(suspicion(unit.line + line - 1) for line in range(statement.lineno, last + 1))

    if isinstance(node, ast.FunctionDef):
        scope = replace(scope, variables=list(dict.fromkeys([*scope.variables, *_variables(node)])))
    for field, value in ast.iter_fields(node):
        children = [
            child
            for child in (value if isinstance(value, list) else [value])
            if isinstance(child, ast.AST) and field not in _NOT_RUN and not _is_remark(child)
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


def _variables(function: ast.FunctionDef) -> Iterator[str]:
    """Its parameters and its own variables, in the order in which they are written."""
    waiting: list[ast.AST] = [function]
    while waiting:
        node = waiting.pop()
        if isinstance(node, ast.arg):
            yield node.arg
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            yield node.id
        elif node is function or not isinstance(node, ast.FunctionDef):
            waiting += reversed(list(ast.iter_child_nodes(node)))


def _is_remark(node: ast.AST) -> bool:
    is_docstring = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    return is_docstring or isinstance(node, ast.JoinedStr)
