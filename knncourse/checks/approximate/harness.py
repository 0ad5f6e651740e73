"""Harnesses for lesson 10. Each turns a case's distances into a `distance_to` that counts."""

from collections.abc import Callable
from typing import Any

from knncourse.checks.counting import Ruler


def on_lists(
    function: Callable[..., Any], lists: Any, to_centres: Any, distances: Any, k: int, probes: int
) -> Any:
    return function(lists, to_centres, Ruler(distances).distance_to, k, probes)


def on_a_walk(function: Callable[..., Any], graph: Any, distances: Any, start: int) -> Any:
    return function(graph, Ruler(distances).distance_to, start)


def on_a_beam(function: Callable[..., Any], graph: Any, distances: Any, *others: int) -> Any:
    ruler = Ruler(distances)
    answer = function(graph, ruler.distance_to, *others)
    return None if answer is None else {"answer": answer, "measured": list(ruler.measured)}
