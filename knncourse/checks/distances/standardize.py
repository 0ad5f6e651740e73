from collections.abc import Callable, Iterable, Iterator
from itertools import product
from typing import Any

import numpy as np
from numpy.random import Generator

from knncourse.checks.answers import NEAR, as_tuple, require_close
from knncourse.checks.inputs import cloud, examples, other_types
from knncourse.judge import Case, Evidence, Exercise, Mistake, NearMiss, Part, Wrong
from knncourse.judge.shrinker import fewer, rounder

Scaled = tuple[np.ndarray, np.ndarray]
SHAPES = ((3, 2, 2), (4, 4, 4), (6, 3, 3), (30, 9, 5))
SCALING = """
t, o = np.asarray(train, float), np.asarray(other, float)
mean, spread = t.mean(0), np.where(np.ptp(t, 0) == 0, 1, t.std(0))
return (t - mean) / spread, (o - mean) / spread
"""


def is_constant(table: np.ndarray) -> np.ndarray:
    return np.ptp(table, axis=0) == 0


def scale_by(basis: np.ndarray, table: np.ndarray, ddof: int) -> np.ndarray:
    spread = basis.std(axis=0, ddof=min(ddof, len(basis) - 1))
    centre = np.where(is_constant(basis), basis[0], basis.mean(axis=0))
    return (table - centre) / np.where(is_constant(basis), 1, spread)


def floats(case: Case) -> Scaled:
    return np.asarray(case["train"], dtype=float), np.asarray(case["other"], dtype=float)


def verify(case: Case, value: Any) -> None:
    train, other = floats(case)

    def require(ddof: int) -> None:
        expected = scale_by(train, train, ddof), scale_by(train, other, ddof)
        got = as_tuple(value, "train", "other", expected=expected)
        # Roughly first, so that a near miss in one table hides nothing in the other.
        for share in (NEAR, 1e-5):
            for name, table, scaled in zip(("train", "other"), got, expected, strict=True):
                tolerance = share * (1 + np.abs(scaled))
                require_close(table, scaled, tolerance, f"The scaled `{name}`", expected)

    try:
        require(ddof=1)
    except Wrong as by_sample:
        try:
            require(ddof=0)
        except Wrong as by_population:
            is_nearer = isinstance(by_sample, NearMiss) and not isinstance(by_population, NearMiss)
            raise (by_sample if is_nearer else by_population) from None


def table(rng: Generator, rows: int, scales: np.ndarray) -> np.ndarray:
    return (cloud(rng, rows, len(scales)) + rng.uniform(-3, 3, len(scales))) * scales


def random_tables(rng: Generator, shapes: Iterable[tuple[int, ...]] = SHAPES) -> Iterator[Case]:
    for (n, m, d), _ in product(shapes, range(3)):
        scales = rng.choice((30, 1e3), d)
        yield {"train": table(rng, n, scales), "other": table(rng, m, scales)}


def thin_tables(rng: Generator) -> Iterator[Case]:
    return random_tables(rng, ((5, 3, 1), (6, 1, 3)))


def constant_columns(rng: Generator) -> Iterator[Case]:
    # Three copies of 0.1 have a standard deviation just above 0.
    for constant, n in ((5.0, 2), (0.0, 3), (0.1, 3), (0.7, 7), (1e6 / 3, 11), (2.5, 1)):
        train = cloud(rng, n, 2)
        train[:, rng.integers(2)] = constant
        yield {"train": train, "other": cloud(rng, 2, 2)}
    for scale in (1e-3, 1e-10, 1e-20):
        yield {"train": cloud(rng, 4, 2, scale=scale), "other": cloud(rng, 2, 2, scale=scale)}


def typed_tables(rng: Generator) -> Iterator[Case]:
    for train, other in other_types(rng, (6, 3), (3, 3)):
        yield {"train": train, "other": other}
    yield {
        "train": np.array([[0, 1], [600, 5]], np.float16),
        "other": np.array([[900, 2], [300, 9]], np.float16),
    }


def moves_train_with_other(evidence: Evidence) -> bool:
    train, other = floats(evidence.original)
    first, second = (
        evidence.answer_to({"train": train, "other": o}) for o in (other, 2 * other + 1)
    )
    return not np.allclose(first[0], second[0], equal_nan=True)


