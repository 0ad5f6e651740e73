"""How near an outcome is to a pass, from 0 to 1. It steers the search, and proves nothing."""

import math
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

import numpy as np

from knncourse.judge.experiments import Sample
from knncourse.judge.model import Exercise
from knncourse.worker.verdicts import Verdict

_SPOILT = ("SyntaxError", "NameError", "UnboundLocalError", "RecursionError")
MOST_ITEMS, SMALL_STEP = 12, 0.3


def gain_in(outcomes: Mapping[Sample, Sample], exercise: Exercise) -> float:
    """How much nearer a version comes than the code that it was made from."""
    gain = sum(_progress(now, exercise) - _progress(was, exercise) for was, now in outcomes.items())
    if gain and not any(now.reply.digest for now in outcomes.values()):
        return SMALL_STEP if gain > 0 else -math.inf  # It still raises, or has begun to.
    has_no_effect = all(now.reply.digest == was.reply.digest for was, now in outcomes.items())
    return gain or -SMALL_STEP * has_no_effect


@lru_cache(maxsize=512)
def _progress(sample: Sample, exercise: Exercise) -> float:
    if not (failure := sample.failure):
        return 1
    reply = failure.reply
    if failure.verdict is Verdict.WRONG and not failure.is_near_miss:
        got, expected = map(exercise.answer_in, (reply.value, failure.expected))
        agreement = 0 if expected is None else _agreement(got, expected)
        return (0.15 if failure.is_malformed else 0.3) + 0.45 * agreement
    if reply.digest:  # It is right, but for a small error, a changed argument or the work done.
        return 0.8
    # To raise on a later line is to have got further.
    is_under_way = reply.trail and reply.error not in _SPOILT
    return min(0.1, abs(reply.trail[-1][1]) * 1e-5) if is_under_way else 0


def _agreement(got: Any, expected: Any, depth: int = 0) -> float:
    got, expected = _plain(got), _plain(expected)
    if isinstance(got, dict) and isinstance(expected, dict):
        got, expected = [got.get(key) for key in expected], list(expected.values())
    if isinstance(got, list) and isinstance(expected, list):
        if depth > 3 or not (got and expected):
            return float(not got and not expected)
        pairs = list(zip(got[:MOST_ITEMS], expected, strict=False))
        in_place = sum(_agreement(*pair, depth + 1) for pair in pairs) / len(pairs)
        return in_place * (1 if len(got) == len(expected) else 0.7)
    if isinstance(got, int | float) and isinstance(expected, int | float):
        return float(math.isclose(got, expected, rel_tol=1e-6))
    return float(type(got) is type(expected) and got == expected)


def _plain(value: Any) -> Any:
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    return list(value) if isinstance(value, tuple) else value
