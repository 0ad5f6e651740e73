"""Makes a course folder."""

import json
import re
import secrets
from collections.abc import Sequence
from pathlib import Path

from knncourse.classroom.folder import FORMAT, SETTINGS_FILE, ClassFolder
from knncourse.classroom.release.assignments import release
from knncourse.errors import CourseError
from knncourse.feedback.html import templates
from knncourse.judge import Lesson
from knncourse.storage import atomic_write


def set_up(root: Path) -> ClassFolder:
    """Adds the seed and nbgrader's settings if the folder lacks them."""
    config, settings = root / "nbgrader_config.py", root / SETTINGS_FILE
    if not settings.exists():
        if config.exists():
            raise CourseError(f"{root} is already another nbgrader course. Choose a new folder.")
        root.mkdir(0o700, parents=True, exist_ok=True)  # Students may share this machine.
        seed = {"format": FORMAT, "secret_seed": secrets.token_hex(16)}
        atomic_write(settings, json.dumps(seed), private=True)
    folder = ClassFolder.open(root)
    if not config.exists():
        course_id = re.sub(r"[^A-Za-z0-9_-]+", "_", folder.root.name)
        template = templates("knncourse.classroom").get_template("nbgrader_config.py.jinja")
        atomic_write(config, template.render(course_id=course_id) + "\n")
    return folder


def make_course(root: Path, lessons: Sequence[Lesson]) -> ClassFolder:
    folder = set_up(root)
    for lesson in lessons:
        release(folder, lesson)
    return folder
