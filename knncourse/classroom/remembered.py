"""What `collect` keeps about an assignment, so that `export` and `return` need not be told."""

import json
from pathlib import Path

from knncourse.classroom.folder import ClassFolder
from knncourse.classroom.lms import read_class_list
from knncourse.classroom.lms.system import ClassList, Upload
from knncourse.judge import Lesson
from knncourse.storage import atomic_write, read_json


def tables(folder: ClassFolder, lesson: Lesson) -> list[ClassList]:
    """The latest of each kind that was given as `--roster`."""
    return [read_class_list(file) for file in sorted(folder.lms(lesson).glob("table-*"))]


def keep_table(folder: ClassFolder, lesson: Lesson, given: ClassList) -> None:
    source = given.table.file
    copy = folder.lms(lesson) / f"table-{given.system}{source.suffix.lower() or '.csv'}"
    atomic_write(copy, source.read_bytes())
    for other in set(copy.parent.glob(f"{copy.stem}.*")) - {copy}:
        other.unlink()


def by_group(folder: ClassFolder, lesson: Lesson, choice: bool | None) -> bool:
    """Whether each upload stands for its sender's group: the choice, or else the last one made."""
    file = folder.lms(lesson) / "options.json"
    if choice is None:
        return bool(read_json(file).get("by_group"))
    atomic_write(file, json.dumps({"by_group": choice}))
    return choice


def replies(folder: ClassFolder, lesson: Lesson) -> dict[str, str]:
    """By student, the name that their feedback must bear."""
    return {id_: latest["name"] for id_, latest in read_json(_replies_file(folder, lesson)).items()}


def keep_replies(folder: ClassFolder, lesson: Lesson, uploads: dict[str, Upload]) -> None:
    """Feedback answers a student's latest upload, whichever one was graded."""
    kept = read_json(file := _replies_file(folder, lesson))
    newer = {
        student: {"upload": upload.number, "name": upload.reply_to}
        for student, upload in uploads.items()
        if upload.reply_to and upload.number >= kept.get(student, {}).get("upload", 0)
    }
    if kept | newer != kept:
        atomic_write(file, json.dumps(kept | newer, indent=1))


def _replies_file(folder: ClassFolder, lesson: Lesson) -> Path:
    return folder.lms(lesson) / "replies.json"
