"""Random axes, for the checks that need some."""

import numpy as np
from numpy.random import Generator

from knncourse.checks.inputs import cloud


def random_axes(rng: Generator, r: int, d: int) -> np.ndarray:
    """Shape (r, d): rows of length 1, at right angles to each other."""
    return np.ascontiguousarray(np.linalg.qr(cloud(rng, d, d)).Q[:r])
