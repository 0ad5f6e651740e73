from knncourse.checks.voting import classify, regress
from tests.catalogue import right, wrong

DIGITS = "only small whole numbers work as labels"
COMPARED = "the labels are compared, not their counts"
TIE = "a tie goes to the wrong label"
COUNTS = "counts = Counter(labels)\n"
UNIQUE = "classes, counts = np.unique(labels, return_counts=True)\n"
TABLE = "y = np.asarray(neighbor_labels)\n"
TABLE += "w = np.ones(y.shape) if weights is None else np.asarray(weights, float)\n"
SHARES = "classes = np.unique(neighbor_labels)\n"
SHARES += "shares = vote_shares(neighbor_labels, classes, weights)\n"
D = "d = np.asarray(distances, dtype=float)\n"
RAW = D + "w = np.where((d == 0).any(1, keepdims=True), d == 0, 1 / d)\n"
SCALED = "\nreturn w / w.sum(1, keepdims=True)"
NEAR = "d, i = index.query(queries, k)\n"
VOTERS = NEAR + "y = np.asarray(labels)[i]\n"
VALUES = NEAR + "y = np.asarray(values, dtype=float)[i]\n"
PLAIN = VALUES + "if not weighted: return y.mean(1)\n"
PAIR = "t, p = np.asarray(truth), np.asarray(predicted)\n"


def voted(weights):
    return VOTERS + f"return majority_vote(y, {weights} if weighted else None)"


