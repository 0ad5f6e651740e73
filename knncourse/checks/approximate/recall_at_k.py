from collections.abc import Iterator
from itertools import product
from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from knncourse.checks.answers import require_close
from knncourse.checks.inputs import SCALES, examples
from knncourse.judge import Case, Exercise, Mistake, Part, behaves_like
from knncourse.judge.evidence import error_says
from knncourse.judge.shrinker import fewer

EXAMPLE = {"found": [[2, 3], [5, 5]], "exact": [[1, 2], [5, 5]]}
TIES = (
    {"found": np.array([[4.0, 4, 7]]), "exact": np.array([[4.0, 4, 4]])},
    {"found": np.array([[0.0], [1]]), "exact": np.array([[0.0], [0]])},
)


def within(found: ArrayLike, limits: ArrayLike) -> float:
    return float(np.mean(np.asarray(found) <= 1.000001 * np.asarray(limits)))


def by_sets(found: Any, exact: Any) -> float:
    return float(np.mean([len({*f} & {*e}) / len(e) for f, e in zip(found, exact, strict=True)]))


def verify(case: Case, value: Any) -> None:
    require_close(value, within(case["found"], np.array(case["exact"])[:, -1:]), 1e-6, "The recall")


def searches(rng: Generator) -> Iterator[Case]:
    """Each search misses the true k-th, so that no distance is at the limit."""
    for m, k in ((2, 3), (3, 3), (2, 4), (4, 3), (5, 6), (12, 10)) * 2:
        rows = (
            np.cumsum(rng.integers(1, 4, (m, 2 * k)), axis=1) * (1.0 + rng.permutation(m))[:, None]
        )
        others = np.delete(rows, k - 1, axis=1)
        found = rng.permuted(others, axis=1)[:, :k]
        yield {"found": np.sort(found), "exact": rows[:, :k]}


def rounded(rng: Generator) -> Iterator[Case]:
    for scale, error in product(SCALES, (0, 1e-9, 1e-4)):
        exact = np.sort(rng.uniform(1, 2, (2, 2))) * scale
        yield {"found": exact * (1 + error), "exact": exact}


EXERCISE = Exercise(
    name="recall_at_k",
    verify=verify,
    parts=(
        Part("the worked example", 1, examples(EXAMPLE)),
        Part("searches that miss some neighbours", 3, searches, gate=True),
        Part("ties, and distances of 0", 1, examples(*TIES)),
        Part("distances that differ only by rounding", 1, rounded),
        Part("inputs left unchanged", 1, searches, unchanged=True),
    ),
    mistakes=(
        Mistake(
            "the rows are compared place by place",
            "When a search misses one neighbour, all the later ones move up a place, and they are "
            "still true neighbours. Compare each distance with the last of its row of `exact`.",
            behaves_like(lambda found, exact: within(found, exact)),
            example="return np.mean(np.asarray(found) <= 1.000001 * np.asarray(exact))",
        ),
        Mistake(
            "the queries do not each have their own limit",
            "The limit for row i is `exact[i, -1]`. To compare all the rows at once, the limits "
            "must be a column, of shape (m, 1): `exact[:, -1:]`.",
            behaves_like(
                lambda found, exact: within(found, np.max(exact)),
                lambda found, exact: within(found, exact[-1]),
                lambda found, exact: within(found, exact[-1][-1]),
            ),
            example="return np.mean(np.asarray(found) <= 1.000001 * np.max(exact))",
        ),
        Mistake(
            "the limits are a row",
            "`exact[:, -1]` has shape (m,), and NumPy lines that up with each row of `found`. Each "
            "row needs a limit of its own, so keep them as a column: `exact[:, -1:]`.",
            error_says("could not be broadcast"),
            example="return np.mean(found <= 1.000001 * np.asarray(exact)[:, -1])",
        ),
        Mistake(
            "equal distances count once",
            "A set forgets that two neighbours were equally far, and knows nothing of rounding. "
            "Compare each distance found with the limit instead.",
            behaves_like(by_sets),
            example="return np.mean([len({*f} & {*e}) / len(e) for f, e in zip(found, exact)])",
        ),
        Mistake(
            "rounding is not allowed for",
            "Two searches can work out the same distance in different ways, and differ in the "
            "last digit. Multiply the limit by 1.000001 before you compare.",
            behaves_like(lambda found, exact: np.mean(found <= np.array(exact)[:, -1:])),
            example="return np.mean(np.asarray(found) <= np.asarray(exact)[:, -1:])",
        ),
    ),
    simplify=(fewer("found", "exact", keep=lambda _: 2),),
    hints=(
        "For one query, only one number in its row of `exact` matters. Which?",
        "With arrays, `exact[:, -1:]` is the last column, still as a column. Comparing `found` "
        "with it compares each row with its own limit.",
        "`found <= 1.000001 * exact[:, -1:]` is a table of True and False. Its mean is the recall.",
    ),
    explanation=(
        "The mean of a table of True and False is the fraction that is True. Going by distance "
        "never blames a search for how it settles a tie. It errs the other way: where many "
        "points tie for last place, a search can miss a nearer one and lose nothing."
    ),
)
