from collections.abc import Callable, Iterator, Mapping
from typing import Any

import numpy as np
from numpy.random import Generator

from knncourse.checks.answers import as_index_list, as_list, as_tuple
from knncourse.checks.inputs import examples
from knncourse.checks.selection.harness import with_each_seed
from knncourse.judge import Case, Evidence, Exercise, Malformed, Mistake, Part, Wrong
from knncourse.judge.display import show
from knncourse.judge.evidence import is_right_once
from knncourse.worker.wire import Opaque

Splits = list[tuple[list[int], list[int]]]
THIRTY = {"n": 30, "folds": 3, "seed": 1}
DEAL = """
order = np.random.default_rng(seed).permutation(n)
return [(np.setdiff1d(order, fold), fold) for fold in np.array_split(order, folds)]
"""


def verify(case: Case, value: Any) -> None:
    """A case with a `second_seed` makes two calls, and its value is both of their results."""
    results = [read(result, case["n"]) for result in each_result(case, value)]
    for splits in results:
        require_folds(splits, case["n"], case["folds"])
    if "second_seed" not in case:
        return
    first, second = results
    if case["seed"] == case["second_seed"]:
        if first != second:
            raise Wrong("Two calls with the same seed gave different splits.")
    elif is_in_blocks(first, case["n"]):
        raise Wrong("A fold comes wholly from one half of the indices, so they are not shuffled.")
    elif folds_of(first) == folds_of(second):
        raise Wrong("Two different seeds gave the same folds.")


def each_result(case: Case, value: Any) -> tuple[Any, ...]:
    return as_tuple(value, "first", "second") if "second_seed" in case else (value,)


def read(value: Any, n: int) -> Splits:
    try:
        pairs = [as_tuple(split, "train", "validation") for split in as_list(value)]
    except Malformed:
        raise Malformed(
            "The result should be a list of `(train_indices, validation_indices)` pairs."
        ) from None
    return [
        (as_index_list(train, n, "The training set"), as_index_list(held, n, "The validation set"))
        for train, held in pairs
    ]


def require_folds(splits: Splits, n: int, folds: int) -> None:
    if len(splits) != folds:
        raise Wrong(f"There should be {folds} splits, one for each fold, not {len(splits)}.")
    for index, times in enumerate(times_validated(splits, n)):
        if times != 1:
            raise Wrong(f"Index {index} should be validated once, not {times} times.")
    for number, (train, validation) in enumerate(splits):
        if both := set(train) & set(validation):
            raise Wrong(f"Split {number} has index {min(both)} in training and in validation.")
        if sorted(train + validation) != list(range(n)):
            others = sorted(set(range(n)) - set(validation))
            raise Wrong(f"Split {number} should train on each other index once: {show(others)}.")
    sizes = [len(validation) for _, validation in splits]
    if max(sizes) - min(sizes) > 1:
        raise Wrong(f"The folds have sizes {show(sizes)}. They may differ by at most 1.")


def times_validated(splits: Splits, n: int) -> np.ndarray:
    return np.bincount(np.array([i for _, fold in splits for i in fold], dtype=int), minlength=n)


def folds_of(splits: Splits) -> list[list[int]]:
    return sorted(sorted(validation) for _, validation in splits)


def is_in_blocks(splits: Splits, n: int) -> bool:
    return any(max(fold) < n / 2 or min(fold) >= n / 2 for _, fold in splits)


def seeded(rng: Generator, *sizes: tuple[int, int]) -> Iterator[Case]:
    return ({"n": n, "folds": folds, "seed": int(rng.integers(1, 1000))} for n, folds in sizes)


def even_folds(rng: Generator) -> Iterator[Case]:
    counts = rng.integers(2, 11, (10, 2)).tolist()
    return seeded(rng, (4, 2), (6, 3), *((size * folds, folds) for size, folds in counts))


