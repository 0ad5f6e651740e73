"""An edit, and the version of the code that one or two of them make."""

import ast
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any, NamedTuple

from knncourse.judge.repair.code import Code, Splice, Unit, span_of
from knncourse.judge.repair.templates import operand
from knncourse.judge.runner import Definitions


class Swap(NamedTuple):
    """One expression in the place of another."""

    node: Any
    parent: ast.AST
    text: str

    def as_splice(self) -> Splice:
        """With no more brackets than its place needs, since a student may be shown it."""
        try:
            new = ast.parse(f"_[{self.text}]", mode="eval").body.slice  # type: ignore[attr-defined]
        except SyntaxError:  # Then the version fails, like any other that makes no sense.
            return (*span_of(self.node), self.text)
        text = ast.unparse(new)
        match new:
            case ast.Call(function, [ast.GeneratorExp() as items], []):
                text = operand(function) + operand(items)
        if isinstance(new, ast.Tuple) and new.elts:
            is_an_index = self.node is getattr(self.parent, "slice", None)
            text = text[1:-1] if is_an_index or isinstance(self.parent, ast.stmt) else text
        elif isinstance(self.node, ast.GeneratorExp) or self._holds_tighter_than(new):
            text = text if isinstance(new, ast.GeneratorExp) else f"({text})"
        return (*span_of(self.node), text)

    def _holds_tighter_than(self, new: ast.expr) -> bool:
        if isinstance(self.parent, ast.Subscript) and self.node is self.parent.slice:
            return False
        is_called = self.node is getattr(self.parent, "func", None)
        tightness = _tightness(self.parent, otherwise=len(_LOOSEST_FIRST) * is_called - 1)
        return _tightness(new, otherwise=99) <= tightness and not isinstance(new, _SUFFIXED)


_SUFFIXED = ast.Attribute | ast.Subscript
_LOOSEST_FIRST = (
    ast.IfExp | ast.Lambda | ast.comprehension,
    ast.BoolOp,
    ast.Compare,
    ast.BinOp | ast.UnaryOp | ast.Starred,
    _SUFFIXED,
)


def _tightness(node: ast.AST, otherwise: int) -> int:
    ranks = (rank for rank, kinds in enumerate(_LOOSEST_FIRST) if isinstance(node, kinds))
    return next(ranks, otherwise)


class Edit(NamedTuple):
    likelihood: float
    """Roughly how often an edit of this sort is the one, from 0 to 100."""
    subject: str
    """What to look at, in words that leave the fix to the student."""
    node: Any
    """The expression or statement that it is about."""
    swaps: tuple[Swap, ...] = ()
    splices: tuple[Splice, ...] = ()
    sort: object = None
    """Equal for edits that undo the same slip in different places."""


Family = tuple[float, Iterable[Edit]]
"""About the likelihood of its likeliest edit, and edits that are not worked out until wanted."""


def can_combine(*edits: Edit) -> bool:
    """Whether edits to one statement keep clear of each other."""
    spans = [span_of(swap.node) for edit in edits for swap in edit.swaps]
    spans += [splice[:2] for edit in edits for splice in edit.splices]
    return all(one[1] <= other[0] for one, other in pairwise(sorted(spans)))


Change = tuple[Unit, Edit]
"""An edit, with the statement as it was before it."""


@dataclass(frozen=True, eq=False)
class Version:
    start: Code
    changes: tuple[Change, ...] = ()
    earlier: tuple[Change, ...] = ()
    """Those that made `start` out of the student's code."""

    @property
    def edits(self) -> tuple[Change, ...]:
        return self.earlier + self.changes

    @property
    def is_a_likely_slip(self) -> bool:
        return len(self.edits) == 1 and self.edits[0][1].likelihood >= 40

    @cached_property
    def code(self) -> Code:
        return tuple(map(self._edited, self.start))

    @property
    def definitions(self) -> Definitions:
        return [(unit.line, unit.text) for unit in self.code]

    def _edited(self, unit: Unit) -> Unit:
        edits = [edit for changed, edit in self.changes if changed is unit]
        splices = [swap.as_splice() for edit in edits for swap in edit.swaps]
        splices += [splice for edit in edits for splice in edit.splices]
        return unit.spliced(splices) if splices else unit
