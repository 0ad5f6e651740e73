from knncourse.checks.distances import two_points
from knncourse.checks.inputs import examples
from knncourse.judge import Exercise, Part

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
    mistakes=two_points.mistakes(2),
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
