from knncourse.checks.projection import filter_and_refine
from tests.catalogue import right, wrong

X = "x = np.asarray(points, dtype=float)\n"
CENTRED = X + "x = x - x.mean(axis=0)\n"
EIGH = "w, v = np.linalg.eigh(x.T @ x)\n"
TOP = EIGH + "return v.T[::-1][:r]"
SVD = "return np.linalg.svd(x, full_matrices=False)[2][:r]"
PARTS = X + "a = np.asarray(axes, dtype=float)\nc = x @ a.T\nrest = x - c @ a\n"
SQUARES = "(x**2).sum(1) - (c**2).sum(1)"
UNZIP = "return [d for d, _ in best], [i for _, i in best]"
FULL = "len(best) == k and "


def beside(last):
    return f"{PARTS}return np.column_stack([c, {last}])"


def refining(
    stop=FULL + "bounds[i] >= best[-1][0]",
    order="np.argsort(bounds)",
    first="pass",
    distance="distance_to(i)",
    keep="[:k]",
    end=UNZIP,
):
    return (
        "best = []\n"
        f"for i in {order}:\n"
        f"    {first}\n"
        f"    if {stop}:\n"
        "        break\n"
        f"    best = sorted([*best, ({distance}, i)]){keep}\n{end}"
    )


def axes_wrong(mistake, body):
    return wrong("principal_axes", mistake, body)


def search_wrong(mistake, body):
    return wrong("filter_and_refine", mistake, body)


