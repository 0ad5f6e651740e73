"""What the mutation run and the seed run share: does a version of an exercise lose marks?"""

import argparse
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

from knncourse.course import built_in
from knncourse.judge import Exercise, Part
from knncourse.judge.judge import Judge
from knncourse.judge.runner import Runner
from knncourse.judge.trial import Trial
from tests.catalogue import write_solved

Job = TypeVar("Job")
Outcome = TypeVar("Outcome")


def parser(description: str | None) -> argparse.ArgumentParser:
    made = argparse.ArgumentParser(description=description)
    made.add_argument("names", nargs="*", help="exercises or lessons; all if left out")
    return made


def chosen(names: Sequence[str]) -> list[Exercise]:
    return [exercise for name in names or [None] for exercise in built_in().select(name)]


def on_all_cores(work: Callable[[Job], Outcome], jobs: Iterable[Job]) -> list[Outcome]:
    with ProcessPoolExecutor() as pool:
        return list(pool.map(work, jobs))


@contextmanager
def running(exercise: Exercise, change: Callable[[Path], object]) -> Iterator[Runner]:
    """The finished library with one change."""
    with tempfile.TemporaryDirectory() as scratch:
        knnlib = write_solved(Path(scratch).resolve())
        change(knnlib.parent)
        with Judge(built_in(), knnlib) as judge:
            yield judge.trial(exercise).runner


def failing_part(
    exercise: Exercise, runner: Runner, seed: str, likeliest: Part | None = None
) -> Part | None:
    """Any part that fails, which is enough to lose marks."""
    trial = Trial(exercise, runner, seed)
    parts = sorted(exercise.parts, key=lambda part: part is not likeliest)
    return next(filter(trial.first_failure, parts), None)
