import numpy as np

from knncourse.checks.scan import searches
from knncourse.checks.scan.searches import answer_to
from knncourse.checks.scan.selections import selection_mistakes
from knncourse.judge import Exercise, Mistake, behaves_like

EXAMPLE = {"points": [[6, 8], [0, 1], [9, 9], [3, 4]], "target": [0, 0], "k": 2}


def scan(choose: str = "i = np.argsort(d)[:k]", answer: str = "np.take(d, i), i") -> str:
    return f"d = [minkowski(x, target, p) for x in points]\n{choose}\nreturn {answer}"


EXERCISE = Exercise(
    name="scan_one",
    verify=searches.verify,
    parts=searches.Searches(single=True).parts(EXAMPLE),
    mistakes=(
        Mistake(
            "only one of the two results",
            "What came back is right, but it is half of the answer: `return distances, indices`.",
            behaves_like(lambda **case: answer_to(case)[0], lambda **case: answer_to(case)[1]),
            scan(answer="i"),
        ),
        Mistake(
            "a list of pairs",
            "This is one (distance, index) pair for each neighbour. Return all the distances, and "
            "then all the indices. `zip(*pairs)` turns one form into the other.",
            behaves_like(lambda **case: np.stack(answer_to(case), axis=-1)),
            scan(answer="[(d[j], j) for j in i]"),
        ),
        searches.float_indices(scan(answer="np.array([(d[j], j) for j in i]).T")),
        searches.other_distances(scan(answer="d[:k], i")),
        *selection_mistakes(searches.read, scan),
    ),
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
