from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.random import Generator

from knncourse.checks.answers import as_floats, as_list, as_tuple
from knncourse.checks.inputs import cloud
from knncourse.checks.scan import searches
from knncourse.judge import Budget, Case, Evidence, Exercise, Mistake, Part
from knncourse.judge.evidence import error_says, is_over_budget, is_right_once
from knncourse.judge.shrinker import fewer

EXAMPLE = {"points": [[6, 8], [0, 1], [3, 4]], "queries": [[0, 0], [6, 8]], "k": 2}
BLOCKS = """
d, i = [], []
for start in range(0, len(queries), 100):
    table = pairwise_distances(queries[start : start + 100], points, p)
    near = k_smallest(table, k)
    d.append(np.sort(table)[:, :k])
    i.append(near)
return np.concatenate(d), np.concatenate(i)
"""
CASES = searches.Searches(single=False)


def awkward_blocks(rng: Generator) -> Iterator[Case]:
    # Prime numbers of queries, so that no block size divides them.
    yield CASES.case(cloud(rng, 4, 2), cloud(rng, 1031, 2), 2)
    yield CASES.case(cloud(rng, 20, 100), cloud(rng, 211, 100), 3)
    # Here a single query has over a million gaps.
    wide = rng.integers(10, size=(101, 10_007), dtype=np.int8)
    yield CASES.case(wide[1:], wide[:1], 2)


def many_gaps(rng: Generator) -> Iterator[Case]:
    # Few pairs with many coordinates, so that a plain loop over the pairs is quick too. An (m, n)
    # table goes unpunished on purpose: a list of `np.argsort(row)[:k]` keeps as much alive, unseen.
    yield CASES.case(cloud(rng, 15, 200), cloud(rng, 2000, 200), 3)


def nearest_first(case: Case, halves: Any) -> Any:
    order = np.argsort(halves[0])
    return [np.take_along_axis(np.asarray(half), order, axis=1) for half in halves]


def end_to_end(case: Case, halves: Any) -> Any:
    """From blocks that were laid side by side."""
    blocks = len(case["queries"]) // max(1, len(halves[0]))
    return [np.vstack(np.hsplit(np.array(half), max(1, blocks))) for half in halves]


BADLY_JOINED = (
    is_right_once(lambda _, halves: tuple(map(np.concatenate, halves))),
    is_right_once(end_to_end),
    error_says("concatenation axis must match exactly, but along dimension 0"),
)


def loses_a_block(evidence: Evidence) -> bool:
    """Whether the same query is answered rightly at one end of a long list and not at the other."""

    def is_right_at(end: slice, case: Case) -> bool:
        halves = as_tuple(evidence.run(case).value, "distances", "indices")
        answer = [as_list(half)[end] for half in halves]
        return evidence.accepts(case | {"queries": case["queries"][end]}, answer)

    long = next(awkward_blocks(np.random.default_rng(0)))
    case = evidence.original if len(evidence.original["queries"]) > 100 else long
    backwards = case | {"queries": case["queries"][::-1]}
    first, last = slice(3), slice(-3, None)
    return is_right_at(first, case) != is_right_at(last, backwards)


def adds_the_blocks_start(evidence: Evidence) -> bool:
    case = next(awkward_blocks(np.random.default_rng(0)))
    _, indices = as_tuple(evidence.run(case).value, "distances", "indices")
    _, expected = searches.answer_to(case)
    excess = as_floats(indices, expected.shape) - expected
    return excess.any() and not excess[0].any() and bool((excess == excess[:, :1]).all())


def has_an_empty_block(evidence: Evidence) -> bool:
    is_zero = "must not be zero" in evidence.reply.detail or "by zero" in evidence.reply.detail
    few = {name: np.asarray(evidence.case[name])[:, :2] for name in ("points", "queries")}
    return is_zero and evidence.passes(evidence.case | few)


