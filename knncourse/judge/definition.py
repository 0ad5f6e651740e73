"""`@exercise`, with which an instructor makes a function into an exercise of their own."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from knncourse.judge.model import Case, Maker

Function = Callable[..., Any]


@dataclass(frozen=True)
class Definition:
    """A solution, and what was said of it. It can still be called as the function was."""

    solution: Function
    points: int
    cases: Maker
    hints: Sequence[str]
    verify: Callable[[Case, Any], object] | None
    mistakes: Sequence[Function]
    seconds: float

    def __call__(self, *arguments: Any, **named: Any) -> Any:
        return self.solution(*arguments, **named)


def exercise(
    *,
    points: int,
    cases: Maker,
    hints: Sequence[str] = (),
    verify: Callable[[Case, Any], object] | None = None,
    mistakes: Sequence[Function] = (),
    seconds: float = 1,
) -> Callable[[Function], Definition]:
    """Mark the solution in a file for `knncourse class add`.

    cases: given a NumPy random generator, yields dicts of arguments by name.
    hints: shown one at a time.
    verify: for several right answers. `verify(case, answer)` rejects one by returning False, by a
        failed `assert` or by raising `Wrong`. Without it, an answer must equal the solution's.
    mistakes: wrong versions of the function. Each one's name and docstring are shown to a student
        whose code answers as it does.
    seconds: the processor time that one call may take.
    """
    return lambda solution: Definition(solution, points, cases, hints, verify, mistakes, seconds)
