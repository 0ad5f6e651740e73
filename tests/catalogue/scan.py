from knncourse.checks.scan import linear_scan
from tests.catalogue import right, wrong

LIST = "d = [minkowski(x, target, p) for x in points]\n"
D = LIST + "d = np.array(d)\n"
SORTED = D + "i = np.argsort(d)[:k]\n"
UNZIP = "return [pair[0] for pair in best], [pair[1] for pair in best]"
V = "v = np.asarray(values, dtype=float)\n"
ROWS = V + "if v.ndim == 2: return [k_smallest(row, k) for row in v]\nv = v.tolist()\n"
CHOSEN = V + "c = np.argpartition(v, k - 1)[..., :k]\n"
ORDER = "order = np.argsort(np.take_along_axis(v, c, -1))\n"
FLOATS = "x, q = np.asarray(points, dtype=float), np.asarray(queries, dtype=float)\n"
JOIN = "\nreturn np.vstack([a for a, _ in parts]), np.vstack([b for _, b in parts])"
SEARCH = """
def search(x, q, k, p):
    table = pairwise_distances(q, x, p)
    i = np.argsort(table)[:, :k]
    return np.take_along_axis(table, i, 1), i
"""


def running(update):
    """A buffer of the best k so far, and what it does after replacing the worst."""
    return (
        "best = [(d[i], i) for i in range(k)]\n"
        "worst = max(best)[0]\n"
        "for i in range(k, len(d)):\n"
        "    if d[i] < worst:\n"
        "        best[best.index(max(best))] = (d[i], i)\n"
        f"        {update}\n"
    )


def by_query(choose="np.argsort(d)[:k]", distances="d[i]", p="p"):
    return (
        "parts = []\n"
        "for query in queries:\n"
        f"    d = pairwise_distances([query], points, {p})[0]\n"
        f"    i = {choose}\n"
        f"    parts.append(({distances}, i))" + JOIN
    )


def by_block(starts, size="100"):
    blocks = f"parts = [search(x, q[s : s + size], k, p) for s in {starts}]"
    return f"{FLOATS}size = {size}\n{blocks}{JOIN}"


