"""Puts a finger on a line: where an edit was seen to work, or where the code stopped."""

import ast
from collections.abc import Iterable
from dataclasses import dataclass
from difflib import SequenceMatcher

from knncourse.judge.repair.code import Code
from knncourse.judge.repair.proof import Repair
from knncourse.judge.repair.versions import Edit
from knncourse.judge.trial import Failure
from knncourse.worker.verdicts import Verdict

MOST_LINES = 6


@dataclass(frozen=True)
class Pointer:
    lines: tuple[int, ...] = ()
    words: str = ""
    edit: str = ""


def to_repair(code: Code, repair: Repair) -> Pointer:
    lines: list[int] = []
    diff: list[str] = []
    for unit, edited in zip(code, repair.version.code, strict=True):
        old, new = unit.text.splitlines(), edited.text.splitlines()
        for group in SequenceMatcher(None, old, new, False).get_grouped_opcodes(1):
            for kind, start, stop, since, until in group:
                if kind == "equal":
                    diff += [f"  {line}" for line in old[start:stop] if line.strip()]
                    continue
                lines += [unit.line + place for place in range(start, stop)]
                diff += [f"- {line}" for line in old[start:stop]]
                diff += [f"+ {line}" for line in new[since:until]]
    for unit, edit in repair.version.edits:  # An added statement changes no line.
        (original,) = (each for each in code if each.line == unit.line)
        lines += _lines_that_were(original.text, unit.text, edit.node.lineno, unit.line)[
            : isinstance(edit.node, ast.stmt)
        ]
    subjects = " and at ".join(dict.fromkeys(_subject(edit) for _, edit in repair.version.edits))
    change = "A small change there" if len(repair.version.edits) == 1 else "Two small changes there"
    tried = repair.mended + len(repair.failing)
    partly = f"mended {repair.mended} of {tried} failing inputs, so there is a further fault"
    outcome = partly if repair.failing else "made it pass"
    words = f"Look at {subjects}. {change} {outcome}."
    bypassed = _within(code, repair.bypassed)
    if bypassed:  # The fault is likelier to be in what was switched off than in the switch.
        words = f"Look at these lines. A change that stopped some of them from running {outcome}."
        lines += bypassed
    return Pointer(tuple(sorted({*lines})[:MOST_LINES]), words, "\n".join(diff))


def to_stop(code: Code, file: str, failure: Failure) -> Pointer:
    """The student's own line, if a call raised or had to be stopped."""
    trail = [line for where, line in failure.reply.trail if where == file]
    own = _within(code, trail)
    if failure.reply.on_import:
        return Pointer(tuple(trail[-1:]))
    if not failure.verdict.is_slow:
        return Pointer(tuple(own[-1:]), "It stopped on this line:" * bool(own))
    # Where in an endless loop the code is stopped is chance, so point at the loop.
    loops = (
        unit.line + node.lineno - 1
        for line in own * (failure.verdict is not Verdict.WAITING)
        for unit in code
        for node in ast.walk(unit.tree)
        if isinstance(node, ast.While)
        and node.lineno <= line - unit.line + 1 <= (node.end_lineno or 0)
    )
    loop = next(loops, None)
    return Pointer((loop,), "It was stopped inside this loop:") if loop else Pointer()


def quote(module: str, lines: tuple[int, ...]) -> str:
    text = dict(enumerate(module.split("\n"), 1))
    return "\n".join(f"line {line}: {text.get(line, '').strip()[:200]}" for line in lines)


def _within(code: Code, lines: Iterable[int]) -> list[int]:
    return [line for line in lines if any(0 <= line - unit.line < len(unit.lines) for unit in code)]


def _subject(edit: Edit) -> str:
    if isinstance(edit.node, ast.stmt):
        return edit.subject
    text = ast.unparse(edit.node).replace("`", "'")
    return f"{edit.subject} `{text if len(text) <= 60 else text[:56] + ' ...'}`"


def _lines_that_were(original: str, later: str, line: int, first: int) -> list[int]:
    """A line of a statement that may have been edited once already, as numbered in the module."""
    matcher = SequenceMatcher(None, original.splitlines(), later.splitlines(), False)
    blocks = matcher.get_matching_blocks()
    return [first + a + line - 1 - b for a, b, size in blocks if b < line <= b + size]
