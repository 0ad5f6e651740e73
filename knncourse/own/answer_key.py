"""Makes an ordinary `Exercise` from what is said of one and a key to its answers."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple, Protocol

import numpy as np

from knncourse.judge import Case, Evidence, Exercise, Mistake, Part, Verdict
from knncourse.own.values import is_same

CLAIM = "your instructor's cases"
_SAMPLES = 20


@dataclass(frozen=True)
class Description:
    """All that students are told of an exercise."""

    name: str
    points: int
    stub: str
    hints: list[str]
    advice: dict[str, str]
    """By the name of the mistake."""
    seconds: float


class Outcome(NamedTuple):
    """What a function did with a case."""

    value: Any
    error: str = ""


class AnswerKey(Protocol):
    @property
    def description(self) -> Description: ...

    def cases(self, rng: np.random.Generator) -> Iterable[Case]: ...

    def verify(self, case: Case, value: Any) -> None: ...

    def smaller(self, case: Case) -> Iterable[Case]: ...

    def mistaken(self, mistake: str, case: Case) -> Outcome | None:
        """What code that makes this mistake does, or None if that is not known."""


def as_exercise(key: AnswerKey) -> Exercise:
    said = key.description
    return Exercise(
        name=said.name,
        verify=key.verify,
        parts=(Part(CLAIM, said.points, key.cases, gate=True, seconds=said.seconds),),
        mistakes=tuple(
            Mistake(name, advice, partial(_fits, key, name), example="")
            for name, advice in said.advice.items()
        ),
        hints=tuple(said.hints),
        explanation="",
        simplify=(key.smaller,),
        stub=said.stub,
    )


def _fits(key: AnswerKey, mistake: str, evidence: Evidence) -> bool:
    def agrees(case: Case) -> bool:
        if not (outcome := key.mistaken(mistake, case)):
            return False
        reply = evidence.run(case)
        if outcome.error or reply.verdict:
            return outcome.error == reply.error != ""
        return is_same(reply.value, outcome.value, case)

    cases = list(evidence.trial.cases(evidence.failure.part))
    samples = [evidence.case, *cases[:: 1 + len(cases) // _SAMPLES]]
    return evidence.verdict in (Verdict.WRONG, Verdict.ERROR) and all(map(agrees, samples))
