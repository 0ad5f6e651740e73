from knncourse.checks.fast import box_distance, leaf_distances
from tests.catalogue import right, wrong

GAP = "max(low[a] - query[a], query[a] - high[a], 0.0)"
ADD = "total = add_gap(total, gap, p)"


def box(gap=GAP, add=ADD, result="total", axes="len(query)"):
    return f"total = 0.0\nfor a in range({axes}):\n    gap = {gap}\n    {add}\nreturn {result}"


def leaf(clear="out[:] = 0", point="columns[a, start + j]", total="add_gap(out[j], gap, p)"):
    return f"""
{clear}
for a in range(len(query)):
    for j in range(len(out)):
        gap = {point} - query[a]
        out[j] = {total}
"""


def below(test="values[j] < limit", then="out[count] = j; count += 1", end="return count"):
    return f"count = 0\nfor j in range(len(values)):\n    if {test}:\n        {then}\n{end}"


TOO_FAR = "if distance >= distances[-1]: return\n"
STORE = "distances[j] = distance; indices[j] = index"


def shift(first=TOO_FAR, test="j > 0 and distances[j - 1] > distance", also="indices[j - 1]"):
    return f"""{first}
j = len(distances) - 1
while {test}:
    distances[j] = distances[j - 1]
    indices[j] = {also}
    j -= 1
{STORE}
"""


def forwards(places="len(distances)", then="return"):
    return f"""
for j in range({places}):
    if distance < distances[j]:
        for i in range(len(distances) - 1, j, -1):
            distances[i] = distances[i - 1]; indices[i] = indices[i - 1]
        {STORE}
        {then}
"""


HELPER = "def outside(x, low, high):\n    return x - min(max(x, low), high)"
OUTSIDE = "outside(query[a], low[a], high[a])"

ANSWERS = [
    wrong(
        "box_distance",
        "measured to the far side",
        box("max(query[a] - low[a], high[a] - query[a], 0.0)"),
    ),
    wrong("box_distance", "the root is taken", box(result="total**0.5 if p == 2 else total")),
    wrong("box_distance", "an index runs past the end", box(axes="len(query) + 1")),
    wrong("box_distance", "numba cannot compile it", box(OUTSIDE), above=HELPER),
    wrong(
        "box_distance",
        "arrays are made on every call",
        "gaps = query - np.minimum(np.maximum(query, low), high)\n" + box("gaps[a]"),
    ),
    wrong("box_distance", "only one axis counts", box(add="return add_gap(total, gap, p)")),
    right(
        "box_distance",
        "zip, and three cases",
        """
        total = 0
        for a, b, x in zip(low, high, query):
            total = add_gap(total, a - x if x < a else b - x if x > b else 0, p)
        return total
        """,
    ),
    right("box_distance", "clamping, in a helper", box(OUTSIDE), above="@kernel\n" + HELPER),
    wrong("leaf_distances", "`out` is not cleared first", leaf(clear="")),
    wrong("leaf_distances", "`start` is ignored", leaf(point="columns[a, j]")),
    wrong("leaf_distances", "only one axis counts", leaf(total="add_gap(0.0, gap, p)")),
    right(
        "leaf_distances",
        "a point is a box with no width",
        """
        for j in range(out.size):
            point = columns[:, start + j]
            out[j] = box_distance(point, point, query, p)
        """,
    ),
    right(
        "leaf_distances",
        "a point at a time",
        """
        for j in range(out.shape[0]):
            total = 0
            for x, y in zip(columns[:, start + j], query):
                total = max(total, abs(x - y)) if p == np.inf else total + abs(x - y) ** p
            out[j] = total
        """,
    ),
    wrong("positions_below", "the count is not returned", below(end="")),
    wrong("positions_below", "the limit itself is let in", below("values[j] <= limit")),
    wrong(
        "positions_below",
        "values in place of positions",
        below(then="out[count] = values[j]; count += 1"),
    ),
    wrong(
        "positions_below",
        "the count moves on before the position is stored",
        below(then="count += 1; out[count] = j"),
    ),
    wrong(
        "positions_below",
        "the positions are not packed at the front",
        below("True", "out[j] = j * (values[j] < limit); count += values[j] < limit"),
    ),
    wrong(
        "positions_below",
        "the positions are returned, and not their count",
        below(end="return out[:count]"),
    ),
    right("positions_below", "with an if", below()),
    wrong("insert_neighbor", "last place goes wrong", forwards(places="len(distances) - 1")),
    right("insert_neighbor", "finding the place first", forwards()),
    right("insert_neighbor", "shifting from the far end", shift()),
    right(
        "insert_neighbor",
        "the newcomer wins ties",
        shift("if distance > distances[-1]: return", "j > 0 and distances[j - 1] >= distance"),
    ),
    wrong(
        "box_distance",
        "the total stays at 0",
        box_distance.BOX.replace("total = add_gap(total, gap, p)", "add_gap(total, gap, p)"),
    ),
    wrong(
        "box_distance",
        "the total is added twice",
        box_distance.BOX.replace(
            "total = add_gap(total, gap, p)", "total += add_gap(total, gap, p)"
        ),
    ),
    wrong(
        "box_distance",
        "only one side of the box is tested",
        box_distance.BOX.replace(
            "gap = max(low[a] - query[a], query[a] - high[a], 0.0)",
            "gap = max(low[a] - query[a], 0.0)",
        ),
    ),
    wrong(
        "leaf_distances",
        "points are read as rows",
        leaf_distances.LEAF.replace(
            "gap = columns[a, start + j] - query[a]", "gap = columns[start + j, a] - query[a]"
        ),
    ),
    wrong(
        "leaf_distances",
        "the total stays at 0",
        leaf_distances.LEAF.replace("total = add_gap(total, gap, p)", "add_gap(total, gap, p)"),
    ),
    wrong(
        "leaf_distances",
        "the total is added twice",
        leaf_distances.LEAF.replace(
            "total = add_gap(total, gap, p)", "total += add_gap(total, gap, p)"
        ),
    ),
]
