"""The modules that students get, from a `source/` in which the instructor may have solved them."""

from collections.abc import Collection

from knncourse.merge.modules import Statement, split
from knncourse.merge.records import digest
from knncourse.source import bound_by, mentioned_in


def for_students(stub: str, edited: str, imported: Collection[str]) -> tuple[str, list[str]]:
    """The stub with the instructor's docstrings and given code, and the names of what is not taken.

    Something new is taken only if it is a function whose docstring begins with "Given", or if
    given code or the notebook (which imports `imported`) needs it. Raises SyntaxError.
    """
    (given, ending), (theirs, _) = split(stub), split(edited)
    texts, taken = {}, []
    for key, statement in given.items():
        other = theirs.get(key, statement)
        if not statement.is_stub:
            texts[key] = other.text
            taken += [other] * (digest(other.text) != digest(statement.text))
        elif other.docstring.startswith('    "') and other.docstring.rstrip().endswith('"'):
            texts[key] = statement.with_docstring(other.docstring)
        else:
            texts[key] = statement.text
    extra = {key: each for key, each in theirs.items() if key not in given}
    exercises = {key for key, statement in given.items() if statement.is_stub}
    wanted = set(imported).union(*(mentioned_in(each.node) for each in taken)) - exercises
    while found := [key for key, each in extra.items() if _is_wanted(key, each, wanted, exercises)]:
        for key in found:
            texts[key] = (statement := extra.pop(key)).text
            wanted |= mentioned_in(statement.node) - exercises

    order, place = list(given), 0
    for key in filter(texts.__contains__, theirs):
        if key not in order:
            order.insert(place, key)
        place = order.index(key) + 1
    above = {key: given[key].above if key in given else _spacing(theirs[key]) for key in order}
    solved = [key for key in given if key in exercises and not theirs.get(key, given[key]).is_stub]
    left_out = [name for each in extra.values() for name in sorted(bound_by(each.node))]
    return "".join(above[key] + texts[key] for key in order) + ending, [*solved, *left_out]


def _is_wanted(key: str, statement: Statement, wanted: set[str], exercises: set[str]) -> bool:
    is_marked = statement.docstring.lstrip(' "').startswith("Given")
    return key.rstrip("'") not in exercises and bool(is_marked or bound_by(statement.node) & wanted)


def _spacing(statement: Statement) -> str:
    """Its blank lines without its comments, which may be a solution that was commented out."""
    return "\n" * min(2, statement.above.split("\n")[:-1].count(""))
