from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.random import Generator

from knncourse.checks.answers import require_close
from knncourse.checks.inputs import cloud, examples
from knncourse.checks.selection.harness import ALWAYS_MANHATTAN, COUNTED, with_index
from knncourse.checks.selection.rates import (
    OTHER_CLASSES,
    TOLERANCE,
    error_rates,
    passes_with,
    some_ks,
)
from knncourse.geometry.distances import distance_table
from knncourse.judge import Budget, Case, Evidence, Exercise, Mistake, Part, Verdict, behaves_like
from knncourse.judge.evidence import is_over_budget
from knncourse.judge.model import Step
from knncourse.judge.shrinker import fewer, in_form_of, rounder

if TYPE_CHECKING:
    from knncourse.figures.picture import Picture

EXAMPLE = {
    "points": np.array([[0.0], [1], [3], [7], [8], [10]]),
    "labels": np.array([0, 0, 0, 1, 1, 1]),
    "ks": [1, 3],
    "splits": [([0, 1, 3], [2, 4, 5]), ([2, 4, 5], [0, 1, 3]), ([0, 3, 4], [5])],
}
VALIDATION = """
x, y, columns = np.asarray(points), np.asarray(labels), []
for train, held in splits:
    _, near = make_index(x[train], p).query(x[held], max(ks))
    columns.append(errors_by_k(y[train][near], y[held], ks))
return np.column_stack(columns)
"""


def distances_by_split(case: Case) -> Iterator[np.ndarray]:
    points = np.asarray(case["points"])
    p = 1 if case.get("index") == ALWAYS_MANHATTAN else case.get("p", 2)
    return (distance_table(points[held], points[train], p) for train, held in case["splits"])


def error_table(case: Case, forget_train: bool = False) -> np.ndarray:
    labels, columns = np.asarray(case["labels"]), []
    for (train, held), distances in zip(case["splits"], distances_by_split(case), strict=True):
        known = labels if forget_train else labels[train]
        columns.append(error_rates(known[distances.argsort()], labels[held], case["ks"]))
    return np.column_stack(columns)


def verify(case: Case, value: Any) -> None:
    require_close(value, error_table(case), TOLERANCE, "The table of error rates")


def has_one_answer(case: Case) -> bool:
    """No tie between distances, nor anything close to one, can decide a vote."""
    return all(
        len(distances) > 0
        and distances.shape[1] >= max(case["ks"])
        and np.all(np.diff(np.sort(distances)) > 1e-6 * distances.max())
        for distances in distances_by_split(case)
    )


def problem(
    rng: Generator, n: int, folds: int, ks: list[int], classes: Any = (0, 1), **options: Any
) -> Case:
    while True:
        d, order = int(rng.integers(2, 4)), rng.permutation(n)
        case = {
            "points": cloud(rng, n, d) * rng.uniform(1, 3, d) * rng.choice([0.01, 1, 100]),
            "labels": rng.choice(classes, n),
            "ks": ks,
            "splits": [(order[~np.isin(order, f)], f) for f in np.array_split(order, folds)],
        } | options
        if has_one_answer(case):
            return case


def random_problems(rng: Generator) -> Iterator[Case]:
    for n, folds, count in ((14, 2, 3), (15, 3, 3), (12, 4, 2), (25, 3, 2), (22, 5, 4)) * 2:
        yield problem(rng, n, folds, some_ks(rng, range(1, 8, 2), count))


def other_ks_and_splits(rng: Generator) -> Iterator[Case]:
    for ks in ([3, 1], [2, 6, 1, 4], [16, 5], [5], [1]):
        yield problem(rng, 24, 3, ks, range(3))
    for count in (1, 2, 3):
        case = problem(rng, 30, 3, [1, 2, 5], range(3))
        yield case | {"splits": [(train[:8], held) for train, held in case["splits"][:count]]}


def other_distances(rng: Generator) -> Iterator[Case]:
    for p in (1, np.inf, 3, 1, np.inf):
        yield problem(rng, 36, 3, [1, 3, 5, 7], p=p)
    for _ in range(5):
        yield problem(rng, 36, 3, [1, 3, 5, 7], p=np.inf, index=ALWAYS_MANHATTAN)


def other_types(rng: Generator) -> Iterator[Case]:
    for classes in OTHER_CLASSES:
        yield problem(rng, 15, 3, [1, 2, 5], classes)
    case = problem(rng, 15, 3, [1, 3])
    yield case | {"ks": np.array(case["ks"])}
    splits = [(train.tolist(), held.tolist()) for train, held in case["splits"]]
    yield case | {name: case[name].tolist() for name in ("points", "labels")} | {"splits": splits}
    for _ in range(4):
        pixels = case | {"points": rng.integers(256, size=(15, 3), dtype=np.uint8)}
        if has_one_answer(pixels):
            yield pixels


