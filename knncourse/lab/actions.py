"""What the panel's buttons do. Each gives a `Reply`, as `extension/src/server.ts` describes it."""

import base64
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from importlib.util import decode_source
from pathlib import Path
from typing import Any

from knncourse.errors import CourseError
from knncourse.judge import Lesson
from knncourse.lab.site import Site
from knncourse.source import function_lines
from knncourse.storage import atomic_write
from knncourse.student import hints, progress
from knncourse.student.submission import submit
from knncourse.student.update import update

Reply = dict[str, Any]


@dataclass(frozen=True)
class _Request:
    site: Site
    lesson: Lesson
    name: str
    """Of an exercise, a question or a file to download. It may be empty."""
    upload: str
    """A zip that the student chose, in base 64."""

    def choice(self, label: str, action: str) -> dict[str, str]:
        return {"label": label, "action": action, "lesson": self.lesson.name, "name": self.name}


def perform(site: Site, request: Any) -> Reply:
    if not isinstance(request, dict) or not (action := _ACTIONS.get(str(request.get("action")))):
        raise CourseError("The panel asked for something unknown. Reload the page.")
    lesson, name, upload = (str(request.get(key, "")) for key in ("lesson", "name", "upload"))
    workspace = site.workspace
    chosen = (
        workspace.course.lesson(lesson)
        if lesson
        else progress.current(progress.of_all(workspace)).lesson
    )
    return action(_Request(site, chosen, name, upload))


def _open(request: _Request) -> Reply:
    return {"place": _place(request.site, request.lesson, request.name)}


def _check(request: _Request) -> Reply:
    return _open(request) | {"run": True}


def _check_all(request: _Request) -> Reply:
    progress.catch_up(request.site.workspace, request.lesson)
    return {}


def _next(request: _Request) -> Reply:
    if not (following := request.site.after(request.lesson)):
        raise CourseError("There is no later lesson here.")
    return {"place": _place(*following)}


def _hint(request: _Request) -> Reply:
    return {"hint": hints.hint(request.site.workspace, request.name)}


def _offer_reset(request: _Request) -> Reply:
    text = f"This puts back the stub of `{request.name}`. A copy of your file is kept."
    return _dialog(
        "Start this exercise again?", [text], request.choice("Reset the exercise", "reset")
    )


def _reset(request: _Request) -> Reply:
    backup = request.site.workspace.reset(request.name).backup
    if not backup:
        return _open(request)
    return _open(request) | {"hint": f"Your version is kept in `{request.site.path_of(backup)}`."}


def _hand_in(request: _Request) -> Reply:
    site = request.site
    done = submit(site.workspace, request.lesson)
    progress.catch_up(site.workspace, request.lesson)
    file, results, notes = done.file, done.results, done.notes
    score, points = sum(each.score for each in results), sum(each.points for each in results)
    scores = [f"`{each.exercise.name}`: {each.score:g} of {each.points:g}" for each in results]
    text = [f"Your code scores **{round(score, 2):g} of {points:g}**.", _bullets(scores), *notes]
    if site.uses_exchange:
        text.append("It is not handed in until you press Submit in the Assignments tab.")
        return _dialog("Hand in", text, request.choice("Open the Assignments tab", "assignments"))
    text.append(f"It is not handed in until you upload `{file.name}` where your instructor asks.")
    choice = request.choice("Download the zip", "download") | {"name": file.name}
    return _dialog("Hand in", text, choice)


def _download(request: _Request) -> Reply:
    return {"download": request.site.path_of(request.site.workspace.root / request.name)}


def _offer_update(request: _Request) -> Reply:
    workspace, archive = request.site.workspace, None
    if request.upload:
        atomic_write(archive := _uploaded(request), base64.b64decode(request.upload))
    if not (changes := update(workspace, archive, dry_run=True).changes):
        update(workspace, archive)  # So that it is not offered again.
        return _dialog("Update", ["Everything is up to date."])
    text = [
        _bullets(changes),
        "Your code and your answers are kept, as is a backup.",
    ]
    return _dialog(
        "Update", text, request.choice("Update now", "update_from_zip" if archive else "update")
    )


def _update(request: _Request, archive: Path | None = None) -> Reply:
    done = update(request.site.workspace, archive)
    kept = (
        [f"The files as they were are in `{request.site.path_of(done.backup)}`."]
        if done.backup
        else []
    )
    return _dialog("Updated", [_bullets(done.changes), *done.notes, *kept])


def _uploaded(request: _Request) -> Path:
    return request.site.workspace.notes / "uploaded.zip"


def _bullets(lines: Iterable[str]) -> str:
    return "\n".join(f"- {line}" for line in lines)


def _place(site: Site, lesson: Lesson, name: str = "") -> dict[str, Any]:
    workspace = site.workspace
    notebook, module = workspace.notebook(lesson), workspace.root / lesson.file
    if not (notebook.exists() and module.exists()):
        workspace.fill_in()
    lines = None
    with suppress(LookupError, SyntaxError, UnicodeError):
        found = function_lines(decode_source(module.read_bytes()), name) if name else None
        lines = found and [found.start + 1, found.stop]
    paths = {"notebook": site.path_of(notebook), "module": site.path_of(module)}
    return paths | {"cell": name, "lines": lines}


def _dialog(title: str, paragraphs: list[str], *choices: dict[str, str]) -> Reply:
    return {"dialog": {"title": title, "text": "\n\n".join(paragraphs), "choices": choices}}


_ACTIONS: dict[str, Callable[[_Request], Reply]] = {
    "open": _open,
    "check": _check,
    "check_all": _check_all,
    "next": _next,
    "hint": _hint,
    "offer_reset": _offer_reset,
    "reset": _reset,
    "hand_in": _hand_in,
    "download": _download,
    "offer_update": _offer_update,
    "update": _update,
    "update_from_zip": lambda request: _update(request, _uploaded(request)),
    "assignments": lambda _: {"command": "nbgrader:open-assignment-list"},
}
