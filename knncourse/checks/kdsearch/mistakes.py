"""Mistakes that any search of a tree can make, and what to say about each."""

from collections.abc import Callable

from knncourse.checks.kdsearch import symptoms
from knncourse.checks.kdsearch.cases import Cases
from knncourse.checks.kdsearch.probing import Probe, mistake
from knncourse.judge import Mistake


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
            symptoms.ignores_p,
        ),
        (
            "a squared length is compared with a plain one",
            "The same tree gives another answer when every number is multiplied by the same "
            "factor. That happens when one side of a comparison is squared and the other is not. "
            "`minkowski` has already taken the root, so square nothing.",
            symptoms.depends_on_the_units,
        ),
        (
            "the near side is pruned too",
            "The search gives up on the target's own side, where a point can be as near as you "
            "like. Always search the near side. The test guards only the far one.",
            symptoms.prunes_the_near_side,
        ),
        (
            "the axis is not the node's own",
            "The search compares the wrong coordinate. Read `node.axis` at every node: it changes "
            "from level to level, and runs through all the dimensions, which need not be 2 or k.",
            symptoms.takes_the_wrong_axis,
        ),
        (
            "near and far are swapped",
            "The search turns away from the target, and prunes the side that the target is on. "
            "The near child is `left` when the target's coordinate is smaller than the node's.",
            lambda probe: (
                probe.has_skipped and symptoms.first_turns(probe) == [symptoms.RIGHT, symptoms.LEFT]
            ),
        ),
        (
            "what the recursion finds is lost",
            "The search reaches the right point, but the news never gets back to the top. "
            "Assigning to a name inside a function makes a new, local one. Declare it `nonlocal`, "
            "or return what each call finds and use it.",
            symptoms.loses_what_it_finds,
        ),
        (
            "only leaves are measured",
            "Every node holds a point, the root too. Measure each node that you visit.",
            symptoms.measures_only_leaves,
        ),
        (
            "a nearer point gives way to a later one",
            "The nearest point is measured, and then thrown away. Keep a newcomer only if it is "
            "nearer. In a heap, add only with `heappush` and remove only with `heappop`: `append` "
            "and `pop` know nothing of its order.",
            symptoms.keeps_the_last,
        ),
        (
            "the pruning test is the wrong way round",
            f"The far side is searched just when it need not be. Search it if {crosses}.",
            symptoms.prunes_the_wrong_way_round,
        ),
        (
            "the search never backtracks",
            "It goes down the target's side and stops, but a neighbour can lie just across a "
            f"plane. After the near side, search the far side too if {crosses}. If you have "
            "such a test, print both sides of it: neither should be negative.",
            symptoms.never_backtracks,
        ),
        (
            "the search climbs only one level",
            "The last plane is tested, but the ball can cross any plane on the way down, even the "
            "root's. Make the same test at every node.",
            symptoms.climbs_one_level,
        ),
        (
            "only the sibling's own point is tried",
            "When the ball crosses a plane, the far child is measured, but nothing beneath it is. "
            "That child stands for a whole branch: search it just as you search the root.",
            symptoms.tries_only_the_sibling,
        ),
        (
            "prunes on a point, not on the plane",
            "A distant point can have a close one beneath it. Only the plane says how near the "
            "far side can come: `gap = target[node.axis] - node.point[node.axis]`, at the parent. "
            f"Cross if {crosses}.",
            symptoms.prunes_on_a_point,
        ),
        (
            "no backtracking inside the far branch",
            "The search crosses a plane and walks down the far branch, but the ball can cross "
            "the planes in there too. Search that branch just as you search the root.",
            symptoms.only_descends_the_far_side,
        ),
        (
            "gives up where the near child is missing",
            "When there is no child on the target's side, that side is empty, and no more. The "
            "node's own point must still be measured, and its other child considered.",
            symptoms.gives_up_at_a_missing_child,
        ),
        (
            "an only child is never searched",
            "A node with no child on the target's side is not a leaf: it may have one on the far "
            "side. Test its plane as you would any other.",
            symptoms.stops_at_a_missing_child,
        ),
        (
            "the same child is always the near one",
            "The search turns the same way wherever the target is, so the side that it prunes can "
            "be the target's own. At each node, let the sign of the gap say which child is near.",
            lambda probe: probe.has_skipped and len(set(symptoms.first_turns(probe))) == 1,
        ),
        (
            "a scan in disguise",
            "It visits every node, in the same order wherever the target is. That is a linear "
            "scan, even if it only collects the nodes or their cells. Go down the target's side "
            f"first, and enter the far side only if {crosses}.",
            symptoms.scans,
        ),
        (
            "prunes on this node's distance",
            "A node's point lies on its plane, so it is never nearer than the plane is, and this "
            f"test hardly ever skips anything. Compare the gap with {reach}.",
            symptoms.prunes_on_its_own_distance,
        ),
        (
            "the search never prunes",
            "It heads for the target, but then visits every other node as well. Enter the far "
            f"side only if {crosses}. If you have such a test, print both sides of it: the gap is "
            "on one axis only, and is not to be compared with this node's own distance.",
            symptoms.never_prunes,
        ),
    )
    far_side_first = (
        "the far side is searched first",
        "The ball is still large when the far side is tested, so little can be skipped. Search "
        "the target's side first, whether that is left or right, and only then test the plane.",
        symptoms.goes_far_side_first,
    )
    signed_gap = (
        "the gap has a sign",
        "It prunes on one side of a plane and never on the other. A negative gap is smaller than "
        "any radius, however far away the plane is. Compare `abs(gap)`.",
        symptoms.forgets_the_sign,
    )
    # A ball that never shrinks prunes as much in any order.
    last = (signed_gap,) if is_fixed else (far_side_first, signed_gap)
    return tuple(mistake(name, advice, cases, test) for name, advice, test in listed + last)
