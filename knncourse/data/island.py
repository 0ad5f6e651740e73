"""An invented world, in which the right answer is known everywhere."""

import numpy as np

NOISE = 0.15
"""The chance that a reading is wrong."""


def is_land(places: np.ndarray) -> np.ndarray:
    """For each place in the unit square, whether it is on an island with three headlands."""
    x, y = (places - 0.5).T
    return np.hypot(x, y) < 0.31 + 0.12 * np.sin(3 * np.arctan2(y, x))


def survey(n: int, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """n random places, and a noisy reading at each: 1 for land and 0 for sea."""
    rng = np.random.default_rng(seed)
    places = rng.random((n, 2))
    return places, (is_land(places) ^ (rng.random(n) < NOISE)).astype(int)
