from collections.abc import Callable, Iterator
from itertools import product
from typing import Any

import numpy as np
from numpy.random import Generator

from knncourse.checks.answers import as_array, as_floats, as_tuple
from knncourse.checks.fast.harness import insertion
from knncourse.checks.fast.kernels import LIBRARIES, compiled_parts, compiling_mistakes, replaying
from knncourse.checks.inputs import SCALES, examples, grid
from knncourse.judge import Case, Evidence, Exercise, Mistake, Part, Verdict, Wrong, behaves_like
from knncourse.judge.display import show
from knncourse.judge.shrinker import fewer

EXAMPLE = {
    "distances": np.array([1.0, 4.0, 9.0]),
    "indices": np.array([10, 40, 90]),
    "distance": 2.0,
    "index": 20,
}
INSERT = """
if distance >= distances[-1]: return
j = len(distances) - 1
while j > 0 and distances[j - 1] > distance:
    distances[j] = distances[j - 1]
    indices[j] = indices[j - 1]
    j -= 1
distances[j] = distance; indices[j] = index
"""
FIND = "j = np.searchsorted(distances, distance)\nif j == len(distances): return\n"


def inserted(
    distances: np.ndarray, indices: np.ndarray, distance: float, index: int, **_: Any
) -> tuple[np.ndarray, np.ndarray]:
    place = np.searchsorted(distances, distance, side="right")
    return np.insert(distances, place, distance)[:-1], np.insert(indices, place, index)[:-1]


def verify(case: Case, value: Any) -> None:
    expected = inserted(**case)
    distances, indices = as_tuple(value, "distances", "indices", expected=expected)
    distances = as_floats(distances, expected[0].shape, "`distances`", expected)
    for (place,) in np.argwhere(distances != expected[0]):
        got, right = show(distances[place]), show(expected[0][place])
        raise Wrong(f"`distances` is {got} at [{place}], not {right}.", expected)
    known = [*zip(case["distances"], case["indices"], strict=True)]
    known.append((case["distance"], case["index"]))
    for pair in zip(
        expected[0], as_array(indices, expected[1].shape, "`indices`", expected), strict=True
    ):
        if pair in known:
            known.remove(pair)
        elif pair[0] < np.inf:
            raise Wrong(
                f"Index {pair[1]} is repeated, or beside another point's distance.", expected
            )


def newcomer(rng: Generator, distances: np.ndarray, distance: float) -> Case:
    index, *indices = rng.permutation(100)[: len(distances) + 1].tolist()
    case = {"distances": distances, "indices": np.array(indices)}
    return case | {"distance": float(distance), "index": index}


def arriving(rng: Generator, k: int, place: int, scale: float = 1) -> Case:
    values = scale * np.cumsum(rng.integers(1, 9, k + 1)) / 4
    return newcomer(rng, np.delete(values, place), values[place])


def in_the_middle(rng: Generator) -> Iterator[Case]:
    for k, scale in product((3, 4, 6, 12), SCALES):
        yield from (arriving(rng, k, place, scale) for place in (1, int(rng.integers(1, k - 1))))


def at_the_ends(rng: Generator) -> Iterator[Case]:
    yield from (arriving(rng, k, place) for k in (3, 1, 2, 8) for place in (0, k - 1, k))
    yield from ties_and_spaces(rng, sizes=(2, 3, 5))


def ties_and_spaces(rng: Generator, sizes: tuple[int, ...]) -> Iterator[Case]:
    for k, _ in product(sizes, range(4)):
        distances = np.sort(grid(rng, k))
        yield newcomer(rng, distances, rng.choice(distances))
        filled = np.arange(k) < rng.integers(k)
        yield newcomer(rng, np.where(filled, distances, np.inf), int(rng.integers(5)))


def inner_ties_and_spaces(rng: Generator) -> Iterator[Case]:
    """Between a nearer neighbour and two empty places, so that the ends play no part."""
    for case in ties_and_spaces(rng, sizes=(1, 2, 3, 7)):
        yield newcomer(rng, np.r_[0, case["distances"] + 1, np.inf, np.inf], case["distance"] + 1)


def imitation(edit: Callable[[np.ndarray, Any, int], None]) -> Callable[[Evidence], bool]:
    """Fits a kernel that does `edit(row, newcomer, right place)` to both rows, if it gets in."""

    def answer(distances: Any, indices: Any, distance: float, index: int, **_: Any) -> Any:
        rows, place = (distances.copy(), indices.copy()), np.searchsorted(distances, distance)
        if place < len(distances):
            for row, value in zip(rows, (distance, index), strict=True):
                edit(row, value, int(place))
        return rows

    return behaves_like(answer)


def smear(row: np.ndarray, value: Any, place: int) -> None:
    row[place:] = row[place]
    row[place] = value