ANSWERS = [
    wrong(
        "regress",
        "averaged along the wrong axis",
        VALUES + "return (y * distance_weights(d)).sum(1) if weighted else y.mean()",
    ),
    wrong("majority_vote", "a winner for each class", SHARES + "return classes[shares.argmax(0)]"),
    wrong("vote", COMPARED, COUNTS + "return sorted(counts.items())[-1][0]"),
    wrong("vote", COMPARED, COUNTS + "return min(counts.items())[0]"),
    wrong("vote", "the rarest label wins", UNIQUE + "return classes[counts.argmin()]"),
    wrong("vote", TIE, "return max(set(labels), key=list(labels).count)"),
    wrong("vote", TIE, COUNTS + "return max((n, label) for label, n in counts.items())[1]"),
    wrong("vote", "the labels are averaged", "return int(np.median(labels))"),
    wrong(
        "vote", DIGITS, "box = [0] * 10\nfor y in labels: box[y] += 1\nreturn box.index(max(box))"
    ),
    wrong("vote", DIGITS, UNIQUE + "return int(classes[counts.argmax()])"),
    wrong(
        "vote",
        "the caller's data is modified",
        "labels.sort()\nreturn Counter(labels).most_common(1)[0][0]",
    ),
    wrong(
        "vote", "the label comes with its count", "return Counter(sorted(labels)).most_common(1)"
    ),
    wrong(
        "vote",
        "a list's method is called on an array",
        "return max(sorted(labels), key=labels.count)",
    ),
    right("vote", "np.unique", UNIQUE + "return classes[counts.argmax()]"),
    right("vote", "a list's count", "return max(sorted(labels), key=list(labels).count)"),
    right(
        "vote", "statistics", "return min(multimode(labels))", "from statistics import multimode"
    ),
    wrong(
        "majority_vote",
        "an array is used as a condition",
        "if not weights: weights = None\n" + SHARES + "return classes[shares.argmax(1)]",
    ),
    wrong(
        "majority_vote",
        DIGITS,
        SHARES + "out = np.zeros(len(shares))\nout[:] = classes[shares.argmax(1)]\nreturn out",
    ),
    right(
        "majority_vote",
        "a dictionary for each row",
        TABLE + "winners = []\nfor labels, votes in zip(y, w):\n    totals = Counter()\n"
        "    for label, weight in zip(labels, votes): totals[label] += weight\n"
        "    winners.append(max(sorted(totals), key=totals.get))\nreturn winners",
    ),
    right(
        "majority_vote",
        "np.add.at, with the weights scaled first",
        TABLE + "classes, codes = np.unique(y, return_inverse=True)\n"
        "totals = np.zeros((len(y), len(classes)))\n"
        "np.add.at(totals, (np.arange(len(y))[:, None], codes), w / w.sum(1, keepdims=True))\n"
        "return classes[totals.argmax(1)].astype(object)",
    ),
    wrong("distance_weights", "the distance is squared", D + "w = 1 / d**2" + SCALED),
    wrong("distance_weights", "the rows do not sum to 1", RAW + "return w / w.shape[1]"),
    wrong(
        "distance_weights",
        "one row affects another",
        D + "w = 1 / d if d.all() else d == 0" + SCALED,
    ),
    wrong(
        "distance_weights",
        "division by a zero distance",
        "w = np.array([[1 / float(x) for x in row] for row in distances])" + SCALED,
    ),
    wrong(
        "distance_weights",
        "a small distance is blurred with zero",
        D + "w = 1 / np.maximum(d, 1e-5)" + SCALED,
    ),
    wrong(
        "distance_weights",
        "exact matches do not share all the weight",
        D
        + "w = np.array([1 / r if r.all() else np.arange(len(r)) == r.argmin() for r in d])"
        + SCALED,
    ),
    right("distance_weights", "np.where, with a warning", RAW + SCALED),
    right(
        "distance_weights",
        "plain Python",
        "rows = [[x == 0 if 0 in row else 1 / x for x in row] for row in distances]\n"
        "return [[x / sum(row) for x in row] for row in rows]",
    ),
    wrong("classify", "the distance is squared", voted("distance_weights(d**2)")),
    wrong(
        "classify",
        "lists are not accepted",
        NEAR + "return majority_vote(labels[i], distance_weights(d) if weighted else None)",
    ),
    wrong(
        "classify",
        "the index is asked about a bare point",
        "return [vote(np.asarray(labels)[index.query(q, k)[1]]) for q in queries]",
    ),
    right(
        "classify",
        "a query at a time",
        """
        winners = []
        for query in queries:
            d, i = index.query([query], k=k)
            near = [labels[j] for j in i[0]]
            w = distance_weights(d)
            winners.append(majority_vote([near], w)[0] if weighted else vote(near))
        return winners
        """,
    ),
    wrong("regress", "the distance is squared", PLAIN + "return np.average(y, 1, 1 / d**2)"),
    wrong("regress", "a weighted sum is divided by k", PLAIN + "return (y / d).sum(1) / k"),
    wrong("regress", "a sum in place of a mean", PLAIN + "return (y / d).sum(1)"),
    wrong("regress", "averaged along the wrong axis", VALUES + "return y.mean(0)"),
    wrong(
        "regress",
        "whole numbers stay whole",
        VALUES + "w = distance_weights(d) if weighted else None\n"
        "return np.average(y, 1, w).astype(np.asarray(values).dtype)",
    ),
    wrong(
        "regress",
        "small integers wrap around",
        NEAR + "if not weighted: return [sum(values[j] for j in row) / k for row in i]\n"
        "return (np.asarray(values)[i] * distance_weights(d)).sum(1)",
    ),
    right(
        "regress",
        "plain Python",
        NEAR + "w = distance_weights(d) if weighted else [[1 / k] * k] * len(i)\n"
        "return [sum(values[j] * x for j, x in zip(*row)) for row in zip(i, w)]",
    ),
    right("regress", "np.einsum", PLAIN + "return np.einsum('ij,ij->i', y, distance_weights(d))"),
    wrong("error_rate", "accuracy in place of error", PAIR + "return np.mean(t == p)"),
    wrong("error_rate", "a count in place of a fraction", PAIR + "return np.sum(t != p)"),
    wrong(
        "error_rate", "a percentage in place of a fraction", PAIR + "return 100 * np.mean(t != p)"
    ),
    wrong(
        "error_rate", "labels are treated as numbers", PAIR + "return np.mean(~np.isclose(t, p))"
    ),
    wrong("error_rate", "the rate is rounded", PAIR + "return round(np.mean(t != p), 2)"),
    right(
        "error_rate", "a loop", "return sum(a != b for a, b in zip(truth, predicted)) / len(truth)"
    ),
    wrong(
        "vote",
        "a tie goes to the wrong label",
        "votes = Counter(labels)\nreturn min(votes, key=lambda label: (-votes[label], str(label)))",
    ),
    right("error_rate", "one minus the accuracy", PAIR + "return 1 - np.mean(t == p)"),
    wrong("vote", "the rarest label wins", "return sorted(labels, key=list(labels).count)[0]"),
    wrong(
        "distance_weights",
        "the distance is squared",
        """
        d = np.asarray(distances, dtype=float)
        w = np.where((d == 0).any(1, keepdims=True), d == 0, 1 / d**2)
        return w / w.sum(1, keepdims=True)
        """,
    ),
    wrong(
        "classify",
        "indices in place of what they stand for",
        classify.VOTE.replace(
            "weights = distance_weights(distances) if weighted else None",
            "near = indices\nweights = distance_weights(distances) if weighted else None",
        ),
    ),
    wrong(
        "classify",
        "distances are used as indices",
        classify.VOTE.replace(
            "distances, indices = index.query(queries, k)",
            "indices, distances = index.query(queries, k)",
        ),
    ),
    wrong(
        "classify",
        "True or False in place of the weights",
        classify.VOTE.replace(
            "return majority_vote(near, weights)", "return majority_vote(near, weighted)"
        ),
    ),
    wrong(
        "regress",
        "indices in place of what they stand for",
        regress.MEAN.replace(
            "weights = distance_weights(distances) if weighted else None",
            "near = indices\nweights = distance_weights(distances) if weighted else None",
        ),
    ),
    wrong(
        "regress",
        "distances are used as indices",
        regress.MEAN.replace(
            "distances, indices = index.query(queries, k)",
            "indices, distances = index.query(queries, k)",
        ),
    ),
    wrong("error_rate", "lists are not accepted", "return np.mean(truth != predicted)"),
]
