"""The page that a student gets back: each mark, and why any point was lost."""

from collections.abc import Mapping
from functools import lru_cache, partial
from pathlib import Path

from markupsafe import escape

from knncourse.classroom import markdown
from knncourse.classroom.assessments.record import digest
from knncourse.classroom.folder import ClassFolder
from knncourse.classroom.grade_sheet import Standing
from knncourse.classroom.pages.listings import listing
from knncourse.classroom.rubrics.questions import Question
from knncourse.classroom.times import as_text, duration
from knncourse.feedback.html import templates
from knncourse.judge import Lesson

_render = lru_cache(256)(markdown.render)  # The whole class shares questions and comments.


def feedback_page(
    folder: ClassFolder, lesson: Lesson, questions: Mapping[str, Question], standing: Standing
) -> str:
    return (
        templates("knncourse.classroom")
        .get_template("feedback.html")
        .render(
            lesson=lesson,
            standing=standing,
            questions=questions,
            stamp=_stamp(standing),
            module=listing(standing.assessment.module),
            markdown=lambda text, pictures=None: (
                markdown.render(text, pictures) if pictures else _render(text)
            ),
            line=markdown.render_line,
            markdown_style=markdown.STYLE,
            duration=duration,
            moment=partial(as_text, zone=folder.zone),
        )
    )


def is_up_to_date(page: Path, standing: Standing) -> bool:
    """Whether a stored page gives the marks, comments and lateness that there are now."""
    if not page.is_file():
        return False
    html = page.read_text("utf-8", errors="replace")
    if '<meta name="marks"' in html[:1000]:
        return _stamp(standing) in html[:1000]
    # A page of 0.1.0 has no stamp, but is worth keeping: its diagnoses are stored nowhere else.
    total = round(standing.score - standing.penalty, 2)
    points = round(sum(item.points for item in standing.items.values()), 2)
    claims = [
        f">{total:g} of {points:g}</th>",
        *(escape(i.comment) for i in standing.items.values()),
    ]
    is_complete = None not in standing.marks.values()
    return all(map(html.__contains__, claims)) and is_complete != ("Total so far" in html)


def _stamp(standing: Standing) -> str:
    late, judged = standing.lateness, standing.assessment
    times = (late.time, late.due, late.late_by, standing.penalty)
    return digest(standing.student.name, standing.items, times, judged.fingerprint, judged.grader)
