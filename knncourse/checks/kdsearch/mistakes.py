"""Mistakes that any search of a tree can make, told apart by where it goes in the traps."""

from collections.abc import Callable
from functools import cache

import numpy as np

from knncourse.checks.inputs import cloud
from knncourse.checks.kdsearch import traps
from knncourse.checks.kdsearch.cases import Cases
from knncourse.checks.kdsearch.outcome import Outcome
from knncourse.checks.trees import is_under, lineage, plant, tree_of, way_down
from knncourse.judge import Case, Evidence, Mistake

LEFT, RIGHT = 2, 3
"""The places of the root's children."""


class Probe:
    """Puts small questions to the student's search."""

    def __init__(self, evidence: Evidence, cases: Cases) -> None:
        self.evidence, self.cases = evidence, cases
        self.failure = Outcome(evidence.case, evidence.value)
        self.is_wrong, self.is_slow = evidence.kind == "wrong", evidence.kind == "over budget"
        self.has_skipped = self.is_wrong and self.failure.skipped is not None

    def run(self, case: Case) -> Outcome:
        return Outcome(case, self.evidence.run(case).value)

    def visits(self, search: Case, k: int = 1) -> list[int]:
        return self.run(self.cases.ask(search, k)).visited

    def finds(self, search: Case, k: int = 1) -> bool:
        return self.evidence.passes(self.cases.ask(search, k))


def mistake(name: str, advice: str, cases: Cases, test: Callable[[Probe], object]) -> Mistake:
    return Mistake(name, advice, lambda evidence: bool(test(Probe(evidence, cases))))


def at_place(tree: Case, place: int) -> Case:
    """A tree, with a target right beside one of its nodes."""
    return tree | {"target": tree["points"][tree["rows"][place - 1]] + 0.01}


def rescaled(case: Case, size: float) -> Case:
    """A case in other units. The factor is a power of two, so that nothing is rounded."""
    largest = max(np.abs(case["points"]).max(), np.abs(case["target"]).max())
    return traps.scaled(case, 2.0 ** np.round(np.log2(size / largest)))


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