def counted(rng: Generator) -> Iterator[Case]:
    for ks in ([1, 3], [1, 3, 5, 7]):
        yield problem(rng, 12, 3, ks, p=2, index=COUNTED)


def fewer_splits(case: Case) -> Iterator[Case]:
    if len(case["splits"]) > 1:
        yield from (case | {"splits": [split]} for split in case["splits"])


def fewer_queries(case: Case) -> Iterator[Case]:
    if len(case["splits"]) == 1:
        ((train, held),) = case["splits"]
        for choice in fewer("held")({"held": held}):
            yield case | {"splits": [(train, choice["held"])]}


def fewer_points(case: Case) -> Iterator[Case]:
    def renumbered(part: Any, kept: np.ndarray) -> Any:
        return in_form_of(part, np.searchsorted(kept, np.compress(np.isin(part, kept), part)))

    for choice in fewer("kept")({"kept": np.arange(len(case["points"]))}):
        kept = choice["kept"]
        splits = [tuple(renumbered(part, kept) for part in split) for split in case["splits"]]
        if all(len(part) for split in splits for part in split):
            rows = {
                name: in_form_of(case[name], np.asarray(case[name])[kept])
                for name in ("points", "labels")
            }
            yield case | rows | {"splits": splits}


def untied(step: Step) -> Step:
    return lambda case: filter(has_one_answer, step(case))


def replay(code: Mapping[str, str]) -> str:
    arguments = [code[name] for name in ("points", "labels", "ks", "splits")]
    if "p" in code:
        arguments.append(f"p={code['p']}")
    if code.get("index") == repr(ALWAYS_MANHATTAN):
        arguments.append("make_index=lambda points, p: LinearScan(points, 1)")
    return f"cross_validate({', '.join(arguments)})"


def draw(case: Case, value: Any) -> Picture | None:
    points = np.asarray(case["points"], dtype=float)
    if points.shape[1] != 2 or len(case["splits"]) > 1:
        return None
    from knncourse.figures.selection import one_split

    ((train, validation),), k = case["splits"], max(case["ks"])
    neighbours = np.asarray(train)[next(distances_by_split(case)).argsort()[:, :k]]
    return one_split(points, np.asarray(case["labels"]), validation, neighbours)


def like(*ways: Callable[[Case], Any]) -> Callable[[Evidence], bool]:
    return behaves_like(*(lambda way=way, **case: way(case) for way in ways))


def with_splits(change: Callable[[Any, Any, int], Any]) -> Callable[[Case], np.ndarray]:
    def table(case: Case) -> np.ndarray:
        splits = [change(train, held, len(case["points"])) for train, held in case["splits"]]
        return error_table(case | {"splits": splits})

    return table


def voted_by_index(case: Case) -> np.ndarray:
    labels, tables = np.asarray(case["labels"]), distances_by_split(case)
    pairs = zip(tables, case["splits"], strict=True)
    return np.column_stack(
        [error_rates(table.argsort(), labels[held], case["ks"]) for table, (_, held) in pairs]
    )


def ignores_make_index(evidence: Evidence) -> bool:
    is_own_index = evidence.case.get("index") == ALWAYS_MANHATTAN
    return is_own_index and evidence.reply.counts.get("searches") == 0 and evidence.is_wrong


def searches_too_few(evidence: Evidence) -> bool:
    """Right whenever the last k, and the number of ks, happen to be the largest k."""
    every_k = passes_with(lambda case: {"ks": list(range(1, max(case["ks"]) + 1))})
    return evidence.verdict is Verdict.ERROR and every_k(evidence)


