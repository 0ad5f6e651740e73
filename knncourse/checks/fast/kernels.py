"""What the checks of all four kernels share."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

import numpy as np
from numpy.random import Generator

from knncourse.judge import Budget, Case, Maker, Mistake, Part, behaves_like
from knncourse.judge.evidence import is_over_budget

LIBRARIES = ("numba", "threadpoolctl")
ADD = "total = add_gap(total, gap, p)"

Reduce = Callable[[np.ndarray, float], Any]
"""Turns gaps, with the coordinates along the first axis, into reduced distances."""


def reduced(gaps: np.ndarray, p: float) -> Any:
    return np.abs(gaps).max(axis=0) if p == np.inf else (np.abs(gaps) ** p).sum(axis=0)


def compiled_parts(cases: Maker) -> tuple[Part, Part]:
    def compiled(rng: Generator) -> Iterator[Case]:
        return (case | {"compiled": True} for case in cases(rng))

    no_arrays = Budget("allocations", lambda case: 0, "allocation(s) of memory")
    return (
        Part("compiled by numba", 2, compiled, seconds=60),
        Part("makes no arrays", 1, compiled, budgets=(no_arrays,), seconds=60),
    )


def replaying(template: str) -> Callable[[Mapping[str, str]], str]:
    """Repeat a call as the check made it: `{how}` is `.py_func` unless it was compiled."""
    return lambda code: template.format(**code, how="" if "compiled" in code else ".py_func")


def reducing_mistakes(
    answer: Callable[[Reduce], Callable[..., Any]], right: str
) -> tuple[Mistake, ...]:
    """Mistakes in combining the gaps.

    `answer` makes a whole kernel from a way to combine them. The examples are made from `right`.
    """
    return (
        Mistake(
            "the root is taken",
            "This is the true distance. A search only compares distances, so kernels leave them "
            "reduced: for p = 2, the sum of the squares with no root.",
            behaves_like(answer(lambda gaps, p: np.linalg.norm(gaps, p, axis=0))),
            right.replace(ADD, "total = np.hypot(total, gap)"),
        ),
        Mistake(
            "p is ignored",
            "The gaps are squared whatever p is. `add_gap(total, gap, p)` knows all three rules.",
            behaves_like(answer(lambda gaps, p: reduced(gaps, 2))),
            right.replace(ADD, "total += gap * gap"),
        ),
        Mistake(
            "only one axis counts",
            "The other axes never reach the total. Hand `add_gap` the total so far, not 0, and "
            "`return` only after the loop.",
            behaves_like(
                answer(lambda gaps, p: reduced(gaps[:1], p)),
                answer(lambda gaps, p: reduced(gaps[-1:], p)),
            ),
            right.replace("(total, gap", "(0.0, gap"),
        ),
    )


def compiling_mistakes(right: str) -> tuple[Mistake, ...]:
    """The examples are made from `right`."""
    return (
        Mistake(
            "numba cannot compile it",
            "It runs as Python, but a kernel may use only numbers, arrays, simple NumPy and other "
            "kernels, and each variable must keep one type. The function and any helper of yours "
            "need `@kernel` above them.",
            lambda evidence: evidence.reply.error == "CompileError",
            f"import math{right}",
        ),
        Mistake(
            "arrays are made on every call",
            "`a - b` on whole arrays, `np.zeros`, `.copy()` and lists each ask for memory, which "
            "costs more than a kernel's whole job. Loop over single numbers instead. A slice costs "
            "nothing.",
            is_over_budget,
            f"spare = np.zeros(3)\nif spare.any(): raise ValueError{right}",
        ),
    )