def uneven_folds(rng: Generator) -> Iterator[Case]:
    return seeded(rng, (3, 2), (5, 2), (5, 3), (7, 4), (2, 2), (5, 5), (13, 5), (29, 10), (302, 7))


def other_seeds(rng: Generator) -> Iterator[Case]:
    # Folds so large that no true shuffle leaves one in half of the indices, or repeats itself.
    for case in seeded(rng, (60, 2), (150, 3), (300, 5)):
        yield case | {"second_seed": case["seed"] + 1}
    yield {"n": 60, "folds": 2, "seed": 0, "second_seed": 1}


def same_seed(rng: Generator) -> Iterator[Case]:
    for case in seeded(rng, (9, 3), (60, 5)):
        yield case | {"second_seed": case["seed"]}
        yield case | {"seed": 0, "second_seed": 0}


def replay(code: Mapping[str, str]) -> str:
    seeds = (code[name] for name in ("seed", "second_seed") if name in code)
    return ", ".join(f"k_fold({code['n']}, folds={code['folds']}, seed={seed})" for seed in seeds)


def splits_that(test: Callable[[Splits, int, int], Any]) -> Callable[[Evidence], bool]:
    """Fits when `test(splits, n, folds)` holds for the failing call."""

    def fits(evidence: Evidence) -> bool:
        case = evidence.case
        splits = read(each_result(case, evidence.value)[0], case["n"])
        return bool(test(splits, case["n"], case["folds"]))

    return fits


def on_thirty(test: Callable[[Splits], Any]) -> Callable[[Evidence], bool]:
    """Fits when the test holds for a call that is too large for coincidences."""
    return lambda evidence: bool(test(read(evidence.run(THIRTY).value, 30)))


def each_fold_needs(repair: Callable[[Case, Any], Any]) -> Callable[[Evidence], bool]:
    """Fits when the result needs only this repair to each of its items."""

    mended = is_right_once(lambda case, items: [repair(case, item) for item in items])
    return lambda evidence: not evidence.passes(THIRTY) and mended(evidence)


