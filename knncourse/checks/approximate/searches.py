"""What the checks of the three searches share."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np

from knncourse.checks.answers import as_indices, as_tuple
from knncourse.checks.neighbours import require_neighbours_of_one
from knncourse.judge import Budget, Case, Wrong

Neighbours = tuple[np.ndarray, np.ndarray]


def nearest_among(case: Case, candidates: Iterable[int]) -> Neighbours:
    indices = np.array(sorted(candidates, key=case["distances"].__getitem__)[: case["k"]], int)
    return np.take(case["distances"], indices), indices


def indices_in(value: Any, case: Case, expected: Neighbours) -> list[int]:
    _, indices = as_tuple(value, "distances", "indices", expected=expected)
    n = len(case["distances"])
    return as_indices(indices, (case["k"],), n, "The array of indices", expected).tolist()


def require_nearest_among(
    value: Any, case: Case, candidates: Iterable[int], expected: Neighbours
) -> None:
    """As if the points lay on a line, with all but the candidates moved far away."""
    distances, kept = np.array(case["distances"]), list(candidates)
    places = np.full(len(distances), 2 * distances.max() + 1)
    places[kept] = distances[kept]
    try:
        require_neighbours_of_one(value, places[:, None], [0], case["k"])
    except Wrong as wrong:
        wrong.expected = expected
        raise


def measuring_at_most(limit: Callable[[Case], int]) -> tuple[Budget]:
    return (Budget("distances", limit, "calls of `distance_to`"),)


def replay_of(name: str) -> Callable[[Mapping[str, str]], str]:
    def replay(code: Mapping[str, str]) -> str:
        arguments = (
            f"distance_to=lambda i: {text}[i]" if key == "distances" else f"{key}={text}"
            for key, text in code.items()
        )
        return f"{name}({', '.join(arguments)})"

    return replay
