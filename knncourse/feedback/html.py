"""Results as HTML. Styles are inline, because notebooks drop style sheets that are not trusted."""

import re
from collections.abc import Sequence

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from knncourse.feedback import text
from knncourse.judge.result import Result


def _prose(words: str) -> Markup:
    """Escape everything, then set what is between backticks as code."""
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(words))))


_templates = Environment(
    loader=PackageLoader(__package__),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_templates.filters["prose"] = _prose


def result_html(result: Result, points: float | None = None, notes: Sequence[str] = ()) -> str:
    """`points` is what the exercise is worth in a class that has reweighted it."""
    return _templates.get_template("result.html").render(
        result=result,
        points=result.exercise.points if points is None else points,
        score=result.out_of(points),
        status=text.status(result),
        loan_note=text.loan_note(result),
        exhibits=text.exhibits(result.failure) if result.failure else [],
        picture=result.failure.picture() if result.failure else None,
        notes=notes,
    )


def notice_html(words: str, code: str = "") -> str:
    return _templates.get_template("notice.html").render(words=words, code=code)
