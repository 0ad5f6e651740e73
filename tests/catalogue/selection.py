from knncourse.checks.selection import cross_validate
from tests.catalogue import right, wrong

ACCURACY, ONE_K = "accuracy in place of error", "one k for all"
TABLE = "t, y = np.asarray(neighbor_labels), np.asarray(truth)\n"
ORDER = "order = np.random.default_rng(seed).permutation(n)\n"
SPLIT = "np.array_split(order, folds)"
MEANS = "e = np.asarray(errors)\nm = e.mean(axis=1)\n"


def each_k(error, ks="ks"):
    return TABLE + f"return [{error} for k in {ks}]"


def voting(votes="majority_vote(t[:, :k])", ks="ks"):
    return each_k(f"error_rate(y, {votes})", ks)


def dealt(order=ORDER, folds=SPLIT, pair="np.setdiff1d(order, f), f"):
    return order + f"return [({pair}) for f in {folds}]"


def validating(
    index="make_index(X[a], p)",
    query="X[b], max(ks)",
    column="errors_by_k(y[a][i], y[b], ks)",
    result="np.transpose(out)",
    split="a, b",
    points="np.asarray(points)",
):
    return (
        f"X, y, out = {points}, np.asarray(labels), []\nfor {split} in splits:\n"
        f"    _, i = {index}.query({query})\n    out.append({column})\nreturn {result}"
    )


def lowest(scores):
    return MEANS + f"s = {scores}\nreturn np.asarray(ks)[s == s.min()].max()"


