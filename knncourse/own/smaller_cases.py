"""Makes any exercise's case smaller, keeping what all of the instructor's cases have in common."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import product
from typing import Any

import numpy as np

from knncourse.judge import Case
from knncourse.own.values import READABLE, SEQUENCES, complexity, leaves, with_leaves

Axis = tuple[str, int]
"""An argument, and 0 for its rows or 1 for its columns."""

# A length that never varies and is this short, such as 2 for points in the plane, is kept.
LONGEST_FIXED = 4


class SmallerCases:
    """Lengths that always agree shrink together, and a k that never exceeds n still does not."""

    def __init__(self, samples: Sequence[Case]) -> None:
        lengths = [_lengths(case) for case in samples]
        axes = [axis for axis in lengths[0] if all(axis in each for each in lengths)]
        groups = defaultdict(list)
        for axis in axes:
            groups[tuple(each[axis] for each in lengths)].append(axis)
        self.groups = [
            group for seen, group in groups.items() if len(set(seen)) > 1 or seen[0] > LONGEST_FIXED
        ]
        counts = [name for name in samples[0] if all(type(case[name]) is int for case in samples)]
        self.counts = {name: sorted({case[name] for case in samples}) for name in counts}
        self.margins = {}
        for name, axis in product(counts, axes):
            pairs = zip(samples, lengths, strict=True)
            if (least := min(each[axis] - case[name] for case, each in pairs)) >= 0:
                self.margins[name, axis] = min(least, 1)

    def __call__(self, case: Case) -> Iterator[Case]:
        for smaller in self._proposals(case):
            lengths = _lengths(smaller)
            if all(
                lengths.get(axis, 0) - smaller[name] >= margin
                for (name, axis), margin in self.margins.items()
            ):
                yield smaller

    def _proposals(self, case: Case) -> Iterator[Case]:
        for group in self.groups:
            length = _lengths(case)[group[0]]
            run = length // 2
            while run:
                for start in range(0, length, run):
                    smaller = dict(case)
                    for name, axis in group:
                        smaller[name] = _without(smaller[name], axis, start, start + run)
                    yield smaller
                run //= 2
        for name, seen in self.counts.items():
            yield from (case | {name: count} for count in seen if count < case[name])
        yield from rounded_cases(case)


def _lengths(case: Case) -> dict[Axis, int]:
    found = {}
    for name, value in case.items():
        if isinstance(value, (*SEQUENCES, str)):
            found[name, 0] = len(value)
        if isinstance(value, np.ndarray) and value.ndim > 1:
            found[name, 1] = value.shape[1]
        elif isinstance(value, list | tuple) and all(isinstance(row, SEQUENCES) for row in value):
            widths = {len(row) for row in value}
            if len(widths) == 1:
                found[name, 1] = widths.pop()
    return found


def _without(value: Any, axis: int, start: int, stop: int) -> Any:
    if isinstance(value, np.ndarray):
        return np.delete(value, slice(start, stop), axis)
    if axis:
        return type(value)(_without(row, 0, start, stop) for row in value)
    return value[:start] + value[stop:]


def rounded_cases(case: Case) -> Iterator[Case]:
    """Fewer digits, but no new tie: the exercise may not say what a tie means."""
    for digits in (1, 2, 3) if complexity(case)[0] <= READABLE else ():
        rounded = {}
        for name, value in case.items():
            old = leaves(value)
            new = [float(f"{leaf:.{digits}g}") if type(leaf) is float else leaf for leaf in old]
            if new != old and len(set(map(repr, new))) == len(set(map(repr, old))):
                rounded[name] = with_leaves(value, iter(new))
                if isinstance(value, np.ndarray):
                    rounded[name] = rounded[name].astype(value.dtype)
        if repr(case | rounded) != repr(case):
            yield case | rounded
