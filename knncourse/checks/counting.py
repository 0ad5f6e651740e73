"""For harnesses: distances that an exercise must ask for, one at a time."""

from collections.abc import Sequence
from numbers import Integral

from knncourse.worker import meters

IN_CIRCLES = "the same distances are being measured again and again"


class Ruler:
    """Counts its calls on the meter `distances`."""

    def __init__(self, distances: Sequence[float]) -> None:
        self._distances = distances
        self.measured: dict[int, None] = {}
        """The points, in the order in which they were first measured."""
        meters.counts["distances"] = 0

    def distance_to(self, index: int) -> float:
        if not isinstance(index, Integral):
            raise TypeError(f"distance_to takes the index of one point, not {index!r}")
        meters.counts["distances"] += 1
        if meters.counts["distances"] > 1_000 * len(self._distances):
            raise RuntimeError(IN_CIRCLES)
        distance = float(self._distances[index])
        self.measured[int(index) % len(self._distances)] = None
        return distance
