"""Single edits that did not mend everything, and which of them to build on."""

import heapq
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from knncourse.judge.experiments import Sample
from knncourse.judge.repair.progress import SMALL_STEP
from knncourse.judge.repair.versions import Edit, Version, can_combine


@dataclass(frozen=True)
class Lead:
    version: Version
    gain: float
    """How much nearer it comes than the original."""
    failing: Sequence[Sample]
    """Cases that it is known to fail."""

    @property
    def edit(self) -> Edit:
        return self.version.edits[0][1]

    @cached_property
    def promise(self) -> float:
        return self.edit.likelihood * math.exp(3 * self.gain)

    @cached_property
    def worth(self) -> float:
        """As one of a pair. A gain is often luck, and an edit to a statement is slower to try."""
        weight = (0.4 if self.edit.splices else 1) * (0.3 if self.gain == -SMALL_STEP else 1)
        return weight * math.sqrt(self.promise * self.edit.likelihood)


def unlike(leads: list[Lead]) -> Iterator[Lead]:
    """Those that gain something, but for one that seems to repeat an earlier one."""
    seen: set[object] = set()
    for lead in leads:
        marks = {lead.edit.node, (lead.edit.node.lineno, round(lead.gain, 4))}
        if lead.gain > 0 and not marks & seen:
            seen |= marks
            yield lead


def pairs_of(leads: list[Lead]) -> Iterator[Version]:
    """Two faults can each hide the other's mending, so edits are also paired, likeliest first."""

    def entry(one: int, other: int) -> tuple[float, int, int]:
        return -leads[one].worth * leads[other].worth, one, other

    leads = sorted(leads, key=lambda lead: -lead.worth)
    waiting = [entry(0, 1)] if len(leads) > 1 else []
    while waiting:
        _, one, other = heapq.heappop(waiting)
        if other + 1 < len(leads):
            heapq.heappush(waiting, entry(one, other + 1))
            if other == one + 1:
                heapq.heappush(waiting, entry(other, other + 1))
        (first,), (second,) = leads[one].version.changes, leads[other].version.changes
        if first[0] is not second[0] or can_combine(first[1], second[1]):
            yield Version(leads[one].version.start, (first, second))
