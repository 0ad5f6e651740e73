"""Works out, from an instructor's file, the plain data that students get in its place."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import islice, product
from typing import Any

import numpy as np

from knncourse.errors import CourseError
from knncourse.judge import Case
from knncourse.judge.judge import PUBLIC_SEED
from knncourse.own import values
from knncourse.own.exercise_file import ExerciseFile
from knncourse.own.public import Entry, PublicExercise, Test
from knncourse.worker import wire

MAX_BYTES = 5_000_000
MAX_SMALLER_CASES = 200
MAX_NUMBERS_BY_HAND = 30
MAX_ANSWERS_TRIED = 700

_CAVEATS = {
    True: "`{}` has several right answers. The check here knows them all only for small inputs, "
    "and grading judges larger ones too.",
    False: "`{}` has too many right answers to list. The check here looks only for some faults, "
    "so test it yourself: grading judges it in full.",
}


@lru_cache(maxsize=64)
def publish(file: ExerciseFile) -> PublicExercise:
    cases = file.cases_for(PUBLIC_SEED)
    if len(wire.pack(cases)) > MAX_BYTES:
        raise CourseError(f"{file.label}: The cases come to over {MAX_BYTES // 10**6} MB.")
    varies = file.definition.verify is not None and any(_length_varies(file, c) for c in cases)
    entries = [_entry(file, case, varies) for case in cases]
    smaller = [_entry(file, case, varies) for case in _smaller_cases(file, cases)]
    # Where the instructor's own cases cannot be judged from a list, smaller ones must stand in.
    is_partial = any(entry.test in (Test.FORM, Test.ANYTHING) for entry in entries)
    entries += [entry._replace(is_scored=is_partial) for entry in smaller]
    is_known = any(entry.test == Test.ONE_OF for entry in entries)
    caveat = _CAVEATS[is_known].format(file.name) if is_partial else ""
    return PublicExercise(file.description, caveat, wire.pack(entries))


def _smaller_cases(file: ExerciseFile, cases: list[Case]) -> list[Case]:
    """Students have no solution to shrink a case with, so each is shrunk here, at random."""
    rng, known, found = np.random.default_rng(0), set(map(values.identity, cases)), {}
    for case in cases[len(file.examples) : MAX_SMALLER_CASES // 2]:
        while steps := list(islice(file.smaller(case), 4)):
            case = steps[rng.integers(len(steps))]
            if values.complexity(case)[0] <= MAX_NUMBERS_BY_HAND:
                neat = file.with_fewer_digits(case)
                found[values.identity(neat)] = neat
    new = sorted((case for key, case in found.items() if key not in known), key=values.complexity)
    # Half are the very smallest, and the rest are spread over the other sizes.
    smallest, rest = new[: MAX_SMALLER_CASES // 2], new[MAX_SMALLER_CASES // 2 :]
    return smallest + rest[:: 1 + 2 * len(rest) // MAX_SMALLER_CASES]


def _entry(file: ExerciseFile, case: Case, length_varies: bool) -> Entry:
    answer = file.solve(case)
    mistaken = {name: file.mistaken(name, case) for name in file.description.advice}
    test, rejected = Test.ONE_OF, []
    if isinstance(answer, set):
        test, answer = Test.SET, sorted(answer, key=repr)
    answers = [answer]
    if file.definition.verify:
        if not length_varies and (every := _every_right_answer(file, case, answer)):
            test, answers = Test.ONE_OF, [answer, *(a for a in every if _differs(a, answer))]
        else:
            test = Test.ANYTHING if length_varies else Test.FORM
            rejected = [each.value for each in mistaken.values() if not file.accepts(case, each[0])]
    return Entry(case, True, test, answers, dict(mistaken), rejected)


def _every_right_answer(file: ExerciseFile, case: Case, answer: Any) -> list[Any]:
    """Try all answers that are made of positions in the case, or of what it holds.

    Empty if they are too many, or if one made of something else is right as well.
    """
    given, own = values.leaves(case), values.leaves(answer)
    if not all(isinstance(leaf, int | str) for leaf in own):
        return []
    numbers = [leaf for leaf in given + own if isinstance(leaf, int)]
    longest = max(_lengths(case), default=0)
    outsiders: dict[type, Any] = {int: max([longest, *numbers]) + 1, str: "\0"}
    choices = {
        bool: [False, True],
        int: sorted({*range(longest + 1), *map(int, numbers), outsiders[int]}),
        str: sorted({*(leaf for leaf in given + own if isinstance(leaf, str)), outsiders[str]}),
    }
    tried = list(islice(product(*(choices[type(leaf)] for leaf in own)), MAX_ANSWERS_TRIED + 1))
    if len(tried) > MAX_ANSWERS_TRIED:
        return []
    right = [each for each in tried if file.accepts(case, values.with_leaves(answer, iter(each)))]
    if any(leaf == outsiders.get(type(leaf)) for each in right for leaf in each):
        return []
    return [values.with_leaves(answer, iter(each)) for each in right]


def _length_varies(file: ExerciseFile, case: Case) -> bool:
    """Whether an answer with one item fewer, or one more, is also right."""
    answer = values.as_sent(file.solve(case))
    if not isinstance(answer, values.SEQUENCES):
        return False
    items = list(answer)
    others = [items[:place] + items[place + 1 :] for place in range(min(len(items), 20))]
    others += [[*items, extra] for extra in [*items[:1], *range(min(len(items) + 3, 20))]]
    return any(file.accepts(case, other) for other in others)


def _lengths(case: Case) -> Iterator[int]:
    for value in case.values():
        if isinstance(value, (*values.SEQUENCES, str)):
            yield len(value)
            yield from (len(row) for row in value[:1] if isinstance(row, values.SEQUENCES))


def _differs(answer: Any, other: Any) -> bool:
    return bool(values.identity(answer) != values.identity(other))
