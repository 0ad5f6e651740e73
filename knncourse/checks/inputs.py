"""Random inputs that several checks share."""

from collections.abc import Callable, Iterator
from functools import cache
from typing import Any

import numpy as np
from numpy.random import Generator

from knncourse.judge import Case, Maker

# A squared distance mistaken for a plain one shows only well below 1 or well above it.
SCALES = (1.0, 1e-3, 1e3)
NARROW_INTEGERS = (np.uint8, np.int8, np.int16, np.int32)


def examples(*cases: Case) -> Maker:
    """The same cases whatever the seed."""
    return lambda rng: cases


def disguising(disguise: Callable[[Generator, Case], Case]) -> Callable[[Maker], Maker]:
    """For cases that have the same shape on every seed, and so catch the same mistakes.

    A wrong search fails only now and then, so fresh shapes would give it a score by luck.
    """

    def in_disguise(make: Maker) -> Maker:
        shapes = cache(lambda: list(make(np.random.default_rng(0))))
        return lambda rng: (disguise(rng, case) for case in shapes())

    return in_disguise


def cloud(rng: Generator, *shape: int, scale: float = 1.0) -> np.ndarray:
    """Floats of both signs, with no ties."""
    return rng.normal(size=shape) * scale


def grid(rng: Generator, *shape: int, side: int = 4) -> np.ndarray:
    """Small whole numbers as floats, so that ties and duplicates are common and exact."""
    return rng.integers(side, size=shape).astype(float)


def other_types(rng: Generator, *shapes: tuple[int, ...]) -> Iterator[list[Any]]:
    """One argument of each shape: as lists, as whole numbers, and as each narrow integer type."""
    yield [cloud(rng, *shape).tolist() for shape in shapes]
    yield [rng.integers(-9, 10, shape).tolist() for shape in shapes]
    yield [rng.integers(-9, 10, shape) for shape in shapes]
    for dtype in NARROW_INTEGERS:
        limits = np.iinfo(dtype)
        low, high = max(limits.min, -(10**6)), min(limits.max, 10**6)
        yield [rng.integers(low, high, shape, dtype=dtype, endpoint=True) for shape in shapes]
