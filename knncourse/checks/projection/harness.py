"""Harnesses for lesson 7."""

from collections.abc import Callable, Sequence
from numbers import Integral
from typing import Any

from knncourse.worker import meters


def with_counted_distances(
    function: Callable[..., Any], bounds: Any, distances: Sequence[float], k: int
) -> Any:
    def distance_to(index: int) -> float:
        if not isinstance(index, Integral):
            raise TypeError(f"distance_to takes the index of one point, not {index!r}")
        meters.counts["distances"] += 1
        return float(distances[index])

    meters.counts["distances"] = 0
    return function(bounds, distance_to, k)
