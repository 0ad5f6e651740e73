"""Wrong and right answers as learners write them. Each module lists one lesson's `ANSWERS`.

A named mistake has its first example beside it, in the checks. The wrong answers here are other
ways to make it, and slips, which have no name and must get a line or a pattern.
"""

import importlib
import pkgutil
import re
import shutil
from dataclasses import dataclass
from functools import cache
from textwrap import dedent, indent

from knncourse import reference
from knncourse.course import built_in
from knncourse.judge.common_mistakes import COMMON_MISTAKES, REMEMBERS
from knncourse.source import function_source, with_function


@dataclass(frozen=True)
class Answer:
    exercise: str
    label: str
    body: str
    """What replaces the solution. It may use what the stub's module imports."""
    above: str
    """Code for the top level of the module, such as imports and helpers."""
    mistake: str | None
    """The mistake's name, or what a slip is. None for a right answer."""

    def __str__(self):
        return f"{self.exercise}: {self.label}"

    @property
    def file(self):
        return built_in().lesson_of(built_in().exercise(self.exercise)).file

    @property
    def has_a_name(self):
        mistakes = (*built_in().exercise(self.exercise).mistakes, REMEMBERS, *COMMON_MISTAKES)
        return any(mistake.name == self.mistake for mistake in mistakes)

    def write_into(self, workspace):
        stub = _stub(self.file, self.exercise)
        body = indent(dedent(self.body).strip("\n"), "    ")
        function = re.sub(r" *raise NotImplementedError.*", lambda _: body, stub)
        path = workspace / self.file
        source = path.read_text(encoding="utf-8")
        replacement = f"{dedent(self.above)}\n{function}"
        path.write_text(with_function(source, self.exercise, replacement), "utf-8")
        return path


@cache
def _stub(file, exercise):
    return function_source(reference.stubbed(file), exercise)


def wrong(exercise, mistake, body, above=""):
    return Answer(exercise, mistake, body, above, mistake)


def right(exercise, label, body, above=""):
    return Answer(exercise, label, body, above, None)


def answers():
    """The example beside each named mistake, and then all that this folder lists."""
    modules = (found.name for found in pkgutil.iter_modules(__path__))
    listed = [a for name in modules for a in importlib.import_module(f"{__name__}.{name}").ANSWERS]
    examples = [
        wrong(exercise.name, mistake.name, mistake.example)
        for exercise in built_in().exercises
        for mistake in exercise.mistakes
    ]
    common = [wrong("euclidean", m.name, m.example) for m in (REMEMBERS, *COMMON_MISTAKES)]
    return examples + common + listed


def write_solved(workspace, *replacements):
    """Give a folder the finished knnlib, with some answers in place of the course's."""
    shutil.copytree(
        reference.SOLUTIONS / "knnlib",
        workspace / "knnlib",
        ignore=shutil.ignore_patterns("__pycache__"),
        dirs_exist_ok=True,
    )
    for answer in replacements:
        answer.write_into(workspace)
    return workspace / "knnlib"


def write_stubs(workspace):
    for file in reference.library_files():
        (workspace / file).parent.mkdir(parents=True, exist_ok=True)
        (workspace / file).write_text(reference.stubbed(file), encoding="utf-8")
    return workspace / "knnlib"
