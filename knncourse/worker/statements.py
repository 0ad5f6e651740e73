"""Reads as much of a module as can be read, so that a syntax error spoils one statement."""

import ast
import io
import re
import warnings
from dataclasses import dataclass

MAX_UNREADABLE = 50
_CARRIES_ON = re.compile(r"[\s)\]}]|(else|elif|except|finally)\b")
_LEADS_ON = re.compile(r"[\s@]|.*[:(\[{,\\]\s*(#.*)?$|(def|class|if|for|while|with|try)\b")


@dataclass(frozen=True)
class Unreadable:
    lineno: int
    error: SyntaxError
    name: str | None
    """The function or class that it was meant to define."""


def read_statements(source: str | bytes, file: str = "<module>") -> list[ast.stmt | Unreadable]:
    """The top level of anyone's module, in order."""
    if isinstance(whole := parse(source, file), list):
        return [*whole]
    text = source.decode("utf-8-sig", "replace") if isinstance(source, bytes) else source
    if "\0" in text:  # It is UTF-16, or no text at all.
        return [Unreadable(1, whole, None)]
    lines = io.StringIO(text, newline=None).readlines()
    stops = [*_starts(lines), len(lines)]
    found: list[ast.stmt | Unreadable] = []
    start = unreadable = 0

    def up_to(stop: int) -> list[ast.stmt] | SyntaxError:
        return parse("\n" * start + "".join(lines[start:stop]), file)

    while (stops := [stop for stop in stops if stop > start]) and unreadable < MAX_UNREADABLE:
        # Take the longest run of statements that parses. If none does, pass over the first.
        stop = stops[-1]
        while isinstance(read := up_to(stop), SyntaxError) and stop > stops[0]:
            before = min(stop, read.lineno or stop)
            stop = max((each for each in stops if each < before), default=stops[0])
        if isinstance(read, SyntaxError):
            named = re.search(r"^(?:def|class) +(\w+)", "".join(lines[start:stop]), re.M)
            found.append(Unreadable(start + 1, read, named and named[1]))
            unreadable += 1
        else:
            found += read
        start = stop
    return found


def _starts(lines: list[str]) -> list[int]:
    """The lines on which, by their layout, a statement may begin."""
    starts, previous = [], " "
    for number, line in enumerate(lines):
        if line.strip() and not line.lstrip().startswith("#"):
            is_at_the_margin = not _CARRIES_ON.match(line) and not previous.startswith("@")
            if is_at_the_margin or not _LEADS_ON.match(previous):
                starts.append(number)
            previous = line if line[0] not in ")]}" else " "
    return starts


def parse(source: str | bytes, file: str = "<module>") -> list[ast.stmt] | SyntaxError:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(source, file).body
    except SyntaxError as error:
        return error
    except (ValueError, RecursionError, MemoryError) as error:
        return SyntaxError(str(error))
