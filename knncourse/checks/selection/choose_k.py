from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.random import Generator

from knncourse.checks.answers import as_array
from knncourse.checks.inputs import examples
from knncourse.checks.selection.rates import some_ks
from knncourse.judge import Case, Evidence, Exercise, Malformed, Mistake, Part, Wrong, behaves_like
from knncourse.judge.display import show
from knncourse.judge.model import Step
from knncourse.judge.shrinker import fewer, rounder

EXAMPLE = {"ks": [1, 5, 9], "errors": np.array([[0.0, 0.75], [0.25, 0.25], [0.5, 0.25]])}
MEANS = "means = np.mean(errors, axis=1)\n"


def lowest(ks: Any, scores: np.ndarray) -> list[int]:
    """The ks that share the lowest score, in the order given."""
    return [int(ks[row]) for row in np.flatnonzero(scores == scores.min())]


def means(errors: Any) -> np.ndarray:
    return np.mean(errors, axis=1)


def verify(case: Case, value: Any) -> None:
    best = lowest(case["ks"], means(case["errors"]))
    got = as_array(value, (), expected=max(best))
    if got.dtype.kind not in "iu":
        raise Malformed("The result should be one of the ks, as an integer.", max(best))
    if got != max(best):
        verdict = f"the ks {show(best)} tie" if len(best) > 1 else f"k = {best[0]} has the lowest"
        raise Wrong(f"The mean errors are {show(means(case['errors']))}: {verdict}.", max(best))


def is_clear_cut(case: Case, margin: float = 1e-4) -> bool:
    """The lowest mean stands apart, unless its ties are exact however the sums are done."""
    errors, ordered = np.asarray(case["errors"]), np.sort(means(case["errors"]))
    is_exact = errors.shape[1] in (1, 2, 4) and np.all(errors * 8 % 1 == 0)
    return bool(is_exact or ordered[1] - ordered[0] > margin)


def clear_cut(step: Step) -> Step:
    return lambda case: filter(is_clear_cut, step(case))


def table(rng: Generator, rows: int, splits: int, spread: float = 0.5) -> Case:
    while True:
        errors = (0.1 + spread * rng.random((rows, splits))).round(4)
        case = {"ks": some_ks(rng, range(1, 40), rows), "errors": errors}
        if rows == 1 or is_clear_cut(case, margin=max(spread / 40, 1e-4)):
            return case


def random_tables(rng: Generator) -> Iterator[Case]:
    shapes = ((3, 2), (3, 3), (2, 5), (6, 3), (9, 5), (12, 4), (15, 3), (20, 5))
    return (table(rng, rows, splits) for rows, splits in shapes * 3)


def thin_tables(rng: Generator) -> Iterator[Case]:
    return (table(rng, rows, splits) for rows, splits in ((4, 1), (1, 3)) * 3)


