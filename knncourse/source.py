"""Python source as text: its functions, and the stubs that are made from solutions."""

import ast
import io
import re
import tokenize
from collections.abc import Collection
from importlib.util import decode_source
from pathlib import Path

from knncourse.worker.statements import parse, read_statements

_REGION = re.compile(r"^( *)### BEGIN SOLUTION\n.*?^ *### END SOLUTION\n", re.M | re.S)
_MARKER = re.compile(r"^ *### (?:BEGIN|END) SOLUTION\n", re.M)


def modules_in(folder: Path) -> list[Path]:
    """The Python files below a folder, without hidden ones such as Jupyter's checkpoints."""
    return sorted(
        file
        for file in folder.rglob("*.py")
        if file.is_file() and not any(part[0] == "." for part in file.relative_to(folder).parts)
    )


def with_stubs(source: str, keep: Collection[str] = ()) -> str:
    """A module with each solution, but for those in `keep`, replaced by a stub."""

    def stub(region: re.Match[str]) -> str:
        name = re.findall(r"^def (\w+)", source[: region.start()], re.M)[-1]
        if name in keep:
            return region[0]
        message = f"Exercise {name}: your code here"
        return f'{region[1]}raise NotImplementedError("{message}")\n'

    return _REGION.sub(stub, source)


def without_markers(source: str) -> str:
    return _MARKER.sub("", source)


def text_of(module: bytes) -> str:
    """Anyone's module as Python reads it or, if it cannot, as nearly as may be."""
    try:
        return decode_source(module)
    except (SyntaxError, ValueError, LookupError):
        return io.StringIO(module.decode("utf-8-sig", "replace"), newline=None).read()


def statements_in(source: str | bytes) -> list[ast.stmt]:
    """The top level of anyone's module, without what cannot be read."""
    return [each for each in read_statements(source) if isinstance(each, ast.stmt)]


def function_source(source: str, name: str) -> str:
    return "".join(io.StringIO(source).readlines()[function_lines(source, name)])


def function_lines(source: str, name: str) -> slice:
    """Where a top-level function is, decorators included. Raises LookupError if nowhere."""
    if isinstance(statements := parse(source), SyntaxError):
        return _lines_by_layout(source, name)
    for node in reversed(statements):
        if isinstance(node, ast.FunctionDef) and node.name == name:
            first = min([node.lineno, *(decorator.lineno for decorator in node.decorator_list)])
            return slice(first - 1, node.end_lineno)
    raise LookupError(name)


def _lines_by_layout(source: str, name: str) -> slice:
    """A function that will not parse is the one that a student most wants to reset."""
    pattern = rf"^(?:@.*\n)*def +{name}\b[\s\S]*?\n(?=\n*^(?:def |class |@)|\Z)"
    if not (found := re.search(pattern, source + "\n", re.M)):
        raise LookupError(name)
    return slice(source.count("\n", 0, found.start()), source.count("\n", 0, found.end()))


def with_function(source: str, name: str, replacement: str) -> str:
    """A module's source with one function replaced, or added if it was not there."""
    lines = io.StringIO(source).readlines()
    try:
        lines[function_lines(source, name)] = [replacement]
    except LookupError:
        lines += ["\n\n", replacement]
    return "".join(lines)


def encoded_like(original: bytes, source: str) -> bytes:
    """A changed module, in the encoding that it declares and with the line endings that it had."""
    encoding, _ = tokenize.detect_encoding(io.BytesIO(original).readline)
    text = source.replace("\n", "\r\n") if b"\r\n" in original else source
    return text.encode(encoding, errors="backslashreplace")


def bound_by(statement: ast.stmt) -> set[str]:
    """The names that a top-level statement defines."""
    if isinstance(statement, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
        return {statement.name}
    nodes = list(ast.walk(statement))
    imported = [n.asname or n.name.split(".")[0] for n in nodes if isinstance(n, ast.alias)]
    stored = [n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)]
    return {*imported, *stored}


def mentioned_in(code: ast.AST) -> set[str]:
    """The names that some code uses and does not itself define."""
    nodes = list(ast.walk(code))
    names = [node for node in nodes if isinstance(node, ast.Name)]
    own = {node.arg for node in nodes if isinstance(node, ast.arg)}
    own |= {name.id for name in names if isinstance(name.ctx, ast.Store)}
    return {name.id for name in names} - own
