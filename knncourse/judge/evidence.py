"""The evidence on which a mistake is named: how the student's function behaves.

A mistake's test may assume that the answers it is handed have the right form. To ask for one that
has not raises `Malformed`, and any `Wrong` means that the mistake does not fit.
"""

import warnings
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from itertools import islice
from typing import Any

import numpy as np

from knncourse.judge.model import Case, Maker, Malformed, Mistake, Wrong
from knncourse.judge.runner import Reply
from knncourse.judge.trial import Failure, Trial
from knncourse.worker.verdicts import Verdict


class MistakeWarning(RuntimeWarning):
    """A mistake's test is itself at fault. The student's check goes on without it."""


class Evidence:
    """A failing case, and the means to run the student's function on others."""

    def __init__(self, trial: Trial, failure: Failure, original: Case) -> None:
        self.trial, self.failure, self.original = trial, failure, original
        self.case, self.reply = failure.case, failure.reply
        self.verdict, self.is_wrong = failure.verdict, failure.verdict is Verdict.WRONG

    @cached_property
    def value(self) -> Any:
        """The answer to the failing case. `reply.value` has it whatever its form."""
        return self._well_formed(self.case, self.reply)

    def answer_to(self, case: Case) -> Any:
        """The answer to another case. `run` gives it whatever its form."""
        return self._well_formed(case, self.run(case))

    def run(self, case: Case) -> Reply:
        return self.trial.runner.run(case, self.failure.part.seconds, {})

    def passes(self, case: Case) -> bool:
        """Whether the failing part would accept what the function does with this case."""
        return not self.trial.attempt(self.failure.part, case)

    def accepts(self, case: Case, value: Any) -> bool:
        """Whether this would be a right answer."""
        try:
            self.trial.exercise.verify(case, value)
        except Wrong:
            return False
        return True

    def always(self, holds: Callable[[Case, Any], Any], on: Maker | None = None) -> bool:
        """Whether `holds(case, answer)` is true of a wrong answer, and of all the samples."""
        return self.is_wrong and all(
            holds(case, self._well_formed(case, reply)) for case, reply in self.samples(on)
        )

    def samples(self, on: Maker | None = None) -> Iterator[tuple[Case, Reply]]:
        """The failing case and about ten like it, or those that `on` makes, with their replies."""
        yield self.case, self.reply
        if on:
            yield from ((case, self.run(case)) for case in on(np.random.default_rng(0)))
        else:
            yield from self._like_the_failure

    def first_that_fits(self, mistakes: Iterable[Mistake]) -> Mistake | None:
        return next(filter(self._fits, mistakes), None)

    def _fits(self, mistake: Mistake) -> bool:
        try:
            with np.errstate(all="ignore"):
                return bool(mistake.fits(self))
        except Wrong:
            return False
        except Exception as error:
            warnings.warn(f"The test for '{mistake.name}' raised {error!r}", MistakeWarning, 2)
            return False

    @cached_property
    def _like_the_failure(self) -> list[tuple[Case, Reply]]:
        cases = [self.original, *islice(self.trial.cases(self.failure.part), 4)]
        cases += islice(self.trial.cases(self.trial.exercise.gate), 4, 14, 2)
        tried = []
        for case in cases:
            reply = self.run(case)
            if reply.verdict and reply.verdict.is_slow:
                break
            if not reply.verdict:
                tried.append((case, reply))
        if len(tried) < 3:
            raise Wrong("Too few calls gave an answer to tell one mistake from another.")
        return tried

    def _well_formed(self, case: Case, reply: Reply) -> Any:
        if reply.verdict:
            raise Malformed("There is no answer.")
        try:
            self.trial.exercise.verify(case, reply.value)
        except Wrong as wrong:
            if isinstance(wrong, Malformed):
                raise
        return reply.value


def behaves_like(
    *imitations: Callable[..., Any], on: Maker | None = None
) -> Callable[[Evidence], bool]:
    """Fits a function that answers every sample as one of these wrong implementations does.

    `on` makes cases to try in place of the samples, where those are too few to tell.
    """
    return lambda evidence: (
        evidence.is_wrong
        and any(
            all(same(reply.value, imitation(**case)) for case, reply in evidence.samples(on))
            for imitation in imitations
        )
    )


def is_right_once(repair: Callable[[Case, Any], Any]) -> Callable[[Evidence], bool]:
    """Fits a function whose answer to every sample is right after `repair(case, answer)`."""

    def repaired(case: Case, value: Any) -> Any:
        try:
            return repair(case, value)
        except (TypeError, ValueError, LookupError, OverflowError):
            raise Malformed("The answer is not of the form that this repair is for.") from None

    return lambda evidence: (
        evidence.is_wrong
        and all(
            evidence.accepts(case, repaired(case, reply.value))
            for case, reply in evidence.samples()
        )
    )


def error_says(*phrases: str) -> Callable[[Evidence], bool]:
    """Fits a function that raised an exception with any of these in its message."""
    return lambda evidence: any(phrase in evidence.reply.detail for phrase in phrases)


def is_over_budget(evidence: Evidence) -> bool:
    return evidence.verdict is Verdict.OVER_BUDGET


def same(got: Any, imitated: Any) -> bool:
    """Equal but for rounding, whatever `got` is. A tuple or a dict imitates several results."""
    if isinstance(imitated, dict):
        has_the_keys = isinstance(got, dict) and got.keys() == imitated.keys()
        return has_the_keys and all(same(got[key], imitated[key]) for key in imitated)
    if isinstance(imitated, tuple):
        is_sequence = isinstance(got, tuple | list) or np.shape(got) != ()
        return is_sequence and len(got) == len(imitated) and all(map(same, got, imitated))
    try:
        got, imitated = np.asarray(got), np.asarray(imitated)
    except ValueError:  # Its rows differ in length.
        return False
    if got.shape != imitated.shape:
        return False
    if got.dtype.kind not in "biuf" or imitated.dtype.kind not in "biuf":
        return bool(got.tolist() == imitated.tolist())
    scale = np.abs(imitated[np.isfinite(imitated)].astype(float)).max(initial=0)
    return np.allclose(got, imitated, rtol=1e-6, atol=1e-7 * scale, equal_nan=True)
