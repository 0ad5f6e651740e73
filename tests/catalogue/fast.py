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
FIND = TOO_FAR + "j = 0\nwhile distances[j] < distance: j += 1\n"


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
        "a gap is counted where there is none",
        box("min(abs(query[a] - low[a]), abs(query[a] - high[a]))"),
    ),
    wrong("box_distance", "only one side of the box is tested", box("max(low[a] - query[a], 0)")),
    wrong("box_distance", "measured to the centre", box("query[a] - (low[a] + high[a]) / 2")),
    wrong(
        "box_distance",
        "measured to the far side",
        box("max(query[a] - low[a], high[a] - query[a], 0.0)"),
    ),
    wrong("box_distance", "the root is taken", box(result="total**0.5 if p == 2 else total")),
    wrong("box_distance", "p is ignored", box(add="total += gap * gap")),
    wrong("box_distance", "the total is added twice", box(add="total += add_gap(total, gap, p)")),
    wrong("box_distance", "an index runs past the end", box(axes="len(query) + 1")),
    wrong("box_distance", "numba cannot compile it", box(OUTSIDE), above=HELPER),
    wrong(
        "box_distance",
        "arrays are made on every call",
        "gaps = query - np.minimum(np.maximum(query, low), high)\n" + box("gaps[a]"),
    ),
    wrong("box_distance", "the total stays at 0", box(add="add_gap(total, gap, p)")),
    wrong("box_distance", "only the first axis counts", box(add="return add_gap(total, gap, p)")),
    wrong(
        "box_distance",
        "a gap is left over from the axis before",
        """
        total = gap = 0.0
        for a in range(len(query)):
            if query[a] < low[a]:
                gap = low[a] - query[a]
            elif query[a] > high[a]:
                gap = query[a] - high[a]
            total = add_gap(total, gap, p)
        return total
        """,
    ),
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
    wrong("leaf_distances", "`out` is never written", leaf(clear="out = np.zeros(len(out))")),
    wrong("leaf_distances", "`out` is not cleared first", leaf(clear="")),
    wrong("leaf_distances", "`start` is ignored", leaf(point="columns[a, j]")),
    wrong("leaf_distances", "points are read as rows", leaf(point="columns[start + j, a]")),
    wrong("leaf_distances", "only the last axis counts", leaf(total="add_gap(0.0, gap, p)")),
    wrong("leaf_distances", "`out` is cleared by arithmetic", leaf(clear="out *= 0")),
    wrong(
        "leaf_distances",
        "one total runs on through all the points",
        """
        total = 0.0
        for j in range(len(out)):
            for a in range(len(query)):
                total = add_gap(total, columns[a, start + j] - query[a], p)
            out[j] = total
        """,
    ),
    wrong(
        "leaf_distances",
        "`add_gap` is given whole arrays",
        """
        out[:] = 0
        for a in range(len(query)):
            out[:] = add_gap(out, columns[a, start : start + len(out)] - query[a], p)
        """,
    ),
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
        "it stops at the first value that fails",
        below(end="    else: break\nreturn count"),
    ),
    wrong(
        "positions_below",
        "the positions are not packed at the front",
        below(then="out[j] = j; count += 1"),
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
    wrong(
        "insert_neighbor",
        "the arrays are not changed in place",
        "distances = np.sort(np.append(distances, distance))[:-1]",
    ),
    wrong("insert_neighbor", "a neighbour is overwritten", FIND + STORE),
    wrong("insert_neighbor", "the newcomer stays in last place", TOO_FAR + "j = -1\n" + STORE),
    wrong(
        "insert_neighbor",
        "one neighbour is copied over the rest",
        FIND + "for i in range(j, len(indices) - 1):\n"
        "    distances[i + 1] = distances[i]; indices[i + 1] = indices[i]\n" + STORE,
    ),
    wrong("insert_neighbor", "the indices are left behind", shift(also="indices[j]")),
    wrong("insert_neighbor", "a newcomer that is too far gets in", shift(first="")),
    wrong("insert_neighbor", "first place goes wrong", shift(test="distances[j - 1] > distance")),
    wrong("insert_neighbor", "the newcomer is put in again and again", forwards(then="")),
    wrong("insert_neighbor", "last place goes wrong", forwards(places="len(distances) - 1")),
    right("insert_neighbor", "finding the place first", forwards()),
    right("insert_neighbor", "shifting from the far end", shift()),
    right(
        "insert_neighbor",
        "the newcomer wins ties",
        shift("if distance > distances[-1]: return", "j > 0 and distances[j - 1] >= distance"),
    ),
]
