"""Cases that the three searches share.

Most random targets are easy: the answer lies on the way down. So each tree is tried with many, and
those are kept whose answers lie farthest off that way, or for the gate, on it.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import cycle, product

import numpy as np
from numpy.random import Generator

from knncourse.checks.inputs import SCALES, cloud, grid
from knncourse.checks.kdsearch import traps
from knncourse.checks.kdsearch.traps import in_disguise
from knncourse.checks.trees import plant, way_down
from knncourse.geometry.distances import distance_table
from knncourse.geometry.trees import lineage
from knncourse.judge import Budget, Case, Part

Pose = Callable[[Case, int, float], Case]
"""Given a tree with a target, k and p: the further arguments that ask for the k nearest."""


@dataclass(frozen=True)
class Cases:
    pose: Pose
    ks: tuple[int, ...]
    """The numbers of neighbours to ask for, in turn."""

    def ask(self, search: Case, k: int = 1, p: float | None = None) -> Case:
        """A whole case, from a tree with a target. Without a p, the default is put to the test."""
        case = search | self.pose(search, min(k, len(search["points"])), p or 2)
        return case if p is None else case | {"p": p}

    def shared_parts(self) -> tuple[Part, ...]:
        nodes = Budget("nodes", lambda case: 300, "visits to different nodes")
        return (
            Part("nodes with a missing child", 1, in_disguise(self.missing_children)),
            Part("ties and points on a plane", 1, in_disguise(self.ties)),
            Part("other dimensions", 1, in_disguise(self.other_dimensions)),
            Part("other values of p", 1, in_disguise(self.other_p)),
            Part("targets of any type, left unchanged", 1, self.typed_targets, unchanged=True),
            Part("most nodes are skipped", 3, in_disguise(self.large_tree), budgets=(nodes,)),
        )

    def on_the_way_down(self, rng: Generator) -> Iterator[Case]:
        for trap in (self.ask(traps.SECOND_AXIS), *self._both_ways(traps.BENEATH_A_FAR_PLANE)):
            yield traps.disguised(rng, trap)
        for n, k in zip((3, 7, 15) * 4, cycle((1, *self.ks))):
            tree = plant(cloud(rng, n, 2))
            # Targets beside points, so that the answers are at every depth.
            targets = tree["points"][:7] + cloud(rng, min(n, 7), 2, scale=0.2)
            easy = [search for detour, search in _by_detour(tree, targets, k) if detour == 0]
            yield from (self.ask(search, k) for search in easy[:2])

    def across_planes(self, rng: Generator) -> Iterator[Case]:
        rescaled = (self.ask(traps.scaled(traps.SIBLING, by)) for by in (1e-3, 1e3, 1e12))
        for trap in (*self._both_ways(traps.SIBLING, traps.HIDDEN, traps.TWO_PLANES), *rescaled):
            yield traps.disguised(rng, trap)
        yield traps.disguised(rng, self.ask(traps.SECOND_IS_ACROSS, k=2))
        for scale, k in zip(SCALES, cycle(self.ks)):
            yield from self._hardest(rng, plant(cloud(rng, 31, 2, scale=scale)), k, count=3)

    def missing_children(self, rng: Generator) -> Iterator[Case]:
        yield from self._both_ways(traps.ONLY_CHILD)
        yield self.ask(plant([[1, 2]]) | {"target": np.array([4.0, 6.0])})
        for (n, upper), k in zip(product((4, 11), (True, False)), cycle(self.ks)):
            yield from self._hardest(rng, plant(cloud(rng, n, 2), upper), k)

    def ties(self, rng: Generator) -> Iterator[Case]:
        yield from self._both_ways(traps.TARGET_ON_THE_PLANE, traps.BARELY_ACROSS)
        yield self.ask(plant(np.ones((7, 2))) | {"target": np.zeros(2)}, max(self.ks))
        for side, k in zip((2, 3, 4), cycle(self.ks)):
            tree = plant(grid(rng, 15, 2, side=side))
            yield self.ask(tree | {"target": grid(rng, 2, side=side)}, k)
            yield self.ask(tree | {"target": grid(rng, 2, side=2 * side) / 2}, k)

    def other_dimensions(self, rng: Generator) -> Iterator[Case]:
        for (n, d), k in zip(((15, 3), (7, 1), (63, 5)), cycle(self.ks)):
            yield from self._hardest(rng, plant(cloud(rng, n, d)), k, count=2)

    def other_p(self, rng: Generator) -> Iterator[Case]:
        # Which is nearest depends on p, as in the book's example 3.1.
        for p in (1.0, 3.0):
            yield self.ask(plant([[5, 1], [4, 4], [-9, 9]]) | {"target": np.ones(2)}, p=p)
        # A pruning test that is right only for p = 2 goes wrong at one scale or the other.
        for p, scale in product((1, np.inf, 3), (1e-3, 1e3)):
            yield self.ask(traps.scaled(traps.BARELY_ACROSS, scale), p=p)
        yield self.ask(traps.TWO_PLANES, p=1)
        for p in (1, np.inf, 3, 1.5):
            yield from self._hardest(rng, plant(cloud(rng, 15, 2)), max(self.ks), p)

    def typed_targets(self, rng: Generator) -> Iterator[Case]:
        spaced = 10 * np.column_stack([rng.permutation(7), rng.permutation(7)])
        tree = plant(spaced + rng.uniform(0.1, 0.4, spaced.shape))
        targets = tree["points"].round()
        # Never the origin, which scaling in place would leave as it was.
        yield self.ask(tree | {"target": targets[0] + 0.5})
        yield self.ask(tree | {"target": targets[1].tolist()})
        yield self.ask(tree | {"target": targets[2].astype(int).tolist()})
        for target, dtype in zip(targets[3:], (np.int64, np.uint8, np.int8), strict=False):
            yield self.ask(tree | {"target": target.astype(dtype)})

    def large_tree(self, rng: Generator) -> Iterator[Case]:
        # Along a diagonal band, a search that starts at the wrong end has no lucky short cut.
        points = rng.random((2047, 1)) + rng.uniform(-0.05, 0.05, (2047, 2))
        tree, k = plant(points), max(self.ks)
        # At one end every gap is negative, and at the other positive.
        for end in (0.01, 0.99):
            yield self.ask(tree | {"target": np.full(2, end)}, k)
        # Pruning earns nothing if it loses answers. The last lies just across the first cut.
        yield self.ask(traps.scaled(traps.TWO_PLANES, 10))
        yield self.ask(traps.SECOND_IS_ACROSS, k=2)
        cut = np.median(points[:, 0])
        targets = points[np.argsort(np.abs(points[:, 0] - cut))[1:9]]
        targets[:, 0] = 2 * cut - targets[:, 0]
        yield self.ask(_by_detour(tree, targets, 1)[-1][1], k)

    def _both_ways(self, *kinds: Case) -> Iterator[Case]:
        for trap in kinds:
            yield self.ask(trap)
            yield self.ask(traps.mirrored(trap))

    def _hardest(
        self, rng: Generator, tree: Case, k: int, p: float | None = None, count: int = 1
    ) -> Iterator[Case]:
        points = tree["points"]
        targets = rng.uniform(points.min(0), points.max(0), (12, points.shape[1]))
        for _, search in _by_detour(tree, targets, k, p or 2)[-count:]:
            yield self.ask(search, k, p)


def _by_detour(tree: Case, targets: np.ndarray, k: int, p: float = 2) -> list[tuple[int, Case]]:
    """The tree with each target, ranked by how many nodes off the way down lead to its answers."""
    points, rows = tree["points"], tree["rows"]
    answers = np.argsort(distance_table(targets, points, p))[:, :k].tolist()
    ranked = []
    for target, answer in zip(targets, answers, strict=True):
        needed = {place for row in answer for place in lineage(rows.index(row) + 1)}
        detour = len(needed.difference(way_down(points, rows, target)))
        ranked.append((detour, tree | {"target": target}))
    return sorted(ranked, key=lambda pair: pair[0])
