"""Makes a course folder, and the assignments that students receive."""

import json
import logging
import re
import secrets
import shutil
from collections.abc import Sequence
from pathlib import Path

from nbgrader.converters import GenerateAssignment, NbGraderException

from knncourse import __version__
from knncourse.build.notebooks import as_text, finished_notebook, with_stored_cover
from knncourse.classroom.folder import FORMAT, SETTINGS_FILE, ClassFolder
from knncourse.classroom.gradebook import configuration, course_directory
from knncourse.errors import CourseError
from knncourse.feedback.html import templates
from knncourse.judge.model import Lesson
from knncourse.storage import atomic_write
from knncourse.student.workspace import ASSIGNMENT_FILE, Workspace


def make_course(root: Path, lessons: Sequence[Lesson]) -> ClassFolder:
    """Adds whatever the folder lacks, and overwrites nothing that an instructor edits."""
    config, settings = root / "nbgrader_config.py", root / SETTINGS_FILE
    if not settings.exists():
        if config.exists():
            raise CourseError(f"{root} is already another nbgrader course. Choose a new folder.")
        root.mkdir(parents=True, exist_ok=True)
        settings.touch(mode=0o600)
        settings.write_text(json.dumps({"format": FORMAT, "secret_seed": secrets.token_hex(16)}))
    folder = ClassFolder.open(root)
    if not config.exists():
        course_id = re.sub(r"[^A-Za-z0-9_-]+", "_", folder.root.name)
        template = templates("knncourse.classroom").get_template("nbgrader_config.py.jinja")
        atomic_write(config, template.render(course_id=course_id) + "\n")
    for lesson in lessons:
        _write_source(folder, lesson)
        if not folder.release(lesson).exists():
            generate(folder, lesson)
        zip_release(folder, lesson)
    return folder


def _write_source(folder: ClassFolder, lesson: Lesson) -> None:
    """`source/` gets only the stubs of knnlib, because nbgrader releases .py files as they are."""
    source = folder.source(lesson)
    if not (source / ASSIGNMENT_FILE).exists():
        marker = {"format": FORMAT, "version": __version__, "assignment": lesson.name}
        atomic_write(source / ASSIGNMENT_FILE, json.dumps(marker, indent=1))
    workspace = Workspace(source)
    if not workspace.notebook(lesson).exists():
        notebook = with_stored_cover(lesson, finished_notebook(lesson))
        atomic_write(workspace.notebook(lesson), as_text(notebook))
    workspace.fill_in()


def generate(folder: ClassFolder, lesson: Lesson) -> None:
    course = course_directory(folder)
    course.assignment_id = lesson.name
    converter = GenerateAssignment(coursedir=course, config=configuration(folder), force=True)
    converter.log = logging.getLogger(__name__)
    converter.log.setLevel(logging.ERROR)
    try:
        converter.start()
    except NbGraderException as error:
        raise CourseError(f"nbgrader could not generate {lesson.name}: {error}") from None


def zip_release(folder: ClassFolder, lesson: Lesson) -> None:
    name = str(folder.root / "zips" / lesson.name)
    shutil.make_archive(name, "zip", folder.release(lesson).parent, lesson.name)
