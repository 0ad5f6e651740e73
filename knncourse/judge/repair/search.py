"""Looks for one edit, or two in turn, after which failing code passes."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice, tee

from knncourse.judge.cases import ready
from knncourse.judge.experiments import Experiments, Sample
from knncourse.judge.repair.code import Code, Edit, Unit, together
from knncourse.judge.repair.edits import edits_to
from knncourse.judge.repair.scope import Scope
from knncourse.judge.trial import Failure
from knncourse.worker.verdicts import Verdict

COMPILING, CHARACTER, PROPOSING = 150, 0.3, 8
"""The effort of trying one version of the code, and of thinking of one."""
PROMISING = 3
"""How many first edits get a second."""
_SPOILT = ("SyntaxError", "NameError", "UnboundLocalError", "RecursionError")


@dataclass(frozen=True)
class Version:
    code: Code
    edits: tuple[tuple[Unit, Edit], ...] = ()
    """Each with the statement as it was before it."""


@dataclass(frozen=True)
class Repair:
    """A version that fails less than the original, or not at all."""

    version: Version
    failing: Sequence[Sample]
    """What it was seen to fail."""
    mended: int = 0
    """How many of the original's failures it passes."""
    gain: int = 0
    """If none, how much nearer it comes."""
    is_convincing: bool = False
    """It passes the case shown, and a whole part or half of the failures, and breaks nothing."""

    @property
    def promise(self) -> tuple[int, int, float]:
        return self.mended, self.gain, self.version.edits[0][1].likelihood