def ties(rng: Generator) -> Iterator[Case]:
    yield {"ks": [1, 3], "errors": np.zeros((2, 2))}
    yield {"ks": [3, 7], "errors": np.ones((2, 2))}
    for rows in (3, 4, 5, 6, 7, 8):
        errors = rng.integers(3, 9, (rows, 4)) / 8
        for row in rng.choice(rows, 2 + rows // 6, replace=False):
            errors[row] = rng.permutation([0, 1, 1, 4] if row % 2 else [1, 1, 2, 2]) / 8
        ks = some_ks(rng, range(1, 40), rows)
        yield {"ks": ks, "errors": errors}
        yield {"ks": ks[::-1], "errors": errors}


def narrow_wins(rng: Generator) -> Iterator[Case]:
    yield {"ks": [3, 7], "errors": np.array([[0.2, 0.2], [0.2, 0.2004]])}
    yield from (table(rng, 8, 3, spread=0.004) for _ in range(4))


def other_forms(rng: Generator) -> Iterator[Case]:
    for rows in (3, 5, 6, 9):
        case = table(rng, rows, 3)
        ks = rng.permutation(case["ks"])
        yield case | {"ks": ks}
        yield {"ks": ks.tolist(), "errors": case["errors"].tolist()}


def scoring(*ways: Callable[[np.ndarray], np.ndarray]) -> Callable[[Evidence], bool]:
    """Fits a choice by any of these scores, however it breaks ties."""
    return behaves_like(
        *(
            lambda ks, errors, way=way, pick=pick: pick(lowest(ks, way(np.asarray(errors))))
            for way in ways
            for pick in (max, min)
        )
    )


def breaking_ties(*picks: Callable[[list[int]], int]) -> Callable[[Evidence], bool]:
    return behaves_like(
        *(lambda ks, errors, pick=pick: pick(lowest(ks, means(errors))) for pick in picks)
    )


def averages_columns(evidence: Evidence) -> bool:
    ks, tables = [2, 3, 5, 7, 11], np.random.default_rng(0).random((6, 5, 5))
    answers = (evidence.answer_to({"ks": ks, "errors": errors}) for errors in tables)
    return list(answers) == [ks[errors.mean(axis=0).argmin()] for errors in tables]


EXERCISE = Exercise(
    name="choose_k",
    verify=verify,
    parts=(
        Part("the worked example", 1, examples(EXAMPLE)),
        Part("random tables", 1, random_tables, gate=True),
        Part("one k, or one split", 1, thin_tables),
        Part("ties", 1, ties),
        Part("close results", 1, narrow_wins),
        Part("lists and arrays in any order, left unchanged", 1, other_forms, unchanged=True),
    ),
    mistakes=(
        Mistake(
            "the position in place of the k",
            "`argmin` says which row is best. The answer is the k of that row: look it up in `ks`.",
            behaves_like(
                lambda ks, errors: means(errors).argmin(),
                lambda ks, errors: means(errors).argmin() + 1,
            ),
            MEANS + "return means.argmin()",
        ),
        Mistake(
            "averaged over the ks",
            "Each k has a row, and each split a column. One mean for each k needs `axis=1`.",
            averages_columns,
            "return ks[np.mean(errors, axis=0).argmin()]",
        ),
        Mistake(
            "a tie goes to the first k, or the smallest",
            "`argmin` and `min` stop at the first of equals. Find every k whose mean is the "
            "lowest, and take the largest of those.",
            breaking_ties(min, lambda tied: tied[0]),
            MEANS + "return ks[means.argmin()]",
        ),
        Mistake(
            "a tie goes to the last k",
            "`ks` may be in any order, so the last need not be the largest. Take the `max` of the "
            "ks that tie.",
            breaking_ties(lambda tied: tied[-1]),
            MEANS + "return ks[::-1][means[::-1].argmin()]",
        ),
        Mistake(
            "one split decides",
            "One split can be lucky. Compare the mean of each row, which uses them all.",
            scoring(
                lambda errors: errors.min(axis=1),
                lambda errors: errors.max(axis=1),
                lambda errors: errors[:, 0],
                lambda errors: errors[:, -1],
                lambda errors: np.median(errors, axis=1),
            ),
            "return ks[np.min(errors, axis=1).argmin()]",
        ),
    ),
    simplify=(
        clear_cut(fewer("ks", "errors", keep=lambda _: 2)),
        clear_cut(fewer("errors", axis=-1, keep=lambda _: 2)),
        clear_cut(rounder("errors")),
    ),
    hints=(
        "The table has a row for each k. Along which axis do you average to get one number for "
        "each k?",
        "`argmin` gives a position, not a k, and only the first of several that tie. Can you mark "
        "every row whose mean equals the lowest?",
        "With `means = np.mean(errors, axis=1)`, the ks that tie for first place are "
        "`np.asarray(ks)[np.isclose(means, means.min())]`. Return the largest.",
    ),
    explanation=(
        "A mask of the rows with the lowest mean picks out every k that ties, in whatever order "
        "they come, and the largest of them is the simplest model. The check accepts `==` for the "
        "mask. The course's version allows for rounding in the last digit, because two rows with "
        "the same number of mistakes, spread differently over the splits, need not add up to "
        "exactly the same float."
    ),
)
