"""Harnesses for lesson 7."""

from collections.abc import Callable, Sequence
from typing import Any

from knncourse.checks.counting import Ruler


def with_counted_distances(
    function: Callable[..., Any], bounds: Any, distances: Sequence[float], k: int
) -> Any:
    return function(bounds, Ruler(distances).distance_to, k)