EXERCISE = Exercise(
    name="cross_validate",
    verify=verify,
    harness=with_index,
    replay=replay,
    draw=draw,
    parts=(
        Part("the worked example", 1, examples(EXAMPLE)),
        Part("random points and folds", 3, random_problems, gate=True),
        Part("any ks, and any splits", 1, other_ks_and_splits),
        Part("p and make_index are used", 2, other_distances),
        Part("lists, pixels and other labels", 1, other_types),
        Part("inputs left unchanged", 1, other_ks_and_splits, unchanged=True),
        Part(
            "one search for each split",
            3,
            counted,
            budgets=(
                Budget(
                    "searches",
                    lambda case: sum(len(held) for _, held in case["splits"]),
                    "look-ups of validation points",
                ),
            ),
        ),
    ),
    mistakes=(
        Mistake(
            "reshaped, not transposed",
            "These are the right numbers in the wrong places. `reshape` keeps their order, and "
            "only cuts them into new rows. To turn rows into columns, use `.T`.",
            like(lambda case: error_table(case).T.reshape(len(case["ks"]), -1)),
            VALIDATION.replace("column_stack(columns)", "reshape(columns, (len(ks), -1))"),
        ),
        Mistake(
            "the splits are averaged",
            "Return the whole table, with a column for each split. `choose_k` takes the means.",
            like(lambda case: error_table(case).mean(axis=1)),
            VALIDATION.replace("column_stack(columns)", "mean(columns, axis=0)"),
        ),
        Mistake(
            "only one split is used",
            "Each split should add a column. Is `return` inside the loop, or is the line that "
            "keeps a column outside it?",
            like(*(lambda case, j=j: error_table(case)[:, j] for j in (0, -1, [0], [-1]))),
            VALIDATION.replace("(columns)", "(columns[-1:])"),
        ),
        Mistake(
            "the index holds the validation points",
            "Each validation point finds itself at distance 0, so k = 1 never seems to be wrong. "
            "Make a new index for each split, from `points[train]` alone.",
            like(with_splits(lambda train, held, n: (np.arange(n), held))),
            VALIDATION.replace("[train]", ""),
        ),
        Mistake(
            "a split's own training set is not used",
            "This trains on every point that is not being validated. A split may leave some out "
            "altogether, so use the training indices that it gives you.",
            like(with_splits(lambda train, held, n: (np.setdiff1d(range(n), held), held))),
            VALIDATION.replace("    _,", "    train = np.setdiff1d(range(len(x)), held)\n    _,"),
        ),
        Mistake(
            "neighbours are looked up in all the labels",
            "An index numbers its own points from 0, so its answers are positions in "
            "`points[train]`. Their labels are `labels[train][neighbors]`, not "
            "`labels[neighbors]`.",
            like(lambda case: error_table(case, forget_train=True)),
            VALIDATION.replace("y[train]", "y"),
        ),
        Mistake(
            "the indices vote, not their labels",
            "`query` gives row numbers, and `errors_by_k` wants the labels of those rows: "
            "`labels[train][neighbors]`.",
            like(voted_by_index),
            VALIDATION.replace("y[train][near]", "near"),
        ),
        Mistake(
            "the training points are scored",
            "The queries should be `points[validation]`, and the index should hold "
            "`points[train]`. In each split, the training indices come first.",
            like(
                with_splits(lambda train, held, n: (train, train)),
                with_splits(lambda train, held, n: (held, train)),
            ),
            VALIDATION.replace("[held]", "[train]"),
        ),
        Mistake(
            "one k for all",
            "Every row is the same vote. Search for `max(ks)` neighbours, and let `errors_by_k` "
            "cut that table down for each k.",
            like(
                lambda case: error_table(case | {"ks": [max(case["ks"])] * len(case["ks"])}),
                lambda case: error_table(case | {"ks": [case["ks"][0]] * len(case["ks"])}),
            ),
            VALIDATION.replace("y[held], ks", "y[held], [max(ks)] * len(ks)"),
        ),
        Mistake(
            "make_index is ignored",
            "This call passes an index that always measures with p = 1, and it was never asked. "
            "Call `make_index(...)` where you wrote `LinearScan(...)`, so that any index will do.",
            ignores_make_index,
            VALIDATION.replace("make_index", "LinearScan"),
        ),
        Mistake(
            "too few neighbours are found",
            "`ks` may skip numbers and come in any order, so neither `len(ks)` nor `ks[-1]` need "
            "be its largest. Search for `max(ks)` neighbours.",
            searches_too_few,
            VALIDATION.replace("max(ks)", "len(ks)"),
        ),
        Mistake(
            "a search for each k",
            "The same points are looked up again and again. One search for `max(ks)` neighbours "
            "holds the answer for every smaller k, and `errors_by_k` reads them all from it.",
            is_over_budget,
            VALIDATION.replace("    _, near", "    for k in ks: _, near"),
        ),
    ),
    simplify=(
        fewer_splits,
        fewer("ks"),
        fewer_queries,
        # Before the slow step, so that the numbers are short even if time runs out.
        untied(rounder("points")),
        untied(fewer_points),
        untied(fewer("points", axis=-1, keep=lambda _: 2)),
    ),
    hints=(
        "Take one split. Which points go into the index, which are the queries, and how many "
        "neighbours must you ask for so that every k can be answered?",
        "`make_index(points[train], p).query(points[validation], max(ks))` gives distances and "
        "indices. Are those indices rows of `points`, or of `points[train]`?",
        "Convert `points` and `labels` to arrays. For each split, "
        "`errors_by_k(labels[train][neighbors], labels[validation], ks)` is one column of the "
        "result, and `np.column_stack` joins the columns.",
    ),
    explanation=(
        "Each split gets an index of its own, which never sees that split's validation points. "
        "The index numbers its points from 0, so the labels are cut down to `labels[train]` "
        "before its answers are looked up in them. Nearly all the time goes on the search, and "
        "there is one search a split however many values of k are tried."
    ),
)
