"""Race cross_validate against scikit-learn's GridSearchCV, and print Markdown.

    python -m benchmarks.cross_validation

Both try k = 1 to 30 on the same five splits of 5,000 MNIST images, with their default search.
"""

import argparse
import sys
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
from sklearn.metrics import euclidean_distances
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsClassifier

from knncourse.data.digits import mnist

sys.path.insert(0, str(Path(__file__).parents[1] / "solutions"))

from knnlib.selection import Split, cross_validate, k_fold

KS = list(range(1, 31))
GOAL = 15


def grid_search(images: np.ndarray, digits: np.ndarray, splits: list[Split]) -> np.ndarray:
    search = GridSearchCV(KNeighborsClassifier(), {"n_neighbors": KS}, cv=splits, refit=False)
    results = search.fit(images, digits).cv_results_
    return 1 - np.column_stack([results[f"split{j}_test_score"] for j in range(len(splits))])


def ties(images: np.ndarray, splits: list[Split]) -> np.ndarray:
    """For each k and split, how many queries have their k-th neighbour as far as the next."""
    columns = []
    for train, validation in splits:
        # Sums of products of pixels are exact in doubles.
        squares = euclidean_distances(images[validation], images[train], squared=True)
        columns.append((np.diff(np.sort(squares)[:, : max(KS) + 1]) == 0).sum(axis=0))
    return np.column_stack(columns)


def timed(run: Callable[[], np.ndarray]) -> tuple[np.ndarray, float, float]:
    """The result, the seconds on the clock, and the seconds of processor time."""
    clock, processor = time.perf_counter(), time.process_time()
    return run(), time.perf_counter() - clock, time.process_time() - processor


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    pixels, digits = mnist()
    images = pixels.astype(float)  # scikit-learn's quickest search needs floats.
    splits = k_fold(len(images), 5, seed=0)
    ours, our_clock, our_processor = timed(lambda: cross_validate(images, digits, KS, splits))
    theirs, clock, processor = timed(lambda: grid_search(images, digits, splits))

    differences = np.rint(np.abs(ours - theirs) * [len(held) for _, held in splits])
    unexplained = np.count_nonzero(differences > ties(images, splits))
    print("| | Seconds | Processor seconds |\n| --- | ---: | ---: |")
    print(f"| `GridSearchCV` | {clock:.2f} | {processor:.2f} |")
    print(f"| `cross_validate` | {our_clock:.2f} | {our_processor:.2f} |")
    print(f"| Speed-up | {clock / our_clock:.1f}x | {processor / our_processor:.1f}x |\n")
    print(f"{np.count_nonzero(differences == 0)} of {differences.size} error rates are equal.")
    print(f"{unexplained} differ by more than tied distances allow. The goal is {GOAL}x.")
    sys.exit(bool(unexplained or clock / our_clock < GOAL))


if __name__ == "__main__":
    main()
