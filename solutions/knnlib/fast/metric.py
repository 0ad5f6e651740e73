"""Given: distances for compiled loops.

For p = 1, 2 and inf a search compares *reduced* distances: the sum of the
gaps, the sum of their squares, or the largest gap. They rank points as
distances do, and need no root.

Any other p needs a power for every gap, which is slow. So one of those three
acts as its *guide*: it rules out most points cheaply, and `scaled_distance`
measures the few that are left.
"""

import numpy as np

from knnlib.fast.compiling import kernel, lean_kernel

# Squares of numbers in this range, and of the gaps between them, are ordinary
# float64 numbers.
SAFE_TO_SQUARE = (1e-100, 1e100)
# So many squared gaps between bytes can be added up in an int32.
BYTES_PER_INT32 = 2**31 // 255**2


def choose_guide(p: float, magnitude: float) -> float:
    """Return the guide for p, if no coordinate exceeds `magnitude`."""
    if p == 1:
        return 1.0
    return (
        2.0
        if p <= 4 and SAFE_TO_SQUARE[0] < magnitude < SAFE_TO_SQUARE[1]
        else np.inf
    )


@kernel
def add_gap(total: float, gap: float, p: float) -> float:
    """Take one more gap into a reduced distance. p is 1, 2 or inf."""
    if p == 2:
        return total + gap * gap
    if p == 1:
        return total + abs(gap)
    return abs(gap) if abs(gap) > total else total


@lean_kernel
def guide_limit(worst: float, p: float, guide: float, dimension: int) -> float:
    """Return the guide's reduced distance past which none beats `worst`."""
    # No distance is less than the largest gap.
    if guide == p or guide == np.inf:
        return worst
    # Hölder's inequality.
    return worst * worst * dimension ** max(0.0, 1 - 2 / p)


@lean_kernel
def _reduced_distance_of_bytes(
    a: np.ndarray, b: np.ndarray, p: float
) -> float:
    """A processor handles many more whole numbers at once than floats."""
    total = np.int32(0)
    if p == 2:
        for axis in range(len(a)):
            total = np.int32(
                total + (np.int32(a[axis]) - np.int32(b[axis])) ** 2
            )
    elif p == 1:
        for axis in range(len(a)):
            total = np.int32(
                total + abs(np.int32(a[axis]) - np.int32(b[axis]))
            )
    else:
        for axis in range(len(a)):
            total = max(
                total, np.int32(abs(np.int32(a[axis]) - np.int32(b[axis])))
            )
    return float(total)


@lean_kernel
def reduced_distance(a: np.ndarray, b: np.ndarray, p: float) -> float:
    """Return the reduced distance between two points. p is 1, 2 or inf."""
    if a.itemsize == b.itemsize == 1 and len(a) <= BYTES_PER_INT32:
        return _reduced_distance_of_bytes(a, b, p)
    total = 0.0
    for axis in range(len(a)):
        total = add_gap(total, np.float64(a[axis]) - np.float64(b[axis]), p)
    return total


@lean_kernel
def scaled_distance(a: np.ndarray, b: np.ndarray, p: float) -> float:
    """Return the distance for a finite p, scaled so no power overflows."""
    largest = 0.0
    for axis in range(len(a)):
        largest = max(largest, abs(np.float64(a[axis]) - np.float64(b[axis])))
    if largest == 0:
        return 0.0
    total = 0.0
    for axis in range(len(a)):
        share = abs(np.float64(a[axis]) - np.float64(b[axis])) / largest
        total += share ** int(p) if p <= 64 and p == int(p) else share**p
    return largest * total ** (1 / p)
