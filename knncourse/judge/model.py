"""What a lesson, an exercise and a check are made of."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import KW_ONLY, dataclass
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from numpy.random import Generator

    from knncourse.figures.picture import Picture

Case = dict[str, Any]
"""The arguments of one call, by name and in order, as plain data."""

Maker = Callable[["Generator"], Iterable[Case]]
"""Makes cases from random numbers."""

Step = Callable[[Case], Iterable[Case]]
"""Proposes simpler cases, each of them still a valid input."""


class Wrong(Exception):
    """Raised by a check: what is wrong with an answer, and what was expected if one value was."""

    def __init__(self, reason: str, expected: Any = None) -> None:
        super().__init__(reason)
        self.reason, self.expected = reason, expected


class Malformed(Wrong):
    """The answer has not even the form of a right one: its type or its shape is wrong."""


class NearMiss(Wrong):
    """The answer is right but for a small error in its numbers. That costs only one part."""


@dataclass(frozen=True)
class Budget:
    """The most work that one call may do."""

    meter: str
    """`lines`, `bytes`, or a count that the exercise's harness keeps."""
    limit: Callable[[Case], int]
    unit: str
    """What is counted, as it reads after a number: `lines of Python`."""


@dataclass(frozen=True)
class Part:
    """One claim about an exercise, which holds if every one of its cases passes."""

    claim: str
    points: int
    cases: Maker
    """Small cases first, so that a call which never ends is reported on a small one."""
    _: KW_ONLY
    gate: bool = False
    """Plain random data, with no edge in it. Each exercise has one, and all else depends on it."""
    unchanged: bool = False
    """Also demands that the arguments are left as they were."""
    budgets: tuple[Budget, ...] = ()
    seconds: float = 1
    """Processor time for one call: a backstop, some hundred times what a right answer takes."""

    def limits_for(self, case: Case) -> dict[str, int]:
        return {budget.meter: int(budget.limit(case)) for budget in self.budgets}


@dataclass(frozen=True)
class Mistake:
    """A wrong idea, recognised by how the code behaves, and an answer that shows it."""

    name: str
    advice: str
    fits: Callable[[Any], bool]
    """Given the `Evidence`, whether this is the mistake. Raising `Wrong` is a way to say no."""
    example: str
    """A body for the exercise's function that makes this mistake, and must be told so."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Exercise:
    name: str
    verify: Callable[[Case, Any], None]
    """Raises `Wrong` unless the value is a right answer. The value may be any plain data."""
    parts: tuple[Part, ...]
    mistakes: tuple[Mistake, ...]
    hints: tuple[str, ...]
    explanation: str
    simplify: tuple[Step, ...] = ()
    harness: Callable[..., Any] | None = None
    replay: Callable[[Mapping[str, str]], str] | None = None
    """Code that repeats a call, given each argument as code. Needed with a harness."""
    draw: Callable[[Case, Any], Picture | None] | None = None
    """A picture of a wrong answer to a case."""
    libraries: tuple[str, ...] = ()
    """What the exercise may import besides the standard library, NumPy and knnlib."""
    stub: str = ""
    """Only an instructor's own exercise has one. Its solution is private, and never lent."""

    @property
    def points(self) -> int:
        return sum(part.points for part in self.parts)

    def is_a_report(self, value: Any) -> bool:
        """A harness may report in a dict, which the student did not write."""
        is_a_dict = self.harness is not None and isinstance(value, dict)
        return is_a_dict and all(isinstance(key, str) for key in value)

    def answer_in(self, value: Any) -> Any:
        """What the function itself returned. A report begins with that."""
        return next(iter(value.values()), None) if self.is_a_report(value) else value

    @property
    def gate(self) -> Part:
        (gate,) = (part for part in self.parts if part.gate)
        return gate


@dataclass(frozen=True, eq=False, kw_only=True)
class Lesson:
    name: str
    """The notebook's name, such as `01_distances`."""
    title: str
    module: str
    """Where the exercises are, such as `knnlib.distances`."""
    exercises: tuple[Exercise, ...]
    optional: bool = False
    """The course is complete without it."""

    @property
    def number(self) -> int:
        return int(self.name[:2])

    @property
    def file(self) -> str:
        """The module's path within a workspace."""
        return self.module.replace(".", "/") + ".py"
