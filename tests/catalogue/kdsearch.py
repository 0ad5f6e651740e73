from tests.catalogue import right, wrong
from tests.catalogue.kdtree import edited

DESCEND = """
path, node = [], root
while node is not None:
    path.append(node)
    node = node.left if target[node.axis] < node.point[node.axis] else node.right
return path
"""

DESCENTS = [
    wrong("descend", mistake, edited(DESCEND, *changes))
    for mistake, *changes in [
        ("None is on the path", "return path", "return path + [node]"),
        ("indices or points in place of nodes", "append(node)", "append(node.index)"),
        ("indices or points in place of nodes", "append(node)", "append(node.point)"),
        ("the path is upside down", "append(node)", "insert(0, node)"),
        (
            "an end of the path is left out",
            "node is not None",
            "node and (node.left or node.right)",
        ),
        ("an end of the path is left out", "return path", "return path[1:]"),
        ("a tie goes left", " < ", " <= "),
        ("left and right are swapped", " < ", " > "),
        ("left and right are swapped", " < ", " >= "),
        ("the axis is not the node's own", "[node.axis]", "[(len(path) - 1) % 2]"),
        ("nothing is returned", "return path", "print(path)"),
    ]
] + [
    right(
        "descend",
        "recursion, and a tuple",
        """
        if not root:
            return ()
        is_right = (np.asarray(target) >= root.point)[root.axis]
        return (root, *descend([root.left, root.right][int(is_right)], target))
        """,
    ),
]

# One walk serves all three searches.
WALK = """
t = np.asarray(target, dtype=float)
held = []
def measure(node):
    held.append((minkowski(node.point, t, p), node.index))
def reach():
    return REACH
def search(node, depth=0):
    if node is None:
        return
    measure(node)
    gap = t[node.axis] - node.point[node.axis]
    near, far = (node.left, node.right) if gap < 0 else (node.right, node.left)
    search(near, depth + 1)
    if abs(gap) <= reach():
        search(far, depth + 1)
search(root)
return ANSWER
"""
KEEP_THE_BEST = ("node.index))\n", "node.index))\n    held.sort()\n    del held[HELD:]\n")
NEAREST = edited(WALK, *KEEP_THE_BEST, "HELD", "1", "REACH", "held[0][0]", "ANSWER", "held[0]")
K_NEAREST = edited(
    WALK,
    *(*KEEP_THE_BEST, "HELD", "k", "ANSWER", "tuple(zip(*held))"),
    *("REACH", "held[-1][0] if len(held) == k else np.inf"),
)
WITHIN = edited(WALK, "REACH", "radius", "ANSWER", "[i for d, i in held if d <= radius]")
SEARCHES = {"nearest": NEAREST, "k_nearest": K_NEAREST, "within_radius": WITHIN}

TEST, NEAR, FAR = "abs(gap) <= reach()", "search(near, depth + 1)", "search(far, depth + 1)"
SIDES = "    gap = t[node.axis]"
EVERY_NODE = (
    "nodes = [root]\nfor node in nodes:\n    nodes += filter(None, (node.left, node.right))\n"
)

