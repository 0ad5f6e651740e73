"""Cuts the student's stub out of an instructor's file. Nothing else of the file goes with it."""

import ast
import re

from knncourse.errors import CourseError
from knncourse.source import bound_by, mentioned_in, with_stubs

_MARKER = re.compile(r"^\s*#+ *(BEGIN|END) +SOLUTION *$", re.I | re.M)


def stub_of(source: str, name: str, module: str) -> str:
    """The function without its solution, after the imports that what is left of it needs."""
    statements = ast.parse(source).body
    function = next((each for each in statements if getattr(each, "name", "") == name), None)
    if not isinstance(function, ast.FunctionDef) or len(function.decorator_list) != 1:
        raise CourseError(f"`{name}` must be a top-level `def`, with `@exercise` alone above it.")
    if not ast.get_docstring(function):
        raise CourseError(f"`{name}` needs a docstring. It tells students what to return.")
    stub = with_stubs(_marked_source(source, function))
    try:
        needed = mentioned_in(ast.parse(stub))
    except SyntaxError:
        raise CourseError(
            "What lies outside the solution markers is not valid Python on its own. Put the "
            "markers around whole statements, indented as those are."
        ) from None
    imports = []
    for statement in statements:
        if statement is function or not (shared := needed & bound_by(statement)):
            continue
        if not isinstance(statement, ast.Import | ast.ImportFrom):
            raise CourseError(
                f"`{name}` uses `{min(shared)}` outside the solution markers, but students get "
                "nothing else from this file. Move it inside the function, or use it only between "
                "the markers."
            )
        statement.names = [
            each for each in statement.names if (each.asname or each.name.split(".")[0]) in shared
        ]
        if getattr(statement, "module", None) != module:
            imports.append(ast.unparse(statement) + "\n")
    return "".join(imports) + "\n\n" * bool(imports) + stub


def _marked_source(source: str, function: ast.FunctionDef) -> str:
    """The function's text, with each marker written in the one way that `with_stubs` knows."""
    lines = source.split("\n")
    # A closing marker is a comment, so it comes after the function's last statement.
    end = function.end_lineno or 0
    while end < len(lines) and (not lines[end].strip() or lines[end].lstrip().startswith("#")):
        end += 1
        if _MARKER.match(lines[end - 1]):
            break
    else:
        end = function.end_lineno or 0
    kept, markers = [], []
    for line in lines[function.lineno - 1 : end]:
        line = line.expandtabs(4).rstrip()
        if marker := _MARKER.match(line):
            markers.append(marker[1].upper())
            indent = line[: line.index("#")] or " " * 4
            line = f"{indent}### {markers[-1]} SOLUTION"
        kept.append(line + "\n")
    text = "".join(kept)
    if not markers or markers != ["BEGIN", "END"] * (len(markers) // 2):
        raise CourseError(
            f"Put the solution of `{function.name}` between a line `### BEGIN SOLUTION` and a line "
            "`### END SOLUTION`. Students get all that is outside them."
        )
    if re.search(r"BEGIN SOLUTION\s+### END SOLUTION", text):
        raise CourseError(
            "Nothing lies between the solution markers, so students would get it all."
        )
    return text
