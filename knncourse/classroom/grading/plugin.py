"""Makes `nbgrader autograde` grade as `knncourse class grade` does."""

import json
import os
from pathlib import Path
from typing import Any

import nbformat
from nbconvert.exporters import NotebookExporter
from nbgrader.api import Gradebook
from nbgrader.converters import NbGraderException
from nbgrader.preprocessors import AssignLatePenalties, NbGraderPreprocessor
from traitlets import Bool
from traitlets.config import Config

from knncourse import reference
from knncourse.classroom.archives import Refused
from knncourse.classroom.contents import read_work
from knncourse.classroom.folder import ClassFolder
from knncourse.classroom.grading.assessor import assess
from knncourse.classroom.grading.marks import record
from knncourse.classroom.grading.notebook import rebuild, stage
from knncourse.classroom.grading.sandbox import require_confinement
from knncourse.classroom.grading.submission import Assessment, Submission
from knncourse.course import built_in
from knncourse.errors import CourseError
from knncourse.judge.judge import SEED_VARIABLE

NBGRADERS_FILES = ("timestamp.txt", "submission_secret.txt")


def configure(c: Config, root: Path) -> None:
    c.CourseDirectory.root = str(root.resolve())
    c.Autograde.exporter_class = RebuildingExporter
    c.Autograde.autograde_preprocessors = [RunChecks, AssignLatePenalties]
    # Without this, nbgrader replaces each student's modules with the stubs.
    c.Autograde.exclude_overwriting = {
        lesson.name: [str(Path(file)) for file in reference.library_files()]
        for lesson in built_in().lessons
    }
    c.Execute.timeout = 300


class RebuildingExporter(NotebookExporter):
    """Reads the rebuilt notebook in place of the one that was handed in."""

    def from_filename(self, filename: str, resources: Any = None, **options: Any) -> Any:
        submission = _submission(self.config, resources)
        if Path(filename).resolve().parent != submission.submitted.resolve():
            return super().from_filename(filename, resources, **options)
        os.environ[SEED_VARIABLE] = submission.folder.seed
        try:
            work = read_work(submission.submitted, submission.lesson)
        except Refused as refusal:
            raise NbGraderException(f"Not graded: {refusal}.") from None
        # nbgrader has copied every submitted file here, links followed, and would pass them on.
        for file in submission.autograded.rglob("*"):
            is_nbgraders = (
                file.name in NBGRADERS_FILES and not (submission.submitted / file.name).is_symlink()
            )
            if file.is_file() and not is_nbgraders:
                file.unlink()
        stage(work, submission.lesson, submission.autograded)
        notebook = rebuild(submission.folder.master(submission.lesson), work).notebook
        return self.from_notebook_node(_as_node(notebook), resources, **options)


class RunChecks(NbGraderPreprocessor):
    """Stands in for `Execute` and `SaveAutoGrades`."""

    sandbox = Bool(True, help="Whether to confine student code.").tag(config=True)

    def preprocess(self, nb: Any, resources: Any) -> tuple[Any, Any]:
        submission = _submission(self.config, resources)
        try:
            if self.sandbox:
                require_confinement(submission.folder, "--RunChecks.sandbox=False")
        except CourseError as error:
            raise NbGraderException(str(error)) from None
        assessment, notebook = assess(submission, self.sandbox)
        with Gradebook(resources["nbgrader"]["db_url"]) as gradebook:
            # nbgrader has deleted the earlier record, so any manual mark may be out of date.
            record(gradebook, submission, assessment, before=Assessment())
        if assessment.error:
            raise NbGraderException(f"Not graded: {assessment.error}.")
        assessment.save(submission.autograded)
        return _as_node(notebook), resources


def _submission(config: Config, resources: Any) -> Submission:
    names = resources["nbgrader"]
    return Submission(
        ClassFolder.open(Path(config.CourseDirectory.root)), names["assignment"], names["student"]
    )


def _as_node(notebook: dict[str, Any]) -> nbformat.NotebookNode:
    return nbformat.reads(json.dumps(notebook), as_version=4)
