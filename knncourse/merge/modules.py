"""Merges modules, a top-level statement at a time."""

import ast
import io
import warnings
from dataclasses import dataclass
from importlib.util import decode_source

from knncourse.merge.records import WHOLE, Merged, Record, digest
from knncourse.source import bound_by, encoded_like, mentioned_in


@dataclass(frozen=True)
class Statement:
    node: ast.stmt
    text: str
    above: str
    """The blank lines and comments between it and the statement before."""
    first_line: int

    @property
    def is_stub(self) -> bool:
        return f'"Exercise {getattr(self.node, "name", "")}: your code here"' in self.text

    @property
    def docstring(self) -> str:
        return "".join(self._lines[self._docstring_lines])

    @property
    def arguments(self) -> str:
        arguments = self.node.args.args if isinstance(self.node, ast.FunctionDef) else []
        return ", ".join(argument.arg for argument in arguments)

    def with_docstring(self, docstring: str) -> str:
        lines = self._lines
        lines[self._docstring_lines] = [docstring]
        return "".join(lines)

    @property
    def _lines(self) -> list[str]:
        return io.StringIO(self.text).readlines()

    @property
    def _docstring_lines(self) -> slice:
        if not isinstance(self.node, ast.FunctionDef) or ast.get_docstring(self.node) is None:
            return slice(0, 0)
        first = self.node.body[0]
        return slice(first.lineno - self.first_line, (first.end_lineno or 0) - self.first_line + 1)


def split(source: str) -> tuple[dict[str, Statement], str]:
    """Each statement by its name, or failing that its digest, and what follows the last.

    Raises SyntaxError.
    """
    lines = io.StringIO(source if source.endswith("\n") else source + "\n").readlines()
    with warnings.catch_warnings(action="ignore"):
        nodes = ast.parse(source).body
    statements: dict[str, Statement] = {}
    done = 0
    for node in nodes:
        first = min(each.lineno for each in [node, *getattr(node, "decorator_list", ())])
        # Of statements that share a line, the first has the text.
        start, end = max(first - 1, done), node.end_lineno or first
        text = "".join(lines[start:end])
        key = _key(node, is_first=not statements) or digest(text)
        while key in statements:
            key += "'"
        statements[key] = Statement(node, text, "".join(lines[done:start]), first)
        done = end
    return statements, "".join(lines[done:])


def record_of(source: str) -> Record:
    record = {WHOLE: digest(source)}
    for key, statement in split(source)[0].items():
        record[key] = digest(statement.text)
        if statement.is_stub:
            record[f"{key}.doc"] = digest(statement.docstring)
            record[f"{key}.arguments"] = statement.arguments
    return record


def merge(mine: bytes, new: bytes, given: Record, edits_win: bool) -> Merged:
    """`given` is of what `mine` began as. Raises SyntaxError if `mine` has one.

    Where both have changed a given statement, `edits_win` says that mine stays. An exercise that
    has been worked on always does.
    """
    (ours, ending), (theirs, _) = split(decode_source(mine)), split(decode_source(new))
    added = [key for key, each in theirs.items() if each.is_stub and key not in ours]
    merged = Merged(new, [f"added the stub of `{key}`" for key in added])
    if digest(mine) in (given.get(WHOLE), digest(new)):
        return merged
    texts = {key: each.above + each.text for key, each in ours.items()}
    order, last = list(ours), None
    for key, statement in theirs.items():
        if key in ours:
            text = _choose(key, ours[key], statement, given, edits_win, merged)
            texts[key] = texts[key].removesuffix(ours[key].text) + text
        elif edits_win and given.get(key) == digest(statement.text) and not statement.is_stub:
            continue  # It was deleted on purpose.
        else:
            # The first lines stay first, since they may declare the file's encoding.
            place = order.index(last) + 1 if last else 0
            order.insert(place, key)
            texts[key] = statement.above + statement.text
            if not place and ours:
                first = order[1]
                texts[key] = ours[first].above + statement.text
                texts[first] = "\n" + ours[first].text
        last = key
    for key in _obsolete(ours, theirs, given):
        texts[key] = ours[key].above if ours[key].above.strip() else ""
    merged.content = encoded_like(mine, "".join(texts[key] for key in order) + ending)
    return merged


def _choose(
    key: str, mine: Statement, new: Statement, given: Record, edits_win: bool, merged: Merged
) -> str:
    if digest(mine.text) in (given.get(key), digest(new.text)):
        return new.text
    if given.get(key) == digest(new.text):
        return mine.text
    if new.is_stub:
        if given.get(f"{key}.arguments") != new.arguments != mine.arguments:
            merged.notes.append(
                f"`{key}` should now take ({new.arguments}). Change yours to match."
            )
        if mine.docstring and given.get(f"{key}.doc") == digest(mine.docstring):
            if digest(new.docstring) != digest(mine.docstring):
                merged.changes.append(f"renewed the docstring of `{key}`")
            # The rest of the body may be indented otherwise than the docstring now is.
            if _indent(mine.docstring) == _indent(new.docstring):
                return mine.with_docstring(new.docstring)
        return mine.text
    if edits_win or key not in given:
        merged.notes.append(f"Your `{key}` was kept, though the course has a newer one.")
        return mine.text
    merged.notes.append(f"You had changed the given `{key}`. Your version is in the backup.")
    return new.text


def _obsolete(ours: dict[str, Statement], theirs: dict[str, Statement], given: Record) -> set[str]:
    """What is no longer given, was never changed, and is not needed by anything that stays."""
    gone = {key for key in ours.keys() - theirs.keys() if given.get(key) == digest(ours[key].text)}
    provided = set().union(*(bound_by(each.node) for each in theirs.values()))
    while True:
        own = (ours[key] for key in ours.keys() - gone)
        kept = [each for each in own if digest(each.text) not in given.values()]
        kept += [ours[key] for key in ours.keys() - gone - theirs.keys()]
        used = set().union(*(mentioned_in(each.node) for each in kept)) - provided
        if not (needed := {key for key in gone if bound_by(ours[key].node) & used}):
            return gone
        gone -= needed


def _key(node: ast.stmt, is_first: bool) -> str:
    if is_first and isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
        return "__doc__"
    if isinstance(node, ast.FunctionDef | ast.ClassDef | ast.Assign | ast.AnnAssign):
        return ", ".join(sorted(bound_by(node)))
    return ""


def _indent(text: str) -> str:
    return text[: len(text) - len(text.lstrip())]
