"""The slips that learners make in an expression, each written as the way back.

In a rule, A, B and C stand for any expression, and F and G for any function. A word in `HOLES`
stands in turn for each of the student's variables of that kind. A rule's likelihood decides only
what is tried first.
"""

from knncourse.worker.kinds import Kind

HOLES = {
    "WHOLE": Kind.WHOLE,
    "NUMBER": Kind.NUMBER,
    "LIMIT": Kind.NUMBER,
    "ITEMS": Kind.COLLECTION,
    "ROW": Kind.ROW,
    "ARRAY": Kind.SEQUENCE,
    "FLAG": Kind.TRUTH,
    "NAME": Kind.ANY,
    "HELPER": Kind.FUNCTION,
}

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
    (70, OPERATOR, "A ** B", ("A", "abs(A)", "abs(A) ** B", "A ** (1 / B)", "A * B")),
    (70, OPERATOR, "A ** 0.5", ("A ** (1 / NUMBER)",)),
    (90, OPERATOR, "A ^ B", ("A ** B",)),
    (50, OPERATOR, "A @ B", ("A @ B.T", "A.T @ B", "B @ A", "A * B", "A", "B")),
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
    (60, CALL, "np.sqrt(A)", ("A ** (1 / NUMBER)",)),
    (60, CALL, "math.sqrt(A)", ("A ** (1 / NUMBER)",)),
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
    (12, INDEX, "A[B]", ("A[ARRAY[B]]", "A[ROW][B]")),
    (25, INDEX, "A[B]", ("A.get(B, 0)",)),
    (40, INDEX, "A[B][C]", ("A[C][B]",)),
    (50, INDEX, "A[:]", ("A.copy()",)),
    (40, INDEX, "A.most_common(1)[0][0]", ("max(sorted(A), key=A.get)",)),
    (40, CALL, "A.reshape(B, C)", ("A.reshape(C, B).T",)),
    (40, CALL, "np.reshape(A, (B, C))", ("np.reshape(A, (C, B)).T",)),
    (40, CALL, "np.take(A, B)", ("np.take_along_axis(A, B, axis=-1)",)),
    (30, CALL, "set(A)", ("set(enumerate(A))", "dict.fromkeys(A)")),
    (30, CALL, "A.split()", ("[A]",)),
    (40, CALL, "np.isclose(A, B)", ("A == B",)),
    (30, VALUE, "[]", ("[NAME]",)),
    (30, VALUE, "set()", ("{NAME}",)),
    (60, VALUE, "[A] * B", ("[A for _ in range(B)]",)),
    (50, VALUE, "dict.fromkeys(A, B)", ("{key: B for key in A}",)),
    (25, OPERATOR, "A / B", ("A / np.where(B == 0, 1, B)",)),
    (20, OPERATOR, "A / B", ("A / len(ITEMS)", "A / B[:, None]")),
    (15, OPERATOR, "1 - A", ("(A + 1) % ARRAY.shape[1]",)),
    (15, OPERATOR, "A % B", ("A % len(ITEMS)", "A % ARRAY.shape[1]")),
    (25, INDEX, "A[0]", ("min(A)", "max(A)")),
    (25, OPERATOR, "1 / A", ("HELPER(A)",)),
)