EXERCISE = Exercise(
    name="linear_scan",
    verify=searches.verify,
    parts=(
        *CASES.parts(EXAMPLE),
        Part("many queries, or many coordinates", 1, awkward_blocks, seconds=10),
        Part(
            "never all the gaps at once",
            3,
            many_gaps,
            budgets=(Budget("bytes", lambda case: 40_000_000, "bytes at once"),),
            seconds=60,  # Plain loops are right, and the meter slows them some twenty times.
        ),
    ),
    mistakes=(
        Mistake(
            "too many gaps at once",
            "`pairwise_distances` holds n * d gaps for each query that it is given, often twice "
            "over. Give it a slice of the queries at a time, such as `queries[start : start + "
            "100]`, and keep only the k nearest from each.",
            is_over_budget,
            BLOCKS.replace("100", "len(queries)"),
        ),
        Mistake(
            "a pair for each query",
            "This is one (distances, indices) pair for each query. Collect the distances in one "
            "list and the indices in another, and return the two.",
            is_right_once(lambda _, pairs: tuple(zip(*pairs, strict=True))),
            "return [scan_one(points, query, k, p) for query in queries]",
        ),
        Mistake(
            "the blocks are not joined end to end",
            "Each block has a row for each of its queries, so the blocks go one below another: "
            "`np.concatenate(blocks)`. `np.array` adds an axis, and `np.hstack` puts them side by "
            "side.",
            lambda evidence: any(fits(evidence) for fits in BADLY_JOINED),
            BLOCKS.replace("np.concatenate", "np.array"),
        ),
        searches.float_indices(BLOCKS.replace("i.append(near)", "i.append(near * 1.0)")),
        Mistake(
            "not in order",
            "These are the right points, but `np.argpartition` leaves them unsorted. Your "
            "`k_smallest` puts them nearest first.",
            is_right_once(nearest_first),
            BLOCKS.replace("d), np.concatenate(i)", "d)[:, ::-1], np.concatenate(i)[:, ::-1]"),
        ),
        searches.other_distances(BLOCKS.replace("np.sort(table)", "table")),
        Mistake(
            "the block's start is added to the indices",
            "A block is a slice of the queries, but every block meets all of the points. So the "
            "indices are already row numbers in `points`, and need nothing added.",
            adds_the_blocks_start,
            BLOCKS.replace("append(near)", "append(start + near)"),
        ),
        Mistake(
            "a block is lost",
            "Whether a query is answered depends on where it stands in the list. Is `return` "
            "inside the loop? Does the loop reach the short last block, as `range(0, m, size)` "
            "does? Are each block's results kept, in that block's own rows?",
            loses_a_block,
            BLOCKS.replace("len(queries)", "max(1, len(queries) - 99)"),
        ),
        Mistake(
            "a block of no queries",
            "When the points are large, your block size rounds down to 0. Make it at least 1, "
            "with `max(1, ...)`.",
            has_an_empty_block,
            "size = 10**6 // np.size(points)" + BLOCKS.replace("100", "size"),
        ),
    ),
    simplify=(fewer("queries"), *searches.SIMPLIFY),
    draw=searches.draw,
    hints=(
        "Forget memory at first. Which of your functions makes an (m, n) table of distances, and "
        "which finds the k smallest in each of its rows?",
        "`np.take_along_axis(table, indices, axis=1)` fetches the distances that go with the "
        "indices. Now, does one query's answer depend on the other queries? If not, how few "
        "could you measure at a time?",
        "Loop with `for start in range(0, len(queries), 100)`. For `queries[start : start + "
        "100]`, make the table, its `k_smallest` and their distances. Collect both results in "
        "lists, and join each list with `np.concatenate`.",
    ),
    explanation=(
        "Each block's table is thrown away as soon as its k smallest are stored, so memory does "
        "not grow with m beyond the answer itself. A fixed block of 100 queries passes. This "
        "version sizes the block by the points, so that its gaps always fit in the processor's "
        "cache if one query's do. A slice that runs past the end just stops there, so the short "
        "last block needs no special case. Indexing by a column of row numbers does what "
        "`np.take_along_axis` would."
    ),
)
