"""Cell outputs that show a marker the student's code and its diagnosis."""

from contextlib import suppress
from typing import Any

from markupsafe import Markup
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from knncourse.feedback.html import templates
from knncourse.judge.model import Lesson
from knncourse.judge.result import Result
from knncourse.source import function_source


def score_output(result: Result | None, html: str) -> dict[str, Any]:
    data = {"text/plain": repr(float(result.score if result else 0)), "text/html": html}
    return {"output_type": "execute_result", "execution_count": None, "data": data, "metadata": {}}


def _html_output(title: str, code: str, is_open: bool) -> dict[str, Any]:
    template = templates("knncourse.classroom").get_template("code.html")
    html = template.render(title=title, code=code, is_open=is_open)
    return {"output_type": "display_data", "data": {"text/html": html}, "metadata": {}}


def code_output(source: str, name: str) -> dict[str, Any]:
    code = "# The module does not define this function."
    with suppress(LookupError):
        code = _without_docstring(function_source(source, name))
    coloured = highlight(code[:20_000], PythonLexer(), HtmlFormatter(noclasses=True, nowrap=True))
    return _html_output("Submitted code", Markup(coloured), is_open=True)


def show_module(notebook: dict[str, Any], lesson: Lesson, source: str) -> None:
    first = next(cell for cell in notebook["cells"] if cell["cell_type"] == "code")
    first["outputs"] = [
        _html_output(f"All of {lesson.file}", source, is_open=False),
        *first["outputs"],
    ]


def _without_docstring(function: str) -> str:
    before, *rest = function.split('"""', 2)
    return (
        before.rstrip() + rest[1] if len(rest) == 2 and before.rstrip().endswith(":") else function
    )
