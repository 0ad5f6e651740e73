from tests.catalogue import right, wrong

D = "d = np.asarray(a, dtype=float) - np.asarray(b, dtype=float)\n"
INF = D + "if p == np.inf: return np.abs(d).max()\n"
TABLES = "q, x = np.asarray(queries, dtype=float), np.asarray(points, dtype=float)\n"
NOT_TWO = TABLES + "if p != 2: return np.linalg.norm(q[:, None] - x, p, axis=2)\n"
PRODUCT = NOT_TWO + "squared = (q**2).sum(1)[:, None] + (x**2).sum(1) - 2 * q @ x.T\n"
BOTH = "t, o = np.asarray(train, dtype=float), np.asarray(other, dtype=float)\n"
SCALE = """
def scale(table, by, ddof=0):
    return (table - by.mean(0)) / np.where(np.ptp(by, axis=0) == 0, 1, by.std(0, ddof=ddof))
"""
APPLY = "\nreturn (t - t.mean(0)) / s, (o - t.mean(0)) / s"

ANSWERS = [
    wrong("euclidean", "a mean in place of a sum", D + "return np.sqrt(np.mean(d**2))"),
    wrong("euclidean", "the terms are not added up", D + "return np.sqrt(d**2)"),
    wrong("euclidean", "only two coordinates are used", D + "return (d[0]**2 + d[1]**2) ** 0.5"),
    wrong("euclidean", "nothing is returned", D + "print(np.sqrt(d @ d))"),
    wrong("euclidean", "lists are not accepted", "return np.sqrt(np.sum((a - b) ** 2))"),
    wrong("euclidean", "small integers wrap around", "return np.linalg.norm(np.subtract(a, b))"),
    wrong(
        "euclidean",
        "small integers wrap around",
        "return sum((x - y) ** 2 for x, y in zip(a, b)) ** 0.5",
    ),
    wrong(
        "euclidean",
        "the caller's data is modified",
        "a = np.asarray(a, dtype=float)\na -= b\nreturn np.sqrt(a @ a)",
    ),
    wrong(
        "euclidean",
        "uses another library",
        "return distance.euclidean(a, b)",
        above="from scipy.spatial import distance",
    ),
    wrong(
        "euclidean",
        "state survives between calls",
        D + "squares.extend(d**2)\nreturn sum(squares) ** 0.5",
        above="squares = []",
    ),
    wrong("euclidean", "^ in place of **", D + "return np.sqrt(np.sum(d ^ 2))"),
    wrong("euclidean", "^ in place of **", D + "return sum(x ^ 2 for x in d.tolist()) ** 0.5"),
    right("euclidean", "hypot", D + "return np.hypot.reduce(d, initial=0)"),
    right("euclidean", "the standard library", "return math.dist(a, b)", above="import math"),
    right("euclidean", "by way of minkowski", "return minkowski(a, b, 2)"),
    right("euclidean", "a NumPy scalar, printed", D + "print(d)\nreturn np.linalg.norm(d)"),
    right("euclidean", "single precision", D + "return np.float32(np.linalg.norm(d))"),
    right(
        "euclidean",
        "a loop, a helper and a warning",
        """
        np.float64(1) / 0
        total = 0
        for i in range(len(a)):
            total += square(float(a[i]) - float(b[i]))
        return total ** 0.5
        """,
        above="def square(x):\n    return x * x",
    ),
    wrong("manhattan", "no absolute value", D + "return (-d).sum()"),
    wrong("manhattan", "no absolute value", D + "return abs(d.sum())"),
    wrong("manhattan", "a square root whatever p is", D + "return np.sqrt(np.abs(d).sum())"),
    wrong("manhattan", "small integers wrap around", "return np.abs(np.subtract(a, b)).sum()"),
    wrong(
        "manhattan",
        "the coordinates lose their signs",
        "return sum(abs(abs(float(x)) - abs(float(y))) for x, y in zip(a, b))",
    ),
    right(
        "manhattan",
        "larger minus smaller",
        "return sum(float(max(x, y)) - float(min(x, y)) for x, y in zip(a, b))",
    ),
    right("manhattan", "a loop", "return sum(abs(float(x) - float(y)) for x, y in zip(a, b))"),
    right("manhattan", "a norm", D + "return np.linalg.norm(d, 1)"),
    wrong(
        "minkowski",
        "no absolute value for p = inf",
        D + "return d.max() if p == np.inf else np.linalg.norm(d, p)",
    ),
    wrong("minkowski", "p is rounded down", INF + "return np.linalg.norm(d, int(p))"),
    wrong("minkowski", "small integers wrap around", "return np.linalg.norm(np.subtract(a, b), p)"),
    wrong(
        "minkowski",
        "p = inf put through the formula",
        D + "return abs(d).max() if p == 'inf' else (abs(d) ** p).sum() ** (1 / p)",
    ),
    right("minkowski", "the plain formula", INF + "return np.sum(abs(d)**p) ** (1 / p)"),
    right(
        "minkowski",
        "plain Python",
        """
        gaps = [abs(float(x) - float(y)) for x, y in zip(a, b)]
        return max(gaps) if p == float("inf") else sum(g**p for g in gaps) ** (1 / p)
        """,
    ),
    wrong(
        "pairwise_distances",
        "rows and columns are swapped",
        TABLES + "return np.linalg.norm(x[:, None] - q, p, axis=2)",
    ),
    wrong(
        "pairwise_distances",
        "always the Euclidean distance",
        TABLES + "return np.linalg.norm(q[:, None] - x, axis=2)",
    ),
    wrong(
        "pairwise_distances",
        "summed along the wrong axis",
        TABLES + "return (abs(q[:, None] - x) ** p).sum(1) ** (1 / p)",
    ),
    wrong(
        "pairwise_distances",
        "a Python loop over the pairs",
        TABLES + "return np.apply_along_axis(lambda v: np.linalg.norm(v, p), 2, q[:, None] - x)",
    ),
    wrong(
        "pairwise_distances",
        "meter stopped",
        "sys.settrace(None)\nreturn [[minkowski(q, x, p) for x in points] for q in queries]",
        above="import sys",
    ),
    wrong(
        "pairwise_distances",
        "small integers wrap around",
        "return np.linalg.norm(np.asarray(queries)[:, None] - np.asarray(points), p, axis=2)",
    ),
    wrong(
        "pairwise_distances",
        "summed along the wrong axis",
        TABLES + "return minkowski(q[:, None], x, p)",
    ),
    wrong(
        "pairwise_distances",
        "the largest gap along the wrong axis",
        TABLES + "g = abs(q[:, None] - x)\n"
        "return g.max() if p == np.inf else (g**p).sum(2) ** (1 / p)",
    ),
    right(
        "pairwise_distances",
        "a loop over the features",
        TABLES + "gaps = [np.subtract.outer(u, v) for u, v in zip(q.T, x.T)]\n"
        "return np.linalg.norm(gaps, p, axis=0)",
    ),
    wrong(
        "pairwise_distances",
        "squared before subtracting",
        PRODUCT + "return squared.clip(0) ** 0.5",
    ),
    right(
        "pairwise_distances",
        "a loop over queries",
        TABLES + "return [np.linalg.norm(x - row, p, axis=1) for row in q]",
    ),
    right(
        "pairwise_distances",
        "a loop over points",
        TABLES + "return np.stack([np.linalg.norm(q - row, p, axis=1) for row in x], axis=1)",
    ),
    wrong("standardize", "divided by the variance", BOTH + "s = t.var(0)" + APPLY),
    wrong(
        "standardize",
        "a constant column is not just centred",
        BOTH + "s = t.std(0) + 1e-12" + APPLY,
    ),
    wrong(
        "standardize",
        "a constant column is not just centred",
        BOTH + "s = t.std(0)\ns[s == 0] = 1" + APPLY,
    ),
    wrong(
        "standardize",
        "whole numbers stay whole",
        """
        t, o = np.array(train), np.array(other)
        t[:], o[:] = scale(t, t), scale(o, t)
        return t, o
        """,
        above=SCALE,
    ),
    wrong(
        "standardize",
        "the caller's data is modified",
        BOTH + "t[:], o[:] = scale(t, t), scale(o, t)\nreturn t, o",
        above=SCALE,
    ),
    wrong(
        "standardize",
        "short floats overflow",
        "t, o = np.asarray(train) * 1.0, np.asarray(other) * 1.0\nreturn scale(t, t), scale(o, t)",
        SCALE,
    ),
    wrong(
        "standardize",
        "only the mean is divided",
        BOTH + "m, s = t.mean(0), t.std(0)\nreturn t - m / s, o - m / s",
    ),
    right(
        "standardize",
        "the statistics module",
        BOTH + "by = [(mean(c), pstdev(c) or 1) for c in t.T.tolist()]\n"
        "return [[[(v - m) / s for v, (m, s) in zip(r, by)] for r in x] for x in (t, o)]",
        above="from statistics import mean, pstdev",
    ),
    right("standardize", "ddof 1", BOTH + "return [scale(t, t, 1), scale(o, t, 1)]", above=SCALE),
    right(
        "standardize",
        "column by column",
        """
        t, o = np.array(train, dtype=float), np.array(other, dtype=float)
        for j in range(t.shape[1]):
            mean, spread = t[:, j].mean(), t[:, j].std() if len(set(t[:, j])) > 1 else 1
            t[:, j], o[:, j] = (t[:, j] - mean) / spread, (o[:, j] - mean) / spread
        return t.tolist(), o.tolist()
        """,
    ),
    wrong(
        "standardize",
        "other is left as it was",
        """
        t, o = np.asarray(train, float), np.asarray(other, float)
        mean, spread = t.mean(0), np.where(np.ptp(t, 0) == 0, 1, t.std(0))
        return (t - mean) / spread, o
        """,
    ),
    wrong(
        "standardize",
        "one scale for the whole table",
        """
        t, o = np.asarray(train, float), np.asarray(other, float)
        mean, spread = t.mean(), np.where(np.ptp(t, 0) == 0, 1, t.std())
        return (t - mean) / spread, (o - mean) / spread
        """,
    ),
]