class Search:
    def __init__(
        self, experiments: Experiments, code: Code, scope: Scope, failure: Failure
    ) -> None:
        self.experiments, self.scope, self.effort = experiments, scope, experiments.effort
        self.original, self.tried = Version(code), {code}
        self.shown = experiments.sample(failure.part, failure.case)
        self.passing = [each for each in experiments.samples if not each.failure]
        failing = [each for each in experiments.samples if each.failure]
        self.failing = [self.shown, *sorted(failing, key=lambda each: ready(each.case).size)]
        self.found: list[Repair] = []

    def run(self) -> Repair | None:
        if not self.shown.failure:
            return None
        firsts, again = tee(self._versions(self.original, self.failing))
        self._try_each(firsts, self.failing, share=0.55, stop_if_convinced=True)
        for lead in sorted(self.found, key=lambda each: each.promise, reverse=True)[:PROMISING]:
            if lead.failing:
                self._try_each(self._versions(lead.version, lead.failing), lead.failing[:1], 0.5)
        self._try_each(_in_turn(firsts, self._pairs(again)), self.failing[:1], share=1)

        convincing = (each for each in self.found if each.is_convincing)
        best = max(convincing, key=lambda each: (not each.failing, each.mended), default=None)
        return best if best and (not best.failing or self._does_no_harm(best.version)) else None

    def _versions(self, start: Version, failing: Sequence[Sample]) -> Iterator[Version]:
        run_when_passing = frozenset().union(*(each.lines_run for each in self.passing))
        failure = failing[0].failure
        marked = {line for _, line in failure.reply.trail[-2:]} if failure else set()
        # One slip on a line often comes with another.
        marked |= {unit.line + edit.node.lineno - 1 for unit, edit in start.edits}

        def suspicion(line: int) -> float:
            if not any(line in each.lines_run for each in failing[:3]):
                return 0
            is_only_in_failures = bool(self.passing) and line not in run_when_passing
            return 1 + 1.5 * (line in marked) + is_only_in_failures

        edits = edits_to(start.code, self.scope, suspicion)
        self.effort.left -= PROPOSING * len(edits)
        for unit, edit in edits:
            edited = unit.spliced(edit.splices())
            code = tuple(edited if each is unit else each for each in start.code)
            yield Version(code, (*start.edits, (unit, edit)))

    def _pairs(self, singles: Iterator[Version]) -> Iterator[Version]:
        """Two faults can each hide the other's mending, so the likeliest edits are also paired."""
        likeliest = [each.edits[0] for each in islice(singles, 80)]
        for count, (unit, edit) in enumerate(likeliest):
            for other_unit, other in likeliest[:count]:
                if unit is other_unit:
                    new = {unit: unit.spliced(together(edit, other))}
                else:
                    new = {unit: unit.spliced(edit.splices())}
                    new[other_unit] = other_unit.spliced(other.splices())
                code = tuple(new.get(each, each) for each in self.original.code)
                yield Version(code, ((other_unit, other), (unit, edit)))

    def _try_each(
        self,
        versions: Iterator[Version],
        failing: Sequence[Sample],
        share: float,
        stop_if_convinced: bool = False,
    ) -> None:
        """Until one mends everything, or this share of the remaining effort is gone."""
        until = self.effort.left * (1 - share)
        # A case from another part may show only one of two faults.
        witness = next((each for each in failing[::-1] if each.part is not failing[0].part), None)
        while self.effort.left > until and all(each.failing for each in self.found):
            if (version := next(versions, None)) is None:
                return
            if version.code not in self.tried:
                self.tried.add(version.code)
                if found := self._try(version, failing[0], witness):
                    self.found.append(found)
                    if found.is_convincing and stop_if_convinced:
                        return

    def _try(self, version: Version, first: Sample, witness: Sample | None) -> Repair | None:
        self.effort.left -= COMPILING + CHARACTER * len(version.edits[-1][0].text)
        edited = self._running(version)
        now = edited.repeat(first)
        if now.failure and first.failure:
            gain = _stage(now.failure) - _stage(first.failure)
            answers = now.failure.verdict is Verdict.WRONG and gain >= 0
            is_new = answers and now.failure.reply.digest != first.failure.reply.digest
            if not (is_new and witness) or edited.repeat(witness).failure:
                has_moved_on = gain > 0 or _raises_later(now.failure, first.failure)
                return Repair(version, [now], gain=gain) if has_moved_on else None
        for sample in self.passing:
            if edited.repeat(sample).failure:
                self.passing.insert(0, self.passing.pop(self.passing.index(sample)))
                return None
        return self._weigh(version, edited)

    def _weigh(self, version: Version, edited: Experiments) -> Repair | None:
        still: dict[Sample, Sample] = {}
        for count, sample in enumerate(self.failing, 1):
            if (now := edited.repeat(sample)).failure:
                still[sample] = now
            if count >= 10 and len(still) >= count - 1:  # It was right once, by luck.
                return Repair(version, list(still.values()), mended=1)
        mended = [sample for sample in self.failing if sample not in still]
        failing = list(still.values())
        # Every case of every part, budgets included, is the proof of a whole repair.
        if not failing and (failure := next(self._failures(edited), None)):
            before = self._running(self.original).sample(failure.part, failure.case)
            if _is_harm(failure, before):
                self.passing.insert(0, before)
                return None
            self.failing.insert(1, before)
            failing.append(edited.sample(failure.part, failure.case))
        whole = [each for each in mended if all(each.part is not other.part for other in failing)]
        is_enough = not failing or len(whole) > 4 or len(mended) >= max(4, len(failing))
        return Repair(version, failing, len(mended), 0, is_enough and self.shown in mended)

    def _does_no_harm(self, version: Version) -> bool:
        failures = list(self._failures(self._running(version)))
        original = self._running(self.original)
        return not any(_is_harm(each, original.sample(each.part, each.case)) for each in failures)

    def _failures(self, edited: Experiments) -> Iterator[Failure]:
        parts = sorted(edited.parts, key=lambda part: not part.budgets)  # They fail soonest.
        return filter(None, map(edited.first_failure, parts))

    def _running(self, version: Version) -> Experiments:
        return self.experiments.running([(unit.line, unit.text) for unit in version.code])


def _stage(failure: Failure) -> int:
    """How near a failure comes to an answer."""
    if failure.verdict is Verdict.WRONG:
        return 1 + (not failure.is_malformed) + failure.is_near_miss
    has_answered = failure.verdict in (Verdict.CHANGED, Verdict.OVER_BUDGET)
    return 3 if has_answered and failure.reply.value is not None else 0


def _raises_later(now: Failure, before: Failure) -> bool:
    trail, earlier = now.reply.trail, before.reply.trail
    return now.reply.error not in _SPOILT and bool(earlier) and trail > earlier


def _is_harm(now: Failure, before: Sample) -> bool:
    """To stop pruning mends any search, so going over a budget is harm too."""
    if not before.failure:
        return True
    return now.verdict is Verdict.OVER_BUDGET and before.failure.verdict is not Verdict.OVER_BUDGET


def _in_turn(*sources: Iterator[Version]) -> Iterator[Version]:
    waiting = list(sources)
    for source in waiting:
        with suppress(StopIteration):
            yield next(source)
            waiting.append(source)
