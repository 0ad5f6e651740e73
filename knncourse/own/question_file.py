"""An instructor's written question, in the form that the lessons' own questions have."""

import re
from dataclasses import dataclass

from knncourse.errors import CourseError

_OPENING = re.compile(r"^ *<!-- *#region\b(.*?)--> *$", re.M)
_CLOSING = re.compile(r"^ *<!-- *#endregion *--> *$", re.M)
_RUBRIC = re.compile(r"^[\s#*_]*Rubric\b", re.M | re.I)


@dataclass(frozen=True)
class QuestionFile:
    name: str
    points: float
    text: str
    secret: str
    """The model answer and the rubric."""


def read_question(label: str, content: bytes) -> QuestionFile:
    try:
        return _read("\n".join(content.decode("utf-8-sig").splitlines()))
    except UnicodeError:
        raise CourseError(f"{label}: Save it as UTF-8.") from None
    except CourseError as error:
        raise CourseError(f"{label}: {error}") from None


def _read(source: str) -> QuestionFile:
    text, *rest = _OPENING.split(source)
    name = re.search(r"""\bquestion *= *["']?([^"'\s]+)""", rest[0]) if rest else None
    points = re.search(r"""\bpoints *= *["']?(\d+(\.\d+)?)""", rest[0]) if rest else None
    if len(rest) != 2 or not name or not points:
        raise CourseError(
            "Between the question and the model answer, put one line such as `<!-- #region question"
            '="why_question" points=3 -->`. Students get only what is above it.'
        )
    secret = _CLOSING.sub("", rest[1]).strip()
    if not text.strip():
        raise CourseError("There is no question above the `#region` line.")
    if _RUBRIC.search(text):
        raise CourseError("The rubric is above the `#region` line, where students would see it.")
    if not _RUBRIC.search(secret):
        raise CourseError("After the model answer, add a paragraph that begins `**Rubric.**`.")
    if not 0 < float(points[1]) <= 1000:
        raise CourseError("`points` must be above 0, and at most 1000.")
    worth = float(points[1])
    return QuestionFile(name[1], int(worth) if worth.is_integer() else worth, text.strip(), secret)
