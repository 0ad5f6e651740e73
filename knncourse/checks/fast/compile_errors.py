"""Turns the pages that numba prints into a sentence about the student's line."""

import linecache
import os
import re
import sys
from pathlib import Path
from types import TracebackType

_PLACE = re.compile(
    r'(?:During: typing of [\w -]+? at |Raised from |File ")'
    r'(?P<file>.+?)(?: \((?=\d+\)$)|", line )(?P<line>\d+)',
    re.M,
)
_FRAME = {"frame": sys._getframe}


class CompileError(Exception):
    """numba could not compile a kernel."""

    __module__ = "builtins"  # So that a traceback shows the bare name.


def compile_error(error: BaseException) -> CompileError:
    """numba's report in a sentence, with a traceback that ends on the student's line."""
    import numba

    report = re.sub(r"\x1b\[\d*m|Failed in \w+ mode.*\n", "", str(error)).strip()
    # From the innermost outwards, through numba's own code and the given kernels.
    for place in _PLACE.finditer(report):
        file, number = Path(os.path.normpath(Path(place["file"]).absolute())), int(place["line"])
        is_given = file.parent.name == "fast" and file.name != "kernels.py"
        if not (is_given or file.is_relative_to(Path(numba.__file__).parent)):
            linecache.checkcache(str(file))
            line = linecache.getline(str(file), number)
            words = _complaint(report, report[: place.start()], line)
            frame = eval(compile("frame()", file, "eval").replace(co_name="a kernel"), _FRAME)
            return CompileError(words).with_traceback(TracebackType(None, frame, -1, number))
    return CompileError(_complaint(report, "", ""))


def _complaint(report: str, inner: str, line: str) -> str:
    """`inner` is the part of the report about what `line` calls."""
    if found := re.match(r"Untyped global name '(\w+)'.*'function'", report):
        return f"`{found[1]}` is not a kernel. Put `@kernel` above it."
    if found := re.match(r"Cannot unify (.+) and (.+) for '(\w+)", report):
        first, second = _in_words(found[1]), _in_words(found[2])
        return f"`{found[3]}` holds {first} and also {second}, but in a kernel it must keep to one."
    callees = re.findall(r"callee type: .*?(?:function |, ')(\w+)", inner)
    signature = re.search(r">>> (\w+)\((.*)\)$", report, re.M)
    if callees and (call := re.search(rf"(?:\bnp[\w.]*)?\.?\b{callees[-1]}(?=\()", line)):
        given = signature[2] if signature and signature[1].endswith(callees[-1]) else ""
        if keywords := re.findall(r"(\w+=)", given):
            how = f" with `{'`, `'.join(keywords)}`"
        else:
            how = (
                " on single numbers" if given and "array" not in given else " with these arguments"
            )
        return f"numba cannot compile `{call[0]}`{how}. Use a plain loop, `min`, `max` or `if`."
    if signature:
        kinds = " and ".join(map(_in_words, re.findall(r"\w+(?:\([^)]*\)|\[.*?\)|)", signature[2])))
        action = "indexing" if signature[1].endswith("item") else f"`{signature[1]}`"
        return f"numba cannot compile {action} with {kinds}."
    reason = re.split(r"\n|\.? Raised from", report)[0][:300]
    return f"numba cannot compile this: {reason}"


def _in_words(kind: str) -> str:
    kinds = {"array": "an array", "list": "a list", "float": "a float", "int": "an integer"}
    return next((words for name, words in kinds.items() if name in kind), f"`{kind}`")
