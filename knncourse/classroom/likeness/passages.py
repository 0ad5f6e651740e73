"""A function or a written answer as a set of phrases, which renaming and layout leave alone."""

import ast
import builtins
import io
import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby, islice
from typing import Any

from knncourse.source import statements_in

MAX_WORDS = 5000

Phrase = tuple[str, ...]
Word = tuple[str, int, int]
"""A word of prose or a node of the syntax tree, and the stretch of the text that shows it."""

# Chinese and Japanese put no spaces between words, so each character counts as one.
_WORD = re.compile(r"[\u3040-\u9fff]|[^\W\u3040-\u9fff]+")
_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


@dataclass(frozen=True)
class Passage:
    text: str = ""
    words: tuple[Word, ...] = ()
    phrase_length: int = 1

    @cached_property
    def phrases(self) -> set[Phrase]:
        return {phrase for phrase, _ in self._runs()}

    def beside(self, other: "Passage") -> list[tuple[str, bool]]:
        """The text in stretches, each with whether `other` has it too."""
        shared = {
            place
            for phrase, run in self._runs()
            if phrase in other.phrases
            for place in range(run.start, run.stop)
        }
        is_shared = bytearray(len(self.text))
        # A line of code holds many words, and is marked only if all of them are shared.
        for place in sorted(range(len(self.words)), key=lambda place: place not in shared):
            _, start, stop = self.words[place]
            is_shared[start:stop] = bytes([place in shared]) * (stop - start)
        stretches = groupby(zip(self.text, is_shared, strict=True), lambda pair: bool(pair[1]))
        return [("".join(letter for letter, _ in run), flag) for flag, run in stretches]

    def _runs(self) -> Iterator[tuple[Phrase, slice]]:
        names = [name for name, _, _ in self.words]
        for start in range(len(names) - self.phrase_length + 1):
            run = slice(start, start + self.phrase_length)
            yield tuple(names[run]), run


def prose(text: str) -> Passage:
    found = list(islice(_WORD.finditer(text), MAX_WORDS))
    stops = [*(word.start() for word in found[1:]), len(text)]
    words = zip(found, stops, strict=False)
    return Passage(text, tuple((w[0].casefold(), w.start(), stop) for w, stop in words), 3)


def functions(module: str, names: Collection[str], given: Collection[str]) -> dict[str, Passage]:
    """Each named function, with the helpers that it uses but for those that were `given`."""
    defined = {node.name: node for node in statements_in(module) if isinstance(node, _FUNCTIONS)}
    lines, passages = io.StringIO(module, newline=None).readlines(), {}
    for name in defined.keys() & names:
        parts = [defined[name]]
        for part in parts:
            used = (node.id for node in ast.walk(part) if isinstance(node, ast.Name))
            helpers = (defined[each] for each in dict.fromkeys(used) if each in defined)
            parts += [each for each in helpers if each.name not in given and each not in parts]
        passages[name] = _code(lines, parts)
    return passages


def code(source: str) -> Passage:
    return _code(io.StringIO(source, newline=None).readlines(), statements_in(source))


def _code(lines: list[str], parts: Iterable[ast.stmt]) -> Passage:
    text, words = "", []
    for part in parts:
        docstrings = (node for node in ast.walk(part) if _is_docstring(node))
        hidden = {number for node in docstrings for number in _line_numbers(node)}
        stretches = {}
        for number in _line_numbers(part):
            if number not in hidden or number == part.lineno:
                line = lines[number - 1].rstrip()
                stretches[number] = (
                    len(text) + len(line) - len(line.lstrip()),
                    len(text) + len(line),
                )
                text += line + "\n"
        words += [(name, *stretches.get(number, (0, 0))) for name, number in _nodes(part)]
    return Passage(text, tuple(words[:MAX_WORDS]), 4)


def _nodes(root: ast.stmt) -> Iterator[tuple[str, int]]:
    """What each node does, and its line. Without recursion, as anyone's code can be deep."""
    waiting: list[tuple[ast.AST, int]] = [(root, root.lineno)]
    while waiting:
        node, line = waiting.pop()
        line = getattr(node, "lineno", line)
        if name := _name(node):
            yield name, line
        types = getattr(node, "annotation", None) or getattr(node, "returns", None)
        children = [
            (child, line)
            for child in ast.iter_child_nodes(node)
            if child is not types and not _is_docstring(child)
        ]
        waiting += reversed(children)


def _name(node: ast.AST) -> str:
    match node:
        case ast.Name(id=name):
            return name if isinstance(node.ctx, ast.Load) and hasattr(builtins, name) else "name"
        case ast.Attribute(attr=name) | ast.keyword(arg=name):
            return f".{name}"
        case ast.Constant(value=str()):
            return "text"
        case ast.Constant(value=value):
            return (
                hex(value) if isinstance(value, int) else repr(value)
            )  # `repr` refuses a long int.
        case ast.AnnAssign():
            return "Assign"
        case ast.expr_context() | ast.arguments() | ast.arg() | ast.Expr() | ast.BinOp():
            return ""
    return type(node).__name__


def _is_docstring(node: ast.AST) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def _line_numbers(node: Any) -> range:
    return range(node.lineno, node.end_lineno + 1)
