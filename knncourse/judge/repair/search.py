"""Looks for one edit, or two in turn, after which failing code passes.

Versions of the code are screened in batches. One that passes the screen is put to the proof. One
that only comes nearer is a lead, and may get a second edit.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice

from knncourse.judge.experiments import Experiments, Sample
from knncourse.judge.repair.code import Code, Unit
from knncourse.judge.repair.edits import edits_to
from knncourse.judge.repair.fragments import Fragments
from knncourse.judge.repair.leads import Lead, pairs_of, unlike
from knncourse.judge.repair.progress import gain_in
from knncourse.judge.repair.proof import Proof, Repair
from knncourse.judge.repair.scope import Kinds, Scope
from knncourse.judge.repair.screening import Outcomes, kinds_in, probes_among, screen
from knncourse.judge.repair.versions import Version
from knncourse.judge.trial import Failure

PROPOSING = 40
"""The effort of thinking of a version."""
BATCH_STEPS, LARGEST_BATCH = 5_000, 80
TOO_HEAVY = 20_000
"""A case of this weight leaves room for too few tries."""
FIRST_SHARE, LEAD_SHARE = 0.4, 0.2
"""Of the effort that remains, how much goes to single edits at first, and to each lead."""
FOLLOWED = 4
"""How many leads have their own second edits worked out. The rest are paired with each other."""


class Search:
    def __init__(
        self,
        experiments: Experiments,
        code: Code,
        scope: Scope,
        failure: Failure,
        answers: Sequence[Unit],
    ) -> None:
        """`answers` are the course's own, from which pieces may be taken."""
        self.experiments, self.scope, self.effort = experiments, scope, experiments.effort
        self.original = Version(code)
        self.proof = Proof(experiments, self.original, failure)
        self.fragments = Fragments(lambda: list(map(self._observed, answers)))
        self.repairs: list[Repair] = []
        self.leads: list[Lead] = []

    def run(self) -> Repair | None:
        if not self.proof.shown.failure or self.proof.shown.weight > TOO_HEAVY:
            return None
        probes = probes_among(self.proof.failing)
        singles = self._versions(self.original, probes)
        self._try_each(singles, probes, FIRST_SHARE)
        leads = sorted(self.leads, key=lambda lead: -lead.promise)
        for lead in islice(unlike(leads), FOLLOWED):
            self._follow(lead)
        pairs = pairs_of([lead for lead in leads if probes[0] in lead.failing])
        self._try_each(_in_turn(singles, pairs, pairs), probes, share=1)

        convincing = (each for each in self.repairs if each.is_convincing)
        best = max(convincing, key=lambda each: (not each.failing, each.mended), default=None)
        if best and best.failing and not self.proof.does_no_harm(best.version):
            return None
        return best

    @property
    def _is_over(self) -> bool:
        return self.effort.left <= 0 or any(not each.failing for each in self.repairs)

    def _follow(self, lead: Lead) -> None:
        if self._is_over:
            return
        edited = self.experiments.running(lead.version.definitions)
        suspects = dict.fromkeys((*lead.failing, *self.proof.failing[:8], *self.proof.passing[:2]))
        failing = (now for each in suspects if (now := edited.repeat(each)).failure)
        if still := list(islice(failing, 4)):
            probes = probes_among(still)
            self._try_each(self._versions(lead.version, probes), probes, LEAD_SHARE)

    def _versions(self, start: Version, probes: Sequence[Sample]) -> Iterator[Version]:
        passing = self.proof.passing
        run_when_passing = frozenset().union(*(each.reply.lines_run for each in passing))
        run_when_failing = frozenset().union(*(each.reply.lines_run for each in probes))
        marked = {line for _, line in probes[0].reply.trail[-2:]}
        # One slip on a line often comes with another.
        marked |= {unit.line + edit.node.lineno - 1 for unit, edit in start.edits}

        def suspicion(line: int) -> float:
            is_only_in_failures = bool(passing) and line not in run_when_passing
            return (line in run_when_failing) * (1 + 1.5 * (line in marked) + is_only_in_failures)

        kinds = kinds_in(self.experiments, start.code, [*probes, *passing[:1]])
        scope = replace(self.scope, kinds=kinds)
        for change in edits_to(start.code, scope, self.fragments, suspicion):
            yield Version(start.code, (change,), start.edits)

    def _observed(self, answer: Unit) -> tuple[Unit, Kinds]:
        return answer, kinds_in(self.experiments, (answer,), probes_among(self.proof.failing)[-2:])

    def _try_each(self, versions: Iterator[Version], probes: list[Sample], share: float) -> None:
        """Until one mends everything, or this share of the remaining effort is gone."""
        until = self.effort.left * (1 - share)
        size = max(1, min(LARGEST_BATCH, BATCH_STEPS // min(probes[0].weight, 500)))
        while self.effort.left > until and not self._is_over:
            if not (batch := list(islice(versions, size))):
                return
            self.effort.left -= PROPOSING * len(batch)
            found = screen(self.experiments, batch, probes + self.proof.passing[:1])
            for version in batch:
                self._consider(version, found.get(version, {}), probes)

    def _consider(self, version: Version, outcomes: Outcomes, probes: list[Sample]) -> None:
        failing = [probe for probe, now in outcomes.items() if now.failure]
        # It must pass the first probe and break nothing. An unlikely edit must pass another too.
        is_hopeful = len(outcomes) >= len(probes) and {*failing} <= {*probes[1:]}
        is_hopeful &= version.is_a_likely_slip or len(failing) < max(1, len(probes) - 1)
        repair = self.proof.weigh(version) if is_hopeful and not self._is_over else None
        self.repairs += filter(None, [repair])
        if outcomes and len(version.edits) == 1:
            gain = gain_in(outcomes, self.experiments.exercise)
            if repair:
                gain += 0.5 + repair.mended / len(self.proof.failing)
            if gain > -1.5:
                self.leads.append(Lead(version, gain, repair.failing if repair else failing))


def _in_turn(*sources: Iterator[Version]) -> Iterator[Version]:
    waiting = list(sources)
    for source in waiting:
        with suppress(StopIteration):
            yield next(source)
            waiting.append(source)
