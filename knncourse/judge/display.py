"""Writes values for a student to read, and calls for a student to paste."""

from itertools import islice
from typing import Any

import numpy as np

from knncourse.judge.model import Case, Exercise

MAX_VALUE_CHARACTERS = 500
MAX_CALL_NUMBERS = 60


def show(value: Any) -> str:
    """A value to eight significant digits, cut to a sane length."""
    text = _brief(value, depth=0)
    return text if len(text) <= MAX_VALUE_CHARACTERS else text[:MAX_VALUE_CHARACTERS] + " ..."


def show_answer(exercise: Exercise, value: Any) -> str:
    if exercise.is_a_report(value):
        lines = [f"{label[:40]}: {show(item)}" for label, item in islice(value.items(), 12)]
        return "\n".join(lines + ["..."] * (len(value) > 12)) or "{}"
    return show(value)


def show_call(exercise: Exercise, case: Case) -> str:
    """Code that repeats the call exactly."""
    setup = ""
    code = {name: as_code(value) for name, value in case.items() if size(value) <= 1}
    # The worker's infinity is not the object np.inf, which matters to `p is np.inf`.
    code = {name: 'float("inf")' if text == "np.inf" else text for name, text in code.items()}
    if sum(map(size, case.values())) > MAX_CALL_NUMBERS:
        large = [name for name in case if name not in code]
        sizes = ", ".join(f"{name}: {_shape(case[name])}" for name in large)
        setup = "from knncourse.notebook import failing_input\n"
        setup += f'case = failing_input("{exercise.name}")  # {sizes}\n'
        code |= {name: f'case["{name}"]' for name in large}
    code = {name: code.get(name) or as_code(value) for name, value in case.items()}
    if exercise.replay:
        return setup + exercise.replay(code)
    arguments, by_name = [], False
    for name, value in case.items():
        by_name = by_name or not isinstance(value, np.ndarray | list | tuple)
        arguments.append(f"{name}={code[name]}" if by_name else code[name])
    return f"{setup}{exercise.name}({', '.join(arguments)})"


def as_code(value: Any) -> str:
    if isinstance(value, np.ndarray):
        if value.size == 0:
            return f"np.empty({value.shape}, dtype=np.{value.dtype.type.__name__})"
        is_default = value.dtype in (np.float64, np.int64) or value.dtype.kind in "Ub"
        dtype = "" if is_default else f", dtype=np.{value.dtype}"
        return f"np.array({as_code(value.tolist())}{dtype})"
    if isinstance(value, list | tuple):
        return _bracket(value, [as_code(item) for item in value])
    if isinstance(value, float) and not np.isfinite(value):
        return str(value).replace("inf", "np.inf").replace("nan", "np.nan")
    return repr(value.item() if isinstance(value, np.generic) else value)


def _brief(value: Any, depth: int) -> str:
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, float):
        return repr(float(f"{value:.8g}"))
    if not isinstance(value, np.ndarray | list | tuple | dict):
        return repr(value)[: MAX_VALUE_CHARACTERS + 1]
    if depth > 3:
        return "..."
    if isinstance(value, dict):
        items = [
            f"{_brief(key, depth + 1)}: {_brief(item, depth + 1)}" for key, item in value.items()
        ]
        return "{" + ", ".join(items[:12]) + (", ...}" if len(items) > 12 else "}")
    items = [_brief(item, depth + 1) for item in value[:12]]
    return _bracket(value, items + ["..."] * (len(value) > 12))


def _bracket(sequence: Any, items: list[str]) -> str:
    if isinstance(sequence, tuple):
        return f"({', '.join(items)}{',' * (len(items) == 1)})"
    return f"[{', '.join(items)}]"


def size(value: Any) -> int:
    if isinstance(value, list | tuple):
        return sum(map(size, value))
    return value.size if isinstance(value, np.ndarray) else 1


def _shape(value: Any) -> str:
    return " x ".join(map(str, value.shape)) if isinstance(value, np.ndarray) else str(len(value))
