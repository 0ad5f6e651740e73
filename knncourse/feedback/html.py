"""Results as HTML. Styles are inline, because notebooks drop style sheets that are not trusted."""

import re
from collections.abc import Sequence
from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from knncourse.feedback import text
from knncourse.judge.result import Result, Status

_COLOURS = {
    Status.PASSED: "0, 158, 115",
    Status.NOT_YET: "213, 94, 0",
    Status.NOT_STARTED: "127, 127, 127",
}


def _prose(words: str) -> Markup:
    """Escape everything, then set what is between backticks as code."""
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(words))))


@cache
def templates(package: str) -> Environment:
    """A package's templates. They escape every value that is not marked as HTML."""
    environment = Environment(
        loader=PackageLoader(package),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters |= {"prose": _prose, "number": lambda value: f"{round(value, 2):g}"}
    return environment


def result_html(
    result: Result, notes: Sequence[str] = (), reveal: bool = False, headline: bool = True
) -> str:
    """With `reveal`, an edit that mends the code is shown too. The headline gives the score."""
    return (
        templates(__package__)
        .get_template("result.html")
        .render(
            result=result,
            colour=_COLOURS[result.status],
            loan_note=text.loan_note(result),
            diagnoses=[result.diagnosis, *result.others] if result.diagnosis else [],
            exhibits=text.exhibits,
            reveal=reveal,
            headline=headline,
            picture=result.diagnosis.picture() if result.diagnosis else None,
            notes=notes,
        )
    )


def notice_html(words: str, code: str = "") -> str:
    return templates(__package__).get_template("notice.html").render(words=words, code=code)
