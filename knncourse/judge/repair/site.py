"""An expression in its place in the student's code."""

import ast
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from knncourse.judge.repair.scope import Scope
from knncourse.judge.repair.switches import stands_alone
from knncourse.judge.repair.templates import (
    operand,
)
from knncourse.judge.repair.versions import Edit, Swap
from knncourse.worker.kinds import Kind

LIBRARIES = ("np", "np.linalg", "np.random", "math", "heapq", "self")


@dataclass(frozen=True)
class Site:
    node: Any
    parent: ast.AST
    scope: Scope

    @cached_property
    def kind(self) -> int:
        return self.scope.kind_of(self.node)

    def edit(self, likelihood: float, subject: str, text: str, sort: object = None) -> Edit:
        swap = Swap(self.node, self.parent, text)
        return Edit(likelihood, subject, self.node, (swap,), (), sort or (operand(self.node), text))

    def choices(self, kind: int) -> list[tuple[float, str]]:
        return self.scope.choices(kind, self.node.lineno)

    @cached_property
    def is_a_condition(self) -> bool:
        parent = self.parent
        return self.node is getattr(parent, "test", None) or self.node in getattr(parent, "ifs", ())

    @cached_property
    def prominence(self) -> float:
        """How likely a step is to have been forgotten here, beside a value that is given a name."""
        node = self.node
        is_literal = isinstance(node, ast.Constant | ast.Lambda | ast.Tuple)
        is_a_tool = self.kind == Kind.FUNCTION or operand(node) in LIBRARIES
        if is_literal or is_a_tool or not stands_alone(node):
            return 0
        match self.parent:
            case ast.Expr():
                return 0
            case ast.Call(function) if node is function:
                return 0
            case ast.Return():
                return 1.7
            case ast.Call(ast.Name("range")):
                return 1
            case ast.Attribute(owner) | ast.Subscript(owner) if node is owner:
                return 0.4
            case ast.Call() | ast.BinOp() | ast.keyword() | ast.List() | ast.UnaryOp():
                return 0.5
        return 1
