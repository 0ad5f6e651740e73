from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.random import Generator

from knncourse.checks.answers import require_close
from knncourse.checks.inputs import NARROW_INTEGERS, examples
from knncourse.checks.voting.weighting import Weighting, distance_as_weight, inverse, normalised
from knncourse.judge import Case, Evidence, Exercise, Mistake, Part
from knncourse.judge.evidence import same
from knncourse.judge.shrinker import fewer, rounder

SHAPES = ((2, 3), (3, 3), (5, 2), (8, 12))
WEIGHTS = """
d = np.asarray(distances, dtype=float)
w = np.where((d == 0).any(1, keepdims=True), d == 0, 1 / d)
return w / w.sum(1, keepdims=True)
"""


def verify(case: Case, value: Any) -> None:
    require_close(value, inverse(case["distances"]), 1e-6, "The weight table")


def positive(rng: Generator) -> Iterator[Case]:
    return ({"distances": rng.uniform(10, 90, shape)} for shape in SHAPES * 2)


def exact_matches(rng: Generator) -> Iterator[Case]:
    for rows in ([[0, 1]], [[0, 2, 0]], [[1, 3], [4, 0]], [[0, 0]], [[0], [2]]):
        yield {"distances": np.array(rows, dtype=float)}
    yield {"distances": np.array([[0, 1e-20]])}
    for k in (3, 6):
        yield {"distances": rng.uniform(1, 9, (12, k)) * (rng.random((12, k)) > 0.25)}


def extremes(rng: Generator) -> Iterator[Case]:
    for scale in (1e-2, 1e6, 1e-9, 1e-20):
        yield {"distances": rng.uniform(1, 9, (3, 4)) * scale}
    yield from ({"distances": rng.uniform(10, 90, shape)} for shape in ((1, 2), (4, 1)))


def typed(rng: Generator) -> Iterator[Case]:
    whole = rng.integers(1, 100, (4, 3))
    forms = [whole / 7, (whole / 7).tolist(), whole.tolist(), whole]
    forms += [whole.astype(dtype) for dtype in NARROW_INTEGERS]
    return ({"distances": distances} for distances in forms)


def without_zeros(*weightings: Weighting) -> Callable[[Evidence], bool]:
    """Fits a function that weights positive distances in one of these ways."""

    def fits(evidence: Evidence) -> bool:
        cases = list(positive(np.random.default_rng(0)))
        answers = [(evidence.run(case).value, case["distances"]) for case in cases]
        return any(all(same(got, wrong(d)) for got, d in answers) for wrong in weightings)

    return fits


def lacks_keepdims(evidence: Evidence) -> bool:
    square = np.array([[1.0, 2], [3, 7]])
    return same(evidence.run({"distances": square}).value, 1 / square / (1 / square).sum(axis=1))


def fails_only_at_zero(evidence: Evidence) -> bool:
    has_zero = not np.all(evidence.case["distances"])
    return has_zero and without_zeros(inverse)(evidence)


def divides_by_zero(evidence: Evidence) -> bool:
    is_undefined = evidence.reply.error == "ZeroDivisionError" or (
        evidence.is_wrong and not np.isfinite(evidence.value).all()
    )
    return is_undefined and fails_only_at_zero(evidence)


def blurs_small_distances(evidence: Evidence) -> bool:
    distances = np.asarray(evidence.case["distances"], dtype=float)
    if not distances.any() or evidence.passes({"distances": distances}):
        return False
    return evidence.passes({"distances": distances / distances[distances > 0].min() * 1e4})


def mixes_rows(evidence: Evidence) -> bool:
    rows = np.asarray(evidence.case["distances"], dtype=float)
    alone = all(evidence.passes({"distances": row[None]}) for row in rows)
    return alone and not evidence.passes({"distances": rows})