def drops_remainder(splits: Splits, n: int, folds: int) -> bool:
    sizes = [len(validation) for _, validation in splits]
    return n % folds > 0 and sizes == [n // folds] * folds


def is_lopsided(splits: Splits, n: int, folds: int) -> bool:
    sizes = [len(fold) for _, fold in splits] + [0] * (folds - len(splits))
    return bool(np.all(times_validated(splits, n) == 1)) and max(sizes) - min(sizes) > 1


def is_unshuffled(splits: Splits) -> bool:
    blocks = np.arange(30).reshape(3, 10).tolist()
    strides = np.arange(30).reshape(10, 3).T.tolist()
    return folds_of(splits) in (blocks, strides)


def ignores_seed(evidence: Evidence) -> bool:
    def folds(seed: int) -> list[list[int]]:
        return folds_of(read(evidence.run({"n": 60, "folds": 3, "seed": seed}).value, 60))

    return "second_seed" in evidence.case and (folds(7) != folds(7) or folds(7) == folds(8))


EXERCISE = Exercise(
    name="k_fold",
    verify=verify,
    harness=with_each_seed,
    replay=replay,
    parts=(
        Part("a small example", 1, examples({"n": 6, "folds": 3, "seed": 1})),
        Part("folds of equal size", 2, even_folds, gate=True),
        Part("any number of points", 2, uneven_folds),
        Part("shuffled by the seed", 2, other_seeds),
        Part("the same seed, the same splits", 1, same_seed),
    ),
    mistakes=(
        Mistake(
            "a generator in place of a list",
            "A generator can be read only once, and has no length. Collect the splits in a list.",
            lambda evidence: (
                isinstance(value := evidence.reply.value, Opaque)
                and value.kind in ("generator", "zip", "map")
            ),
            DEAL.replace("return [", "yield from ["),
        ),
        Mistake(
            "the training folds are not joined",
            "The training set is still a list of folds. Join them into one array with "
            "`np.concatenate`.",
            each_fold_needs(lambda _, split: (np.concatenate(split[0]), split[1])),
            "parts = np.array_split(np.random.default_rng(seed).permutation(n), folds)\n"
            "return [(parts[:i] + parts[i + 1 :], parts[i]) for i in range(folds)]",
        ),
        Mistake(
            "masks in place of indices",
            "These say True or False for every point. `np.flatnonzero(mask)` gives the indices "
            "at which a mask is True.",
            each_fold_needs(lambda _, split: [np.flatnonzero(mask) for mask in split]),
            "fold = np.random.default_rng(seed).permutation(n) % folds\n"
            "return [(fold != i, fold == i) for i in range(folds)]",
        ),
        Mistake(
            "shuffled again for each fold",
            "The validation sets overlap, so some points are validated twice and others never. "
            "Shuffle once, before any loop, and cut that one order into folds.",
            on_thirty(
                lambda splits: (
                    [len(fold) for _, fold in splits] == [10] * 3
                    and all(len(set(fold)) == 10 for _, fold in splits)
                    and len(set(map(tuple, folds_of(splits)))) == 3
                    and times_validated(splits, 30).max() > 1
                )
            ),
            "rng = np.random.default_rng(seed)\n"
            "return [np.split(rng.permutation(n), [n - n // folds]) for _ in range(folds)]",
        ),
        Mistake(
            "validation points are left in training",
            "A point that is in both sets finds itself as its own neighbour. Train on the other "
            "folds only. (`np.delete(a, fold)` removes by position; `np.setdiff1d` by value.)",
            splits_that(lambda splits, *_: any(set(train) & set(fold) for train, fold in splits)),
            DEAL.replace("np.setdiff1d", "np.delete"),
        ),
        Mistake(
            "the remainder is never validated",
            "Folds of `n // folds` points leave `n % folds` over. Give one extra point to that "
            "many folds, as `np.array_split` does.",
            splits_that(drops_remainder),
            DEAL.replace("(order, folds)", "(order[n % folds :], folds)"),
        ),
        Mistake(
            "the folds are uneven",
            "Each index is validated once, but some folds get too many. Spread the `n % folds` "
            "extra points over as many folds, one each, as `np.array_split` does.",
            splits_that(is_lopsided),
            DEAL.replace("(order, folds)", "(order, np.arange(1, folds) * (n // folds))"),
        ),
        Mistake(
            "not shuffled",
            "The folds follow the order of the indices, and tables are often sorted by class. "
            "Shuffle all the indices before you cut them. (`permutation` returns the new order; "
            "only `shuffle` works in place.)",
            lambda evidence: "second_seed" in evidence.case and on_thirty(is_unshuffled)(evidence),
            DEAL.replace("random.default_rng(seed).permutation", "arange"),
        ),
        Mistake(
            "the seed is ignored",
            "The shuffle does not come from `seed`. Make a generator inside the function, "
            "`np.random.default_rng(seed)`, and shuffle with that generator.",
            ignores_seed,
            DEAL.replace("seed", "0"),
        ),
    ),
    hints=(
        "Think of dealing cards. How many times do you shuffle? And with 11 cards and 3 players, "
        "how many does each get?",
        "`np.random.default_rng(seed).permutation(n)` is the shuffled pack, and "
        "`np.array_split(pack, folds)` cuts it into nearly equal pieces. What is the training set "
        "that goes with one piece?",
        "For each `fold` in `np.array_split(shuffled, folds)`, make the pair "
        "`(np.setdiff1d(shuffled, fold), fold)`. Return the list of pairs.",
    ),
    explanation=(
        "One shuffle, cut into pieces, puts each index in exactly one fold. `np.array_split` gives "
        "the first `n % folds` pieces one extra, so nothing is left over. The generator is made "
        "from the seed inside the function, so the splits depend on nothing else, and the call "
        "disturbs nobody else's random numbers, as `np.random.seed` would."
    ),
)
