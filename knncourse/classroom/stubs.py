"""Whether a module is the course's stub, whatever the comments and layout."""

import ast
from functools import cache

from knncourse import reference
from knncourse.judge.model import Lesson
from knncourse.source import statements_in


def is_untouched(module: bytes, lesson: Lesson) -> bool:
    return _exercises_in(module, lesson) == _exercises_in_the_courses(stub(lesson.file), lesson)


@cache
def stub(file: str) -> bytes:
    return reference.stubbed(file).encode()


def _exercises_in(module: bytes, lesson: Lesson) -> list[str]:
    # Someone who has not yet updated lacks the instructor's exercises, so has not touched them.
    statements = statements_in("".join(exercise.stub for exercise in lesson.exercises))
    statements += statements_in(module)
    functions = {node.name: node for node in statements if isinstance(node, ast.FunctionDef)}
    try:
        return [
            ast.dump(statement)
            for exercise in lesson.exercises
            for statement in functions[exercise.name].body
            if not (isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant))
        ]
    except (LookupError, RecursionError, ValueError):
        return []


_exercises_in_the_courses = cache(_exercises_in)
