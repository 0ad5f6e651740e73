"""A statement in its block, and the splices that replace it or put another beside it."""

import ast
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from textwrap import dedent, indent
from typing import Any

from knncourse.judge.repair.code import Splice, Unit
from knncourse.judge.repair.scope import Scope
from knncourse.judge.repair.versions import Edit
from knncourse.worker.kinds import Kind

LOOPS = ast.For | ast.While


@dataclass(frozen=True)
class Spot:
    unit: Unit
    owner: Any
    """The function, loop or `if` whose block it is in."""
    block: list[Any]
    place: int
    scope: Scope

    @property
    def node(self) -> Any:
        return self.block[self.place]

    @cached_property
    def text(self) -> str:
        return self.text_of(self.node)

    @property
    def begins_its_line(self) -> bool:
        return not self._margin(self.node).strip()

    @cached_property
    def is_in_a_loop(self) -> bool:
        loops = (each for each in ast.walk(self.unit.tree) if isinstance(each, LOOPS))
        return any(each.lineno <= self.owner.lineno <= (each.end_lineno or 0) for each in loops)

    def variables(self, kind: Kind = Kind.ANY) -> list[str]:
        return [name for name in self.scope.variables if self.scope.terms[name].kind & kind]

    def edit(self, likelihood: float, subject: str, *splices: Splice) -> Edit:
        return Edit(likelihood, subject, self.node, splices=splices)

    def instead(self, likelihood: float, texts: Iterable[str]) -> Iterator[Edit]:
        for text in texts:
            yield self.edit(likelihood, "this statement", self.replacing(self.node, text))

    def before(self, likelihood: float, texts: Iterable[str]) -> Iterator[Edit]:
        subject = "what is missing before this line"
        return (self.edit(likelihood, subject, self.inserting(self.node, text)) for text in texts)

    def after(self, likelihood: float, texts: Iterable[str]) -> Iterator[Edit]:
        subject = f"what is missing after this {'loop' if isinstance(self.node, LOOPS) else 'line'}"
        for text in texts:
            yield self.edit(likelihood, subject, self.inserting(self.node, text, after=True))

    def text_of(self, node: Any) -> str:
        return dedent(b"".join(self.unit.lines[node.lineno - 1 : node.end_lineno]).decode()).strip()

    def replacing(self, node: Any, text: str, until: Any = None) -> Splice:
        lines = indent(text, self._margin(node)) + "\n" * bool(text)
        return (node.lineno, 0), ((until or node).end_lineno + 1, 0), lines

    def inserting(self, node: Any, text: str, after: bool = False) -> Splice:
        at = (node.end_lineno + 1 if after else node.lineno, 0)
        return at, at, indent(text, self._margin(node)) + "\n"

    def _margin(self, node: Any) -> str:
        return self.unit.lines[node.lineno - 1][: node.col_offset].decode()
