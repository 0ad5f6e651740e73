"""The slips that learners make in an expression, each written as the way back.

In a rule, A, B and C stand for any expression, and F and G for any function. NUMBER stands in turn
for each variable that holds a number, TABLE for each other, NAME for either, and HELPER for each of
the module's functions of one argument. A rule's likelihood decides only what is tried first.
"""

Rules = tuple[tuple[float, str, str, tuple[str, ...]], ...]
"""A likelihood, what to look at, a pattern, and what may take its place."""

COMPARISON, OPERATOR, BRACKETS = "the comparison", "the arithmetic in", "the order of operations in"
INDEX, CONDITION, CALL, VALUE = "the index in", "the condition", "the call", "the value of"

ANYWHERE: Rules = (
    (90, COMPARISON, "A < B", ("A <= B", "A > B", "A >= B")),
    (90, COMPARISON, "A <= B", ("A < B", "A >= B", "A > B")),
    (90, COMPARISON, "A > B", ("A >= B", "A < B", "A <= B")),
    (90, COMPARISON, "A >= B", ("A > B", "A <= B", "A < B")),
    (70, COMPARISON, "A == B", ("A != B", "A <= B", "A >= B", "A < B")),
    (70, COMPARISON, "A != B", ("A == B",)),
    (70, COMPARISON, "A is B", ("A == B", "A is not B")),
    (70, COMPARISON, "A is not B", ("A != B", "A is B")),
    (70, COMPARISON, "A in B", ("A not in B",)),
    (70, COMPARISON, "A not in B", ("A in B",)),
    (80, CONDITION, "A and B", ("A or B", "A", "B", "B and A")),
    (80, CONDITION, "A or B", ("A and B", "A", "B", "B or A")),
    (60, CONDITION, "A & B", ("A | B",)),
    (60, CONDITION, "A | B", ("A & B",)),
    (60, CONDITION, "not A", ("A is None", "A", "len(A) == 0")),
    (60, CONDITION, "A if B else C", ("C if B else A", "A", "C")),
    (70, OPERATOR, "A + B", ("A - B", "A", "B", "A * B", "B + A", "max(A, B)")),
    (85, OPERATOR, "A - B", ("abs(A - B)", "B - A", "A + B", "A")),
    (40, OPERATOR, "A - B", ("np.subtract(A, B, dtype=float)", "(A - B) ** 2", "B")),
    (70, OPERATOR, "A * B", ("A ** B", "A / B", "A @ B", "A", "B", "A + B")),
    (70, OPERATOR, "A / B", ("A // B", "B / A", "A * B", "A", "A ** (1 / B)")),
    (70, OPERATOR, "A // B", ("A / B", "A % B", "A", "-(-A // B)")),
    (60, OPERATOR, "A % B", ("A // B", "A")),
    (70, OPERATOR, "A ** B", ("A", "abs(A) ** B", "A ** (1 / B)", "A * B")),
    (70, OPERATOR, "A ** 0.5", ("A ** (1 / p)",)),
    (90, OPERATOR, "A ^ B", ("A ** B",)),
    (50, OPERATOR, "A @ B", ("A @ B.T", "A.T @ B", "B @ A", "A * B")),
    (70, OPERATOR, "-A", ("A",)),
    (90, BRACKETS, "A ** B / C", ("A ** (B / C)",)),
    (80, BRACKETS, "A - B / C", ("(A - B) / C",)),
    (80, BRACKETS, "A + B / C", ("(A + B) / C",)),
    (80, BRACKETS, "A + B // C", ("(A + B) // C",)),
    (80, BRACKETS, "A - B // C", ("(A - B) // C",)),
    (80, BRACKETS, "A + B % C", ("(A + B) % C",)),
    (80, BRACKETS, "A - B ** C", ("(A - B) ** C",)),
    (60, BRACKETS, "A / B + C", ("A / (B + C)",)),
    (60, BRACKETS, "A / B * C", ("A / (B * C)",)),
    (50, BRACKETS, "A - B + C", ("A - (B + C)",)),
    (70, BRACKETS, "F(A) ** B", ("F(A ** B)",)),
    (50, BRACKETS, "F(A ** B)", ("F(A) ** B",)),
    (60, BRACKETS, "F(G(A))", ("G(F(A))",)),
    (60, BRACKETS, "F(A) - F(B)", ("F(A - B)",)),
    (60, CALL, "np.sqrt(A)", ("A ** (1 / p)",)),
    (60, CALL, "math.sqrt(A)", ("A ** (1 / p)",)),
    (40, CALL, "len(A)", ("len(A[0])", "sum(A)")),
    (50, CALL, "range(A)", ("range(1, A)", "range(len(A))")),
    (50, CALL, "range(A, B)", ("range(B)",)),
    (50, CALL, "A.pop()", ("A.pop(0)",)),
    (40, CALL, "A.append(B)", ("A.insert(0, B)",)),
    (50, INDEX, "A[:B]", ("A[:, :B]", "A[..., :B]", "A[B:]", "A[B]", "A[-B:]", "A")),
    (50, INDEX, "A[B:]", ("A[:B]", "A[:, B:]", "A")),
    (50, INDEX, "A[-B:]", ("A[:B]", "A[::-1][:B]")),
    (50, INDEX, "A[B:C]", ("A[:C]", "A[B:]", "A[B:B + C]", "A[:, B:C]")),
    (50, INDEX, "A[::-1]", ("A", "A[:, ::-1]")),
    (50, INDEX, "A[B, C]", ("A[C, B]", "A[C]", "A[B]")),
    (30, INDEX, "A[B]", ("A[:, B]", "A", "B", "A[:B]", "np.take_along_axis(A, B, axis=-1)")),
    (20, INDEX, "A[B]", ("np.asarray(A)[B]",)),
    (12, INDEX, "A[B]", ("A[TABLE[B]]",)),
    (25, INDEX, "A[0]", ("min(A)", "max(A)")),
    (25, OPERATOR, "1 / A", ("HELPER(A)",)),
)

