from knncourse.checks.kdtree import build_tree, median_split, node_cells
from tests.catalogue import right, wrong

ARRAYS = "x, i = np.asarray(points, dtype=float), np.asarray(indices)\n"
ORDERED = ARRAYS + "o = i[np.argsort(x[i, axis])]\n"
HALVES = "\nm = len(o) // 2\nreturn o[:m], o[m], o[m + 1:]"
BY_VALUE = ORDERED + "m = o[len(o) // 2]\nv, rest = x[:, axis], i[i != m]\n"

SPLITS = [
    wrong("median_split", mistake, body)
    for mistake, body in [
        (
            "positions in place of indices",
            "o = sorted(range(len(indices)), key=lambda j: points[indices[j]][axis])" + HALVES,
        ),
        ("an index is not a whole number", ORDERED + HALVES.replace("//", "/")),
        (
            "the caller's data is modified",
            "o = indices if isinstance(indices, list) else list(indices)\n"
            "o.sort(key=lambda j: points[j][axis])" + HALVES,
        ),
        ("the axis is ignored", "o = sorted(indices, key=lambda j: tuple(points[j]))" + HALVES),
        ("left and right are swapped", ARRAYS + "o = i[np.argsort(-x[i, axis])]" + HALVES),
        ("the indices are not sorted with their points", "o = sorted(indices)" + HALVES),
        ("the median is on a side too", ORDERED + "m = len(o) // 2\nreturn o[:m], o[m], o[m:]"),
        (
            "split by value, not by position",
            BY_VALUE + "return rest[v[rest] < v[m]], m, rest[v[rest] >= v[m]]",
        ),
        ("split by value, not by position", BY_VALUE + "return i[v[i] < v[m]], m, i[v[i] > v[m]]"),
        (
            "the cut is not in the middle",
            ORDERED + "m = min((len(o) + 1) // 2, len(o) - 1)\nreturn o[:m], o[m], o[m + 1:]",
        ),
        ("lists are not accepted", "o = indices[np.argsort(points[indices, axis])]" + HALVES),
        (
            "the caller's data is modified",
            "o = indices\no[:] = sorted(o, key=lambda j: points[j][axis])" + HALVES,
        ),
    ]
] + [
    right(
        "median_split",
        "lists and the lower median",
        "o = sorted(indices, key=lambda j: points[j][axis])\n"
        "m = (len(o) - 1) // 2\nreturn [o[:m], o[m], o[m + 1:]]",
    ),
    right(
        "median_split",
        "a partition",
        ARRAYS + "o = i[np.argpartition(x[i, axis], len(i) // 2)]" + HALVES,
    ),
    right(
        "median_split",
        "peeled from both ends into sets",
        """
        rest, left, right = set(map(int, indices)), set(), set()
        while len(rest) > 1:
            side, pick = (left, min) if len(left) == len(right) else (right, max)
            side.add(pick(rest, key=lambda j: points[j][axis]))
            rest -= side
        return left, rest.pop(), right
        """,
    ),
    wrong(
        "median_split",
        "points in place of indices",
        median_split.SPLIT.replace(
            "ordered = i[np.argsort(x)]", "ordered = np.asarray(points)[i][np.argsort(x)]"
        ),
    ),
    wrong(
        "median_split",
        "the median is a position",
        median_split.SPLIT.replace(
            "return ordered[:m], ordered[m], ordered[m + 1 :]",
            "return ordered[:m], m, ordered[m + 1 :]",
        ),
    ),
    wrong(
        "median_split",
        "every point is split",
        median_split.SPLIT.replace("i = np.asarray(indices)", "i = np.arange(len(points))"),
    ),
]

BUILD = """
x = np.asarray(points, dtype=float)
def build(i, depth):
    if len(i) == 0:
        return None
    axis = depth % x.shape[1]
    left, m, right = median_split(x, i, axis)
    return Node(x[m], m, axis, build(left, depth + 1), build(right, depth + 1))
return build(np.arange(len(x)), 0)
"""
# As most learners write it: the points themselves are sorted and sliced.
SLICE = """
rows = [tuple(map(float, point)) for point in points]
def build(some, depth):
    if not some:
        return None
    axis = depth % len(some[0])
    some = sorted(some, key=lambda point: point[axis])
    m = len(some) // 2
    children = build(some[:m], depth + 1), build(some[m + 1:], depth + 1)
    return Node(np.array(some[m]), rows.index(some[m]), axis, *children)
return build(rows, 0)
"""
SPLIT_CALL = "left, m, right = median_split(x, i, axis)"
THE_MEDIAN = "m = median_split(x, i, axis)[1]; v = x[i, axis]; c = x[m, axis]; "


def edited(source, *changes):
    """A right answer, with each old text replaced by the new one that follows it."""
    for old, new in zip(changes[::2], changes[1::2], strict=True):
        assert old in source, old
        source = source.replace(old, new)
    return source


