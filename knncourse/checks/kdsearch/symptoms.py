"""How each kind of wrong search gives itself away, by where it goes in the traps."""

from functools import cache

import numpy as np

from knncourse.checks.inputs import cloud
from knncourse.checks.kdsearch import traps
from knncourse.checks.kdsearch.probing import Probe, at_place, rescaled
from knncourse.checks.trees import plant, way_down
from knncourse.geometry.trees import lineage, tree_of
from knncourse.judge import Case

LEFT, RIGHT = 2, 3
"""The places of the root's children."""


def mixes_units(probe: Probe) -> bool:
    # A tolerance, or too small a start, depends on the units too, but only far from 1.
    cases = (rescaled(probe.evidence.case, size) for size in (1 / 16, 2, 64))
    depends = probe.is_wrong and len({frozenset(probe.run(case).returned) for case in cases}) > 1
    return depends and bool(probe.visits(traps.scaled(at_place(traps.LURE, 6), 1 / 256)))


def backtracks_badly(probe: Probe) -> bool:
    return probe.has_skipped and descends_soundly(probe)


def descends_soundly(probe: Probe) -> bool:
    beside_leaves = (at_place(_in_space(), leaf) for leaf in (8, 11, 13))
    return all(map(probe.finds, (traps.BENEATH_A_FAR_PLANE, *beside_leaves)))


@cache
def _in_space() -> Case:
    return plant(cloud(np.random.default_rng(0), 15, 3, scale=10))


def takes_the_wrong_axis(probe: Probe) -> bool:
    def heads_for_the_leaves(tree: Case) -> bool:
        return all(probe.way(at_place(tree, leaf))[:4] == lineage(leaf) for leaf in range(8, 16))

    is_lost = probe.has_skipped or probe.is_slow or probe.evidence.reply.error == "IndexError"
    # On the diagonal all the coordinates are equal, so any axis serves.
    diagonal = plant(np.tile(np.arange(15.0)[:, None], 3))
    return is_lost and heads_for_the_leaves(diagonal) and not heads_for_the_leaves(_in_space())


def always_turns_one_way(probe: Probe) -> bool:
    turns = (probe.way(at_place(traps.LURE, leaf))[1:2] for leaf in (4, 6))
    return probe.has_skipped and list(turns) in ([[LEFT]] * 2, [[RIGHT]] * 2)


def loses_what_it_finds(probe: Probe) -> bool:
    at_leaf = at_place(traps.LURE, 6)
    is_overlooked = probe.is_wrong and 6 in probe.visits(at_leaf) and not probe.finds(at_leaf)
    return is_overlooked and probe.finds(at_place(traps.LURE, 1))


def measures_only_leaves(probe: Probe) -> bool:
    finds = (probe.finds(at_place(traps.LURE, place)) for place in (6, 1, 3))
    is_choosy = probe.is_wrong and probe.finds(traps.NOTHING_ACROSS)
    return is_choosy and list(finds) == [True, False, False]


def keeps_the_last(probe: Probe) -> bool:
    outcome = probe.run(probe.cases.ask(traps.NOTHING_ACROSS))
    last = [traps.NOTHING_ACROSS["rows"][LEFT - 1]]
    return probe.is_wrong and outcome.visited == [1, RIGHT, LEFT] and outcome.returned == last


def prunes_the_near_side(probe: Probe) -> bool:
    if not probe.has_skipped:
        return False
    visited = probe.visits(traps.BENEATH_A_FAR_PLANE)
    turns_away = LEFT in visited and RIGHT not in visited
    return not (turns_away or {6, 7} & visited) and probe.visits(traps.SIBLING) == {1, LEFT, RIGHT}


def never_backtracks(probe: Probe) -> bool:
    near_and_far = (traps.SIBLING, at_place(traps.SIBLING, RIGHT))
    return backtracks_badly(probe) and all(probe.visits(at) == {1, RIGHT} for at in near_and_far)


def climbs_one_level(probe: Probe) -> bool:
    climbs = backtracks_badly(probe) and probe.finds(traps.SIBLING)
    return climbs and LEFT not in probe.visits(traps.LURE)


def tries_only_the_sibling(probe: Probe) -> bool:
    return backtracks_badly(probe) and probe.visits(traps.LURE, k=2) & {LEFT, 4, 5} == {LEFT}


def prunes_on_a_point(probe: Probe) -> bool:
    return (
        backtracks_badly(probe) and probe.finds(traps.LURE, k=2) and not probe.finds(traps.HIDDEN)
    )


def only_descends_the_far_side(probe: Probe) -> bool:
    crosses = backtracks_badly(probe) and probe.finds(traps.HIDDEN)
    return crosses and not probe.finds(traps.TWO_PLANES)


def stops_at_a_missing_child(probe: Probe) -> bool:
    tree = tree_of(probe.evidence.case)
    met_one = any((2 * at in tree) != (2 * at + 1 in tree) for at in probe.failure.visited)
    return (
        probe.is_wrong
        and met_one
        and not probe.finds(traps.ONLY_CHILD)
        and probe.finds(traps.TWO_PLANES)
        and descends_soundly(probe)
    )


@cache
def _corners() -> tuple[Case, Case]:
    tree = plant(np.random.default_rng(0).random((63, 2)))
    low, high = (tree["points"][pick(tree["points"].sum(1))] for pick in (np.argmin, np.argmax))
    return tree | {"target": low + 0.001}, tree | {"target": high + 0.001}


def scans(probe: Probe) -> bool:
    if not probe.is_slow:
        return False
    low, high = (probe.way(corner) for corner in _corners())
    # A pass over the whole tree does not start by heading for the target.
    return len(low) == 63 and low == high


def prunes_on_its_own_distance(probe: Probe) -> bool:
    # On a line, the gap equals the node's own distance, so for once this rule prunes.
    line = plant(np.arange(63.0)[:, None]) | {"target": np.array([20.25])}
    is_everywhere = probe.is_slow and all(len(probe.way(at)) == 63 for at in _corners())
    return is_everywhere and 0 < len(probe.way(line)) < 20


def never_prunes(probe: Probe) -> bool:
    return probe.is_slow and all(len(probe.way(corner)) == 63 for corner in _corners())


def forgets_the_sign(probe: Probe) -> bool:
    if not probe.is_slow:
        return False
    fewest, most = sorted(len(probe.way(corner)) for corner in _corners())
    return fewest < 25 and most > 45


def goes_far_side_first(probe: Probe) -> bool:
    def is_direct(corner: Case) -> bool:
        way = way_down(corner["points"], corner["rows"], corner["target"])
        return way[-1] in probe.way(corner)[: 2 * len(way)]

    return probe.is_slow and not all(map(is_direct, _corners()))