def forgets_where_other_is(evidence: Evidence) -> bool:
    train = np.array([[0.0, 1.0], [2.0, 5.0], [7.0, 3.0]])
    first, moved, wider = (
        np.asarray(evidence.answer_to({"train": train, "other": other})[1])
        for other in (train, train + 10, 3 * train - 2 * train.mean(axis=0))
    )
    is_scaled = np.allclose(first.mean(axis=0), 0) and np.allclose(first.std(axis=0), 1, atol=0.2)
    return is_scaled and (np.allclose(first, moved) or np.allclose(first, wider))


def fails_only_on(is_suspect: Callable[[np.ndarray], np.ndarray]) -> Callable[[Evidence], bool]:
    """Fits a function that is right once the suspect columns hold ordinary numbers."""

    def fits(evidence: Evidence) -> bool:
        train, other = floats(evidence.case)
        suspect = is_suspect(train)
        ordinary = np.arange(len(train) + 1.0)[:, None]
        mended = np.where(suspect, ordinary, np.vstack([train, train[-1]]))
        has_floats = np.asarray(evidence.case["train"]).dtype == float
        return has_floats and any(suspect) and evidence.passes({"train": mended, "other": other})

    return fits


EXERCISE = Exercise(
    name="standardize",
    verify=verify,
    parts=(
        Part("a small example", 1, examples({"train": [[0, 10], [4, 30]], "other": [[8, 20]]})),
        Part("random tables", 2, random_tables, gate=True),
        Part("one column, or one row in `other`", 1, thin_tables),
        Part("constant and nearly constant columns", 2, constant_columns),
        Part("lists, and arrays of other dtypes", 1, typed_tables),
        Part("inputs left unchanged", 1, random_tables, unchanged=True),
    ),
    mistakes=(
        Mistake(
            "other leaks into the scaling",
            "Changing `other` changes how `train` is scaled. The mean and the standard deviation "
            "must come from `train` alone.",
            moves_train_with_other,
            SCALING.replace("t.mean(0)", "np.vstack([t, o]).mean(0)"),
        ),
        Mistake(
            "other is scaled by its own statistics",
            "`other` has to go through exactly the same shift and stretch as `train`, or the two "
            "end up in different units. Compute the mean and the standard deviation once, from "
            "`train`.",
            forgets_where_other_is,
            SCALING.replace("(o - mean) / spread", "(o - o.mean(0)) / o.std(0)"),
        ),
        Mistake(
            "a constant column is not just centred",
            "A constant column has no spread to divide by. Test for it with `max == min`, not "
            "`std == 0`: rounding gives `[0.1, 0.1, 0.1]` a standard deviation just above 0. "
            "Subtract such a column's mean, and divide it by 1.",
            fails_only_on(is_constant),
            SCALING.replace("np.where(np.ptp(t, 0) == 0, 1, t.std(0))", "t.std(0)"),
        ),
        Mistake(
            "a small spread is taken for none",
            "This column does vary, only in tiny units. Neither compare the standard deviation "
            "with a threshold nor add a small number to it: a column is constant only if its "
            "max equals its min.",
            fails_only_on(lambda train: train.std(axis=0) < 0.1),
            SCALING.replace("np.ptp(t, 0) == 0", "t.std(0) < 1e-8"),
        ),
    ),
    simplify=(
        fewer("train", keep=lambda _: 2),
        fewer("other"),
        fewer("train", "other", axis=-1),
        rounder("train", "other"),
    ),
    hints=(
        "How many means do you need: one, one for each row, or one for each column? And which of "
        "the two tables do they come from?",
        "`train.mean(axis=0)` and `train.std(axis=0)` have shape (d,), and broadcast against both "
        "tables. What should you divide by in a column that is constant?",
        "`is_constant = train.max(axis=0) == train.min(axis=0)` marks those columns, and "
        "`np.where(is_constant, 1, train.std(axis=0))` is what to divide by. Return "
        "`(table - mean) / spread` for each table.",
    ),
    explanation=(
        "The mean and the spread are measured once, on `train`, and applied to both tables, so "
        "the two stay in the same units and nothing about `other` leaks into the model. A "
        "constant column is found by comparing its max with its min, which is exact. Its "
        "computed standard deviation may be 1e-17 rather than 0, and dividing by that would turn "
        "rounding error into the largest feature in the table."
    ),
)
