"""Equal coordinates, and the two mistakes that they bring out in a split or in a whole tree."""

from collections.abc import Callable
from typing import Any

import numpy as np

from knncourse.judge import Case, Evidence, Mistake


def without_ties(points: list | np.ndarray) -> list | np.ndarray:
    """Drop the rows that repeat a coordinate, so that a mistake with ties costs only once."""
    kept = np.asarray(points)
    for axis in range(kept.shape[1]):
        kept = kept[np.sort(np.unique(kept[:, axis], return_index=True)[1])]
    return kept.tolist() if isinstance(points, list) else kept


def tie_mistakes(
    rows_in: Callable[[Case, Any], list[int]], *, looked_up: str, compared: str
) -> tuple[Mistake, Mistake]:
    """`looked_up` and `compared` are their examples."""

    def repeats_a_row(evidence: Evidence) -> bool:
        rows = rows_in(evidence.case, evidence.value)
        asked = evidence.case.get("indices", range(len(evidence.case["points"])))
        is_mixed_up = len(rows) == len(asked) and set(rows) != set(asked)
        return is_mixed_up and _is_right_without_ties(evidence)

    return (
        Mistake(
            "an index is found by value",
            "Looking a point up by its coordinates, with `list.index` or `np.where`, finds the "
            "first of its twins every time. Sort the indices themselves, and no look-up is needed.",
            repeats_a_row,
            looked_up,
        ),
        Mistake(
            "split by value, not by position",
            "The same points are handled rightly once no two coordinates are equal. Comparing "
            "with the median's value sends all its equals to one side, or to neither. Put the "
            "indices in order and cut that list in the middle: equals may then fall on both sides.",
            _is_right_without_ties,
            compared,
        ),
    )


def _is_right_without_ties(evidence: Evidence) -> bool:
    points = np.asarray(evidence.case["points"])
    if not len(points):
        return False
    ranks = np.argsort(np.argsort(points, axis=0, kind="stable"), axis=0).astype(points.dtype)
    has_ties = any(len(set(column)) < len(column) for column in points.T.tolist())
    fails = has_ties and not evidence.passes(evidence.case | {"points": points})
    return fails and evidence.passes(evidence.case | {"points": ranks})
