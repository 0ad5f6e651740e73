"""The evidence on which a mistake is named: how the student's function behaves."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cached_property
from itertools import islice
from typing import Any

import numpy as np

from knncourse.judge.model import Case, Maker, Mistake
from knncourse.judge.runner import Reply
from knncourse.judge.trial import Failure, Trial
from knncourse.worker.verdicts import Verdict


class Evidence:
    """A failing case, and the means to run the student's function on others."""

    def __init__(self, trial: Trial, failure: Failure, original: Case) -> None:
        self.trial, self.failure, self.original = trial, failure, original
        self.case, self.reply, self.value = failure.case, failure.reply, failure.reply.value
        self.verdict, self.is_wrong = failure.verdict, failure.verdict is Verdict.WRONG

    def run(self, case: Case) -> Reply:
        return self.trial.runner.run(case, self.failure.part.seconds, {})

    def passes(self, case: Case) -> bool:
        """Whether the failing part would accept what the function does with this case."""
        return not self.trial.attempt(self.failure.part, case)

    @cached_property
    def samples(self) -> list[tuple[Case, Reply]]:
        """The failing case and about ten like it, each with the answer that it got."""
        cases = [self.original, *islice(self.trial.cases(self.failure.part), 4)]
        cases += islice(self.trial.cases(self.trial.exercise.gate), 4, 14, 2)
        tried = [(self.case, self.reply)]
        for case in cases:
            reply = self.run(case)
            if reply.verdict and reply.verdict.is_slow:
                break
            if not reply.verdict:
                tried.append((case, reply))
        return tried

    def first_that_fits(self, mistakes: Iterable[Mistake]) -> Mistake | None:
        for mistake in mistakes:
            # A test for one mistake may assume the shape of answer that this mistake gives.
            with suppress(Exception), np.errstate(all="ignore"):
                if mistake.fits(self):
                    return mistake
        return None


def behaves_like(
    *imitations: Callable[..., Any], on: Maker | None = None
) -> Callable[[Evidence], bool]:
    """Fits a function that answers every sample as one of these wrong implementations does.

    `on` makes cases to try in place of the samples, where those are too few to tell.
    """

    def tried(evidence: Evidence) -> Iterable[tuple[Case, Reply]]:
        if on:
            return ((case, evidence.run(case)) for case in on(np.random.default_rng(0)))
        return evidence.samples

    def fits(evidence: Evidence) -> bool:
        return evidence.is_wrong and any(
            same(evidence.value, imitation(**evidence.case))
            and all(same(reply.value, imitation(**case)) for case, reply in tried(evidence))
            for imitation in imitations
        )

    return fits


def is_right_once(repair: Callable[[Case, Any], Any]) -> Callable[[Evidence], bool]:
    """Fits a function whose answer to every sample is right after `repair(case, answer)`."""

    def fits(evidence: Evidence) -> bool:
        for case, reply in evidence.samples:
            # If this raises, there is no fit.
            evidence.trial.exercise.verify(case, repair(case, reply.value))
        return evidence.is_wrong

    return fits


def error_says(*phrases: str) -> Callable[[Evidence], bool]:
    """Fits a function that raised an exception with any of these in its message."""
    return lambda evidence: any(phrase in evidence.reply.detail for phrase in phrases)


def same(got: Any, imitated: Any) -> bool:
    """Equal but for rounding. An imitation gives several results as a tuple."""
    if isinstance(imitated, tuple):
        return len(got) == len(imitated) and all(map(same, got, imitated))
    got, imitated = np.asarray(got), np.asarray(imitated)
    if got.shape != imitated.shape:
        return False
    if got.dtype.kind not in "biuf" or imitated.dtype.kind not in "biuf":
        return bool(np.all(got == imitated))
    scale = np.abs(imitated[np.isfinite(imitated)].astype(float)).max(initial=0)
    return np.allclose(got, imitated, rtol=1e-6, atol=1e-7 * scale, equal_nan=True)
