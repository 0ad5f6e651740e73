"""How unlikely it is that two people wrote the same by chance, in powers of ten."""

import math
from collections import Counter
from collections.abc import Sequence, Set
from dataclasses import dataclass

import numpy as np

from knncourse.classroom.likeness.passages import Phrase

ODDS = 100
"""Against a class having even one finding by chance."""
ORDINARY = 1 / 3
"""With this share of a class matching somebody, an exercise has few ways of being done."""
MARGIN = 4
"""There, only what is so many times as peculiar as the usual matches counts."""
SAME = 0.8
"""With this overlap, two passages are versions of one."""
STEEPNESS = 8
"""A phrase that one in twelve of the class use is half as peculiar as one that nobody does."""
CROWDING = 3
"""And a version that a fifth of the class wrote is half as peculiar as one that only two did."""
SMALLEST_CLASS = 20
"""A smaller one shows too little of what is ordinary to be judged on less evidence."""


@dataclass(frozen=True)
class Scale:
    """`python -m benchmarks.likeness` shows what these give on honest classes and on copies."""

    overlap: float
    """The share of their phrases that two passages must have in common to be alike."""
    free: float
    """So many phrases in common show nothing."""
    tenfold: float
    """So many more make chance ten times less likely."""


CODE = Scale(overlap=SAME, free=8, tenfold=7)
PROSE = Scale(overlap=0.35, free=6, tenfold=3)


def surprise(passages: Sequence[Set[Phrase]], given: Set[Phrase], scale: Scale) -> np.ndarray:
    """For each two passages on one exercise or question; 0 unless they are alike.

    The first is the published one. A phrase counts for less the more of the class use it in
    passages of another kind, and for nothing if the assignment has `given` it.
    """
    counts = Counter(phrase for passage in passages for phrase in passage)
    columns = {phrase: n for n, phrase in enumerate(p for p in counts if counts[p] > 1)}
    has = np.zeros((len(passages), len(columns)), np.float32)
    for row, passage in zip(has, passages, strict=True):
        row[[columns[phrase] for phrase in passage if phrase in columns]] = 1
    sizes = np.array([len(passage) for passage in passages], np.float32)
    is_written = np.array([bool(passage - given) for passage in passages])
    overlap = 2 * (has @ has.T) / np.maximum(1, sizes + sizes[:, None])
    np.fill_diagonal(overlap, 1)
    alike = (overlap >= scale.overlap) & is_written & is_written[:, None]

    unlike = ((overlap < SAME) & is_written).astype(np.float32)
    use = (unlike @ has + 0.1) / (unlike.sum(axis=1, keepdims=True) + 1)
    is_own = np.array([phrase not in given for phrase in columns], bool)

    def by_length(weights: np.ndarray) -> np.ndarray:
        shared = (has * is_own * weights) @ has.T
        return np.maximum(0, np.minimum(shared, shared.T) - scale.free) / scale.tenfold

    np.fill_diagonal(alike, False)
    found = by_length(1 - use) * alike
    # However many copy the published work, that makes it no likelier to be their own. But between
    # two students a match is as likely as the class shows it to be, unless it is made of phrases
    # that hardly anyone else uses.
    if len(writers := np.flatnonzero(is_written[1:]) + 1) > 2:
        among = np.ix_(writers, writers)
        peculiar = (by_length((1 - use) ** STEEPNESS) * alike)[among]
        by_count, is_ordinary = _frequency(overlap[among])
        crowd = np.maximum(0, alike[among].sum(axis=1) - 1) / (len(writers) - 2)
        peculiar *= (1 - np.maximum(crowd, crowd[:, None])) ** CROWDING
        ring = 2 + len(writers) // 12  # So many may be copies of one, and are not the usual.
        peculiar -= is_ordinary * MARGIN * np.sort(peculiar.max(axis=1))[-ring - 1]
        found[among] = np.maximum(np.minimum(found[among], by_count), peculiar)
    return found


def needed(students: int) -> tuple[float, float]:
    """The surprise that makes a finding: against the published work, and between two students."""
    students = max(SMALLEST_CLASS, students)
    return math.log10(ODDS * students), math.log10(ODDS * math.comb(students, 2))


def _frequency(overlap: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each pair, the surprise at how few come as close to them, and whether many pairs do."""
    others = len(overlap) - 1
    ranked = np.sort(overlap, axis=1)[:, :-1]
    as_close = others - np.array(list(map(np.searchsorted, ranked, overlap)))
    with_such_a_match = len(overlap) - np.searchsorted(np.sort(ranked[:, -1]), overlap)
    by_count = np.log10(others / np.maximum(1, np.maximum(as_close, as_close.T)))
    # Some pair is always the closest, so a near match is given only what it has above the mean.
    by_count = np.maximum(0, by_count - math.log10(math.e) * (overlap < 1))
    return by_count, with_such_a_match - 2 >= ORDINARY * (others - 1)
