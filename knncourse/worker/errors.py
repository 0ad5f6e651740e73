"""Describes an exception, or where the student's code is, by the student's own frames alone."""

import traceback
from pathlib import Path
from typing import Any

from knncourse.worker.verdicts import Verdict


def describe(error: BaseException, folder: Path) -> dict[str, Any]:
    where = locate(traceback.extract_tb(error.__traceback__), folder)
    if isinstance(error, SystemExit):
        return where | {"verdict": Verdict.EXIT, "detail": "sys.exit()"}
    if isinstance(error, MemoryError):
        return where | {"verdict": Verdict.MEMORY}
    if isinstance(error, ModuleNotFoundError) and error.name and "knnlib" not in error.name:
        is_beside = (folder / f"{error.name}.py").is_file() or (folder / error.name).is_dir()
        verdict = Verdict.MISPLACED if is_beside else Verdict.NOT_INSTALLED
        return where | {"verdict": verdict, "detail": error.name}
    *place, detail = (_relative(line, folder) for line in traceback.format_exception_only(error))
    if isinstance(error, SyntaxError) and error.filename:
        where["trail"].append((_relative(error.filename, folder), error.lineno or 1))
    return where | {
        "verdict": Verdict.ERROR,
        "error": type(error).__name__,
        "detail": detail.strip()[:1000],
        "frames": where["frames"] + "".join(place)[:1000],
    }


def outline(error: Exception, folder: Path) -> dict[str, Any]:
    """Enough for an experiment, and many times quicker to make than a description."""
    frames = (
        (frame.f_code.co_filename, line) for frame, line in traceback.walk_tb(error.__traceback__)
    )
    own = [(file, line or 1) for file, line in frames if file.startswith(str(folder))]
    trail = [(_relative(file, folder), line) for file, line in own[-20:]]
    return {"verdict": Verdict.ERROR, "error": type(error).__name__, "trail": trail}


def locate(stack: traceback.StackSummary, folder: Path) -> dict[str, Any]:
    own = [frame for frame in stack if frame.filename.startswith(str(folder))]
    lines = traceback.StackSummary.from_list(own).format()
    return {
        "frames": _relative("".join(lines if len(lines) < 8 else lines[:2] + lines[-4:]), folder),
        "trail": [(_relative(frame.filename, folder), frame.lineno or 1) for frame in own[-20:]],
    }


def _relative(text: str, folder: Path) -> str:
    """With each of the student's files named as within the workspace, on every system."""
    first, *rest = text.split(str(folder))
    paths = (part.partition(".py") for part in rest)
    return "knnlib".join(
        [first, *(path.replace("\\", "/") + py + more for path, py, more in paths)]
    )