EXERCISE = Exercise(
    name="distance_weights",
    verify=verify,
    parts=(
        Part(
            "the worked example",
            1,
            examples({"distances": [[1, 2, 2]]}, {"distances": [[1, 2, 2], [0, 0, 5]]}),
        ),
        Part("positive distances", 3, positive, gate=True),
        Part("exact matches, left unchanged", 1, exact_matches, unchanged=True),
        Part("tiny and huge distances, one row, one neighbour", 1, extremes),
        Part("lists and integer arrays, left unchanged", 1, typed, unchanged=True),
    ),
    mistakes=(
        distance_as_weight(
            without_zeros(normalised, lambda d: d),
            "return distances / np.sum(distances, axis=1, keepdims=True)",
        ),
        Mistake(
            "the rows do not sum to 1",
            "The proportions are right. Now divide each row by its own sum (not by k): "
            "`weights / weights.sum(axis=1, keepdims=True)`.",
            without_zeros(
                lambda d: 1 / d,
                lambda d: 1 / d / d.shape[1],
                lambda d: 1 / d / d.sum(axis=1, keepdims=True),
                lambda d: normalised(1 / d.T).T,
            ),
            "return 1 / np.asarray(distances)",
        ),
        Mistake(
            "the row sums are laid along the columns",
            "`sum(axis=1)` has shape (m,), which broadcasting lines up with the columns. With "
            "`keepdims=True` it has shape (m, 1), one sum beside each row.",
            lacks_keepdims,
            WEIGHTS.replace("sum(1, keepdims=True)", "sum(1)"),
        ),
        Mistake(
            "one row affects another",
            "Each row comes out right when it is alone. A sum, or a test for zeros, is running "
            "over the whole table. Give it `axis=1, keepdims=True`.",
            mixes_rows,
            WEIGHTS.replace("sum(1, keepdims=True)", "sum()"),
        ),
        Mistake(
            "a small distance is blurred with zero",
            "Adding a tiny number, or testing with a tolerance, goes wrong when the distances are "
            "tiny too. Test for `== 0`, and treat those rows separately.",
            blurs_small_distances,
            WEIGHTS.replace("d == 0, 1 / d", "1 / (d + 1e-12), 1 / (d + 1e-12)"),
        ),
        Mistake(
            "division by a zero distance",
            "1 / 0 is infinite, and infinity divided by infinity is NaN. In a row that has a "
            "zero, use 1 for each zero and 0 for the rest, and then scale the row as usual.",
            divides_by_zero,
            "w = 1 / np.asarray(distances)\nreturn w / w.sum(1, keepdims=True)",
        ),
        Mistake(
            "exact matches do not share all the weight",
            "Rows without a zero are right. In a row that has any, each zero gets an equal share, "
            "and every other neighbour gets 0.",
            lambda evidence: (
                evidence.is_wrong
                and fails_only_at_zero(evidence)
                and not evidence.passes({"distances": np.array(evidence.case["distances"], float)})
            ),
            WEIGHTS.replace("d == 0, 1 / d", "1, 1 / d"),
        ),
    ),
    simplify=(fewer("distances"), fewer("distances", axis=-1), rounder("distances")),
    hints=(
        "Start with rows that have no zero. For distances 1, 2, 2, what is `1 / distances`, and "
        "what must you divide it by so that it sums to 1?",
        "For the row 0, 0, 5, the raw weights 1, 1, 0 would do, and they are `row == 0`. How can "
        "you tell which rows need them?",
        "For each row, take `row == 0` if any entry is zero, and `1 / row` otherwise. Make a "
        "float array of those, and divide it by its `sum(axis=1, keepdims=True)`.",
    ),
    explanation=(
        "Only proportions matter, so `nearest / distance` does as well as `1 / distance`, and it "
        "settles the exact matches with no special case. If the nearest is at 0, every positive "
        "distance gets 0 / d. The zeros are never divided at all: `where` skips them, and they "
        "keep the 1 that they began with. An `if` for each row earns full marks too."
    ),
)
