"""The marking page: one file that holds its answers, its style and its script."""

import secrets
from collections.abc import Sequence
from dataclasses import asdict
from itertools import groupby
from typing import Any

from jinja2.utils import htmlsafe_json_dumps
from markupsafe import Markup

from knncourse.classroom import markdown
from knncourse.classroom.marking.marks import FORMAT
from knncourse.classroom.marking.scripts import Script
from knncourse.classroom.rubrics.questions import Question
from knncourse.feedback.html import templates
from knncourse.judge import Lesson

_NOT_FOUND = Markup(
    "<p><em>This answer could not be found in the submission. "
    "Press N to see whose it is, and look in <code>submitted/</code>.</em></p>"
)


def marking_page(
    lesson: Lesson,
    scripts: Sequence[Script],
    shows_names: bool,
    assistant: str = "",
    marked: Sequence[Script] = (),
) -> str:
    """An assistant's page holds no names unless it shows them, and offers `marked`'s comments."""
    data = {
        "format": FORMAT,
        "lesson": lesson.name,
        "assistant": assistant,
        "shows_names": shows_names,
        "questions": [
            _question(question, marked)
            | {"answers": [_answer(each, shows_names or not assistant) for each in group]}
            for question, group in groupby(scripts, lambda script: script.question)
        ],
    }
    template = templates(__package__).get_template("page.html")
    return template.render(
        data=data,
        as_json=htmlsafe_json_dumps(data),  # `tojson` would sort the rubric's points.
        markdown_style=markdown.STYLE,
        nonce=secrets.token_hex(16),
    )


def _question(question: Question, marked: Sequence[Script]) -> dict[str, Any]:
    comments = (script.mark.comment for script in marked if script.question == question)
    lines = (line.strip() for comment in comments for line in comment.splitlines())
    return {
        "name": question.name,
        "points": question.points,
        "text": markdown.render(question.text, question.attachments),
        "model_answer": markdown.render(question.model_answer, question.attachments),
        "guidance": markdown.render(question.guidance),
        "criteria": [
            asdict(criterion) | {"html": markdown.render_line(criterion.text)}
            for criterion in question.criteria
        ],
        "comments": list(dict.fromkeys(filter(None, lines))),
    }


def _answer(script: Script, has_names: bool) -> dict[str, Any]:
    answer = script.answer
    names = (
        f"{each.name} ({each.id})" if each.name else each.id for each in script.students.values()
    )
    return {
        "students": list(script.students),
        "names": ", ".join(names) if has_names else "",
        "question": script.question.name,
        "digest": script.digest,
        "html": markdown.render(answer.text or "*No answer.*", answer.attachments)
        if answer
        else _NOT_FOUND,
        "was": asdict(script.mark),
        "mark": asdict(script.mark),
        "is_outdated": script.is_outdated,
    }
