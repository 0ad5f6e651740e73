"""Recall against distances measured, for lesson 10's indexes and for faiss's IVF and HNSW.

Every index has the same points and queries, and counts its own distances. Both kinds of list have
the same number of cells, and count the distances to their centres. No time is taken.
"""

import argparse
import sys
from math import isqrt

import faiss
import numpy as np

from knncourse.data.digits import mnist
from knncourse.reference import SOLUTIONS

sys.path.insert(0, str(SOLUTIONS))

from knnlib.approximate import GraphIndex, ListIndex, recall_at_k

K, POINTS = 10, 4_000
PROBES, WIDTHS = (1, 2, 4, 8, 16), (10, 20, 40, 80)
# HNSW keeps up to twice this many links in its bottom layer, near GraphIndex's mean of 14.
LINKS = 8


def ours(kind, dial, settings):
    def searches(points, queries):
        index = kind(points)
        for setting in settings:
            setattr(index, dial, setting)
            yield f"{dial} {setting}", index.query(queries, K)[1], index.measured

    return searches


def faiss_lists(points, queries):
    dimension, cells = points.shape[1], isqrt(len(points))
    index = faiss.index_factory(dimension, f"IVF{cells},Flat")
    index.train(points)
    index.add(points)
    for index.nprobe in PROBES:
        faiss.cvar.indexIVF_stats.reset()
        _, found = index.search(queries, K)
        measured = faiss.cvar.indexIVF_stats.ndis + cells * len(queries)
        yield f"probes {index.nprobe}", found, measured


def faiss_graph(points, queries):
    index = faiss.IndexHNSWFlat(points.shape[1], LINKS)
    index.add(points)
    for index.hnsw.efSearch in WIDTHS:
        faiss.cvar.hnsw_stats.reset()
        _, found = index.search(queries, K)
        yield f"width {index.hnsw.efSearch}", found, faiss.cvar.hnsw_stats.ndis


PAIRS = {
    "lists": (ours(ListIndex, "probes", PROBES), faiss_lists),
    "graph": (ours(GraphIndex, "width", WIDTHS), faiss_graph),
}


def scores(searches, points, queries):
    """Each setting's distances per query, and its recall."""
    scan = faiss.IndexFlatL2(points.shape[1])
    scan.add(points)

    def distances(found):
        # faiss gives -1 where it has found too few.
        gaps = points[found].astype(float) - queries[:, None]
        return np.sort(np.where(found < 0, np.inf, np.linalg.norm(gaps, axis=2)))

    exact = distances(scan.search(queries, K)[1])
    return {
        setting: f"{measured / len(queries):,.0f} | {recall_at_k(distances(found), exact):.1%}"
        for setting, found, measured in searches(points, queries)
    }


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    faiss.omp_set_num_threads(1)  # HNSW's graph depends on how its threads interleave.
    rng = np.random.default_rng(7)
    digits = rng.permutation(mnist()[0])
    tables = {"digits, d = 784": digits, "noise, d = 100": rng.random((len(digits), 100))}
    print("| Points | Index | Distances | Recall | faiss: distances | faiss: recall |")
    print("| --- | --- | ---: | ---: | ---: | ---: |")
    for name, table in tables.items():
        points, queries = np.split(table.astype(np.float32), [POINTS])
        for kind, pair in PAIRS.items():
            own, peer = (scores(searches, points, queries) for searches in pair)
            for setting, score in own.items():
                print(f"| {name} | {kind}, {setting} | {score} | {peer[setting]} |", flush=True)


if __name__ == "__main__":
    main()
