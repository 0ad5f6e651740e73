"""Tells whether the code behind a verdict has changed since."""

import ast
import hashlib
from collections.abc import Iterable
from functools import cached_property, lru_cache

from knncourse import __version__
from knncourse.judge import Exercise, Lesson
from knncourse.judge.loans import mentions_in, reachable
from knncourse.source import statements_in
from knncourse.student.workspace import Workspace


class Fingerprints:
    """Of a workspace's `knnlib`, as it was when this was made."""

    def __init__(self, workspace: Workspace) -> None:
        self._root, self._course = workspace.root, workspace.course
        # A corrected assignment may check the same code in another way.
        self._version = f"{__version__} {workspace.release and workspace.release.released}"
        self._files = workspace.snapshot()
        self._mentions = mentions_in(self._files.values())

    @cached_property
    def of_all(self) -> str:
        return _digest(self._files.values())

    def of_module(self, lesson: Lesson) -> str:
        return _digest([self._source(lesson)])

    def of(self, exercise: Exercise) -> str:
        """Of all that the exercise can reach. Comments and other functions are no part of it."""
        lesson = self._course.lesson_of(exercise)
        if exercise.name not in dict(_statements(self._source(lesson))):
            return _digest([exercise.name.encode(), self._source(lesson)])
        used = reachable(self._course, [exercise.name], self._mentions, own=self._mentions)
        parts = [self._version, exercise.name]
        for statements in map(_statements, self._files.values()):
            if any(name in used for name, _ in statements):
                parts += [digest for name, digest in statements if not name or name in used]
        return _digest(part.encode() for part in parts)

    def is_stub(self, exercise: Exercise) -> bool:
        """Or has no module at all, as in a workspace that is older than the lesson."""
        source = self._source(self._course.lesson_of(exercise))
        return not source or exercise.name in _stubs(source)

    def _source(self, lesson: Lesson) -> bytes:
        return self._files.get(self._root / lesson.file, b"")


def _digest(parts: Iterable[bytes]) -> str:
    return hashlib.sha256(b"\0".join(parts)).hexdigest()[:16]


@lru_cache(maxsize=128)
def _statements(source: bytes) -> list[tuple[str, str]]:
    """For each statement at the top level: the function or class that it defines, and a digest."""
    try:
        return [
            (getattr(statement, "name", ""), _digest([ast.dump(statement).encode()]))
            for statement in statements_in(source)
        ]
    except (RecursionError, ValueError):  # Too deep, or with too long a number, to spell out.
        return []


@lru_cache(maxsize=32)
def _stubs(source: bytes) -> set[str]:
    functions = {
        node.name: node for node in statements_in(source) if isinstance(node, ast.FunctionDef)
    }
    return {name for name, function in functions.items() if _can_only_raise(function)}


def _can_only_raise(function: ast.FunctionDef) -> bool:
    last = function.body[-1]
    return (
        isinstance(last, ast.Raise)
        and "NotImplementedError" in ast.unparse(last)
        and not any(isinstance(node, ast.Return) for node in ast.walk(function))
    )
