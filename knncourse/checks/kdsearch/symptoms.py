"""How each kind of wrong search gives itself away, by where it goes in the traps."""

from functools import cache

import numpy as np

from knncourse.checks.inputs import cloud
from knncourse.checks.kdsearch import traps
from knncourse.checks.kdsearch.probing import Probe, at_place, rescaled
from knncourse.checks.trees import plant, way_down
from knncourse.geometry.trees import is_under, lineage, tree_of
from knncourse.judge import Case

LEFT, RIGHT = 2, 3
"""The places of the root's children."""


def ignores_p(probe: Probe) -> bool:
    case = probe.evidence.case
    is_euclidean = probe.run(case | {"p": 2}).returned == probe.failure.returned
    if not (probe.is_wrong and case.get("p", 2) != 2 and is_euclidean):
        return False
    probe.evidence.trial.exercise.verify(case | {"p": 2}, probe.evidence.value)
    return not probe.has_skipped or not depends_on_the_units(probe)


def depends_on_the_units(probe: Probe) -> bool:
    others = (probe.run(rescaled(probe.evidence.case, size)) for size in (1e-3, 1e3))
    return probe.is_wrong and any(
        other.value and set(other.returned) != set(probe.failure.returned) for other in others
    )


def takes_the_wrong_axis(probe: Probe) -> bool:
    def heads_for_every_leaf(points: np.ndarray) -> bool:
        tree = plant(points)
        return all(probe.visits(at_place(tree, leaf))[:4] == lineage(leaf) for leaf in range(8, 16))

    is_lost = probe.has_skipped or probe.is_slow or probe.evidence.reply.error == "IndexError"
    # On the diagonal all the coordinates are equal, so any axis serves.
    return (
        is_lost
        and heads_for_every_leaf(np.tile(np.arange(15.0)[:, None], 3))
        and not heads_for_every_leaf(cloud(np.random.default_rng(0), 15, 3))
    )


def first_turns(probe: Probe) -> list[int]:
    """Which child of the root comes first for a target on the left, and for one on the right."""
    return [probe.visits(at_place(traps.LURE, leaf))[1] for leaf in (4, 6)]


def loses_what_it_finds(probe: Probe) -> bool:
    at_leaf = at_place(traps.LURE, 6)
    is_overlooked = 6 in probe.visits(at_leaf) and not probe.finds(at_leaf)
    return probe.is_wrong and is_overlooked and probe.finds(at_place(traps.LURE, 1))


def measures_only_leaves(probe: Probe) -> bool:
    finds = (probe.finds(at_place(traps.LURE, place)) for place in (6, 1, 3))
    is_choosy = probe.finds(traps.NOTHING_ACROSS)
    return probe.is_wrong and is_choosy and list(finds) == [True, False, False]


def keeps_the_last(probe: Probe) -> bool:
    outcome = probe.run(probe.cases.ask(traps.NOTHING_ACROSS))
    last = [traps.NOTHING_ACROSS["rows"][LEFT - 1]]
    return probe.is_wrong and outcome.visited == [1, RIGHT, LEFT] and outcome.returned == last


def prunes_the_near_side(probe: Probe) -> bool:
    is_stopped = not {6, 7} & set(probe.visits(traps.BENEATH_A_FAR_PLANE))
    return probe.has_skipped and is_stopped and probe.visits(traps.SIBLING) == [1, RIGHT, LEFT]


def prunes_the_wrong_way_round(probe: Probe) -> bool:
    stays = LEFT not in probe.visits(traps.SIBLING)
    return probe.has_skipped and stays and LEFT in probe.visits(at_place(traps.SIBLING, RIGHT))


def never_backtracks(probe: Probe) -> bool:
    mirrored = traps.mirrored(traps.SIBLING)
    return probe.has_skipped and [probe.visits(traps.SIBLING), probe.visits(mirrored)] == [
        [1, RIGHT],
        [1, LEFT],
    ]


def climbs_one_level(probe: Probe) -> bool:
    return probe.has_skipped and probe.finds(traps.SIBLING) and LEFT not in probe.visits(traps.LURE)


def tries_only_the_sibling(probe: Probe) -> bool:
    far = [place for place in probe.visits(traps.LURE, k=2) if is_under(place, LEFT)]
    return probe.has_skipped and far == [LEFT]


def prunes_on_a_point(probe: Probe) -> bool:
    return probe.has_skipped and probe.finds(traps.LURE, k=2) and not probe.finds(traps.HIDDEN)


def only_descends_the_far_side(probe: Probe) -> bool:
    return probe.has_skipped and probe.finds(traps.HIDDEN) and not probe.finds(traps.TWO_PLANES)


def stops_at_a_missing_child(probe: Probe) -> bool:
    tree = tree_of(probe.evidence.case)
    met_one = any((2 * at in tree) != (2 * at + 1 in tree) for at in probe.failure.visited)
    only_children = (traps.ONLY_CHILD, traps.mirrored(traps.ONLY_CHILD))
    is_stopped = not all(map(probe.finds, only_children))
    return probe.is_wrong and met_one and is_stopped and probe.finds(traps.TWO_PLANES)


def gives_up_at_a_missing_child(probe: Probe) -> bool:
    return stops_at_a_missing_child(probe) and not probe.finds(at_place(traps.ONLY_CHILD, 1))


@cache
def _corners() -> tuple[Case, Case]:
    tree = plant(np.random.default_rng(0).random((63, 2)))
    low, high = (tree["points"][pick(tree["points"].sum(1))] for pick in (np.argmin, np.argmax))
    return tree | {"target": low + 0.001}, tree | {"target": high + 0.001}


def scans(probe: Probe) -> bool:
    if not probe.is_slow:
        return False
    low, high = (probe.visits(corner) for corner in _corners())
    # A pass over the whole tree does not start by heading for the target.
    return len(low) == 63 and low == high


def prunes_on_its_own_distance(probe: Probe) -> bool:
    # On a line, the gap equals the node's own distance, so for once this rule prunes.
    line = plant(np.arange(63.0)[:, None]) | {"target": np.array([20.25])}
    is_everywhere = probe.is_slow and all(len(probe.visits(at)) == 63 for at in _corners())
    return is_everywhere and 0 < len(probe.visits(line)) < 20


def never_prunes(probe: Probe) -> bool:
    return probe.is_slow and all(len(probe.visits(corner)) == 63 for corner in _corners())


def goes_far_side_first(probe: Probe) -> bool:
    def is_direct(corner: Case) -> bool:
        way = way_down(corner["points"], corner["rows"], corner["target"])
        return probe.visits(corner).index(way[-1]) < 2 * len(way)

    return probe.is_slow and not all(map(is_direct, _corners()))


def forgets_the_sign(probe: Probe) -> bool:
    if not probe.is_slow:
        return False
    fewest, most = sorted(len(probe.visits(corner)) for corner in _corners())
    return fewest < 25 and most > 45
