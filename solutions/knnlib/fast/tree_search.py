"""Given: the compiled loops that search the tree of `tree.py`."""

import numpy as np

from knnlib.fast.best import any_below, clear, offer, sort_ties
from knnlib.fast.compiling import driver
from knnlib.fast.kernels import (
    box_distance,
    leaf_distances,
    positions_below,
)
from knnlib.fast.metric import add_gap, guide_limit, true_distance
from knnlib.fast.tree_build import holds_copies

STACK = 64  # No tree that fits in memory is deeper.


@driver
def find_leaves(
    queries: np.ndarray, axes: np.ndarray, planes: np.ndarray, out: np.ndarray
) -> None:
    """Go down a level at a time, so that no step waits for the last."""
    for row in range(len(queries)):
        out[row] = 1
    while out[0] < len(axes):
        for row in range(len(queries)):
            node = out[row]
            out[row] = 2 * node + (queries[row, axes[node]] >= planes[node])


@driver
def search_block(
    columns: np.ndarray,
    order: np.ndarray,
    axes: np.ndarray,
    planes: np.ndarray,
    spans: np.ndarray,
    boxes: np.ndarray,
    queries: np.ndarray,
    p: float,
    guide: float,
    distances: np.ndarray,
    indices: np.ndarray,
    floats: np.ndarray,
    integers: np.ndarray,
) -> int:
    """Lesson 5's search, from the query's leaf, with a stack for recursion.

    A query probably reaches about as far as those just before it did. So it
    looks no farther than a guess, which spares it many neighbours that would
    only be pushed out again. If the guess proves too short, it searches again
    with twice as much, and then with no limit.
    """
    leaves, dimension, k = len(axes), len(columns), distances.shape[1]
    gaps, scratch = floats[:STACK], floats[STACK:]
    nodes, homes = integers[:STACK], integers[STACK:]
    leaf, near = scratch[dimension:], homes[len(queries) :]
    find_leaves(queries, axes, planes, homes)
    depth = int(np.log2(leaves) + 0.5)
    # The ball of the guess is this much wider, to expect k + 2 √k points in
    # it.
    margin = (1 + 2 / k**0.5) ** ((2 if guide == 2 else 1) / dimension)
    i, measured, guess, typical = 0, 0, np.inf, np.inf
    while i < len(queries):
        query, limit, reach = queries[i], guess, np.inf
        best, found = distances[i], indices[i]
        clear(best, found)
        # Stack the far side of each plane above the query's leaf.
        for level in range(depth):
            child = homes[i] >> (depth - 1 - level)
            gap = query[axes[child >> 1]] - planes[child >> 1]
            nodes[level], gaps[level] = child ^ 1, add_gap(0.0, gap, guide)
        nodes[depth], gaps[depth], waiting = homes[i], 0.0, depth + 1
        while waiting:
            waiting -= 1
            node = nodes[waiting]
            if gaps[waiting] >= limit:
                continue
            box = boxes[node]
            if box_distance(box[0], box[1], query, guide) >= limit:
                continue
            are_copies = holds_copies(box)
            while node < leaves and not are_copies:
                gap = query[axes[node]] - planes[node]
                node = 2 * node + (gap >= 0)
                nodes[waiting] = node ^ 1  # The far side waits.
                gaps[waiting] = add_gap(0.0, gap, guide)
                waiting += 1
            start, size = spans[node, 0], spans[node, 1] - spans[node, 0]
            if are_copies:  # They all tie, so only the first k can matter.
                size = min(size, k)
            leaf_distances(columns, start, query, guide, leaf[:size])
            measured += size
            if not any_below(leaf[:size], limit):
                continue
            count = positions_below(leaf[:size], limit, near)
            points, rows = columns[:, start:], order[start:]
            # In a loop of its own, measuring need not wait for the offers.
            for j in range(count):
                point = points[:, np.uintp(near[j])]
                leaf[j] = true_distance(point, query, p, scratch)
            for j in range(count):
                offer(best, found, leaf[j], rows[np.uintp(near[j])])
            reach = guide_limit(best[-1], p, guide, dimension)
            limit = min(guess, reach)
        if reach > guess:
            is_a_first_miss = guess < 1.5 * margin * typical
            guess = 2 * guess if is_a_first_miss else np.inf
            continue
        sort_ties(best, found)
        typical = min(2 * reach, 0.75 * typical + 0.25 * reach)
        i, guess = i + 1, typical * margin
    return measured


@driver
def deliver(
    best: np.ndarray,
    found: np.ndarray,
    rows: np.ndarray,
    distances: np.ndarray,
    indices: np.ndarray,
) -> None:
    """Copy answers to the queries' own rows, which are scattered in memory.

    In a loop of its own, the waits for those rows overlap.
    """
    for i in range(len(rows)):
        row = rows[i]
        for slot in range(best.shape[1]):
            distances[row, slot] = best[i, slot]
            indices[row, slot] = found[i, slot]
