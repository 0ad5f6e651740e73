"""The names that a cell's code defines and uses."""

import ast
from collections.abc import Iterator

from knncourse.source import statements_in
from knncourse.worker.loader import is_knnlib

_SCOPES = (ast.Lambda, ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)


def defined(code: str) -> set[str]:
    """In the notebook itself, so not the variables inside its functions."""
    return {name for statement in statements_in(code) for name in _bound(statement)}


def used(code: str) -> set[str]:
    nodes = (node for statement in statements_in(code) for node in ast.walk(statement))
    return {getattr(node, "id", "") or getattr(node, "attr", "") for node in nodes} - {""}


def imported_from_knnlib(code: str) -> dict[str, tuple[str, str]]:
    """Each name, with its module and what it is called there."""
    return {
        alias.asname or alias.name: (statement.module, alias.name)
        for statement in statements_in(code)
        if isinstance(statement, ast.ImportFrom) and statement.module
        if is_knnlib(statement.module)
        for alias in statement.names
        if alias.name != "*"
    }


def _bound(node: ast.AST) -> Iterator[str]:
    if isinstance(node, ast.FunctionDef | ast.ClassDef):
        yield node.name
    elif isinstance(node, ast.alias):
        yield node.asname or node.name
    elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
        yield node.id
    elif not isinstance(node, _SCOPES):
        for child in ast.iter_child_nodes(node):
            yield from _bound(child)