IN_ANY_SEARCH = [
    ("p is ignored", "t, p)", "t, 2)"),
    ("a squared length is compared with a plain one", TEST, "abs(gap) <= reach() ** 2"),
    (
        "a squared length is compared with a plain one",
        TEST,
        "p == np.inf or gap**2 <= reach() ** p",
    ),
    ("the axis is not the node's own", "node.axis", "depth % 2"),
    ("the axis is not the node's own", "node.axis", "root.axis"),
    ("the near side is pruned too", f"    {NEAR}\n", "", FAR, f"{NEAR}; {FAR}"),
    ("the pruning test is the wrong way round", TEST, "abs(gap) > reach()"),
    ("near and far are swapped", "if gap < 0", "if gap > 0"),
    ("a variable has no value yet", "    measure(node)", "    measure(node); held = held[:]"),
    ("the search never backtracks", "search(root)", "for node in descend(root, t): measure(node)"),
    ("the search never backtracks", FAR, "pass"),
    (
        "prunes on a point, not on the plane",
        *(TEST, "far and abs(t[node.axis] - far.point[node.axis]) <= reach()"),
    ),
    (
        "prunes on a point, not on the plane",
        *(TEST, "far and abs(t[far.axis] - far.point[far.axis]) <= reach()"),
    ),
    ("an only child is never searched", NEAR, f"if near is None: return\n    {NEAR}"),
    (
        "an only child is never searched",
        SIDES,
        f"    if not (node.left and node.right): return\n{SIDES}",
    ),
    (
        "a scan in disguise",
        *(NEAR, "search(node.left)", TEST, "True", FAR, "search(node.right)"),
    ),
    ("a scan in disguise", "search(root)", EVERY_NODE + "search(root)"),
    (
        "a scan in disguise",
        "search(root)",
        "cache = globals().setdefault('CACHE', {})\nif root not in cache:\n"
        "    cache[root] = nodes = [root]\n"
        "    for node in nodes: nodes += filter(None, (node.left, node.right))\n"
        "for node in cache[root]: measure(node)",
    ),
    ("the search never prunes", TEST, "abs(gap) >= 0"),
    ("state survives between calls", "held = []\n", "held = globals().setdefault('HELD', [])\n"),
    ("the gap has a sign", TEST, "-gap <= reach()"),
]
IN_A_SHRINKING_BALL = [
    (
        "the far side is searched first",
        f"    {NEAR}\n    if {TEST}:\n        {FAR}\n",
        "    if gap <= reach(): search(node.left)\n    if -gap <= reach(): search(node.right)\n",
    ),
    (
        "a tie compares nodes",
        *("node.index))", "node))", "return held[0]\n", "return held[0][0], held[0][1].index\n"),
    ),
]
HEAP = """
heap = []
def search(node):
    if node is None:
        return
    gap = target[node.axis] - node.point[node.axis]
    search(node.left if gap < 0 else node.right)
    entry = (-minkowski(node.point, target, p), node.index)
    if len(heap) < k:
        heapq.heappush(heap, entry)
    else:
        heapq.heappushpop(heap, entry)
    if len(heap) < k or abs(gap) < -heap[0][0]:
        search(node.right if gap < 0 else node.left)
search(root)
heap.sort(reverse=True)
return [-entry[0] for entry in heap], [entry[1] for entry in heap]
"""
PUSH_THEN_POP = """
heap = []
def search(node):
    if node is None:
        return
    heapq.heappush(heap, (-minkowski(node.point, target, p), node.index))
    if len(heap) > k:
        heapq.heappop(heap)
    gap = target[node.axis] - node.point[node.axis]
    search(node.left if gap < 0 else node.right)
    if len(heap) < k or abs(gap) < -heap[0][0]:
        search(node.right if gap < 0 else node.left)
search(root)
heap.sort(reverse=True)
return [-entry[0] for entry in heap], [entry[1] for entry in heap]
"""
# The book's steps, word for word: down to a leaf, then up with a list.
CLIMB = """
best, path = (np.inf, None), descend(root, target)
while path:
    node = path.pop()
    best = min(best, (minkowski(node.point, target, p), node.index))
    gap = target[node.axis] - node.point[node.axis]
    other = node.right if gap < 0 else node.left
    if other is not None and abs(gap) < best[0]:
        path += descend(other, target)
return best
"""
RETURNING = """
def search(node, best):
    if node is None:
        return best
    distance = minkowski(node.point, target, p)
    if distance < best[0]:
        best = (distance, node.index)
    gap = target[node.axis] - node.point[node.axis]
    best = search(node.left if gap <= 0 else node.right, best)
    if abs(gap) < best[0]:
        best = search(node.right if gap <= 0 else node.left, best)
    return best
return search(root, (float("inf"), -1))
"""
SHARING = """
best, index = np.inf, None
def search(node):
    nonlocal best, index
    if node is None:
        return
    distance = minkowski(node.point, target, p)
    if distance < best:
        best = distance
        index = node.index
    gap = target[node.axis] - node.point[node.axis]
    search(node.left if gap < 0 else node.right)
    if abs(gap) < best:
        search(node.right if gap < 0 else node.left)
search(root)
return best, index
"""