ANSWERS = [
    wrong("k_fold", "the folds must all be one size", dealt(folds="np.split(order, folds)")),
    wrong("errors_by_k", ACCURACY, each_k("np.mean(majority_vote(t[:, :k]) == y)")),
    wrong("errors_by_k", "a count in place of a rate", each_k("sum(majority_vote(t[:, :k]) != y)")),
    wrong("errors_by_k", ONE_K, voting("majority_vote(t[:, : ks[0]])")),
    wrong("errors_by_k", "one neighbour too many", voting("majority_vote(t[:, : k + 1])")),
    wrong("errors_by_k", "counts from 1 instead of reading ks", voting(ks="range(1, len(ks) + 1)")),
    wrong("errors_by_k", "the order of ks is lost", voting(ks="sorted(ks)")),
    wrong("errors_by_k", "rows are sliced in place of columns", voting("majority_vote(t[:k])")),
    wrong(
        "errors_by_k",
        "lists are not accepted",
        "return [error_rate(truth, majority_vote(neighbor_labels[:, :k])) for k in ks]",
    ),
    right(
        "errors_by_k",
        "plain Python",
        "rows = [list(row) for row in neighbor_labels]\n"
        "return [sum(max(sorted(r[:k]), key=r[:k].count) != y for r, y in zip(rows, truth))"
        " / len(rows) for k in ks]",
    ),
    right(
        "errors_by_k",
        "running counts",
        TABLE + "c = np.unique(t)\nwon = c[(t[..., None] == c).cumsum(1).argmax(2)]\n"
        "return (won != y[:, None]).mean(0)[np.asarray(ks) - 1]",
    ),
    wrong("k_fold", "training and validation are swapped", dealt(pair="f, np.setdiff1d(order, f)")),
    wrong("k_fold", "validation points are left in training", dealt(pair="np.delete(order, f), f")),
    wrong(
        "k_fold",
        "the remainder is never validated",
        ORDER + "s, o = n // folds, list(order)\n"
        "return [(o[: i * s] + o[i * s + s :], o[i * s : i * s + s]) for i in range(folds)]",
    ),
    wrong(
        "k_fold",
        "not shuffled",
        dealt("order = np.arange(n)\n", "[order[i::folds] for i in range(folds)]"),
    ),
    wrong("k_fold", "seed 0 is taken for no seed", dealt(ORDER.replace("seed", "seed or None"))),
    wrong(
        "k_fold",
        "seed 0 is taken for no seed",
        dealt("if seed: np.random.seed(seed)\norder = np.random.permutation(n)\n"),
    ),
    wrong("k_fold", "the seed is ignored", dealt("order = np.random.permutation(n)\n")),
    right(
        "k_fold",
        "dealt like cards",
        "pack = list(range(n))\nrandom.Random(seed).shuffle(pack)\n"
        "hands = [pack[i::folds] for i in range(folds)]\n"
        "return [([i for i in pack if i not in hand], hand) for hand in hands]",
        "import random",
    ),
    right(
        "k_fold",
        "a fold number for each point",
        "np.random.seed(seed)\nfold = np.random.permutation(np.arange(n) % folds)\n"
        "return [[np.where(fold != i)[0], np.where(fold == i)[0]] for i in range(folds)]",
    ),
    wrong("cross_validate", "a row for each split", validating(result="np.array(out)")),
    wrong("cross_validate", "only one split is used", validating(result="out[-1]")),
    wrong("cross_validate", ACCURACY, validating(result="1 - np.transpose(out)")),
    wrong(
        "cross_validate",
        "the index holds the validation points",
        validating(
            "make_index(X[np.r_[a, b]], p)", column="errors_by_k(y[np.r_[a, b]][i], y[b], ks)"
        ),
    ),
    wrong("cross_validate", "p is not passed on", validating("make_index(X[a])")),
    wrong("cross_validate", "p is not passed on", validating("make_index(X[a], 2)")),
    wrong("cross_validate", "distances are used as indices", validating().replace("_, i", "i, _")),
    wrong(
        "cross_validate",
        "a list is indexed by an array",
        validating(column="errors_by_k(y[a[i]], y[b], ks)"),
    ),
    right("cross_validate", "every neighbour", validating(query="X[b], len(a)")),
    wrong("cross_validate", "too few neighbours are found", validating(query="X[b], ks[-1]")),
    right(
        "cross_validate",
        "one query at a time, in lists",
        "out = []\nfor a, b in splits:\n    index = make_index([points[i] for i in a], p=p)\n"
        "    near = [index.query([points[i]], k=max(ks))[1][0] for i in b]\n"
        "    table = [[labels[a[j]] for j in row] for row in near]\n"
        "    out.append(errors_by_k(table, [labels[i] for i in b], ks))\nreturn list(zip(*out))",
    ),
    right(
        "cross_validate",
        "its own votes",
        validating(column="[np.mean(majority_vote(y[a][i[:, :k]]) != y[b]) for k in ks]"),
    ),
    wrong("choose_k", "the position in place of the k", MEANS + "return list(m).index(min(m)) + 1"),
    wrong("choose_k", "the error in place of the k", MEANS + "return m.min()"),
    wrong("choose_k", "the worst k is chosen", MEANS + "return ks[m.argmax()]"),
    wrong("choose_k", "one split decides", lowest("e[:, 0]")),
    wrong(
        "choose_k",
        "a tie goes to the first k, or the smallest",
        MEANS + "return min(zip(m, ks))[1]",
    ),
    wrong("choose_k", "close means are taken for equal", lowest("m.round(2)")),
    right("choose_k", "exact equality", lowest("m")),
    right("choose_k", "plain Python", "return -min((sum(e), -k) for e, k in zip(errors, ks))[1]"),
    wrong(
        "errors_by_k",
        "counts from 1 instead of reading ks",
        """
        table = np.asarray(neighbor_labels)
        return [error_rate(truth, majority_vote(table[:, :k])) for k in range(1, max(ks) + 1)]
        """,
    ),
    wrong(
        "k_fold",
        "folds in place of splits",
        """
        order = np.random.default_rng(seed).permutation(n)
        return [fold for fold in np.array_split(order, folds)]
        """,
    ),
    wrong(
        "cross_validate",
        "distances are used as indices",
        cross_validate.VALIDATION.replace(
            "_, near = make_index(x[train], p).query(x[held], max(ks))",
            "near, _ = make_index(x[train], p).query(x[held], max(ks))",
        ),
    ),
    wrong(
        "cross_validate",
        "the points are rescaled",
        cross_validate.VALIDATION.replace(
            "x, y, columns = np.asarray(points), np.asarray(labels), []",
            "x, y, columns = points / np.std(points, axis=0), np.asarray(labels), []",
        ),
    ),
]
