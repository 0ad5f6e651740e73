"""Tries an instructor's file before any student sees it, on every case that will be used."""

import _thread
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from knncourse.errors import CourseError
from knncourse.judge import Case
from knncourse.judge.display import show
from knncourse.judge.judge import PUBLIC_SEED
from knncourse.own import values
from knncourse.own.exercise_file import ExerciseFile
from knncourse.worker import wire

PATIENCE_SECONDS = 60
# A student's right answer may be this many times slower than the instructor's.
LEEWAY = 10


def try_out(file: ExerciseFile, secret_seed: str) -> list[str]:
    """Raises a `CourseError` that names the first fault. Returns what is merely unwise."""
    with file.naming_faults():
        if not file.text:
            raise CourseError("Begin the file with a docstring. It is the text above the check.")
        public, secret = file.cases_for(PUBLIC_SEED), file.cases_for(secret_seed)
        if len({wire.pack(file.cases(np.random.default_rng(0))) for _ in range(2)}) > 1:
            raise CourseError(
                "`cases` gives other cases each time, so marks would change from one grading to "
                "the next. Take all random numbers from its argument, `rng`."
            )
        for case in public + secret:
            _try_the_solution(file, case)
        for mistake in file.description.advice:
            outcomes = [(case, file.mistaken(mistake, case)) for case in public]
            if all(outcome.error for _, outcome in outcomes):
                raise CourseError(f'The mistake "{mistake}" always raises {outcomes[0][1].error}.')
            if all(file.accepts(case, outcome.value) for case, outcome in outcomes):
                raise CourseError(
                    f'The mistake "{mistake}" is right on every case, so it would get full marks. '
                    "Add a case that shows it up."
                )
        first = values.as_sent(file.solve(public[0]))
        if file.definition.verify and all(file.accepts(case, None) for case in public):
            raise CourseError("`verify` accepts anything. Make it return False for a wrong answer.")
        if all(file.accepts(case, first) for case in public + secret):
            raise CourseError(f"`return {show(first)}` would get full marks. Vary the cases more.")
    if set(map(wire.pack, secret)) == set(map(wire.pack, public)):
        return [
            f"{file.label}: `cases` does not use `rng`, so grading uses the very cases whose "
            "answers students have."
        ]
    return []


@contextmanager
def with_patience(label: str) -> Iterator[None]:
    """Interrupt an instructor's code that never ends. A pause or a busy machine does not count."""
    deadline, is_done = time.process_time() + PATIENCE_SECONDS, threading.Event()

    def watch() -> None:
        while not is_done.wait(0.2):
            if time.process_time() > deadline:
                _thread.interrupt_main()
                return

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield
    except KeyboardInterrupt:
        if time.process_time() <= deadline:
            raise
        raise CourseError(
            f"{label}: It was still running after {PATIENCE_SECONDS} seconds. Look for an endless "
            "loop, or use smaller cases."
        ) from None
    finally:
        is_done.set()


def _try_the_solution(file: ExerciseFile, case: Case) -> None:
    answer = values.as_sent(file.solve(case))
    if answer is None and "None" not in (file.definition.solution.__doc__ or ""):
        raise CourseError(f"The solution returns nothing for {show(case)}.")
    began = time.thread_time()
    file.solve(case)  # The first call may have imported something.
    if (time.thread_time() - began) * LEEWAY > file.description.seconds:
        raise CourseError(
            f"A call may take {file.description.seconds:g} s, and the solution needs over a tenth "
            "of that. Use smaller cases, or give `@exercise` more `seconds`."
        )
    if file.accepts(case, answer):
        return
    if verify := file.definition.verify:
        with file.naming_faults(f"when `verify` was given the solution's answer to {show(case)}"):
            verify(values.as_sent(case), answer)
        raise CourseError(f"`verify` rejects the solution's answer to {show(case)}.")
    raise CourseError(
        f"The solution answers {show(case)} in more than one way. If several answers are right, "
        "give `@exercise` a `verify`."
    )