# Each search has its own example of every named mistake, so the other two try only these.
COMMONEST = ("near and far are swapped", "state survives between calls")

WRONG = [
    *(
        wrong("nearest", mistake, edited(NEAREST, *changes))
        for mistake, *changes in IN_ANY_SEARCH + IN_A_SHRINKING_BALL
    ),
    *(
        wrong(name, mistake, edited(SEARCHES[name], *changes))
        for name in ("k_nearest", "within_radius")
        for mistake, changes in {row[0]: row[1:] for row in IN_ANY_SEARCH}.items()
        if mistake in COMMONEST
    ),
    *(
        wrong("nearest", mistake, edited(source, *changes))
        for source, mistake, *changes in [
            (
                NEAREST,
                "distance and index are swapped",
                "return held[0]\n",
                "return held[0][::-1]\n",
            ),
            (RETURNING, "a node or a point in place of its index", "node.index", "node"),
            (RETURNING, "a node or a point in place of its index", "node.index", "node.point"),
            (
                SHARING,
                "the index does not follow the distance",
                "best, index\n    if",
                "best\n    if",
            ),
            (SHARING, "the index does not follow the distance", "        index =", "    index ="),
            (SHARING, "a nearer point gives way to a later one", "distance < best", "True"),
            (RETURNING, "what the recursion finds is lost", "best = search", "search"),
            (RETURNING, "prunes on a point, not on the plane", "abs(gap) <", "distance <="),
            (RETURNING, "the best distance starts too small", 'float("inf")', "1e9"),
            (
                CLIMB,
                "only the sibling's own point is tried",
                "path += descend(other, target)",
                "best = min(best, (minkowski(other.point, target, p), other.index))",
            ),
            (CLIMB, "the gap has a sign", "abs(gap)", "gap"),
            (CLIMB, "the search never prunes", " and abs(gap) < best[0]", ""),
            (CLIMB, "a squared length is compared with a plain one", "abs(gap)", "gap * gap"),
            (NEAREST, "the caller's data is modified", "search(root)", "search(root); t *= 0"),
        ]
    ),
    *(
        wrong("k_nearest", mistake, edited(source, *changes))
        for source, mistake, *changes in [
            (HEAP, "the distances are still negated", "[-entry[0]", "[entry[0]"),
            (HEAP, "the neighbours are not in order", "heap.sort(reverse=True)\n", ""),
            (HEAP, "the neighbours are not in order", "reverse=True", ""),
            (HEAP, "one fewer than k are kept", "if len(heap) < k:", "if len(heap) < k - 1:"),
            (
                PUSH_THEN_POP,
                "a nearer point gives way to a later one",
                "heapq.heappush(heap, ",
                "heap.append(",
            ),
            (
                PUSH_THEN_POP,
                "the nearest is dropped, not the farthest",
                "heapq.heappop(heap)",
                "heap.pop()",
            ),
            (HEAP, "more than k are kept", "heappushpop", "heappush"),
            (
                HEAP,
                "the nearest is dropped, not the farthest",
                *("(-mink", "(mink", "-heap[0][0]", "max(heap)[0]"),
                *("reverse=True", "", "[-entry", "[entry"),
            ),
            (HEAP, "a tie compares nodes", "node.index)", "node)", "entry[1]", "entry[1].index"),
            (HEAP, "a tie compares nodes", "node.index)", "node.point, node.index)", "[1]", "[2]"),
            (
                K_NEAREST,
                "prunes before k points are held",
                *(" if len(held) == k else np.inf", "", "<= reach", "< reach"),
            ),
            (K_NEAREST, "prunes on the best, not on the k-th best", "held[-1][0]", "held[0][0]"),
        ]
    ),
    *(
        wrong("within_radius", mistake, edited(WITHIN, *changes))
        for mistake, *changes in [
            ("the boundary is left out", "d <= radius", "d < radius"),
            ("the boundary is left out", "d <= radius", "d < radius", "<= reach", "< reach"),
            ("a plane that touches the ball is not crossed", "<= reach", "< reach"),
            ("a squared length is compared with a plain one", "d <= radius", "d <= radius**2"),
        ]
    ),
    wrong(
        "within_radius",
        "what the recursion finds is lost",
        """
        if root is None:
            return []
        gap = target[root.axis] - root.point[root.axis]
        if gap <= radius:
            within_radius(root.left, target, radius, p)
        if gap >= -radius:
            within_radius(root.right, target, radius, p)
        return [root.index] if minkowski(root.point, target, p) <= radius else []
        """,
    ),
]

