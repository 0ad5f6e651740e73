"""Makes a failing case as small as it will go, so that a student can work it by hand."""

from collections.abc import Callable, Iterator

import numpy as np

from knncourse.judge.experiments import Experiments
from knncourse.judge.model import Case, Step
from knncourse.judge.trial import Failure


def shrink(experiments: Experiments, failure: Failure) -> Failure:
    kind = (failure.verdict, failure.reply.error)
    while True:
        before = failure
        for step in experiments.exercise.simplify:
            candidates = iter(step(failure.case))
            while (case := next(candidates, None)) is not None:
                if experiments.effort.left <= 0:
                    return failure
                found = experiments.attempt(failure.part, case)
                if found and (found.verdict, found.reply.error) == kind:
                    failure, candidates = found, iter(step(case))
        if failure is before:
            return failure


def fewer(*names: str, axis: int = 0, keep: Callable[[Case], int] = lambda _: 1) -> Step:
    """Drop the same rows (or with `axis=-1`, columns) from each named argument that is there."""

    def step(case: Case) -> Iterator[Case]:
        present = [name for name in names if case.get(name) is not None]
        size = np.shape(case[present[0]])[axis]
        run = size // 2
        while run:
            for start in range(0, size, run):
                gone = range(start, min(start + run, size))
                if size - len(gone) >= keep(case):
                    yield case | {
                        name: in_form_of(case[name], np.delete(case[name], gone, axis))
                        for name in present
                    }
            run //= 2

    return step


def rounder(*names: str) -> Step:
    """Round the named arguments together, to as few significant digits as still fail."""

    def step(case: Case) -> Iterator[Case]:
        arrays = {name: np.asarray(case[name]) for name in names if case.get(name) is not None}
        floats = {name: array for name, array in arrays.items() if array.dtype == np.float64}
        largest = max((np.abs(array).max(initial=0) for array in floats.values()), default=0)
        if not 0 < largest < np.inf:
            return
        first = -int(np.floor(np.log10(largest)))
        for decimals in range(first, first + 4):
            rounded = {name: np.round(array, decimals) + 0.0 for name, array in floats.items()}
            if all(np.array_equal(rounded[name], floats[name]) for name in floats):
                return
            yield case | {name: in_form_of(case[name], rounded[name]) for name in floats}

    return step


def smaller(name: str, least: int = 1) -> Step:
    """Lower a whole number, such as k."""

    def step(case: Case) -> Iterator[Case]:
        for value in sorted({least, case[name] // 2, case[name] - 1}):
            if least <= value < case[name]:
                yield case | {name: value}

    return step


def in_form_of(original: object, array: np.ndarray) -> object:
    """Keep a list a list: being one may be why the case fails."""
    if isinstance(original, np.ndarray):
        return array
    return tuple(array.tolist()) if isinstance(original, tuple) else array.tolist()
