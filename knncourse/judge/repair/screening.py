"""A quick first look at many versions of the code, on two or three cases."""

import ast
from collections.abc import Sequence

from knncourse.judge.experiments import Experiments, Sample
from knncourse.judge.model import Exercise
from knncourse.judge.repair.code import Code
from knncourse.judge.repair.progress import gain_in
from knncourse.judge.repair.scope import UNKNOWN, Kinds
from knncourse.judge.repair.switches import is_switchable, noting, switched
from knncourse.judge.repair.versions import Version

CHARACTER, EXPRESSION = 0.7, 130
"""The effort of compiling, and of noting what an expression holds."""
FEW_STEPS, HEAVY = 80, 1_000
LIKELY = 20

Outcomes = dict[Sample, Sample]
"""For each probe on which a version was tried, how it fared."""


def probes_among(failing: Sequence[Sample]) -> list[Sample]:
    """The first, a larger case like it, and one of another part, which may show another fault."""
    probes = [failing[0]]
    for is_alike in (True, False):
        fresh = [one for one in failing if all(one.case.packed != p.case.packed for p in probes)]
        group = [each for each in fresh if (each.part is probes[0].part) == is_alike] or fresh
        quick = [each for each in group if each.steps <= FEW_STEPS] or group[:1]
        probes += quick[len(quick) * (2 if is_alike else 1) // 3 :][:1]
    return probes


def screen(
    experiments: Experiments, versions: Sequence[Version], probes: Sequence[Sample]
) -> dict[Version, Outcomes]:
    """Each version goes from probe to probe for as long as it shows promise."""
    if probes[0].weight > HEAVY > probes[-1].weight and not probes[-1].failure:
        versions = [
            each for each, now in _fare(experiments, versions, probes[-1]) if not now.failure
        ]
    found: dict[Version, Outcomes] = {version: {} for version in versions}
    for probe in probes:
        fared = _fare(experiments, versions, probe)
        for version, now in fared:
            found[version][probe] = now
        versions = [each for each, _ in fared if _goes_on(each, found[each], experiments.exercise)]
    return found


def _goes_on(version: Version, outcomes: Outcomes, exercise: Exercise) -> bool:
    first, *others = outcomes.values()
    if len(version.edits) > 1:  # It will get no further edit, so nearer is not enough.
        return not first.failure and sum(bool(now.failure) for now in others) < 2
    gain = gain_in(outcomes, exercise)
    is_worth_a_second = not others and version.edits[0][1].likelihood >= LIKELY
    return bool(first.reply.digest) and (gain > 0 or (gain == 0 and is_worth_a_second))


def kinds_in(experiments: Experiments, code: Code, samples: Sequence[Sample]) -> Kinds:
    definitions, nodes = noting(code)
    experiments.effort.left -= EXPRESSION * len(nodes)
    kinds: dict[ast.AST, int] = {}
    for sample in (each for each in samples if each.weight < HEAVY):
        seen = experiments.running(definitions).repeat(sample).reply.kinds
        kinds |= {
            node: kinds.get(node, 0) | seen[n] & UNKNOWN
            for n, node in enumerate(nodes)
            if n in seen
        }
    return kinds


def _fare(
    experiments: Experiments, versions: Sequence[Version], sample: Sample
) -> list[tuple[Version, Sample]]:
    versions = versions[: max(0, int(experiments.effort.left / (4 * sample.weight)))]
    if not versions:
        return []
    inline = list(filter(is_switchable, versions))
    whole = [version for version in versions if version not in inline]
    variants = switched(inline) + [version.definitions for version in whole]
    experiments.effort.left -= CHARACTER * sum(len(text) for each in variants for _, text in each)
    return list(zip(inline + whole, experiments.repeat_each(sample, variants), strict=True))