BUILDS = [
    wrong("build_tree", mistake, body)
    for mistake, body in [
        (
            "an index is found by value",
            edited(BUILD, "x[m], m,", "x[m], np.where((x == x[m]).all(1))[0][0],"),
        ),
        (
            "split by value, not by position",
            edited(BUILD, SPLIT_CALL, THE_MEDIAN + "left, right = i[v < c], i[v > c]"),
        ),
        (
            "split by value, not by position",
            edited(
                BUILD, SPLIT_CALL, THE_MEDIAN + "left, right = i[v < c], i[(v >= c) & (i != m)]"
            ),
        ),
        ("indices come apart from their points", edited(SLICE, "rows.index(some[m])", "m")),
        (
            "indices come apart from their points",
            edited(BUILD, "def build", "x = x[np.argsort(x[:, 0])] if len(x) else x\ndef build"),
        ),
        ("points are lost", edited(BUILD, ", build(left, depth + 1), build(right, depth + 1)", "")),
        ("the axis never changes", edited(BUILD, "(x, i, axis)", "(x, i, 0)")),
        ("left and right are swapped", edited(BUILD, "left, m, right", "right, m, left")),
        ("the axis does not wrap around", edited(BUILD, "x.shape[1]", "len(x)")),
        ("an array is used as a condition", edited(BUILD, "len(i) == 0", "not i")),
        ("index and axis are swapped", edited(BUILD, "m, axis, build", "axis, m, build")),
        ("the axes take the wrong turns", edited(BUILD, "x.shape[1]", "2")),
        (
            "the axes take the wrong turns",
            edited(BUILD, "depth % x.shape[1]", "x[i].var(0).argmax()"),
        ),
        ("endless recursion", edited(BUILD, "build(right,", "build(np.append(right, m),")),
        ("nothing is returned", edited(BUILD, "return build(np", "build(np")),
        (
            "the caller's data is modified",
            edited(
                BUILD,
                "return build(np.arange(len(x)), 0)",
                "x = x.copy()\nif isinstance(points, list): points.sort()\n"
                "return build(np.arange(len(x)), 0)",
            ),
        ),
    ]
] + [
    right(
        "build_tree",
        "pairs of point and row, and the lower median",
        """
        def grow(pairs, axis):
            if pairs:
                pairs = sorted(pairs, key=lambda pair: pair[1][axis])
                m, following = (len(pairs) - 1) // 2, (axis + 1) % len(pairs[0][1])
                node = Node(tuple(pairs[m][1]), pairs[m][0], axis)
                node.right = grow(pairs[m + 1:], following)
                node.left = grow(pairs[:m], following)
                return node
        return grow(list(enumerate(points)), 0)
        """,
    ),
    right(
        "build_tree",
        "level by level from a queue",
        """
        x, top = np.array(points), Node(None, -1, -1)
        queue = [(top, "left", range(len(x)))]
        for parent, side, rows in queue:
            if len(rows):
                axis = (parent.axis + 1) % x.shape[1]
                left, m, right = median_split(x, list(rows), axis)
                node = Node(x[m], np.int32(m), np.int64(axis))
                setattr(parent, side, node)
                queue += [(node, "left", left), (node, "right", right)]
        return top.left
        """,
    ),
    wrong(
        "build_tree",
        "no points is not handled",
        build_tree.BUILD.replace("def build(i, depth):", "n, d = x.shape\ndef build(i, depth):"),
    ),
]

CELLS = """
found = {}
def visit(node, lo, hi):
    if node is None:
        return
    found[node.index] = (lo, hi)
    left_hi, right_lo = hi.copy(), lo.copy()
    left_hi[node.axis] = right_lo[node.axis] = node.point[node.axis]
    visit(node.left, lo, left_hi)
    visit(node.right, right_lo, hi)
low, high = np.asarray(low, dtype=float), np.asarray(high, dtype=float)
visit(root, low, high)
return found
"""

NODE_CELLS = [
    wrong("node_cells", mistake, edited(CELLS, *changes))
    for mistake, *changes in [
        ("some nodes have no cell", "    visit(node.right, right_lo, hi)\n", ""),
        (
            "left and right are swapped",
            *("node.left, lo", "node.right, lo", "node.right, right_lo", "node.left, right_lo"),
        ),
        ("cells share their corners", "hi.copy(), lo.copy()", "hi[:], lo.copy()"),
        (
            "cells share their corners",
            *("hi.copy(), lo.copy()", "hi, lo", "np.asarray", "np.array"),
            *("= (lo, hi)", "= (lo.copy(), hi.copy())"),
        ),
        ("whole numbers stay whole", ", dtype=float", ""),
    ]
] + [
    right("node_cells", "an inner function", CELLS),
    right(
        "node_cells",
        "a stack of tuples",
        """
        found, stack = {}, [(root, tuple(low), tuple(high))] if root else []
        while stack:
            node, lo, hi = stack.pop()
            found[np.int64(node.index)] = [lo, hi]
            a, cut = node.axis, node.point[node.axis]
            if node.left:
                stack.append((node.left, lo, (*hi[:a], cut, *hi[a + 1:])))
            if node.right:
                stack.append((node.right, (*lo[:a], cut, *lo[a + 1:]), hi))
        return found
        """,
    ),
    wrong(
        "node_cells",
        "nodes in place of their indices",
        node_cells.CELLS.replace("found[node.index] = (lo, hi)", "found[node] = (lo, hi)"),
    ),
]

ANSWERS = SPLITS + BUILDS + NODE_CELLS
