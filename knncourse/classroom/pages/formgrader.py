"""The notebook that formgrader shows: the graded cells alone, and nothing in them to run."""

from collections.abc import Mapping
from typing import Any

from knncourse import cells
from knncourse.classroom import markdown
from knncourse.classroom.assessments.record import Answer
from knncourse.classroom.assessments.submission import Submission
from knncourse.classroom.grade_sheet import Standing
from knncourse.classroom.pages.listings import listing
from knncourse.classroom.rubrics.questions import Question
from knncourse.classroom.times import duration
from knncourse.feedback.html import templates


def formgrader_notebook(
    submission: Submission, questions: Mapping[str, Question], standing: Standing
) -> dict[str, Any]:
    assessment, parts = standing.assessment, _parts()
    late = duration(standing.lateness.late_by)
    shown = [_prose(parts.heading(submission.lesson, late, listing(assessment.module)))]
    for name, cell in cells.graded_cells(submission.master):
        metadata = {"nbgrader": cell["metadata"]["nbgrader"], "editable": False}
        if question := questions.get(name):
            shown.append(_prose(markdown.render(question.text, question.attachments)))
            source = answer_source(assessment.answers.get(name))
            shown.append({"cell_type": "markdown", "metadata": metadata, "source": source})
        else:
            html = parts.check(assessment.checks.get(name), assessment.error)
            shown.append(_result(html, standing.items[name].auto) | {"metadata": metadata})
    numbered = [cell | {"id": f"cell-{number}"} for number, cell in enumerate(shown)]
    return {"cells": numbered, "metadata": {}, "nbformat": 4, "nbformat_minor": 5}


def answer_source(answer: Answer | None) -> str:
    html = _parts().answer(answer and markdown.render(answer.text, answer.attachments))
    return str(_prose(html)["source"])


def _parts() -> Any:
    return templates("knncourse.classroom").get_template("formgrader.html").module


def _prose(html: str) -> cells.Cell:
    """Formgrader renders Markdown with its scripts, so this is one block that it leaves alone."""
    line = str(html).translate({ord(each): f"&#{ord(each)};" for each in "\n\r$\\"})
    source = f'<div class="tex2jax_ignore mathjax_ignore">{line}</div>'
    return {"cell_type": "markdown", "metadata": {}, "source": source}


def _result(html: str, score: float | None) -> cells.Cell:
    data = {"text/plain": repr(float(score or 0)), "text/html": str(html)}
    output = {
        "output_type": "execute_result",
        "execution_count": None,
        "data": data,
        "metadata": {},
    }
    source = "# Judged by `knncourse class grade`."
    return {"cell_type": "code", "execution_count": None, "source": source, "outputs": [output]}
