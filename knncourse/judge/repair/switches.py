"""Many versions of some code in one text, since compiling takes far longer than a small call.

With two edits, `a < b` becomes `(a <= b if 0 in _on else a > b if 1 in _on else (a < b))`, and
each version need only say which numbers are on.
"""

import ast
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache

from knncourse.judge.repair.code import Code, Splice, children_of, span_of
from knncourse.judge.repair.versions import Swap, Version
from knncourse.judge.runner import Definitions

_ON, _NOTED = "_edits_on", "_kind_noted"


def is_switchable(version: Version) -> bool:
    return all(
        not edit.splices and all(swap.node in values_in(unit.tree) for swap in edit.swaps)
        for unit, edit in version.changes
    )


def switched(versions: Sequence[Version]) -> list[Definitions]:
    """What to run before each in turn. They must be switchable, and start from the same code."""
    if not versions:
        return []
    numbers: dict[Swap, int] = {}
    variants = []
    for version in versions:
        swaps = (swap for _, edit in version.changes for swap in edit.swaps)
        on = [numbers.setdefault(swap, len(numbers)) for swap in swaps]
        variants.append([(1, f"{_ON}[:] = {on}")])
    choices: dict[ast.expr, str] = defaultdict(str)
    for swap, number in numbers.items():
        text = f"({swap.text})" if " if " in swap.text else swap.text  # Brackets are slow to parse.
        choices[swap.node] += f"{text} if {number} in {_ON} else "
    first = [(1, f"{_ON} = []"), *_wrapped(versions[0].start, choices, ""), *variants[0]]
    return [first, *variants[1:]]


def noting(code: Code) -> tuple[Definitions, list[ast.expr]]:
    """The code, made to note the kind of each value, and the expressions by their numbers."""
    nodes = [node for unit in code for node in values_in(unit.tree)]
    calls = {node: f"{_NOTED}({number}, " for number, node in enumerate(nodes)}
    importing = (1, f"from knncourse.worker.kinds import noted as {_NOTED}")
    return [importing, *_wrapped(code, calls, ")")], nodes


@lru_cache(maxsize=64)
def values_in(statement: ast.stmt) -> dict[ast.expr, None]:
    """The expressions that are worked out during a call, and can stand in brackets."""

    def below(node: ast.AST, is_running: bool) -> Iterator[ast.expr]:
        if is_running and isinstance(node, ast.expr) and stands_alone(node):
            yield node
        if not isinstance(node, ast.JoinedStr | ast.arguments):
            for child in (child for field in children_of(node) for child in field):
                yield from below(child, is_running or isinstance(node, ast.FunctionDef))

    return dict.fromkeys(below(statement, False))


def stands_alone(node: ast.expr) -> bool:
    if isinstance(node, ast.Tuple) and any(isinstance(item, ast.Slice) for item in node.elts):
        return False
    is_target = isinstance(getattr(node, "ctx", None), ast.Store | ast.Del)
    return not is_target and not isinstance(node, ast.Slice | ast.Starred)


def _wrapped(code: Code, before: Mapping[ast.expr, str], after: str) -> Definitions:
    definitions = []
    for unit in code:
        outermost_first = [node for node in values_in(unit.tree) if node in before]
        splices: list[Splice] = []
        for node in reversed(outermost_first):
            splices.append((span_of(node)[1], span_of(node)[1], f"){after})"))
        for node in outermost_first:
            splices.append((span_of(node)[0], span_of(node)[0], f"({before[node]}("))
        definitions.append((unit.line, unit.spliced(splices).text))
    return definitions
