"""What an edit may bring in at some place in the code, and how likely each thing is to be meant."""

import ast
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache

from knncourse.source import statements_in

Parameters = Mapping[str, list[str]]
"""Of each function, by its name."""


@dataclass(frozen=True)
class Scope:
    parameters: Parameters
    numbers: frozenset[str]
    """The variables that seem to hold one number."""
    helpers: tuple[str, ...] = ()
    """The module's functions of one argument."""
    born: Mapping[str, int] = field(default_factory=dict)
    """Each variable, with the line on which it first appears."""
    unused: frozenset[str] = frozenset()
    looped_over: tuple[str, ...] = ()

    def within(self, function: ast.FunctionDef) -> "Scope":
        nodes = list(_own_nodes(function))
        born = dict.fromkeys(self.born, 0)
        for node in nodes:
            if isinstance(node, ast.arg):
                born[node.arg] = 0
            elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
                born.setdefault(node.id, node.lineno)
        names = (node for node in ast.walk(function) if isinstance(node, ast.Name))
        used = {name.id for name in names if isinstance(name.ctx, ast.Load)}
        loops = (node.iter for node in nodes if isinstance(node, ast.For | ast.comprehension))
        return replace(
            self,
            born=born,
            numbers=self.numbers | {name for node in nodes for name in _counters(node)},
            unused=self.unused | (born.keys() - self.born.keys() - used - {"_", "self"}),
            looped_over=tuple(
                ast.unparse(each) for each in loops if isinstance(each, ast.Subscript)
            ),
        )

    @cached_property
    def variables(self) -> list[str]:
        return list(self.born)

    def choices(self, wildcard: str, line: int) -> list[tuple[float, str]]:
        """What NAME, NUMBER, TABLE or HELPER may stand for on a line, each with a weight."""
        if wildcard == "HELPER":
            return [(1, name) for name in self.helpers]
        kinds = {"NAME": (True, False), "NUMBER": (True,), "TABLE": (False,)}[wildcard]
        found = [
            (4 if name in self.unused else 1 if since <= line else 0.2, name)
            for name, since in self.born.items()
            if (name in self.numbers) in kinds
        ]
        return found + [(1, text) for text in self.looped_over if wildcard == "TABLE"]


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


def _own_nodes(function: ast.FunctionDef) -> Iterator[ast.AST]:
    """In the order in which they are written, without those of inner functions."""
    waiting: list[ast.AST] = [function]
    while waiting:
        yield (node := waiting.pop())
        if node is function or not isinstance(node, ast.FunctionDef):
            waiting += reversed(list(ast.iter_child_nodes(node)))


def _counters(node: ast.AST) -> Iterator[str]:
    match node:
        case ast.Assign([ast.Name(name)], value) if _is_a_number(value):
            yield name
        case ast.For(ast.Name(name), ast.Call(ast.Name("range"))):
            yield name
        case ast.comprehension(ast.Name(name), ast.Call(ast.Name("range"))):
            yield name
        case ast.For(ast.Tuple([ast.Name(name), _]), ast.Call(ast.Name("enumerate"))):
            yield name


def _is_a_number(value: ast.expr) -> bool:
    if isinstance(value, ast.BinOp):
        return _is_a_number(value.left) and _is_a_number(value.right)
    if isinstance(value, ast.Call):
        return getattr(value.func, "id", "") in ("len", "int", "float")
    return isinstance(value, ast.Constant) and isinstance(value.value, int | float)