ANSWERS = [
    wrong(
        "scan_one", "a list is indexed by an array", LIST + "i = np.argsort(d)[:k]\nreturn d[i], i"
    ),
    wrong(
        "scan_one", "the worst so far goes stale", LIST + running("pass") + "best.sort()\n" + UNZIP
    ),
    wrong(
        "scan_one",
        "the worst so far goes stale",
        LIST + running("worst = d[i]") + "best.sort()\n" + UNZIP,
    ),
    wrong("scan_one", "not in order", LIST + running("worst = max(best)[0]") + UNZIP),
    wrong("scan_one", "not in order", D + "i = np.argpartition(d, k - 1)[:k]\nreturn d[i], i"),
    wrong("scan_one", "the largest are chosen", D + "i = np.argsort(d)[-k:]\nreturn d[i], i"),
    wrong("scan_one", "the smallest is skipped", D + "i = np.argsort(d)[1:k+1]\nreturn d[i], i"),
    wrong("scan_one", "more or fewer than k", D + "return np.sort(d), np.argsort(d)"),
    wrong("scan_one", "distances and indices are swapped", SORTED + "return i, d[i]"),
    wrong("scan_one", "all the distances are returned", SORTED + "return d, i"),
    wrong("scan_one", "p is not passed on", "p = 2\n" + SORTED + "return d[i], i"),
    wrong(
        "scan_one",
        "small integers wrap around",
        "d = np.linalg.norm(np.subtract(points, target), p, axis=1)\n"
        "return np.sort(d)[:k], np.argsort(d)[:k]",
    ),
    right(
        "scan_one",
        "a running list",
        LIST + running("worst = max(best)[0]") + "best.sort()\n" + UNZIP,
    ),
    right(
        "scan_one",
        "a heap, with the last of equals first",
        LIST + "i = heapq.nsmallest(k, reversed(range(len(d))), key=d.__getitem__)\n"
        "return [tuple(d[j] for j in i), tuple(i)]",
        above="import heapq",
    ),
    right(
        "scan_one",
        "by way of linear_scan",
        "d, i = linear_scan(points, [target], k, p)\nreturn d[0], i[0]",
    ),
    wrong(
        "k_smallest",
        "a tied index is repeated",
        V + "return (v[..., None, :] == np.sort(v)[..., :k, None]).argmax(-1)",
    ),
    wrong(
        "k_smallest",
        "the worst so far goes stale",
        ROWS + "d = v\n" + running("pass") + "return [i for _, i in sorted(best)]",
    ),
    wrong("k_smallest", "not in order", CHOSEN + "return c"),
    wrong(
        "k_smallest",
        "not in order",
        V + "return np.sort(np.argsort(v)[..., :k])",
    ),
    wrong(
        "k_smallest",
        "partitioned at k",
        V
        + "c = np.argpartition(v, k)[..., :k]\n"
        + ORDER
        + "return np.take_along_axis(c, order, -1)",
    ),
    wrong("k_smallest", "values in place of indices", V + "return np.sort(v)[..., :k]"),
    wrong("k_smallest", "the largest are chosen", V + "return np.argsort(-v)[..., :k]"),
    wrong("k_smallest", "more or fewer than k", V + "return np.argsort(v)[..., : k - 1]"),
    wrong(
        "k_smallest",
        "only a single row works",
        "return sorted(range(len(values)), key=lambda i: values[i])[:k]",
    ),
    wrong("k_smallest", "only a table works", "return np.argsort(values, axis=1)[:, :k]"),
    wrong(
        "k_smallest",
        "the caller's data is modified",
        V + "chosen = []\nfor _ in range(k):\n    chosen.append(v.argmin(-1))\n"
        "    np.put_along_axis(v, chosen[-1][..., None], np.inf, -1)\nreturn np.stack(chosen, -1)",
    ),
    right("k_smallest", "a sort", "return np.argsort(values)[..., :k]"),
    right(
        "k_smallest", "every place partitioned", "return np.argpartition(values, range(k))[..., :k]"
    ),
    right(
        "k_smallest",
        "plain Python, with the last of equals first",
        ROWS + "return sorted(range(len(v)), key=lambda i: (v[i], -i))[:k]",
    ),
    wrong(
        "linear_scan",
        "too many gaps at once",
        FLOATS
        + "gaps = q[:, None] - x\nd = np.array([np.linalg.norm(g, p, axis=1) for g in gaps])\n"
        "return np.sort(d)[:, :k], np.argsort(d)[:, :k]",
    ),
    wrong(
        "linear_scan",
        "points and queries are swapped",
        "return search(queries, points, k, p)",
        SEARCH,
    ),
    wrong(
        "linear_scan",
        "a block is lost",
        FLOATS + "d, i = np.zeros((len(q), k)), np.zeros((len(q), k), int)\n"
        "for s in range(0, len(q) // 64 * 64, 64):\n"
        "    d[s : s + 64], i[s : s + 64] = search(x, q[s : s + 64], k, p)\nreturn d, i",
        SEARCH,
    ),
    wrong(
        "linear_scan",
        "a block is lost",
        FLOATS + "for s in range(0, len(q), 100):\n    found = search(x, q[s : s + 100], k, p)\n"
        "return found",
        SEARCH,
    ),
    wrong("linear_scan", "p is not passed on", by_query(p="2")),
    wrong("linear_scan", "not in order", by_query("np.argpartition(d, k - 1)[:k]")),
    wrong(
        "linear_scan",
        "the smallest is skipped",
        by_query("[j for j in np.argsort(d) if d[j] > 0][:k]"),
    ),
    wrong(
        "linear_scan",
        "the blocks are not joined end to end",
        by_block("range(0, len(q), size)").replace("vstack", "hstack"),
        SEARCH,
    ),
    wrong(
        "linear_scan",
        "the blocks are not joined end to end",
        by_block("range(len(q))", "1").replace("vstack", "hstack"),
        SEARCH,
    ),
    wrong(
        "linear_scan",
        "points and queries are swapped",
        "parts = [search([query], points, k, p) for query in queries]" + JOIN,
        SEARCH,
    ),
    wrong(
        "linear_scan",
        "uses another library",
        "return BareIndex(points, p).query(queries, k)",
        "from knncourse.checks.voting.harness import BareIndex",
    ),
    right("linear_scan", "a query at a time", by_query()),
    right("linear_scan", "blocks of 512", by_block("range(0, len(q), size)", "512"), SEARCH),
    right(
        "linear_scan",
        "a loop over scan_one",
        "return tuple(zip(*(scan_one(points, query, k, p) for query in queries)))",
    ),
    right(
        "linear_scan",
        "the clamped product trick",
        FLOATS + "if p != 2: return tuple(zip(*(scan_one(x, row, k, p) for row in q)))\n"
        "d = np.sqrt(np.maximum((q**2).sum(1)[:, None] + (x**2).sum(1) - 2 * q @ x.T, 0))\n"
        "return np.sort(d)[:, :k], k_smallest(d, k)",
    ),
    wrong(
        "scan_one",
        "points in place of indices",
        """
        d = [minkowski(x, target, p) for x in points]
        i = np.argsort(d)[:k]
        return np.take(d, i), [points[j] for j in i]
        """,
    ),
    wrong(
        "scan_one",
        "the root is missing",
        """
        d = [minkowski(x, target, p) for x in points]
        i = np.argsort(d)[:k]
        return np.take(d, i) ** 2, i
        """,
    ),
    wrong(
        "linear_scan",
        "the root is missing",
        linear_scan.BLOCKS.replace(
            "table = pairwise_distances(queries[start : start + 100], points, p)",
            "table = pairwise_distances(queries[start : start + 100], points, p) ** 2",
        ),
    ),
    wrong(
        "linear_scan",
        "whole rows are picked from the table",
        linear_scan.BLOCKS.replace("d.append(np.sort(table)[:, :k])", "d.append(table[near])"),
    ),
]