ANSWERS = [
    axes_wrong(
        "the coordinates are reversed, not the axes", CENTRED + EIGH + "return v[::-1][:, :r].T"
    ),
    axes_wrong("the axes do not have length 1", CENTRED + EIGH + "return (v * w).T[::-1][:r]"),
    axes_wrong("r is ignored", CENTRED + EIGH + "return v.T[::-1]"),
    axes_wrong("the least spread comes first", CENTRED + EIGH + "return v.T[-r:]"),
    axes_wrong("the least spread comes first", CENTRED + EIGH + "return v.T[:r][::-1]"),
    axes_wrong("the points are not centred", X + SVD),
    axes_wrong("the wrong mean is subtracted", X + "x = x - x.mean()\n" + TOP),
    axes_wrong("the wrong mean is subtracted", X + "x = x - x.mean(1, keepdims=True)\n" + SVD),
    axes_wrong("the columns are rescaled", CENTRED + "x = x / x.std(axis=0)\n" + TOP),
    axes_wrong("rows are taken for columns", CENTRED + EIGH + "return v[::-1][:r]"),
    axes_wrong("rows are taken for columns", CENTRED + EIGH + "return v[:, ::-1][:r]"),
    axes_wrong("rows are taken for columns", CENTRED + "return np.linalg.svd(x)[2].T[:r]"),
    axes_wrong("the caller's data is modified", X + "x -= x.mean(axis=0)\n" + TOP),
    axes_wrong("narrow floats are not converted", "x = points - np.mean(points, axis=0)\n" + TOP),
    axes_wrong("lists are not accepted", "x = points - points.mean(axis=0)\n" + TOP),
    axes_wrong("the signs are dropped", CENTRED + EIGH + "return np.abs(v.T[::-1][:r])"),
    right("principal_axes", "singular vectors", CENTRED + SVD),
    right(
        "principal_axes",
        "the covariance, other signs, lists",
        X + "w, v = np.linalg.eigh(np.atleast_2d(np.cov(x, rowvar=False)))\n"
        "return [(-v[:, j]).tolist() for j in np.argsort(-w)[:r]]",
    ),
    right(
        "principal_axes",
        "eig, sorted",
        CENTRED + "w, v = np.linalg.eig(x.T @ x)\nreturn v.real.T[np.argsort(-w.real)[:r]]",
    ),
    wrong(
        "sketch",
        "the axes are read as columns",
        beside("np.linalg.norm(rest, axis=1)").replace("a.T", "a"),
    ),
    wrong(
        "sketch",
        "the leftover comes first",
        PARTS + "return np.c_[np.linalg.norm(rest, axis=1), c]",
    ),
    wrong("sketch", "the leftover's length is squared", beside(SQUARES)),
    wrong("sketch", "one length for all the leftovers", beside("[np.linalg.norm(rest)] * len(x)")),
    wrong("sketch", "the length of something else", beside("np.linalg.norm(x, axis=1)")),
    wrong(
        "sketch",
        "the points are centred",
        "points = points - np.mean(points, axis=0)\n" + beside("np.linalg.norm(rest, axis=1)"),
    ),
    wrong(
        "sketch",
        "the axes are read as columns",
        "axes = np.transpose(axes)\n" + beside("np.linalg.norm(rest, axis=1)"),
    ),
    wrong(
        "sketch",
        "the caller's data is modified",
        PARTS + "x -= c @ a\nreturn np.c_[c, np.linalg.norm(x, axis=1)]",
    ),
    wrong(
        "sketch",
        "small integers wrap around",
        "x = np.asarray(points)\nc = x @ np.asarray(axes, dtype=float).T\n"
        f"return np.c_[c, np.sqrt(np.maximum({SQUARES}, 0))]",
    ),
    right("sketch", "Pythagoras, clamped", beside(f"np.sqrt(np.maximum({SQUARES}, 0))")),
    right(
        "sketch",
        "plain lists",
        """
        rows = []
        for point in points:
            rest, row = [float(x) for x in point], []
            for axis in axes:
                row.append(sum(x * float(a) for x, a in zip(rest, axis)))
                rest = [x - row[-1] * float(a) for x, a in zip(rest, axis)]
            rows.append([*row, math.hypot(*rest)])
        return rows
        """,
        "import math",
    ),
    search_wrong("indices and distances are swapped", refining(end="return [*zip(*best)][::-1]")),
    search_wrong(
        "more than k are returned",
        refining("len(best) >= k and bounds[i] >= best[k - 1][0]", keep=""),
    ),
    search_wrong("not in order", refining(end="best.sort(key=lambda p: bounds[p[1]])\n" + UNZIP)),
    search_wrong(
        "bounds are returned as distances", "return np.sort(bounds)[:k], np.argsort(bounds)[:k]"
    ),
    search_wrong("it stops before k are held", refining("best and bounds[i] > best[-1][0]")),
    search_wrong("it stops on the best, not the k-th", refining(FULL + "bounds[i] > min(best)[0]")),
    search_wrong(
        "the bounds are not taken in order",
        refining(order="range(len(bounds))").replace("break", "continue"),
    ),
    search_wrong(
        "a tied point is returned twice",
        "seen = [None] * len(bounds)\n"
        + refining(
            distance="(d := distance_to(i))",
            end="    seen[i] = d\nreturn [d for d, _ in best], [seen.index(d) for d, _ in best]",
        ),
    ),
    search_wrong(
        "every point is measured",
        "d = np.array([distance_to(i) for i in range(len(bounds))])\n"
        "return np.sort(d)[:k], np.argsort(d)[:k]",
    ),
    search_wrong(
        "the limit never tightens",
        refining(
            "len(best) >= k and bounds[i] >= best[-1][0]", keep="", end="del best[k:]\n" + UNZIP
        ),
    ),
    search_wrong(
        "the caller's data is modified",
        refining(end="if isinstance(bounds, np.ndarray): bounds.sort()\n" + UNZIP),
    ),
    right(
        "filter_and_refine",
        "one heap of bounds and distances",
        """
        heap, best = sorted((float(b), True, i) for i, b in enumerate(bounds)), []
        while len(best) < k:
            value, is_bound, i = heapq.heappop(heap)
            if is_bound:
                heapq.heappush(heap, (distance_to(i), False, i))
            else:
                best.append((value, i))
        return tuple(zip(*best))
        """,
        "import heapq",
    ),
    right("filter_and_refine", "goes on at equality", refining(FULL + "bounds[i] > best[-1][0]")),
    right(
        "filter_and_refine",
        "two heaps",
        """
        waiting, held = [(float(bound), i) for i, bound in enumerate(bounds)], []
        heapq.heapify(waiting)
        while waiting and (len(held) < k or waiting[0][0] < -held[0][0]):
            _, i = heapq.heappop(waiting)
            push = heapq.heappush if len(held) < k else heapq.heappushpop
            push(held, (-distance_to(i), i))
        return tuple(zip(*sorted((-d, i) for d, i in held)))
        """,
        "import heapq",
    ),
    right(
        "filter_and_refine",
        "an array of infinities",
        """
        found = np.full(len(bounds), np.inf)
        for i in sorted(range(len(bounds)), key=lambda i: bounds[i]):
            if bounds[i] <= np.sort(found)[k - 1]:
                found[i] = distance_to(i)
        nearest = np.argsort(found)[:k]
        return found[nearest], nearest
        """,
    ),
    wrong(
        "filter_and_refine",
        "the pairs are not split",
        filter_and_refine.REFINE.replace("return tuple(zip(*best))", "return best"),
    ),
    wrong(
        "filter_and_refine",
        "the indices are floats",
        filter_and_refine.REFINE.replace("return tuple(zip(*best))", "return np.array(best).T"),
    ),
    wrong(
        "filter_and_refine",
        "the order of the bounds decides",
        filter_and_refine.REFINE.replace(
            "best = sorted([*best, (distance_to(i), i)])[:k]",
            "best = list([*best, (distance_to(i), i)])[:k]",
        ),
    ),
]