SCALED_DISTANCE = """
def minkowski(a, b, p):
    gaps = np.abs(np.subtract(a, b, dtype=float))
    largest = gaps.max()
    if p == np.inf or largest == 0:
        return largest
    return largest * np.sum((gaps / largest) ** p) ** (1 / p)
"""
# Each far branch is tested once, when it is put on the stack, while the ball is still large.
EAGER_STACK = """
stack = [root]
while stack:
    node = stack.pop()
    measure(node)
    gap = t[node.axis] - node.point[node.axis]
    near, far = (node.left, node.right) if gap <= 0 else (node.right, node.left)
    if isinstance(far, Node) and abs(gap) <= reach():
        stack.append(far)
    if near:
        stack.append(near)
"""
NEAREST_BOX_FIRST = """
queue = [(0.0, root.index, root, np.zeros(len(t)))]
while queue:
    bound, _, node, gaps = heapq.heappop(queue)
    if held and bound > reach():
        break
    measure(node)
    gap = t[node.axis] - node.point[node.axis]
    for child, is_far in ((node.left, gap > 0), (node.right, gap < 0)):
        if child:
            to_box = np.where((np.arange(len(t)) == node.axis) & is_far, abs(gap), gaps)
            heapq.heappush(queue, (np.linalg.norm(to_box, p), child.index, child, to_box))
"""

RIGHT = [
    *(
        answer
        for name, source in SEARCHES.items()
        for answer in (
            right(name, "a distance that scales its gaps", source, above=SCALED_DISTANCE),
            right(name, "an eager stack", edited(source, "search(root)\n", EAGER_STACK)),
            right(
                name, "the nearest box first", edited(source, "search(root)\n", NEAREST_BOX_FIRST)
            ),
            right(name, "the axis from the depth", edited(source, "node.axis", "depth % len(t)")),
        )
    ),
    right(
        "nearest",
        "each branch finds its own best",
        """
        best = (minkowski(root.point, target, p), root.index)
        gap = target[root.axis] - root.point[root.axis]
        near, far = (root.left, root.right) if gap < 0 else (root.right, root.left)
        if near:
            best = min(best, nearest(near, target, p))
        if far and abs(gap) < best[0]:
            best = min(best, nearest(far, target, p))
        return best
        """,
    ),
    right("nearest", "the book's climb", CLIMB),
    right("nearest", "the best is passed and returned, and ties go left", RETURNING),
    right(
        "nearest",
        "powers inside, and prints",
        edited(
            RETURNING,
            *("def search", "q = 1 if p == np.inf else p\ndef search"),
            *("target, p)", "target, p) ** q; print(node)", "abs(gap) <", "abs(gap) ** q <"),
            *(
                "return search(root, ",
                "d, i = search(root, ",
                "-1))",
                "-1))\nreturn [d ** (1 / q), i]",
            ),
        ),
    ),
    right("nearest", "from k_nearest", "d, i = k_nearest(root, target, 1, p)\nreturn d[0], i[0]"),
    right("k_nearest", "a heap, filled on the way up", HEAP),
    right(
        "within_radius",
        "left then right, into a set",
        """
        found = set()
        if root is not None:
            if np.linalg.norm(root.point - target, p) <= radius:
                found.add(root.index)
            if float(target[root.axis]) - radius <= root.point[root.axis]:
                found |= within_radius(root.left, target, radius, p)
            if float(target[root.axis]) + radius >= root.point[root.axis]:
                found |= within_radius(root.right, target, radius, p)
        return found
        """,
    ),
    right(
        "within_radius",
        "an array, of floats when it is empty",
        edited(WITHIN, "return [i", "return np.array([i", "radius]", "radius])"),
    ),
]

ANSWERS = DESCENTS + WRONG + RIGHT
