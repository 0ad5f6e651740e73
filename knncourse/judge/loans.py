"""Works out which earlier exercises some code relies on, and lends the course's versions."""

import ast
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from functools import lru_cache

from knncourse.judge.course import Course
from knncourse.judge.model import Lesson
from knncourse.source import statements_in, with_stubs
from knncourse.worker.loader import Loan

Mentions = dict[str, set[str]]
"""For each name defined at the top of a module, the names that its definition mentions."""


def mentions_in(sources: Iterable[bytes]) -> Mentions:
    found: Mentions = defaultdict(set)
    for source in sources:
        for name, mentioned in _definitions_in(source):
            found[name] |= mentioned
    return found


def reachable(
    course: Course, names: Iterable[str], students: Mentions, own: Collection[str] = ()
) -> set[str]:
    """All that `names` may call, as the student wrote them or (but for `own`) as the course did."""
    seen: set[str] = set()
    waiting = set(names)
    while waiting:
        name = waiting.pop()
        seen.add(name)
        mentioned = students.get(name, set())
        if name not in own:
            mentioned = mentioned | _course_mentions(course).get(name, set())
        waiting |= mentioned - seen
    return seen


def loan(course: Course, lesson: Lesson, names: Collection[str]) -> Loan:
    """Every other exercise in the lent source is a stub, so it gives away nothing else."""
    stubs = tuple(exercise.name for exercise in lesson.exercises if exercise.name not in names)
    return Loan(with_stubs(course.library[lesson.file], keep=names), tuple(names), stubs)


def lost_names(course: Course, lesson: Lesson, module: bytes) -> set[str]:
    """What the course's module defines, and a student's has lost or spoilt."""
    given = mentions_in([course.library[lesson.file].encode()])
    return given.keys() - mentions_in([module]).keys()


@lru_cache(maxsize=4)
def _course_mentions(course: Course) -> Mentions:
    return mentions_in(source.encode() for source in course.library.values())


@lru_cache(maxsize=64)
def _definitions_in(source: bytes) -> list[tuple[str, set[str]]]:
    """Cached, because the given modules are the same in every submission."""
    return list(_definitions(statements_in(source)))


def _definitions(statements: list[ast.stmt]) -> Iterator[tuple[str, set[str]]]:
    for statement in statements:
        used: set[str] = set()
        bound: set[str] = set()
        attributes = set()
        for node in ast.walk(statement):
            if isinstance(node, ast.Name):
                (bound if isinstance(node.ctx, ast.Store) else used).add(node.id)
            elif isinstance(node, ast.arg):
                bound.add(node.arg)
            elif isinstance(node, ast.Attribute):
                attributes.add(node.attr)
            elif isinstance(node, ast.alias) and node.asname:
                yield node.asname, {node.name}
        # A local variable called `nearest` is no use of the exercise of that name.
        mentioned = (used - bound) | attributes
        if isinstance(statement, ast.FunctionDef | ast.ClassDef):
            bound = {statement.name}
        for name in bound:
            yield name, mentioned
