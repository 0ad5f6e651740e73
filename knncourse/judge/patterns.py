"""Says what a function's failures have in common: in their inputs, and in what comes back."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import combinations
from typing import Any

import numpy as np

from knncourse.judge.experiments import Sample
from knncourse.judge.model import Case, Exercise
from knncourse.judge.trial import Failure

BY_CHANCE = 0.01
"""A fact that all failures share is reported only if it is this unlikely to be a coincidence."""


def pattern_in(shown: Failure, samples: Sequence[Sample], exercise: Exercise) -> str:
    failures = [shown, *(sample.failure for sample in samples if sample.failure)]
    # Only those that fail as the shown one does: the rest may have another cause.
    alike = [
        each
        for each in failures
        if (each.verdict, each.reply.error) == (shown.verdict, shown.reply.error)
    ]
    passing: list[Case] = [sample.case for sample in samples if not sample.failure]
    sentences = (_of_inputs([each.case for each in alike], passing), _of_results(alike, exercise))
    return " ".join(filter(None, sentences))


def _of_inputs(failing: list[Case], passing: list[Case]) -> str:
    facts = [dict(_facts(case)) for case in (*failing, *passing)]
    failed, passed = facts[: len(failing)], facts[len(failing) :]
    claims: dict[str, Callable[[dict[str, Any]], bool]] = {}
    for subject, value in failed[0].items():
        if isinstance(value, np.bool_):
            claims[subject] = lambda case, s=subject: bool(case.get(s))  # type: ignore[misc]
            continue
        claims[f"{subject} is {value!r}"] = lambda case, s=subject, v=value: case.get(s) == v  # type: ignore[misc]
        for other in dict.fromkeys(case[subject] for case in passed if subject in case):
            claims[f"{subject} is not {other!r}"] = lambda case, s=subject, v=other: (
                case.get(s, v) != v
            )  # type: ignore[misc]
    shared = {
        claim: sum(map(test, passed)) for claim, test in claims.items() if all(map(test, failed))
    }
    if not shared or len(failing) < 3:
        return ""
    claim = min(shared, key=shared.__getitem__)
    share = (len(failed) + shared[claim]) / len(facts)
    if shared[claim] > len(failed) or min(share ** len(failed), 1 - share / 2) > BY_CHANCE:
        return ""
    return f"Of {len(facts)} inputs tried, it failed in this way only when {claim}."


def _facts(case: Case) -> Iterator[tuple[str, Any]]:
    """Numbers that describe a case, and statements about it, which are NumPy's booleans."""
    counts: dict[str, int] = {}
    statements: dict[str, Any] = {}
    for name, value in case.items():
        name = f"`{name}`"
        if value is None or isinstance(value, int | float | str):
            yield name, value
            if type(value) is int:
                counts[name] = value
            elif isinstance(value, float):
                statements[f"{name} is not a whole number"] = np.isfinite(value) and value % 1 != 0
        elif (array := _array(value)) is not None:
            statements |= _about(array, name, is_list=not isinstance(value, np.ndarray))
            sides = ("length",) if array.ndim == 1 else ("number of rows", "number of columns")
            for side, count in zip(sides, array.shape, strict=False):
                counts[f"the {side} of {name}"] = count
                yield f"the {side} of {name}", count
    for subject, count in counts.items():
        statements |= {f"{subject} is even": count % 2 == 0, f"{subject} is odd": count % 2 == 1}
    for (one, count), (other, same) in combinations(counts.items(), 2):
        statements[f"{one} equals {other}"] = count == same
        statements[f"{one} differs from {other}"] = count != same
    yield from ((statement, np.bool_(holds)) for statement, holds in statements.items())


def _about(array: np.ndarray, name: str, is_list: bool) -> dict[str, Any]:
    in_order = np.sort(array, axis=0)
    statements = {
        f"{name} is a list or a tuple, and not an array": is_list,
        f"{name} holds text": array.dtype.kind in "US",
        f"{name} is of an integer type": array.dtype.kind in "iu",
        f"there are ties in {name}": np.any(in_order[1:] == in_order[:-1]),
    }
    if array.dtype.kind in "iuf" and array.size:
        statements |= {
            f"{name} holds a negative number": np.any(array < 0),
            f"{name} holds a zero": np.any(array == 0),
            f"{name} holds `inf` or `nan`": not np.isfinite(array).all(),
            f"{name} has a constant column": array.ndim == 2
            and np.any(in_order[0] == in_order[-1]),
            f"the numbers in {name} are very small": 0 < np.abs(array).max() < 0.05,
            f"the numbers in {name} are very large": float(np.abs(array).max()) > 1e5,
        }
    return statements


