from tests.catalogue import right, wrong

ANSWERS = [
    right(
        "trigrams",
        "a loop",
        """
        text, counts = " " + text.lower() + " ", {}
        for end in range(3, len(text) + 1):
            counts[text[end - 3 : end]] = counts.get(text[end - 3 : end], 0) + 1
        return counts
        """,
    ),
    right(
        "trigrams",
        "a Counter of zipped letters",
        "t = f' {text} '.lower()\nreturn Counter(map(''.join, zip(t, t[1:], t[2:])))",
    ),
    right(
        "cosine_distance",
        "by way of a table",
        """
        x, y = count_table([a, b])
        lengths = np.linalg.norm(x) * np.linalg.norm(y)
        return 1 - x @ y / lengths if lengths else 1
        """,
    ),
    wrong(
        "cosine_distance",
        "a length of 0 is not allowed for",
        """
        if not a or not b:
            return 1
        x, y = count_table([a, b])
        return 1 - x @ y / np.sqrt(x @ x * (y @ y))
        """,
    ),
    right(
        "unit_vectors",
        "a row at a time",
        "return [[x / (math.hypot(*row) or 1) for x in row] for row in points]",
    ),
    right("hamming", "as arrays", "return np.mean(np.array(a) != np.array(b))"),
    right(
        "gower",
        "a running total",
        """
        total = compared = 0
        for i, span in enumerate(spans):
            if None in (a[i], b[i]):
                continue
            compared += 1
            total += abs(a[i] - b[i]) / span if span else int(a[i] != b[i])
        return total / compared if compared else 1
        """,
    ),
    right(
        "balanced_error",
        "with counters",
        """
        missed = Counter(t for t, p in zip(truth, predicted) if t != p)
        sizes = Counter(truth)
        return sum(missed[label] / sizes[label] for label in sizes) / len(sizes)
        """,
    ),
    wrong(
        "balanced_error",
        "every point counts alike",
        """
        missed = Counter(t for t, p in zip(truth, predicted) if t != p)
        return np.mean([missed[label] / len(truth) for label in set(truth)])
        """,
    ),
    wrong(
        "gower",
        "the total is tested, not the count",
        """
        shared = [each for each in zip(a, b, spans) if None not in each[:2]]
        total = sum(abs(x - y) / span if span else x != y for x, y, span in shared)
        return total / len(shared) if total else 1
        """,
    ),
    wrong(
        "unit_vectors",
        "a row that adds up to 0 is taken for a row of zeros",
        """
        rows = np.array(points, float)
        return [row / np.linalg.norm(row) if row.sum() else row for row in rows]
        """,
    ),
    right("class_weights", "a list", "return [1 / list(labels).count(x) for x in labels]"),
    wrong(
        "trigrams",
        "the ends are not marked",
        """
        t = text.lower()
        return Counter(t[i : i + 3] for i in range(len(t) - 2))
        """,
    ),
    wrong(
        "trigrams",
        "the pieces do not overlap",
        """
        t = f' {text.lower()} '
        return Counter(t[i : i + 3] for i in range(0, len(t) - 2, 3))
        """,
    ),
    wrong("hamming", "a count is returned", "return sum(x != y for x, y in zip(a, b))"),
    wrong("hamming", "lists are not accepted", "return np.mean(a != b)"),
    wrong(
        "class_weights",
        "common classes weigh more",
        "return np.array([list(labels).count(x) / len(labels) for x in labels])",
    ),
]
