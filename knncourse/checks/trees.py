"""The course's own kd-trees, so that no check relies on the student's `build_tree`.

Places, `points` and `rows` are as in `knncourse.geometry.nodes`.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike

from knncourse.geometry.nodes import depth, entry_at
from knncourse.judge import Case
from knncourse.judge.model import Step
from knncourse.judge.shrinker import fewer, rounder

BOOK_POINTS = [[2, 3], [5, 4], [9, 6], [4, 7], [8, 1], [7, 2]]
DOCSTRING_POINTS = [[1, 8], [9, 4], [5, 2]]


def plant(points: ArrayLike, upper: bool = True) -> Case:
    """A balanced tree, by the upper or the lower median. Ties with a plane fall on both sides."""
    table = np.asarray(points, dtype=float)
    columns = table.T.tolist()
    rows = [-1] * (2 ** len(table).bit_length() - 1)
    waiting = [(1, list(range(len(table))))]
    for place, members in waiting:
        members.sort(key=columns[depth(place) % len(columns)].__getitem__)
        middle = (len(members) - (not upper)) // 2
        rows[place - 1] = members[middle]
        if middle:
            waiting.append((2 * place, members[:middle]))
        if middle + 1 < len(members):
            waiting.append((2 * place + 1, members[middle + 1 :]))
    return {"points": table, "rows": rows}


def way_down(points: np.ndarray, rows: Sequence[int], target: Sequence[float]) -> list[int]:
    """The places that `descend` should pass."""
    places, place = [], 1
    while entry := entry_at(points, rows, place):
        places.append(place)
        place = 2 * place + int(target[entry.axis] >= entry.point[entry.axis])
    return places


def fewer_nodes(keep: Callable[[Case], int] = lambda _: 1) -> Step:
    """Drop points, and make a balanced tree of the rest by either median."""

    def step(case: Case) -> Iterator[Case]:
        for smaller in fewer("points", keep=keep)(case):
            upper, lower = plant(smaller["points"]), plant(smaller["points"], upper=False)
            yield case | upper
            if lower["rows"] != upper["rows"]:
                yield case | lower

    return step


def rounder_apart(*names: str) -> Step:
    """Round, but make no new ties: they would hide the mistake behind a coincidence."""

    def variety(case: Case) -> int:
        table = np.vstack([case[name] for name in names])
        return sum(len(set(column)) for column in table.T.tolist())

    def step(case: Case) -> Iterator[Case]:
        return (rounded for rounded in rounder(*names)(case) if variety(rounded) == variety(case))

    return step


def replay_on_tree(function: str) -> Callable[[Mapping[str, str]], str]:
    """Writes the lines that rebuild a case's tree and make the call."""

    def replay(code: Mapping[str, str]) -> str:
        rest = [f"{name}={text}" for name, text in code.items() if name not in ("points", "rows")]
        return (
            f"tree = tree_from({code['points']}, rows={code['rows']})\n"
            f"{function}(tree, {', '.join(rest)})"
        )

    return replay
