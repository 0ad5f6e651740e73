"""An own exercise as students get it: cases and their answers, as plain data and no code."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from knncourse.judge import Case, Exercise, Wrong
from knncourse.own import values
from knncourse.own.answer_key import Description, Outcome, as_exercise
from knncourse.worker import wire


class Test(StrEnum):
    """How much a list of answers can tell."""

    ONE_OF = "one of"
    SET = "set"
    FORM = "form"
    """Too many are right to list, and all have the form of the first."""
    ANYTHING = "anything"
    """Not even their length is known."""


class Entry(NamedTuple):
    case: Case
    is_scored: bool
    """If not, it is a smaller version of one that is, and is only ever shown."""
    test: str
    answers: list[Any]
    mistaken: dict[str, tuple[Any, str]]
    """The `Outcome` of each named mistake."""
    rejected: list[Any]
    """Answers that are known to be wrong, where the right ones are not all known."""


@dataclass(frozen=True)
class PublicExercise:
    description: Description
    caveat: str
    """What this check cannot tell, though grading can."""
    table: bytes
    """Its entries, packed as for the wire."""

    @cached_property
    def exercise(self) -> Exercise:
        return as_exercise(self)

    @cached_property
    def entries(self) -> list[Entry]:
        return [Entry(*fields) for fields in wire.unpack(self.table)]

    def cases(self, rng: np.random.Generator) -> list[Case]:
        return [entry.case for entry in self.entries if entry.is_scored]

    def verify(self, case: Case, value: Any) -> None:
        if not (entry := self._by_case.get(values.identity(case))):
            raise Wrong("The answer to this input is not known here.")
        first = entry.answers[0]
        if entry.test == Test.SET:
            values.require_same_set(value, first)
        elif entry.test == Test.ONE_OF:
            if not any(values.is_same(value, answer, case) for answer in entry.answers):
                if len(entry.answers) == 1:
                    values.require_same(value, first, case)
                raise Wrong("This is not one of the right answers. One of them is shown.", first)
        elif value is None or any(values.is_same(value, each, case) for each in entry.rejected):
            raise Wrong("This is not one of the right answers. One of them is shown.", first)
        elif entry.test == Test.FORM:
            values.require_same(value, first, case, form_only=True)

    def smaller(self, case: Case) -> Iterator[Case]:
        limit = values.complexity(case)
        return (other for size, other in self._by_size if size < limit)

    def mistaken(self, mistake: str, case: Case) -> Outcome | None:
        entry = self._by_case.get(values.identity(case))
        return Outcome(*entry.mistaken[mistake]) if entry else None

    @cached_property
    def _by_case(self) -> dict[Any, Entry]:
        return {values.identity(entry.case): entry for entry in self.entries}

    @cached_property
    def _by_size(self) -> list[tuple[tuple[int, int], Case]]:
        sized = ((values.complexity(entry.case), entry.case) for entry in self.entries)
        return sorted(sized, key=lambda pair: pair[0])