def only_distances_move(evidence: Evidence) -> bool:
    distances, indices = evidence.answer_to(EXAMPLE)
    return list(distances) == [1, 2, 4] and list(indices) in ([10, 40, 90], [10, 20, 90])


def fails_only_at(place: int) -> Callable[[Evidence], bool]:
    """Fits a kernel that is wrong for a newcomer at this place among three, and at no other."""

    def fits(evidence: Evidence) -> bool:
        passed = [evidence.passes(EXAMPLE | {"distance": d}) for d in (0.5, 2.0, 5.0, 12.0)]
        return evidence.verdict is not Verdict.OVER_BUDGET and passed == [
            at != place for at in range(4)
        ]

    return fits


EXERCISE = Exercise(
    name="insert_neighbor",
    verify=verify,
    harness=insertion,
    replay=replaying(
        "best = {distances}, {indices}\ninsert_neighbor{how}(*best, {distance}, {index})\nbest"
    ),
    libraries=LIBRARIES,
    parts=(
        Part("the worked example", 1, examples(EXAMPLE)),
        Part("a newcomer in the middle", 2, in_the_middle, gate=True),
        Part("first, last, too far, and k = 1", 2, at_the_ends),
        Part("ties, and places not yet filled", 2, inner_ties_and_spaces),
        *compiled_parts(in_the_middle),
    ),
    mistakes=(
        Mistake(
            "the arrays are not changed in place",
            "`distances = ...` only points the name at a new array, and a returned value is "
            "ignored. Store into the caller's arrays: `distances[place] = ...`.",
            imitation(lambda row, value, place: None),
            "distances = np.sort(np.append(distances, distance))[:-1]",
        ),
        Mistake(
            "a neighbour is overwritten",
            "The newcomer is in the right place, but the neighbour that was there is lost. It and "
            "all after it should move one place along, so that only the worst drops out.",
            imitation(lambda row, value, place: row.put(place, value)),
            FIND + "distances[j] = distance; indices[j] = index",
        ),
        Mistake(
            "the newcomer stays in last place",
            "It replaces the worst, but the row must still ascend afterwards: the search reads "
            "the k-th best from its end. Move the newcomer forward to its place.",
            imitation(lambda row, value, place: row.put(-1, value)),
            FIND + "distances[-1] = distance; indices[-1] = index",
        ),
        Mistake(
            "one neighbour is copied over the rest",
            "Going forwards, `distances[j + 1] = distances[j]` overwrites the entry that you were "
            "about to move. Shift from the far end backwards.",
            imitation(smear),
            FIND + "for i in range(j, len(indices) - 1):\n"
            "    distances[i + 1] = distances[i]; indices[i + 1] = indices[i]\n"
            "distances[j] = distance; indices[j] = index",
        ),
        Mistake(
            "the newcomer is put in again and again",
            "It also beats every neighbour after its place, so the loop inserts it there too. "
            "`return` as soon as it is in.",
            imitation(lambda row, value, place: row[place:].fill(value)),
            FIND + "distances[j:] = distance; indices[j:] = index",
        ),
        Mistake(
            "the indices are left behind",
            "The distances move, but their indices do not. Make every move in both arrays.",
            only_distances_move,
            INSERT.replace("    indices[j] = indices[j - 1]\n", ""),
        ),
        Mistake(
            "a newcomer that is too far gets in",
            "It is farther than all k, yet it pushes out the worst. Compare it with "
            "`distances[-1]` first.",
            lambda evidence: evidence.answer_to(EXAMPLE | {"distance": 12.0})[0][-1] == 12,
            INSERT.replace("if distance >= distances[-1]: return", ""),
        ),
        Mistake(
            "first place goes wrong",
            "All is well unless the newcomer is the nearest. A walk backwards must reach place 0 "
            "and stop there: `distances[-1]` is no error, but the other end of the row.",
            fails_only_at(0),
            INSERT.replace("j > 0 and ", ""),
        ),
        *compiling_mistakes(INSERT),
    ),
    simplify=(fewer("distances", "indices", keep=lambda _: 3),),
    hints=(
        "You hold a sorted hand of k cards and are dealt one more. When do you throw it straight "
        "away? Otherwise, which card goes, and which cards move?",
        "Return at once if `distance >= distances[-1]`. If not, the last place is free. While the "
        "entry before the free place is farther than the newcomer, move it into the free place.",
        "`place = len(distances) - 1`. While `place > 0 and distances[place - 1] > distance`, copy "
        "entry `place - 1` to `place` in both arrays, and take 1 from `place`. Then store the "
        "newcomer at `place`.",
    ),
    explanation=(
        "Shifting from the far end, as the hints do, is right and makes the fewest moves. But the "
        "processor must guess where that loop stops. This version always walks the whole row, "
        "leaving the nearer of two neighbours and carrying the farther, until the worst is carried "
        "off the end. `min`, `max` and a choice between two numbers need no guess, so on short "
        "rows it is quicker although it does more."
    ),
)
