"""Small tables of measurements, from scikit-learn."""

import numpy as np
from sklearn import datasets


def wine() -> tuple[np.ndarray, np.ndarray, list[str]]:
    """178 Italian wines: 13 measurements of each, its cultivar (0 to 2), the measurements' names.

    Collected by M. Forina and colleagues; from the UCI Machine Learning Repository.
    """
    table = datasets.load_wine()
    return table.data, table.target, list(table.feature_names)


def breast_cancer() -> tuple[np.ndarray, np.ndarray]:
    """569 tissue samples: 30 measurements of each one's cell nuclei, and its diagnosis as a word.

    Collected by W. Wolberg, W. N. Street and O. Mangasarian; from the UCI Machine Learning
    Repository.
    """
    table = datasets.load_breast_cancer()
    return table.data, table.target_names[table.target]


def small_digits() -> tuple[np.ndarray, np.ndarray]:
    """1,797 handwritten digits: the ink (0 to 16) in each of 8 x 8 squares, and the digit.

    Collected by E. Alpaydin and C. Kaynak; from the UCI Machine Learning Repository.
    """
    table = datasets.load_digits()
    return table.data, table.target
