"""Lays out a student's modules as a workspace, for as long as they are being judged."""

import json
from pathlib import Path

from knncourse.classroom.assessments.submission import Submission
from knncourse.classroom.likeness import stub
from knncourse.student.workspace import ASSIGNMENT_FILE


def stage(submission: Submission, folder: Path) -> Path:
    """Fill an empty folder, with stubs for any modules not handed in. Returns its `knnlib`."""
    given = {file: stub(file) for file in submission.folder.course.library}
    marker = {ASSIGNMENT_FILE: json.dumps({"assignment": submission.assignment}).encode()}
    for file, content in (given | submission.work.modules | marker).items():
        (folder / file).parent.mkdir(parents=True, exist_ok=True)
        (folder / file).write_bytes(content)
    return folder / "knnlib"
