from knncourse.checks.scan import searches
from knncourse.judge import Exercise

EXAMPLE = {"points": [[6, 8], [0, 1], [9, 9], [3, 4]], "target": [0, 0], "k": 2}

EXERCISE = Exercise(
    name="scan_one",
    verify=searches.verify,
    parts=searches.Searches(single=True).parts(EXAMPLE),
    mistakes=searches.MISTAKES,
    simplify=searches.SIMPLIFY,
    draw=searches.draw,
    hints=(
        "There are two steps: measure, then choose. Which function from lesson 1 measures the "
        "distance between two points, for any p?",
        "Make a list of n distances, one for each point. Sorting that list would forget which "
        "point each came from. What does `np.argsort` return instead?",
        "Put `minkowski(point, target, p)` for each point into an array. The first k of its "
        "`np.argsort` are the indices, and indexing the array by them gives the distances.",
    ),
    explanation=(
        "The first line measures and the second chooses. `np.argsort` sorts the positions rather "
        "than the values, so each position appears once even when distances tie. The same "
        "indices then pick out the distances, which keeps the two results in step."
    ),
)
