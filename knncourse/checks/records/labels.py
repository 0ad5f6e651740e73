"""Labels of classes that differ in size."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from knncourse.judge import Case, Maker

SIZES = ((3, 1), (2, 5), (4, 1, 2), (1, 6, 3), (30, 4, 9, 2))
_NAMES = (["well", "ill", "odd", "new"], [1, -1, -7, 0], [10**12, 5, 2024, 3])


def unequal_classes(rng: Generator) -> Iterator[np.ndarray]:
    """Shuffled labels, numbered from 0."""
    for sizes in SIZES * 2:
        yield rng.permutation(np.repeat(range(len(sizes)), sizes))


def renamed(numbered: Maker) -> Maker:
    """The same cases with other labels, as arrays and as lists."""

    def cases(rng: Generator) -> Iterator[Case]:
        for case in numbered(rng):
            for names in _NAMES:
                arrays = {name: np.take(names, labels) for name, labels in case.items()}
                yield from (arrays, {name: labels.tolist() for name, labels in arrays.items()})

    return cases
