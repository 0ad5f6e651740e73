"""What `class mark` does and says."""

import webbrowser
from contextlib import suppress
from itertools import pairwise
from pathlib import Path
from threading import Thread

from knncourse.classroom.folder import ClassFolder
from knncourse.classroom.marking import hub
from knncourse.classroom.marking.marks import parse_changes
from knncourse.classroom.marking.merge import merge
from knncourse.classroom.marking.page import marking_page
from knncourse.classroom.marking.scripts import Script, read_scripts
from knncourse.classroom.marking.server import MarkingServer
from knncourse.classroom.rubrics.ticks import marking_folder
from knncourse.classroom.words import printable
from knncourse.errors import CourseError
from knncourse.judge import Lesson
from knncourse.storage import atomic_write


def serve(
    folder: ClassFolder, lesson: Lesson, shows_names: bool, port: int | None, opens_browser: bool
) -> None:
    print(_progress(_scripts(folder, lesson)))
    with MarkingServer(folder, lesson, shows_names, port) as server:
        print(f"Mark at {server.url}\nEach mark is saved as you give it. Ctrl+C stops.", flush=True)
        if hub.own_server():
            print(hub.advice(lesson), flush=True)
        elif opens_browser:
            # Through a file, because any user of this machine can read a browser's arguments.
            door = marking_folder(folder, lesson) / "open.html"
            link = f'<meta http-equiv="refresh" content="0; url={server.url}">'
            atomic_write(door, link, private=True)
            Thread(target=webbrowser.open, args=[door.as_uri()], daemon=True).start()
        with suppress(KeyboardInterrupt):
            server.serve_forever()
        with server.turn:  # Let a mark that is being saved finish.
            print(f"\n{_progress(read_scripts(folder, lesson)[0])}")


def split(folder: ClassFolder, lesson: Lesson, assistants: int, shows_names: bool) -> list[Path]:
    """Equal runs of what is unmarked, so that as few people as possible share a question."""
    scripts = _scripts(folder, lesson)
    waiting = [script for script in scripts if not script.is_marked and script.answer]
    if lost := sum(not script.is_marked and not script.answer for script in scripts):
        print(f"Left to you, as the answer could not be found in the submission: {lost}.")
    if not waiting:
        raise CourseError("There are no unmarked answers to hand out.")
    count, pages = min(assistants, len(waiting)), []
    bounds = [len(waiting) * number // count for number in range(count + 1)]
    with folder.locked("class mark"):
        for old in marking_folder(folder, lesson).glob("*-assistant-*.html"):
            old.unlink()
        for number, (start, stop) in enumerate(pairwise(bounds), 1):
            name = f"assistant-{number}"
            pages.append(file := marking_folder(folder, lesson) / f"{lesson.name}-{name}.html")
            atomic_write(
                file, marking_page(lesson, waiting[start:stop], shows_names, name, scripts)
            )
            print(f"{file.relative_to(folder.root)}: {stop - start} to mark")
    print(
        "Send each assistant one page. They hold the model answers, so keep them from students.\n"
        f"`knncourse class mark {lesson.number} FILE...` takes in the files that come back."
    )
    return pages


def take_in(folder: ClassFolder, lesson: Lesson, files: list[Path], overwrite: bool) -> bool:
    """Returns whether every mark was taken. A file that cannot be read stops all of them."""
    changes = {file: parse_changes(file.read_bytes(), lesson, str(file)) for file in files}
    refused = []
    for file, its_changes in changes.items():
        outcome = merge(folder, lesson, its_changes, overwrite)
        counts = f"{outcome.taken} taken, {outcome.known} known already"
        print(printable(f"{file}: {counts}, {len(outcome.refused)} not taken."))
        for each in outcome.refused:
            print(
                printable(f"  {each.student or 'unknown student'}, {each.question}: {each.reason}")
            )
        refused += outcome.refused
    if any(each.is_clash for each in refused):
        print("In a clash the gradebook's mark stays. With --overwrite, the file's is taken.")
    print(_progress(read_scripts(folder, lesson)[0]))
    return not refused


def _scripts(folder: ClassFolder, lesson: Lesson) -> list[Script]:
    scripts, not_graded = read_scripts(folder, lesson)
    grade = f"Run `knncourse class grade {lesson.number}`"
    if not scripts:
        raise CourseError(
            f"No answers have been graded yet. {grade} first."
            if not_graded
            else f"Nobody has answered a written question of {lesson.name}."
        )
    if not_graded:
        print(f"Submissions left out, as they are not graded yet: {len(not_graded)}. {grade}.")
    return scripts


def _progress(scripts: list[Script]) -> str:
    return f"Answers marked: {sum(script.is_marked for script in scripts)} of {len(scripts)}."
