from knncourse.checks.distances import formulas, two_points
from knncourse.checks.distances.formulas import uses
from knncourse.checks.distances.two_points import GAPS
from knncourse.checks.inputs import examples
from knncourse.geometry.distances import norms
from knncourse.judge import Exercise, Mistake, Part

EXERCISE = Exercise(
    name="euclidean",
    verify=two_points.verifier(2),
    parts=(
        Part("the worked example", 1, examples({"a": [0, 0], "b": [3, 4]})),
        Part("random points", 1, two_points.random_pairs, gate=True),
        Part(two_points.EDGES, 1, two_points.edge_pairs),
        Part("lists and integer arrays", 1, two_points.typed_pairs),
        Part("inputs left unchanged", 1, two_points.random_pairs, unchanged=True),
    ),
    mistakes=(
        formulas.no_root(GAPS + "return np.sum(d ** 2)"),
        formulas.divides_for_a_root(GAPS + "return np.sum(d ** 2) ** 1/2"),
        formulas.early_root(GAPS + "return np.sum(np.sqrt(d ** 2))"),
        formulas.one_coordinate(GAPS + "for gap in d:\n    total = gap ** 2\nreturn total ** 0.5"),
        formulas.only_the_plane(
            uses(lambda d, _: norms(d[:2], 2)), GAPS + "return np.hypot(d[0], d[1])"
        ),
        Mistake(
            "added up before the power",
            "The differences are added first, so they cancel or reinforce one another. Square "
            "each, and add afterwards: `np.sum(gaps ** 2)`, not `np.sum(gaps) ** 2`.",
            uses(lambda d, _: abs(d.sum())),
            GAPS + "return np.sqrt(np.sum(d) ** 2)",
        ),
    ),
    simplify=two_points.SIMPLIFY,
    draw=two_points.drawer(2),
    hints=(
        "Read the formula from the inside out. What is the first thing done to `a` and `b`, and "
        "what is the last?",
        "`[3, 4] - [0, 0]` is an error, but arrays subtract coordinate by coordinate. "
        "`np.asarray(a, dtype=float)` makes an array of floats from anything that you are given.",
        "Convert both points and subtract. Square with `** 2`, add with `np.sum`, and return "
        "`np.sqrt` of the total.",
    ),
    explanation=(
        "The code is the formula, read from the inside out. The one subtle step is the first: "
        "converting to floats *before* subtracting. Images are stored as `uint8`, in which "
        "0 - 20 is 236, and converting the difference afterwards is too late."
    ),
)
