"""Race FastIndex against scikit-learn, SciPy, pykdtree and faiss, and print Markdown.

    python -m benchmarks.search [WORDS]

It needs the peers: `uv pip install --group peers`. WORDS keeps only the rows whose name holds them.
A time is build plus query, the best of a few runs after compilation; a peer that is far behind
runs once. The peers get their data already in the dtype that they like best.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
import tracemalloc
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

import numpy as np
from scipy.ndimage import zoom
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor

from benchmarks.peers import contenders

SOLUTIONS = Path(__file__).parents[1] / "solutions"
sys.path.insert(0, str(SOLUTIONS))

from knnlib.fast import FastIndex  # noqa: E402
from knnlib.fast.threads import CORES  # noqa: E402

FASHION = Path("/usr/share/datasets/fashion-mnist")  # Debian's dataset-fashion-mnist


@cache
def labelled_fashion(folder):
    from knncourse.data.idx import load_idx_folder

    return load_idx_folder(folder)


def fashion(m=10_000):
    train, _, test, _ = labelled_fashion(FASHION)
    return train, test[:m]


def photos(n, m, side, dtype):
    """Fashion-MNIST at another size, and as fractions unless the dtype is uint8."""

    def convert(images):
        resized = zoom(images.reshape(-1, 28, 28), (1, side / 28, side / 28), order=0)
        rows = resized.reshape(len(images), -1)
        return rows if dtype == "uint8" else (rows / 255).astype(dtype)

    train, test = fashion(m)
    return convert(train[:n]), convert(test)


def digits(n, m):
    from knncourse.data.digits import mnist

    return np.split(np.random.default_rng(0).permutation(mnist()[0])[: n + m], [n])


def uniform(n, m, dimension):
    return np.split(np.random.default_rng(0).random((n + m, dimension)), [n])


def gaussian(n, m, dimension):
    return np.split(np.random.default_rng(0).normal(size=(n + m, dimension)), [n])


def clusters(n, m, dimension):
    rng = np.random.default_rng(0)
    centres = rng.normal(scale=5, size=(50, dimension))
    return np.split(rng.choice(centres, n + m) + rng.normal(size=(n + m, dimension)), [n])


def grid(n, m, dimension):
    return [np.floor(20 * part) for part in uniform(n, m, dimension)]


@dataclass
class Work:
    make: Callable
    sizes: tuple = ()
    k: int = 10
    p: float = 2
    singly: bool = False  # One query a call.
    goal: float | None = None

    @property
    def name(self):
        if self.make is fashion:
            data = f"Fashion-MNIST, 60,000 x 784, {self.sizes[0]:,} queries"
        elif self.make is photos:
            data = "Fashion-MNIST, {0:,} x {2} x {2} {3}, {1:,} queries".format(*self.sizes)
        elif self.make is digits:
            data = "MNIST, {:,} x 784, {:,} queries".format(*self.sizes)
        else:
            data = "{0} {3}-d, {1:,} points, {2:,} queries".format(self.make.__name__, *self.sizes)
        extras = f", p = {self.p:g}" * (self.p != 2) + ", one at a time" * self.singly
        return f"{data}, k = {self.k}{extras}".replace(" 1 queries", " 1 query")


GOALS = [
    Work(fashion, (10_000,), k=5, goal=8),
    Work(uniform, (1_000_000, 500_000, 3), goal=3),
    Work(uniform, (200_000, 20_000, 8), goal=3),
    Work(uniform, (20_000, 20_000, 2), goal=2),
    Work(gaussian, (50_000, 4_000, 128), goal=1),
    Work(uniform, (100_000, 2_000, 3), singly=True, goal=1),
    Work(uniform, (2_000, 2_000, 2), k=1, singly=True, goal=1),
    Work(uniform, (300, 30, 2), k=3, goal=1),
    Work(uniform, (400, 400, 3), k=5, goal=1),
    Work(photos, (30_000, 2_000, 14, "float32"), k=20, goal=3),
    Work(photos, (20_000, 2_000, 28, "float64"), k=1, goal=3),
    Work(photos, (20_000, 2_000, 40, "uint8"), k=50, goal=3),
    Work(digits, (4_000, 1_000), k=3, goal=3),
]
OTHERS = [
    Work(clusters, (200_000, 50_000, 3)),
    Work(clusters, (100_000, 5_000, 16)),
    Work(clusters, (100_000, 5_000, 64)),
    Work(grid, (200_000, 50_000, 3)),
    Work(uniform, (100_000, 2_000, 12)),
    Work(uniform, (50_000, 2_000, 16)),
    Work(gaussian, (50_000, 4_000, 32)),
    Work(gaussian, (50_000, 4_000, 64)),
    Work(uniform, (200_000, 100_000, 3), k=1),
    Work(uniform, (200_000, 20_000, 3), k=100),
    Work(gaussian, (50_000, 4_000, 64), k=1),
    Work(gaussian, (50_000, 4_000, 64), k=100),
    Work(fashion, (1_000,), k=100),
    Work(uniform, (200_000, 50_000, 3), p=1),
    Work(uniform, (200_000, 50_000, 3), p=np.inf),
    Work(uniform, (200_000, 50_000, 3), p=3),
    Work(gaussian, (50_000, 500, 64), p=1),
    Work(gaussian, (50_000, 500, 64), p=np.inf),
    Work(clusters, (50_000, 1_000, 32), p=1),
    Work(fashion, (100,), k=5, p=1),
    Work(gaussian, (50_000, 300, 64), singly=True),
    Work(fashion, (100,), k=5, singly=True),
    Work(uniform, (1_000_000, 1, 3)),
    Work(uniform, (100, 10, 2), k=3),
    Work(uniform, (1_000, 100, 4), k=5),
    Work(gaussian, (500, 100, 30), k=5),
]


def best_time(run, to_beat=np.inf, budget=0.3):
    """Return the shortest of the runs that fit the budget: at least two, if a second could win."""
    time.sleep(0.12)  # The previous library's threads spin for a while before they rest.
    times = []
    while len(times) < 2 or (sum(times) < budget and len(times) < 200):
        start = time.perf_counter()
        run()
        times.append(time.perf_counter() - start)
        if times[0] > min(3, max(2 * to_beat, budget / 10)):
            break
    return min(times)


def show(seconds):
    return f"{seconds:.2f} s" if seconds >= 1 else f"{seconds * 1000:.3g} ms"


def table(title, columns, rows):
    for number, row in enumerate(rows):
        if number == 0:
            print(f"\n### {title}\n\n| {' | '.join(columns)} |\n|{' --- |' * len(columns)}")
        print(f"| {' | '.join(row)} |", flush=True)


def require_exact(points, queries, work):
    """A race counts only if the answer is right: compare some rows with direct arithmetic."""
    distances, _ = FastIndex(points, work.p).query(queries, work.k)
    for row in range(0, len(queries), 1 + len(queries) // 4):
        due = np.linalg.norm(points - queries[row].astype(float), work.p, axis=1)
        np.testing.assert_allclose(distances[row], np.sort(due)[: work.k], rtol=1e-12)


def race(work):
    points, queries = work.make(*work.sizes)

    def run(build, points, queries):
        query = build(points, work.p)
        for batch in queries[:, None] if work.singly else [queries]:
            query(batch, work.k)

    require_exact(points, queries, work)
    ours = best_time(partial(run, lambda *given: FastIndex(*given).query, points, queries))
    small_calls = work.singly or len(queries) <= 100
    peers = contenders(
        points, queries, work.p, clustered=work.make is clusters, small_calls=small_calls
    )
    times = {}
    for name, (peer, dtype) in peers.items():
        its_run = partial(run, peer, points.astype(dtype), queries.astype(dtype))
        times[name] = best_time(its_run, to_beat=min(times.values(), default=np.inf))
    ranked = [f"{name} {show(times[name])}" for name in sorted(times, key=times.get)]
    ratio = f"**{min(times.values()) / ours:.2f}x**"
    goal = [f"{work.goal}x"] if work.goal else []
    return work.name, show(ours), ranked[0], ratio, *goal, "; ".join(ranked[1:])


def estimator_rows(wanted):
    from knnlib.estimators import KNNClassifier, KNNRegressor

    pairs = [(KNNClassifier, KNeighborsClassifier), (KNNRegressor, KNeighborsRegressor)]
    for work in Work(uniform, (200_000, 50_000, 3)), Work(gaussian, (50_000, 4_000, 32)):
        for ours, theirs in pairs:
            if wanted(name := f"estimators: {ours.__name__}, {work.name}"):
                points, queries = work.make(*work.sizes)
                labels = np.arange(len(points)) % 10
                models = ours(work.k, make_index=FastIndex), theirs(work.k, n_jobs=-1)
                a, b = (best_time(partial(predict, m, points, labels, queries)) for m in models)
                yield name, show(a), show(b), f"**{b / a:.2f}x**"


def predict(model, points, labels, queries):
    return model.fit(points, labels).predict(queries)


def first_call_rows(wanted):
    def process(imports, call, dimension, **environment):
        code = f"import numpy as np; {imports}; x = np.random.rand(5000, {dimension}); {call}"
        start = time.perf_counter()
        command = [sys.executable, "-c", code]
        subprocess.run(command, cwd=SOLUTIONS, env=os.environ | environment, check=True)
        return time.perf_counter() - start

    ours = "from knnlib.fast import FastIndex", "FastIndex(x).query(x, 5)"
    theirs = "from scipy.spatial import cKDTree", "cKDTree(x).query(x, 5, workers=-1)"
    brute = "import faiss", "faiss.knn(x, x, 5)"
    for dimension, peer, call in (3, "SciPy", theirs), (64, "faiss", brute):
        if wanted(name := f"first call: a new process, 5,000 points, {dimension}-d"):
            with tempfile.TemporaryDirectory() as empty:
                cold, warm = (process(*ours, dimension, NUMBA_CACHE_DIR=empty) for _ in range(2))
            other = process(*call, dimension)
            yield name, show(cold), show(warm), f"{peer} {show(other)}", f"**{other / warm:.2f}x**"


def memory_rows(wanted):
    for work in GOALS[:5]:
        if wanted(name := f"memory: {work.name}"):
            points, queries = work.make(*work.sizes)
            FastIndex(points).query(queries, work.k)
            tracemalloc.start()
            answer = FastIndex(points).query(queries, work.k)
            peak = tracemalloc.get_traced_memory()[1]
            tracemalloc.stop()
            size = sum(array.nbytes for array in (points, queries, *answer))
            yield name, f"{size / 1e6:.1f} MB", f"{peak / 1e6:.1f} MB", f"{peak / size:.2f}"


def accuracy_rows(wanted, k=5):
    from knnlib.estimators import KNNClassifier

    if wanted(name := f"accuracy: Fashion-MNIST, k = {k}"):
        train, labels, test, truth = labelled_fashion(FASHION)
        ours = predict(KNNClassifier(k, make_index=FastIndex), train, labels, test)
        theirs = predict(KNeighborsClassifier(k), train.astype(float), labels, test.astype(float))
        distances, _ = FastIndex(train).query(test, k + 1)
        tied = distances[:, k - 1] == distances[:, k]
        scores = [f"{np.mean(predicted == truth):.2%}" for predicted in (ours, theirs)]
        yield name, *scores, str(tied.sum()), str(np.sum((ours != theirs) & ~tied))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="?", default="")
    words = parser.parse_args().words.lower()

    def wanted(name):
        return words in name.lower() and (FASHION.exists() or "Fashion" not in name)

    print(f"{CORES} cores. A ratio above 1 means that FastIndex is the faster.")
    if not FASHION.exists():
        print(f"Fashion-MNIST is left out: {FASHION} is missing.")
    columns = ["Work", "FastIndex", "Fastest peer", "Ratio"]
    goals = (race(work) for work in GOALS if wanted(f"goals: {work.name}"))
    table("Goals", [*columns, "Goal", "Other peers"], goals)
    others = (race(work) for work in OTHERS if wanted(f"other: {work.name}"))
    table("Other work", [*columns, "Other peers"], others)
    table("Fit and predict", ["Work", "Ours", "scikit-learn", "Ratio"], estimator_rows(wanted))
    table("First call", ["Work", "Compiling", "Cached", "Peer", "Ratio"], first_call_rows(wanted))
    table("Memory", ["Work", "Data and answer", "Peak allocated", "Ratio"], memory_rows(wanted))
    columns = ["Work", "Ours", "scikit-learn", "Tied at the k-th", "Other predictions that differ"]
    table("Accuracy", columns, accuracy_rows(wanted))


if __name__ == "__main__":
    main()