def search_mistakes(cases: Cases, reach: str) -> tuple[Mistake, ...]:
    """In the order in which to test them. `reach` is what this search calls the ball's radius."""
    is_fixed = reach == "`radius`"
    crosses = "`abs(gap) <= radius`" if is_fixed else f"`abs(gap)` is less than {reach}"
    listed: tuple[tuple[str, str, Callable[[Probe], object]], ...] = (
        (
            "the search writes on the tree",
            "A mark left on a node would still be there for the next search, and a node has no "
            "`parent`. Recursion remembers the way back for you, and so does a list.",
            lambda probe: (
                "must be left as it was" in probe.evidence.reply.detail
                or "'Node' object has no attribute 'parent'" in probe.evidence.reply.detail
            ),
        ),
        (
            "a missing child is treated as a node",
            "A child may be `None`, on one side or on both. The simplest cure is to begin the "
            "recursive function with `if node is None: return`.",
            lambda probe: any(
                f"'NoneType' object has no attribute '{field}'" in probe.evidence.reply.detail
                for field in ("point", "index", "axis", "left", "right")
            ),
        ),
        (
            "a variable is not shared",
            "Assigning to a name anywhere in a function makes it local to that function, so it "
            "has no value until then. If you mean the outer function's variable, begin the inner "
            "function with `nonlocal` and its name.",
            lambda probe: probe.evidence.reply.error == "UnboundLocalError",
        ),
        (
            "p is ignored",
            "This is the right answer for p = 2. Pass `p` on wherever you measure a distance, "
            "and in every recursive call.",
            ignores_p,
        ),
        (
            "a squared length is compared with a plain one",
            "The same tree gives another answer when every number is multiplied by the same "
            "factor. That happens when one side of a comparison is squared and the other is not. "
            "`minkowski` has already taken the root, so square nothing.",
            depends_on_the_units,
        ),
        (
            "the near side is pruned too",
            "The search gives up on the target's own side, where a point can be as near as you "
            "like. Always search the near side. The test guards only the far one.",
            prunes_the_near_side,
        ),
        (
            "the axis is not the node's own",
            "The search compares the wrong coordinate. Read `node.axis` at every node: it changes "
            "from level to level, and runs through all the dimensions, which need not be 2 or k.",
            takes_the_wrong_axis,
        ),
        (
            "near and far are swapped",
            "The search turns away from the target, and prunes the side that the target is on. "
            "The near child is `left` when the target's coordinate is smaller than the node's.",
            lambda probe: probe.has_skipped and first_turns(probe) == [RIGHT, LEFT],
        ),
        (
            "what the recursion finds is lost",
            "The search reaches the right point, but the news never gets back to the top. "
            "Assigning to a name inside a function makes a new, local one. Declare it `nonlocal`, "
            "or return what each call finds and use it.",
            loses_what_it_finds,
        ),
        (
            "only leaves are measured",
            "Every node holds a point, the root too. Measure each node that you visit.",
            measures_only_leaves,
        ),
        (
            "a nearer point gives way to a later one",
            "The nearest point is measured, and then thrown away. Keep a newcomer only if it is "
            "nearer. In a heap, add only with `heappush` and remove only with `heappop`: `append` "
            "and `pop` know nothing of its order.",
            keeps_the_last,
        ),
        (
            "the pruning test is the wrong way round",
            f"The far side is searched just when it need not be. Search it if {crosses}.",
            prunes_the_wrong_way_round,
        ),
        (
            "the search never backtracks",
            "It goes down the target's side and stops, but a neighbour can lie just across a "
            f"plane. After the near side, search the far side too if {crosses}. If you have "
            "such a test, print both sides of it: neither should be negative.",
            never_backtracks,
        ),
        (
            "the search climbs only one level",
            "The last plane is tested, but the ball can cross any plane on the way down, even the "
            "root's. Make the same test at every node.",
            climbs_one_level,
        ),
        (
            "only the sibling's own point is tried",
            "When the ball crosses a plane, the far child is measured, but nothing beneath it is. "
            "That child stands for a whole branch: search it just as you search the root.",
            tries_only_the_sibling,
        ),
        (
            "prunes on a point, not on the plane",
            "A distant point can have a close one beneath it. Only the plane says how near the "
            "far side can come: `gap = target[node.axis] - node.point[node.axis]`, at the parent. "
            f"Cross if {crosses}.",
            prunes_on_a_point,
        ),
        (
            "no backtracking inside the far branch",
            "The search crosses a plane and walks down the far branch, but the ball can cross "
            "the planes in there too. Search that branch just as you search the root.",
            only_descends_the_far_side,
        ),
        (
            "gives up where the near child is missing",
            "When there is no child on the target's side, that side is empty, and no more. The "
            "node's own point must still be measured, and its other child considered.",
            gives_up_at_a_missing_child,
        ),
        (
            "an only child is never searched",
            "A node with no child on the target's side is not a leaf: it may have one on the far "
            "side. Test its plane as you would any other.",
            stops_at_a_missing_child,
        ),
        (
            "the same child is always the near one",
            "The search turns the same way wherever the target is, so the side that it prunes can "
            "be the target's own. At each node, let the sign of the gap say which child is near.",
            lambda probe: probe.has_skipped and len(set(first_turns(probe))) == 1,
        ),
        (
            "a scan in disguise",
            "It visits every node, in the same order wherever the target is. That is a linear "
            "scan, even if it only collects the nodes or their cells. Go down the target's side "
            f"first, and enter the far side only if {crosses}.",
            scans,
        ),
        (
            "prunes on this node's distance",
            "A node's point lies on its plane, so it is never nearer than the plane is, and this "
            f"test hardly ever skips anything. Compare the gap with {reach}.",
            prunes_on_its_own_distance,
        ),
        (
            "the search never prunes",
            "It heads for the target, but then visits every other node as well. Enter the far "
            f"side only if {crosses}. If you have such a test, print both sides of it: the gap is "
            "on one axis only, and is not to be compared with this node's own distance.",
            never_prunes,
        ),
    )
    far_side_first = (
        "the far side is searched first",
        "The ball is still large when the far side is tested, so little can be skipped. Search "
        "the target's side first, whether that is left or right, and only then test the plane.",
        goes_far_side_first,
    )
    signed_gap = (
        "the gap has a sign",
        "It prunes on one side of a plane and never on the other. A negative gap is smaller than "
        "any radius, however far away the plane is. Compare `abs(gap)`.",
        forgets_the_sign,
    )
    # A ball that never shrinks prunes as much in any order.
    last = (signed_gap,) if is_fixed else (far_side_first, signed_gap)
    return tuple(mistake(name, advice, cases, test) for name, advice, test in listed + last)