def _close(got: np.ndarray, expected: np.ndarray, error: float = 1e-7) -> bool:
    if got.shape != expected.shape:
        return False
    if not {got.dtype.kind, expected.dtype.kind} <= {*"biuf"}:
        return bool(np.all(got == expected))
    scale = np.abs(expected.astype(float)[np.isfinite(expected)]).max(initial=0) or 1
    return np.allclose(got, expected, rtol=0, atol=error * scale, equal_nan=True)


_RELATIONS: dict[str, Callable[[np.ndarray, np.ndarray], Any]] = {
    "is transposed": lambda got, right: _close(got.T, right),
    "lacks its last item": lambda got, right: _close(got, right[..., :-1]),
    "lacks its first item": lambda got, right: _close(got, right[..., 1:]),
    "lacks its last row": lambda got, right: _close(got, right[:-1]),
    "has only its first row": lambda got, right: _close(got, right[:1]) or _close(got, right[0]),
    "is right but goes on too long": lambda got, right: _close(got[..., : right.shape[-1]], right),
    "is in reverse order": lambda got, right: _close(got[..., ::-1], right),
    "has the right items in the wrong order": lambda got, right: _close(
        np.sort(got), np.sort(right)
    ),
    "has the right items in the wrong shape": lambda got, right: _close(got.ravel(), right.ravel()),
    "has the wrong sign": lambda got, right: _close(-got, right),
    "is the square of what it should be": lambda got, right: _close(got, right**2),
    "is 1 too large": lambda got, right: _close(got - 1, right),
    "is 1 too small": lambda got, right: _close(got + 1, right),
    "is 1 minus what it should be": lambda got, right: _close(1 - got, right),
    "is 100 times too large": lambda got, right: _close(got / 100, right),
    "has lost its fractions": lambda got, right: _close(got, np.trunc(right)),
    "is off by a tiny amount": lambda got, right: _close(got, right, error=1e-2),
    "holds `nan` or `inf`": lambda got, right: np.isfinite(right).all() > np.isfinite(got).all(),
    "has only some of the right items": lambda got, right: got.ndim == 1 and {*got} < {*right},
    "has the right items, and others": lambda got, right: got.ndim == 1 and {*got} > {*right},
}


def _of_results(failures: list[Failure], exercise: Exercise) -> str:
    answer = exercise.answer_in
    pairs = [
        _first_difference(answer(each.reply.value), answer(each.expected)) for each in failures
    ]
    for words, relation in _RELATIONS.items():
        holds = [_holds(relation, *pair[1:]) for pair in pairs if pair]
        # Where there are several right answers, the one that was expected may not be the nearest.
        if pairs[0] and holds[0] and sum(holds) >= max(3, len(pairs) * 2 / 3):
            how_often = "Each time" if sum(holds) == len(pairs) else "Most times"
            return f"{how_often}, {pairs[0][0]} {words}."
    return ""


def _holds(relation: Callable[..., Any], got: np.ndarray, expected: np.ndarray) -> bool:
    try:
        with np.errstate(all="ignore"):
            return bool(relation(got, expected))
    except (ValueError, TypeError, IndexError):  # It is about other shapes, or about numbers.
        return False


def _first_difference(got: Any, expected: Any) -> tuple[str, np.ndarray, np.ndarray] | None:
    parts = [("the result", got, expected)]
    if isinstance(expected, tuple) and isinstance(got, tuple | list) and len(got) == len(expected):
        names = (f"the {place} value returned" for place in ("first", "second", "third"))
        parts = list(zip(names, got, expected, strict=False))
    for name, one, other in parts:
        ours, theirs = _array([one]), _array([other])
        if ours is None or theirs is None or theirs.dtype.kind == "b":
            return None
        if not _close(ours, theirs):
            return name, np.asarray(ours[0]), np.asarray(theirs[0])
    return None


def _array(value: Any) -> np.ndarray | None:
    with suppress(ValueError, OverflowError):
        if (array := np.asarray(value)).ndim and array.dtype.kind in "biufUS":
            return array
    return None
