"""What the browser shows of a workspace: the panel, the current verdicts, the marked lines."""

from typing import Any

from knncourse.errors import CourseError
from knncourse.feedback.html import notice_html, templates
from knncourse.lab.site import Site
from knncourse.student import progress
from knncourse.student.fingerprints import Fingerprints
from knncourse.student.progress import State

_SIGNS = {
    State.NOT_STARTED: "○",
    State.UNCHECKED: "?",
    State.NOT_YET: "✗",
    State.PASSED: "✓",
    State.BLANK: "✎",
    State.ANSWERED: "✓",
}


def view(site: Site, open_file: str = "", chosen: str = "") -> dict[str, Any]:
    """`open_file` decides which lesson is unfolded, and `chosen` which of its items has buttons."""
    try:
        return _view(site, open_file, chosen)
    except CourseError as error:
        return {"html": notice_html(str(error)), "fingerprints": ["none"], "marks": {}}


def _view(site: Site, open_file: str, chosen: str) -> dict[str, Any]:
    workspace, code = site.workspace, Fingerprints(site.workspace)
    lessons = progress.of_all(workspace, code)
    shown, marks = progress.current(lessons), {}
    for each in lessons:
        module = site.path_of(workspace.root / each.lesson.file)
        marks[module] = sorted({line for item in each.exercises for line in item.lines})
        if open_file in (module, site.path_of(workspace.notebook(each.lesson))):
            shown = each
    items = [*shown.exercises, *shown.questions]
    if chosen not in [item.name for item in items]:
        done = (State.PASSED, State.ANSWERED)
        chosen = next((item.name for item in items if item.state not in done), "")
    template = templates(__package__).get_template("panel.html")
    html = template.render(
        lessons=lessons,
        undertaken=progress.undertaken(lessons),
        shown=shown,
        chosen=chosen,
        signs=_SIGNS,
        is_assignment=bool(workspace.assignment),
        is_behind=workspace.is_behind,
        has_next=bool(site.after(shown.lesson)),
    )
    fingerprints = [code.of_all, *map(code.of, workspace.course.exercises)]
    return {"html": html, "fingerprints": fingerprints, "marks": marks}