# A step that was forgotten, by the kind of value that it applies to.
_ARRAY, _LIST = Kind.SEQUENCE | Kind.ARRAY, Kind.SEQUENCE | Kind.LIST
_ROW, _TABLE = Kind.ROW | Kind.ARRAY, Kind.TABLE | Kind.ARRAY
STEPS = (
    (Kind.WHOLE, 35, ("A + 1", "A - 1")),
    (Kind.WHOLE, 12, ("ROW[A]", "A + WHOLE", "A % len(ITEMS)")),
    (
        Kind.WHOLE,
        5,
        ("A - 2", "A - WHOLE", "A * WHOLE", "A % WHOLE", "-A", "max(A, 1)", "float(A)"),
    ),
    (Kind.NUMBER, 12, ("A / len(ITEMS)", "A / NUMBER", "1 / A")),
    (Kind.REAL, 25, ("1 - A", "np.sqrt(A)", "A ** 2", "-A", "int(A)")),
    (Kind.REAL, 6, ("A + NUMBER", "A - NUMBER", "A * NUMBER", "A ** (1 / NUMBER)", "A ** NUMBER")),
    (Kind.NUMERIC | Kind.NEGATIVE, 45, ("abs(A)", "-A", "np.maximum(A, 0)")),
    (_LIST, 30, ("np.asarray(A)", "np.asarray(A, dtype=float)", "list(A)", "sorted(A)")),
    (Kind.ROW | Kind.LIST, 12, ("set(A)", "max(A)", "min(A)", "sorted(A, key=HELPER)")),
    (_ARRAY | Kind.INTEGERS, 30, ("A.astype(float)", "np.asarray(ARRAY)[A]", "A + 1", "A - 1")),
    (Kind.SEQUENCE, 20, ("A[:WHOLE]", "A[::-1]", "A[0]", "A[:-1]", "A[1:]", "A[-1]")),
    (Kind.SEQUENCE, 10, ("np.sum(A)", "np.mean(A)", "len(A)", "np.argsort(A)", "A[WHOLE]")),
    (_ARRAY, 25, ("A.copy()", "np.sqrt(A)", "A ** 2", "-A", "np.sort(A)", "A.astype(int)")),
    (_ARRAY, 10, ("1 - A", "1 / A", "list(A)", "A ** (1 / NUMBER)", "A[ROW]", "A / len(ITEMS)")),
    (_ARRAY, 4, ("A / ARRAY", "A - ARRAY", "A * WHOLE", "A + WHOLE", "A ** NUMBER")),
    (_ROW, 15, ("A[:, None]", "A / A.sum()", "np.where(A == 0, 1, A)", "A.max()", "A.min()")),
    (Kind.TABLE, 25, ("np.transpose(A)", "A[:, :WHOLE]")),
    (Kind.TABLE | Kind.LIST, 14, ("tuple(zip(*A))", "sorted(A)[:WHOLE]", "min(A)")),
    (_TABLE, 14, ("A - A.mean(axis=0)", "A[:, -1:]", "A[:, ::-1]", "A[:, 0]", "A.sum(axis=1)")),
    (_TABLE, 10, ("A / A.sum(axis=1, keepdims=True)", "np.where(A == 0, 1, A)")),
    (Kind.MAPPING | Kind.SET, 25, ("sorted(A)", "list(A)", "A.copy()", "len(A)")),
    (Kind.MAPPING, 20, ("A.items()", "A.values()", "[A.get(key, []) for key in range(WHOLE)]")),
    (Kind.TEXT, 25, ("A.lower()", "' ' + A + ' '", "A.split()", "A.strip()", "A[::-1]", "list(A)")),
    (Kind.OBJECT, 20, ("A.index", "A.point")),
    (Kind.TRUTH, 20, ("not A",)),
    (Kind.ANY, 4, ("[A]", "HELPER(A)", "A if FLAG else None")),
)

LOOPED_OVER = (
    (35, ("sorted(A)", "set(A)", "A[::-1]", "A[1:]", "list(A)", "A.items()")),
    (8, ("range(len(ITEMS) - WHOLE + 1)",)),
    (20, ("range(WHOLE)", "range(len(ITEMS))", "A[:-1]", "ITEMS", "np.argsort(ROW)")),
)

FOR_A_NUMBER = (
    (25, ("NUMBER",)),
    (12, ("WHOLE - 1", "len(ITEMS)", "ARRAY.shape[1]", "1 / NUMBER")),
    (5, ("len(ITEMS) - 1",)),
)

CONDITIONS = (
    (40, ("not A",)),
    (15, ("True", "False")),
    (10, ("len(ITEMS) < WHOLE or A", "len(ITEMS) >= WHOLE and A")),
    (4, ("NAME is None or A", "NAME is not None and A", "len(ITEMS) > 0 and A")),
    (
        2,
        ("NUMBER < LIMIT and A", "NUMBER >= LIMIT and A", "NUMBER < LIMIT or A", "WHOLE > 0 and A"),
    ),
)

TRUTH_VALUES = ("A is not None", "len(A) > 0")

# Names that are taken for one another.
FAMILIES = tuple(
    family.split()
    for family in (
        *("left right", "min max", "argmin argmax", "minimum maximum", "min argmin", "max argmax"),
        *(
            "sum mean max",
            "float32 float64",
            "zeros_like ones_like",
            "std var",
            "mean median",
            "mean std",
            "sort argsort",
            "any all",
        ),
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
