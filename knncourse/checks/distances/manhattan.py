import numpy as np

from knncourse.checks.distances import formulas, two_points
from knncourse.checks.distances.formulas import uses
from knncourse.checks.distances.two_points import GAPS
from knncourse.checks.inputs import examples
from knncourse.geometry.distances import norms
from knncourse.judge import Exercise, Mistake, Part, behaves_like

EXERCISE = Exercise(
    name="manhattan",
    verify=two_points.verifier(1),
    parts=(
        Part("the worked example", 1, examples({"a": [0, 4], "b": [3, 0]})),
        Part("random points", 1, two_points.random_pairs, gate=True),
        Part(two_points.EDGES, 1, two_points.edge_pairs),
        Part("lists and integer arrays", 1, two_points.typed_pairs),
        Part("inputs left unchanged", 1, two_points.random_pairs, unchanged=True),
    ),
    mistakes=(
        formulas.no_absolute_value(
            uses(lambda d, _: d.sum(), lambda d, _: -d.sum(), lambda d, _: abs(d.sum())),
            GAPS + "return abs(np.sum(d))",
        ),
        Mistake(
            "always the Euclidean distance",
            "This is the straight line. Walk along the axes instead: nothing is squared.",
            uses(lambda d, _: norms(d, 2)),
            "return euclidean(a, b)",
        ),
        Mistake(
            "fractions are cut off",
            "Converting to `int` turns 0.9 into 0. Convert to `float`.",
            behaves_like(lambda a, b: norms(np.trunc(a) - np.trunc(b), 1)),
            "return abs(np.int64(a) - np.int64(b)).sum()",
        ),
        formulas.one_coordinate(GAPS + "for gap in d:\n    return abs(gap)"),
        formulas.only_the_plane(
            uses(lambda d, _: norms(d[:2], 1)), GAPS + "return abs(d[0]) + abs(d[1])"
        ),
    ),
    simplify=two_points.SIMPLIFY,
    draw=two_points.drawer(1),
    hints=(
        "From (0, 4) to (3, 0) you walk 3 blocks east and 4 south. Does the direction of a "
        "block change how far you have walked?",
        "In `euclidean`, squaring made every difference positive. Nothing is squared here, so "
        "something else has to.",
        "Convert both points to float arrays and subtract. Then `np.abs` of the differences, and "
        "then `np.sum`, in that order.",
    ),
    explanation=(
        "The absolute value goes on each difference, before the sum. Put after the sum, or left "
        "out, it lets a step east cancel a step south, and two different points can come out at "
        "distance 0."
    ),
)
