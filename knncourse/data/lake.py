"""An invented map, on which the straight way is not always open."""

import numpy as np

CENTRE, INNER, OUTER = (0.75, 0.5), 0.155, 0.325
"""The lake is the right half of a ring."""


def around_a_lake() -> np.ndarray:
    """330 places on a map of 1.6 by 1, spread evenly over the land."""
    squares = np.mgrid[:24, :15].reshape(2, -1).T
    places = (squares + np.random.default_rng(2).random(squares.shape)) / 15
    x, y = (places - CENTRE).T
    is_water = (x > 0) & (np.hypot(x, y) > INNER) & (np.hypot(x, y) < OUTER)
    return places[~is_water]
