"""Decides whether a version of the code has really mended anything."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from knncourse.judge.experiments import Experiments, Sample
from knncourse.judge.repair.versions import Version
from knncourse.judge.trial import Failure
from knncourse.worker.verdicts import Verdict


@dataclass(frozen=True)
class Repair:
    """A version that fails less than the original, or not at all, and breaks no sample."""

    version: Version
    failing: Sequence[Sample]
    """What it was seen to fail."""
    mended: int
    """How many of the original's failures it passes."""
    bypassed: frozenset[int]
    """Lines that some sample used to reach, and none does now."""
    is_convincing: bool
    """It passes the case shown, and too many of the other failures for that to be luck."""


class Proof:
    def __init__(self, experiments: Experiments, original: Version, failure: Failure) -> None:
        self.experiments, self.original = experiments, experiments.running(original.definitions)
        self.shown = self.original.sample(failure.part, failure.case)
        failing = [each for each in experiments.samples if each.failure]
        self.failing = [self.shown, *sorted(failing, key=lambda each: each.case.size)]
        self.passing = [each for each in experiments.samples if not each.failure][::-1]
        """The one that an edit broke last comes first."""

    def weigh(self, version: Version) -> Repair | None:
        if version.definitions == self.original.definitions:  # One edit has undone the other.
            return None
        edited = self.experiments.running(version.definitions)
        unreached = {
            line for each in (*self.passing, *self.failing) for line in each.reply.lines_run
        }
        for sample in self.passing:
            unreached -= (now := edited.repeat(sample)).reply.lines_run
            if now.failure:
                self.passing.insert(0, self.passing.pop(self.passing.index(sample)))
                return None
        still: dict[Sample, Sample] = {}
        for count, sample in enumerate(self.failing, 1):
            unreached -= (now := edited.repeat(sample)).reply.lines_run
            if now.failure:
                still[sample] = now
            if count >= 10 and len(still) >= count - 1:  # It was right by luck.
                return None
        mended = [sample for sample in self.failing if sample not in still]
        failing = list(still.values())
        # Every case of every part, budgets included, is the proof of a whole repair.
        if not failing and (failure := next(_failures(edited), None)):
            before = self.original.sample(failure.part, failure.case)
            if _is_harm(failure, before):
                self.passing.insert(0, before)
                return None
            self.failing.insert(1, before)
            failing.append(edited.sample(failure.part, failure.case))
        whole = [each for each in mended if all(each.part is not other.part for other in failing)]
        is_often_right = 3 * len(mended) + 2 * len(self.passing) >= len(failing)
        is_enough = len(whole) > 4 or len(mended) >= (4 if is_often_right else 6)
        if len(version.edits) > 1:  # Two edits are far likelier than one to be right by luck.
            is_enough &= len(mended) >= len(failing)
        is_enough |= not failing
        has_same_lines = not any(edit.splices for _, edit in version.edits)
        bypassed = frozenset(unreached if has_same_lines else ())
        return Repair(version, failing, len(mended), bypassed, is_enough and self.shown in mended)

    def does_no_harm(self, version: Version) -> bool:
        failures = list(_failures(self.experiments.running(version.definitions)))
        return not any(_is_harm(now, self.original.sample(now.part, now.case)) for now in failures)


def _failures(edited: Experiments) -> Iterator[Failure]:
    parts = sorted(edited.parts, key=lambda part: not part.budgets)  # They fail soonest.
    return filter(None, map(edited.first_failure, parts))


def _is_harm(now: Failure, before: Sample) -> bool:
    """To stop pruning mends any search, so going over a budget is harm too."""
    if not before.failure:
        return True
    return now.verdict is Verdict.OVER_BUDGET and before.failure.verdict is not Verdict.OVER_BUDGET
