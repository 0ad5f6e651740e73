"""Mistakes that any search of a tree can make, and what to say about each."""

from collections.abc import Callable

from knncourse.checks.kdsearch import symptoms
from knncourse.checks.kdsearch.cases import Cases
from knncourse.checks.kdsearch.probing import Probe, mistake
from knncourse.checks.kdsearch.walks import CROSSES
from knncourse.judge import Mistake
from knncourse.judge.evidence import error_says

_FIELDS = ("point", "index", "axis", "left", "right")


def search_mistakes(cases: Cases, reach: str, walk: str) -> tuple[Mistake, ...]:
    """In the order in which to test them. `reach` is what this search calls the ball's radius."""
    crosses = "`abs(gap) <= radius`" if reach == "`radius`" else f"`abs(gap)` is less than {reach}"

    def shown_by(name: str, advice: str, test: Callable[[Probe], object], example: str) -> Mistake:
        return mistake(name, advice, cases, test, example)

    return (
        Mistake(
            "the search writes on the tree",
            "A mark left on a node would still be there for the next search, and a node has no "
            "`parent`. Recursion remembers the way back for you, and so does a list.",
            error_says("must be left as it was", "'Node' object has no attribute 'parent'"),
            walk.replace("search(near)", "node.seen = True; search(near)"),
        ),
        Mistake(
            "a missing child is treated as a node",
            "A child may be `None`, on one side or on both. The simplest cure is to begin the "
            "recursive function with `if node is None: return`.",
            error_says(*(f"'NoneType' object has no attribute '{field}'" for field in _FIELDS)),
            walk.replace("    if node is None:\n        return\n", ""),
        ),
        shown_by(
            "a squared length is compared with a plain one",
            "The same tree gives another answer when every number is multiplied by the same "
            "factor. That happens when one side of a comparison is squared and the other is not. "
            "`minkowski` has already taken the root, so square nothing.",
            symptoms.mixes_units,
            walk.replace("abs(gap)", "gap ** 2"),
        ),
        shown_by(
            "the near side is pruned too",
            "The search gives up on the target's own side, where a point can be as near as you "
            "like. Always search the near side. The test guards only the far one.",
            symptoms.prunes_the_near_side,
            walk.replace("search(near)", f"if {CROSSES}: search(near)"),
        ),
        shown_by(
            "the axis is not the node's own",
            "The search compares the wrong coordinate. Read `node.axis` at every node: it changes "
            "from level to level, and runs through all the dimensions, which need not be 2 or k.",
            symptoms.takes_the_wrong_axis,
            walk.replace("node.axis", "root.axis"),
        ),
        shown_by(
            "the same child is always the near one",
            "The search turns the same way wherever the target is, so the side that it prunes can "
            "be the target's own. At each node, let the sign of the gap say which child is near.",
            symptoms.always_turns_one_way,
            walk.replace("gap < 0", "True"),
        ),
        shown_by(
            "what the recursion finds is lost",
            "The search reaches the right point, but the news never gets back to the top. "
            "Assigning to a name inside a function makes a new, local one. Declare it `nonlocal`, "
            "or return what each call finds and use it.",
            symptoms.loses_what_it_finds,
            walk.replace("search(near)", "mine = held[:]; search(near); held[:] = mine"),
        ),
        shown_by(
            "only leaves are measured",
            "Every node holds a point, the root too. Measure each node that you visit.",
            symptoms.measures_only_leaves,
            walk.replace(
                "    measure(node)", "    if not (node.left or node.right): measure(node)"
            ),
        ),
        shown_by(
            "the search never backtracks",
            "It goes down the target's side and stops, but a neighbour can lie just across a "
            f"plane. After the near side, search the far side too if {crosses}. If you have "
            "such a test, print both sides of it: neither should be negative.",
            symptoms.never_backtracks,
            walk.replace("search(root)", "for node in descend(root, t): measure(node)"),
        ),
        shown_by(
            "the search climbs only one level",
            "The last plane is tested, but the ball can cross any plane on the way down, even the "
            "root's. Make the same test at every node.",
            symptoms.climbs_one_level,
            walk.replace(CROSSES, f"{CROSSES} and not (near and (near.left or near.right))"),
        ),
        shown_by(
            "only the sibling's own point is tried",
            "When the ball crosses a plane, the far child is measured, but nothing beneath it is. "
            "That child stands for a whole branch: search it just as you search the root.",
            symptoms.tries_only_the_sibling,
            walk.replace("search(far)", "if far: measure(far)"),
        ),
        shown_by(
            "prunes on a point, not on the plane",
            "A distant point can have a close one beneath it. Only the plane says how near the "
            "far side can come: `gap = target[node.axis] - node.point[node.axis]`, at the parent. "
            f"Cross if {crosses}.",
            symptoms.prunes_on_a_point,
            walk.replace("abs(gap)", "far and minkowski(far.point, t, p)"),
        ),
        shown_by(
            "no backtracking inside the far branch",
            "The search crosses a plane and walks down the far branch, but the ball can cross "
            "the planes in there too. Search that branch just as you search the root.",
            symptoms.only_descends_the_far_side,
            walk.replace(
                "search(far)", "for each in descend(far, t) if far else []: measure(each)"
            ),
        ),
        shown_by(
            "an only child is never searched",
            "A node with no child on the target's side is not a leaf: it may have one on the far "
            "side. Measure its point and test its plane, as you would at any other node.",
            symptoms.stops_at_a_missing_child,
            walk.replace("search(near)", "if near is None: return\n    search(near)"),
        ),
        shown_by(
            "a scan in disguise",
            "It visits every node, in the same order wherever the target is. That is a linear "
            "scan, even if it only collects the nodes or their cells. Go down the target's side "
            f"first, and enter the far side only if {crosses}.",
            symptoms.scans,
            walk.replace("gap < 0", "True").replace(CROSSES, "True"),
        ),
        shown_by(
            "the search never prunes",
            "It heads for the target, but then visits every other node as well. Enter the far "
            f"side only if {crosses}. If you have such a test, print both sides of it: the gap is "
            "on one axis only, and is not to be compared with this node's own distance.",
            symptoms.never_prunes,
            walk.replace(CROSSES, "True"),
        ),
        shown_by(
            "the gap has a sign",
            "It prunes on one side of a plane and never on the other. A negative gap is smaller "
            "than any radius, however far away the plane is. Compare `abs(gap)`.",
            symptoms.forgets_the_sign,
            walk.replace("abs(gap)", "gap"),
        ),
    )