# For a value that is returned, or given a name.
RESULTS: Rules = (
    (35, VALUE, "A", ("A.copy()", "np.sqrt(A)", "abs(A)", "A ** (1 / p)", "A.T", "A[:k]", "-A")),
    (22, VALUE, "A", ("A[::-1]", "A[0]", "sorted(A)", "np.array(A)", "list(A)", "np.sum(A)")),
    (20, VALUE, "A", ("1 - A", "1 / A", "A ** 2", "A + 1", "A - 1", "int(A)", "A[:, None]")),
    (12, VALUE, "A", ("np.asarray(A, dtype=float)", "A[:, :k]", "A[-1]", "[A]", "A.index")),
    (18, VALUE, "A", ("A[:-1]", "A[1:]", "np.asarray(TABLE)[A]")),
    (8, VALUE, "A", ("A / len(TABLE)", "A % len(TABLE)", "HELPER(A)", "A.lower()", "A[TABLE]")),
    (5, VALUE, "A", ("A / NAME", "A - NAME", "A + NUMBER", "A % NUMBER", "A ** NUMBER")),
)

LOOPED_OVER: Rules = (
    (35, VALUE, "A", ("sorted(A)", "set(A)", "A[::-1]", "A[1:]", "list(A)", "A.items()")),
    (20, VALUE, "A", ("range(NUMBER)", "range(len(TABLE))", "A[:-1]", "A[:k]", "TABLE")),
)

FOR_A_NUMBER = (
    (25, "NUMBER", "NUMBER"),
    (12, "NUMBER", "NUMBER - 1"),
    (8, "NUMBER", "1 / NUMBER"),
    (9, "TABLE", "len(TABLE)"),
    (9, "TABLE", "TABLE.shape[1]"),
)

# For an index, the end of a range or a slice, or one side of a comparison.
BOUNDS: Rules = (
    (45, VALUE, "A", ("A + 1", "A - 1")),
    (30, VALUE, "A", ("abs(A)",)),
    (14, VALUE, "A", ("int(A)", "-A", "A ** 2", "A ** p", "len(A)", "A - 2", "A[:, -1:]")),
    (8, VALUE, "A", ("NUMBER + A",)),
)

ARGUMENTS: Rules = (
    (18, VALUE, "A", ("abs(A)", "-A", "A ** 2", "A + 1", "A - 1", "A.T", "[A]", "A.copy()")),
    (10, VALUE, "A", ("np.asarray(A, dtype=float)", "A.point", "A.index", "A[:k]")),
    (10, VALUE, "A", ("HELPER(A)", "sorted(A)", "np.sum(A)", "A.lower()")),
    (6, VALUE, "A", ("np.asarray(TABLE)[A]", "A[:, -1:]")),
    (3, VALUE, "A", ("A[NAME]", "A - NAME", "A + NUMBER")),
)

CONDITIONS: Rules = (
    (40, CONDITION, "A", ("not A",)),
    (15, CONDITION, "A", ("True", "False")),
    (
        10,
        CONDITION,
        "A",
        (
            "len(TABLE) < NUMBER or A",
            "len(TABLE) >= NUMBER and A",
        ),
    ),
    (4, CONDITION, "A", ("NAME is None or A", "NAME is not None and A")),
)

TRUTH_VALUES: Rules = ((60, CONDITION, "A", ("A is not None", "len(A) > 0")),)

# Names that are taken for one another.
FAMILIES = tuple(
    family.split()
    for family in (
        *("left right", "min max", "argmin argmax", "minimum maximum", "min argmin", "max argmax"),
        *("sum mean max", "std var", "mean median", "mean std", "sort argsort", "any all"),
        *("append extend", "floor ceil", "asarray array", "int float", "zeros ones empty"),
        *("shuffle permutation", "index point axis", "pop popleft", "keys values items"),
        *("hstack vstack concatenate", "split array_split", "sqrt square abs", "max maximum"),
        *("min minimum", "heappush heappushpop heapreplace", "nsmallest nlargest", "eig eigh"),
        *(
            "partition sort",
            "argpartition argsort",
            "shape size",
            "setdefault get",
            "euclidean manhattan",
        ),
    )
)

# Arguments that are forgotten, by the functions that take them.
KEYWORDS = (
    (70, "sum mean std var min max argmin argmax sort argsort norm average", ("axis=0", "axis=-1")),
    (50, "concatenate stack any all cumsum median ptp", ("axis=0", "axis=-1")),
    (30, "sum mean std min max norm", ("keepdims=True",)),
    (70, "array asarray zeros empty full subtract zeros_like empty_like", ("dtype=float",)),
    (50, "array asarray zeros empty full", ("dtype=int",)),
    (50, "sort sorted", ("reverse=True",)),
    (40, "argsort", ("kind='stable'",)),
    (60, "norm", ("ord=p",)),
    (60, "cov", ("rowvar=False",)),
    (40, "choice", ("replace=False",)),
    (30, "default_rng RandomState", ("seed=seed",)),
)
