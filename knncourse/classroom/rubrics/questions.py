"""An assignment's written questions, each with its model answer and its rubric."""

import re
from dataclasses import dataclass, field
from typing import Any

from markdown_it import MarkdownIt

from knncourse import cells
from knncourse.classroom.folder import ClassFolder
from knncourse.judge import Lesson

_RUBRIC = re.compile(r"^(?:\*\*Rubric[.:]?\*\*[.:]?|#+ *Rubric\b[.:]?)", re.M | re.I)
_ONE_POINT_EACH = re.compile(r"((?:one|1) (?:point|mark) (?:for )?each\b[^:]*:)(.+)", re.I | re.S)
_CLAUSE = re.compile(r"(?:\([^()]*\)|\$[^$]*\$|`[^`]*`|[^;])+")
_AMOUNT = r"(\d+(?:\.\d+)?) *(?:points?|pts?|marks?)"
_WORTH = re.compile(rf"^[(\[]{_AMOUNT}[)\]]|^{_AMOUNT}(?::| for\b)|[(\[]{_AMOUNT}[)\]]\.?$", re.I)
_MARKER = re.compile(r"^\s*(?:[-*+]|\d+[.)])\s+")
_FOR_THE_NOTEBOOK = re.compile(
    r"(?s:\A.*)^#+ Written question.*\s+|\s*(?:Double-|To\sanswer,\s)click\sthe\snext\scell[^.]*\.",
    re.M,
)


@dataclass(frozen=True)
class Criterion:
    """One point of a rubric."""

    text: str
    share: float
    """Of the question's points, so that it follows `class weigh`."""


@dataclass(frozen=True)
class Question:
    """The texts are Markdown."""

    name: str
    points: float
    text: str
    model_answer: str
    criteria: tuple[Criterion, ...]
    """Empty if the rubric cannot be split without guessing what each part is worth."""
    guidance: str
    """The rest of the rubric."""
    attachments: dict[str, Any] = field(default_factory=dict)


def read_questions(folder: ClassFolder, lesson: Lesson) -> dict[str, Question]:
    """By name. The words and points are those released; rubrics are read from `source/`."""
    released = cells.parse(folder.master(lesson).read_bytes())
    file = folder.source(lesson) / f"{lesson.name}.ipynb"
    sources = dict(cells.graded_cells(cells.parse(file.read_bytes() if file.exists() else b"")))
    points, questions = cells.points(released), {}
    for name, cell in cells.graded_cells(released):
        if cells.is_question(cell):
            prompt, source = released[released.index(cell) - 1], sources.get(name, {})
            model_answer, *rubric = _RUBRIC.split(source.get("source", ""), maxsplit=1)
            criteria, guidance = read_rubric("".join(rubric))
            questions[name] = Question(
                name=name,
                points=points[name],
                text=_FOR_THE_NOTEBOOK.sub("", prompt["source"]),
                model_answer=model_answer.strip(),
                criteria=criteria,
                guidance=guidance,
                attachments=prompt.get("attachments", {}) | source.get("attachments", {}),
            )
    return questions


def read_rubric(rubric: str) -> tuple[tuple[Criterion, ...], str]:
    """The criteria and the rest, from a list or from "One point each: this; that; the other"."""
    items, guidance = _listed(rubric.strip())
    first, _, rest = guidance.partition("\n\n")
    if not items and (prose := _ONE_POINT_EACH.match(first)) and ";" in prose[2]:
        items = [" ".join(clause.split()).rstrip(".") for clause in _CLAUSE.findall(prose[2])]
        guidance = f"{prose[1]}\n\n{rest}".strip()
    weights = {_WORTH.sub("", item).strip(): _weight(item) for item in items if item}
    if not (total := sum(weights.values())):
        return (), rubric.strip()
    return tuple(Criterion(text, weight / total) for text, weight in weights.items()), guidance


def _listed(rubric: str) -> tuple[list[str], str]:
    lines, items = rubric.split("\n"), []
    for token in reversed(MarkdownIt().parse(rubric)):
        if token.type == "list_item_open" and token.level == 1 and token.map:
            item = slice(*token.map)
            items.append(" ".join(_MARKER.sub("", " ".join(lines[item])).split()))
            lines[item] = [""]
    return items[::-1], "\n".join(lines).strip()


def _weight(item: str) -> float:
    worth = _WORTH.search(item)
    return float(next(filter(None, worth.groups()))) if worth else 1
