"""What a search of a kd-tree did: where it went, what it returned, and what it missed."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from knncourse.geometry.distances import norms
from knncourse.geometry.trees import lineage

Search = dict[str, Any]
"""A tree's `points` and `rows`, a `target`, and any of `p`, `k` and `radius`."""


def distances_in(case: Search, p: float | None = None) -> np.ndarray:
    """From the target to each point."""
    return norms(case["points"] - np.asarray(case["target"], dtype=float), p or case.get("p", 2))


@dataclass(frozen=True)
class Outcome:
    """A case, and whatever came back from the `search` harness."""

    case: Search
    value: Any

    @property
    def answer(self) -> Any:
        return self.value.get("answer") if isinstance(self.value, dict) else None

    @cached_property
    def visited(self) -> list[int]:
        """The places that were visited, in order."""
        rows = self.value.get("after visiting") if isinstance(self.value, dict) else None
        places = {row: place for place, row in enumerate(self.case["rows"], start=1)}
        return [places[row] for row in self._rows_among(rows)]

    @cached_property
    def returned(self) -> list[int]:
        """The rows that the answer names, as far as they can be made out."""
        if "radius" in self.case:
            return self._rows_among(self.answer)
        if not isinstance(self.answer, tuple | list) or len(self.answer) != 2:
            return []
        return self._rows_among(self.answer[1] if "k" in self.case else [self.answer[1]])

    @cached_property
    def missed(self) -> int | None:
        """The nearest row that was left out, if it should have been returned."""
        distances = distances_in(self.case)
        reach = self.case.get("radius", np.inf)
        if "radius" not in self.case and len(set(self.returned)) >= self.case.get("k", 1):
            reach = distances[self.returned].max() * (1 - 1e-9)
        distances[self.returned] = np.inf
        row = int(distances.argmin())
        return row if distances[row] < reach or distances[row] == self.case.get("radius") else None

    @cached_property
    def skipped(self) -> int | None:
        """The place of the branch that holds the missed row, if it was never entered."""
        if self.missed is None:
            return None
        way = lineage(list(self.case["rows"]).index(self.missed) + 1)
        return next((place for place in way if place not in self.visited), None)

    def _rows_among(self, rows: Any) -> list[int]:
        rows = rows.tolist() if isinstance(rows, np.ndarray) else rows
        n = len(self.case["points"])
        listed = rows if isinstance(rows, list | tuple) else ()
        return [row for row in listed if type(row) is int and 0 <= row < n]
