"""Looks for one edit, or two in turn, after which failing code passes."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice, tee

from knncourse.judge.cases import ready
from knncourse.judge.experiments import Experiments, Sample
from knncourse.judge.model import Part
from knncourse.judge.repair.code import Code, Edit, Unit, together
from knncourse.judge.repair.edits import Parameters, edits_to
from knncourse.judge.trial import Failure
from knncourse.worker.verdicts import Verdict

COMPILING, CHARACTER, PROPOSING = 150, 0.3, 8
"""The effort of trying one version of the code, and of thinking of one."""
PROMISING = 4
"""How many first edits get a second."""


@dataclass(frozen=True)
class Version:
    code: Code
    edits: tuple[tuple[Unit, Edit], ...] = ()
    """Each with the statement as it was before it."""


@dataclass(frozen=True)
class Repair:
    version: Version
    mended: tuple[Part, ...]
    """The parts that it was seen to mend."""
    remaining: tuple[Failure, ...]


@dataclass(order=True)
class _Lead:
    """A version that still fails, but less."""

    promise: tuple[int, int, float]
    version: Version = field(compare=False)
    failing: list[Sample] = field(compare=False)


class Search:
    def __init__(
        self, experiments: Experiments, code: Code, parameters: Parameters, failure: Failure
    ) -> None:
        self.experiments, self.parameters = experiments, parameters
        self.original, self.effort = Version(code), experiments.effort
        self.shown = experiments.sample(failure.part, failure.case)
        self.passing = [each for each in experiments.samples if not each.failure]
        failing = [each for each in experiments.samples if each.failure]
        self.failing = [self.shown, *sorted(failing, key=lambda each: ready(each.case).size)]
        self.tried = {code}
        self.best: Repair | None = None

    def run(self) -> Repair | None:
        if not self.shown.failure:
            return None
        leads: list[_Lead] = []
        reserve = self.effort.left * 0.45
        firsts, again = tee(self._versions(self.original, self.failing))
        for lead in self._leads(firsts, self.failing, until=reserve):
            leads.append(lead)
            if self.best and self.best.version is lead.version:
                break  # It mends a whole part, so what is left is another fault.
        for place, lead in enumerate(promising := sorted(leads, reverse=True)[:PROMISING]):
            share = self.effort.left * (0.6 if place + 1 < len(promising) else 0.85)
            seconds = self._versions(lead.version, lead.failing)
            list(self._leads(seconds, lead.failing[:1], until=self.effort.left - share))
        if not self.best:
            list(self._leads(_in_turn(firsts, self._pairs(again)), self.failing[:1], until=0))
        return self.best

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
            return 1 + 2 * (line in marked) + is_only_in_failures

        edits = edits_to(start.code, self.parameters, suspicion)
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

    def _leads(
        self, versions: Iterator[Version], failing: list[Sample], until: float
    ) -> Iterator[_Lead]:
        """Try versions until one mends everything, or only so much effort is left."""
        # Cases unlike each other, since one of them may show only one of two faults.
        witnesses = list({each.part: each for each in reversed(failing[1:])}.values())[-2:]
        while self.effort.left > until and not (self.best and not self.best.remaining):
            if (version := next(versions, None)) is None:
                return
            if version.code not in self.tried:
                self.tried.add(version.code)
                if lead := self._try(version, failing[0], witnesses):
                    yield lead

    def _try(self, version: Version, first: Sample, witnesses: list[Sample]) -> _Lead | None:
        self.effort.left -= COMPILING + CHARACTER * len(version.edits[-1][0].text)
        edited = self.experiments.running([(unit.line, unit.text) for unit in version.code])
        likelihood = version.edits[0][1].likelihood
        now = edited.sample(first.part, first.case)
        if now.failure and first.failure:
            gain = _stage(now.failure) - _stage(first.failure)
            is_another_answer = (
                now.failure.verdict is Verdict.WRONG
                and gain >= 0
                and (now.failure.reason != first.failure.reason)
            )
            if not is_another_answer or all(edited.attempt(w.part, w.case) for w in witnesses):
                has_moved_on = gain > 0 or _raises_later(now.failure, first.failure)
                return _Lead((0, gain, likelihood), version, [now]) if has_moved_on else None
        for sample in self.passing:
            if edited.attempt(sample.part, sample.case):
                self.passing.insert(0, self.passing.pop(self.passing.index(sample)))
                return None
        failing = []
        for count, sample in enumerate(self.failing, 1):
            if (now := edited.sample(sample.part, sample.case)).failure:
                failing.append(now)
            if count >= 8 and len(failing) >= count - 2:
                break  # It was right by luck.
        mended = count - len(failing)
        if self._could_be_best(failing[:] if count == len(self.failing) else self.failing):
            failing += self._prove(version, edited, failing)
        return _Lead((mended, 0, likelihood), version, failing) if failing else None

    def _could_be_best(self, failing: list[Sample]) -> bool:
        parts = {each.part for each in failing}
        is_better = not self.best or len(parts) < len(self.best.remaining)
        return is_better and self.shown.part not in parts

    def _prove(self, version: Version, edited: Experiments, known: list[Sample]) -> list[Sample]:
        """Run every case of every part, budgets included. Returns the failures that are news."""
        remaining = {each.part: each.failure for each in known if each.failure}
        found = []
        for part in sorted(edited.parts, key=lambda part: part is not self.shown.part):
            if part in remaining or not (failure := edited.first_failure(part)):
                continue
            before = self._original().sample(part, failure.case)
            if not before.failure or _stops_pruning(failure, before.failure):
                self.passing.insert(0, before)
                return []
            self.failing.insert(1, before)
            found.append(edited.sample(part, failure.case))
            remaining[part] = failure
            if part is self.shown.part:
                return found
        mended = tuple(dict.fromkeys(s.part for s in self.failing if s.part not in remaining))
        # A worked example alone is too easily mended by luck.
        is_proof = not remaining or sum(len([*edited.cases(part)]) for part in mended) > 4
        if is_proof and (not self.best or len(remaining) < len(self.best.remaining)):
            self.best = Repair(version, mended, tuple(remaining.values()))
        return found

    def _original(self) -> Experiments:
        return self.experiments.running([(unit.line, unit.text) for unit in self.original.code])


def _stage(failure: Failure) -> int:
    """How near a failure comes to an answer."""
    if failure.verdict is Verdict.WRONG:
        return 1 + (not failure.is_malformed) + failure.is_near_miss
    has_answered = failure.verdict in (Verdict.CHANGED, Verdict.OVER_BUDGET)
    return 3 if has_answered and failure.reply.value is not None else 0


def _raises_later(now: Failure, before: Failure) -> bool:
    is_spoilt = now.reply.error in (
        "SyntaxError",
        "NameError",
        "UnboundLocalError",
        "RecursionError",
    )
    return not is_spoilt and bool(before.reply.trail) and now.reply.trail > before.reply.trail


def _stops_pruning(now: Failure, before: Failure) -> bool:
    return now.verdict is Verdict.OVER_BUDGET and before.verdict is not Verdict.OVER_BUDGET


def _in_turn(*sources: Iterator[Version]) -> Iterator[Version]:
    waiting = list(sources)
    for source in waiting:
        with suppress(StopIteration):
            yield next(source)
            waiting.append(source)
