"""Given: distances for compiled loops.

A search measures twice. First it rules out most points by a *reduced*
distance: the sum of the gaps, the sum of their squares, or the largest gap.
Those need no root and no slow power, and the one in use is the *guide*.

A reduced distance is added up in whatever order is quickest, so its last digit
depends on the method. The few points that are left are measured again by
`true_distance`, which rounds in one way only.
"""

import numpy as np

from knnlib.fast.compiling import kernel, lean_kernel, strict_kernel

# Squares of numbers in this range, and of the gaps between them, are ordinary
# float64 numbers.
SAFE_TO_SQUARE = (1e-100, 1e100)
# More than rounding adds to a distance: a share of it, and a little for what
# underflows.
ROUNDING, UNDERFLOW = 1e-9, 1e-300
# So many squared gaps between bytes can be added up in an int32.
BYTES_PER_INT32 = 2**31 // 255**2


def choose_guide(p: float, size: float) -> float:
    """Return the guide for p, if no coordinate exceeds `size`."""
    if p == 1:
        return 1.0
    is_safe = SAFE_TO_SQUARE[0] < size < SAFE_TO_SQUARE[1]
    return 2.0 if p <= 4 and is_safe else np.inf


@kernel
def add_gap(total: float, gap: float, p: float) -> float:
    """Take one more gap into a reduced distance. p is 1, 2 or inf."""
    if p == 2:
        return total + gap * gap
    if p == 1:
        return total + abs(gap)
    return abs(gap) if abs(gap) > total else total


_add_gap_strictly = strict_kernel(add_gap.py_func)


@lean_kernel
def guide_limit(worst: float, p: float, guide: float, dimension: int) -> float:
    """Return a reduced distance above that of every point within `worst`."""
    # No distance is less than the largest gap.
    limit = worst * worst if guide == 2 else worst
    if guide == 2 < p:  # Hölder's inequality.
        limit *= dimension ** (1 - 2 / p)
    return limit * (1 + ROUNDING) + UNDERFLOW


@lean_kernel
def _reduced_distance_of_bytes(
    a: np.ndarray, b: np.ndarray, p: float
) -> float:
    """A processor handles many more whole numbers at once than floats."""
    total = np.int32(0)
    if p == 2:
        for axis in range(len(a)):
            gap = np.int16(np.int16(a[axis]) - np.int16(b[axis]))
            total = np.int32(total + gap * gap)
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


@strict_kernel
def _scaled_distance(a: np.ndarray, b: np.ndarray, p: float) -> float:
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


@strict_kernel
def _sum_of_squares(a: np.ndarray, b: np.ndarray, terms: np.ndarray) -> float:
    """Add one half of the terms to the other, and so on: many at once."""
    count = len(a)
    for axis in range(count):
        terms[axis] = (np.float64(a[axis]) - np.float64(b[axis])) ** 2
    while count > 1:
        rest = terms[count - count // 2 : count]
        for j in range(len(rest)):
            terms[j] += rest[j]
        count -= len(rest)
    return terms[0]


@strict_kernel
def true_distance(
    a: np.ndarray, b: np.ndarray, p: float, scratch: np.ndarray
) -> float:
    """Return the distance for any p, the same to the last bit every time.

    `scratch` has room for a point.
    """
    if p == 1 or p == 2 or p == np.inf:
        total = 0.0
        if a.itemsize == b.itemsize == 1:  # Whole numbers are not rounded.
            total = reduced_distance(a, b, p)
        elif p == 2 and len(a) > 32:
            total = _sum_of_squares(a, b, scratch)
        else:
            for axis in range(len(a)):
                gap = np.float64(a[axis]) - np.float64(b[axis])
                total = _add_gap_strictly(total, gap, p)
        if p != 2:
            return total
        if UNDERFLOW < total < np.inf:
            return np.sqrt(total)
    return _scaled_distance(a, b, p)
