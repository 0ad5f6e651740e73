"""A student's code as HTML, with the line numbers that diagnoses refer to."""

import ast
from collections.abc import Collection
from contextlib import suppress
from itertools import groupby

from markupsafe import Markup, escape
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from knncourse.source import function_lines, statements_in

MAX_CHARACTERS = 20_000
"""Of one stretch of code that is coloured. A longer one is shown plain."""

_LEXER, _FORMATTER = PythonLexer(stripnl=False), HtmlFormatter(noclasses=True, nowrap=True)
_NUMBER = '<span style="color: #6a6a6a; user-select: none">{:>3} {} </span>'
_POINTED = '<mark style="background-color: #ffe9a8; color: inherit; padding: 0">{}</mark>'


def listing(module: str) -> Markup:
    """The whole module."""
    lines = str(escape(module.rstrip())).split("\n")
    return Markup("\n".join(_numbered(number, line) for number, line in enumerate(lines, 1)))


def excerpt(module: str, function: str, pointed: Collection[int]) -> Markup:
    """One function without its docstring, and any other lines that are pointed at."""
    lines = dict(enumerate(module.split("\n"), 1))
    shown = {near for number in pointed for near in (number - 1, number, number + 1)}
    with suppress(LookupError):
        span = function_lines(module, function)
        shown.update(range(span.start + 1, span.stop + 1))
        shown.difference_update(_docstring("\n".join(module.split("\n")[span]), span.start))
    numbered = []
    for _, run in groupby(enumerate(sorted(shown & lines.keys())), lambda pair: pair[1] - pair[0]):
        numbers = [number for _, number in run]
        for number, html in zip(numbers, _coloured([lines[n] for n in numbers]), strict=False):
            numbered.append(_numbered(number, html, number in pointed))
    return Markup("\n".join(numbered))


def _docstring(function: str, offset: int) -> range:
    match statements_in(function):
        case [ast.FunctionDef(body=[ast.Expr(ast.Constant(str())) as text, code, *_])]:
            return range(
                offset + text.lineno, offset + min(text.end_lineno or 0, code.lineno - 1) + 1
            )
    return range(0)


def _coloured(lines: list[str]) -> list[str]:
    code = "\n".join(lines) + "\n"
    html = highlight(code, _LEXER, _FORMATTER) if len(code) < MAX_CHARACTERS else escape(code)
    return str(html).split("\n")


def _numbered(number: int, html: str, is_pointed: bool = False) -> str:
    line = _NUMBER.format(number, "▶" if is_pointed else " ") + html
    return _POINTED.format(line) if is_pointed else line
