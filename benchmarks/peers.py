"""The libraries that FastIndex is raced against, each on all cores and behind one interface.

A peer takes (points, p), builds its index, and returns a function of (queries, k).
"""

import faiss
import numpy as np
import pykdtree.kdtree
import scipy.spatial
from sklearn.neighbors import NearestNeighbors

# Beyond this many dimensions the peers' trees take minutes on data without clusters.
TREE_DIMENSIONS = 16


def scikit_learn(points, p, algorithm="auto", jobs=-1):
    model = NearestNeighbors(p=p, algorithm=algorithm, n_jobs=jobs).fit(points)
    return model.kneighbors


def scikit_learn_brute(points, p):
    return scikit_learn(points, p, "brute")


def scikit_learn_one_thread(points, p):
    return scikit_learn(points, p, jobs=None)


def scipy_tree(points, p, workers=-1):
    tree = scipy.spatial.cKDTree(points, balanced_tree=False)  # Quicker than its default.
    return lambda queries, k: tree.query(queries, k, p=p, workers=workers)


def scipy_one_thread(points, p):
    return scipy_tree(points, p, workers=1)


def pykdtree_tree(points, p):
    return pykdtree.kdtree.KDTree(points).query


def faiss_flat(points, p):
    metric = {1: faiss.METRIC_L1, 2: faiss.METRIC_L2, np.inf: faiss.METRIC_Linf}
    index = faiss.IndexFlat(points.shape[1], metric.get(p, faiss.METRIC_Lp))
    index.metric_arg = p
    index.add(points)
    return index.search


def contenders(points, queries, p, *, clustered, small_calls):
    """Return {name: (peer, dtype)} for the peers that might win. Each gets its favourite dtype."""
    (n, dimension), m = points.shape, len(queries)
    peers = {}
    if dimension <= TREE_DIMENSIONS or clustered:
        peers["SciPy"] = scipy_tree, float
        if p == 2:
            peers["pykdtree"] = pykdtree_tree, float
        if small_calls:
            peers["SciPy, 1 thread"] = scipy_one_thread, float
        if dimension <= 8:
            peers["scikit-learn"] = scikit_learn_one_thread if small_calls else scikit_learn, float
    if dimension > 8 or n * m <= 10**8:
        peers["faiss"] = faiss_flat, np.float32
    if dimension > 8:
        peers["scikit-learn"] = scikit_learn_brute, np.float32 if points.itemsize < 8 else float
    return peers
