"""Small tables of measurements, from scikit-learn."""

import numpy as np
from sklearn import datasets


def wine() -> tuple[np.ndarray, np.ndarray, list[str]]:
    """178 Italian wines: 13 measurements of each, its cultivar (0 to 2), the measurements' names.

    Collected by M. Forina and colleagues; from the UCI Machine Learning Repository.
    """
    table = datasets.load_wine()
    return table.data, table.target, list(table.feature_names)
