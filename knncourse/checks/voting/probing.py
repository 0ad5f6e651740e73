"""Recognises a mistake by trying inputs that are chosen to bring it out."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from numpy.random import Generator

from knncourse.judge import Case, Evidence
from knncourse.judge.diagnosis import same

Probes = Callable[[Generator], Iterable[Case]]


def acts_like(probes: Probes, *imitations: Callable[..., Any]) -> Callable[[Evidence], bool]:
    """Like `behaves_like`, for when the failing part's own cases are too few to tell."""

    def fits(evidence: Evidence) -> bool:
        return evidence.kind == "wrong" and any(
            same(evidence.value, imitation(**evidence.case))
            and all(
                same(evidence.run(case).value, imitation(**case))
                for case in probes(np.random.default_rng(0))
            )
            for imitation in imitations
        )

    return fits
