"""Notices a module that is the published solution word for word."""

import ast
from functools import cache

from knncourse import reference
from knncourse.judge.model import Lesson


def is_verbatim(source: str, lesson: Lesson) -> bool:
    return _solutions_in(source, lesson) == _published(lesson)


def _solutions_in(source: str, lesson: Lesson) -> list[str]:
    """The exercises' bodies, without comments, docstrings or layout."""
    try:
        functions = {
            node.name: node for node in ast.parse(source).body if isinstance(node, ast.FunctionDef)
        }
        return [
            ast.dump(statement)
            for exercise in lesson.exercises
            for statement in functions[exercise.name].body
            if not (isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant))
        ]
    except (SyntaxError, ValueError, LookupError, RecursionError, MemoryError):
        return []


@cache
def _published(lesson: Lesson) -> list[str]:
    return _solutions_in(reference.read(lesson.file), lesson)
