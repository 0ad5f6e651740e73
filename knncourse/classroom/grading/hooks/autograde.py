"""`nbgrader autograde`, which reads each notebook twice: to sanitise it, and then to grade it."""

import json
from pathlib import Path
from typing import Any

import nbformat
from nbconvert.exporters import NotebookExporter
from nbgrader.converters import Autograde, NbGraderException
from nbgrader.preprocessors import NbGraderPreprocessor
from nbgrader.utils import remove, rmtree, setenv
from traitlets import Bool
from traitlets.config import Config

from knncourse import cells
from knncourse.classroom.archives import Refused
from knncourse.classroom.assessments.submission import Submission
from knncourse.classroom.grade_sheet import read_sheet
from knncourse.classroom.gradebook import enrol, everyone, open_gradebook
from knncourse.classroom.grading.assessor import assess
from knncourse.classroom.grading.hooks.lookup import find_submission
from knncourse.classroom.grading.marks import record
from knncourse.classroom.grading.sandbox import require_confinement
from knncourse.classroom.pages.formgrader import answer_source, formgrader_notebook
from knncourse.classroom.pages.refresh import NBGRADERS_FILES, refresh
from knncourse.classroom.rubrics.questions import read_questions
from knncourse.course import CLASS_VARIABLE
from knncourse.errors import CourseError
from knncourse.judge.judge import SEED_VARIABLE
from knncourse.storage import atomic_write
from knncourse.student.assignment import ASSIGNMENT_FILE
from knncourse.student.graded import stage


class RebuildingExporter(NotebookExporter):
    """Reads the released notebook, with the student's answers, in place of the one handed in."""

    def from_filename(self, filename: str, resources: Any = None, **options: Any) -> Any:
        if not (submission := _submission(self.config, resources)):
            return super().from_filename(filename, resources, **options)
        try:
            if Path(filename).resolve().parent == submission.submitted.resolve():
                _clear(submission)
                return self.from_notebook_node(_rebuilt(submission), resources, **options)
            with submission.folder.locked("nbgrader autograde"):
                if any(isinstance(each, RunChecks) for each in self._preprocessors):
                    return super().from_filename(filename, resources, **options)
                return self._in_a_kernel(submission, resources)
        except (Refused, CourseError) as error:
            raise NbGraderException(f"Not graded: {error}") from None

    def _in_a_kernel(self, submission: Submission, resources: Any) -> Any:
        """The instructor has put nbgrader's `Execute` back, so the modules must be beside it."""
        folder = submission.folder
        submission.record.unlink(missing_ok=True)
        try:
            stage(folder.course, submission.work.modules, submission.autograded)
            marker = json.dumps({"assignment": submission.assignment})
            atomic_write(submission.autograded / ASSIGNMENT_FILE, marker)
            with setenv(**{SEED_VARIABLE: folder.seed, CLASS_VARIABLE: str(folder.root)}):
                return super().from_filename(str(submission.notebook), resources)
        finally:
            _clear(submission)


class RunChecks(NbGraderPreprocessor):
    """Stands in for all of nbgrader's own, from `Execute` to `AssignLatePenalties`."""

    sandbox = Bool(True, help="Whether to confine student code.").tag(config=True)

    def preprocess(self, nb: Any, resources: Any) -> tuple[Any, Any]:
        if not (submission := _submission(self.config, resources)):
            for stock in Autograde.autograde_preprocessors.default():
                nb, resources = stock(parent=self.parent)(nb, resources)
            return nb, resources
        folder, lesson, student = submission.folder, submission.lesson, submission.student
        if self.sandbox:
            require_confinement(folder, "--RunChecks.sandbox=False")
        assessment = assess(submission, self.sandbox)
        with open_gradebook(folder) as gradebook:
            enrol(gradebook, everyone(folder, gradebook, lesson)[student])
            record(gradebook, submission, assessment)
            (standing,) = read_sheet(folder, gradebook, lesson, [student]).standings
        refresh(folder, lesson, [student])
        if assessment.error:
            raise NbGraderException(f"Not graded: {assessment.error}.")
        remove(str(submission.notebook))  # It is read-only, and nbgrader is about to write it.
        notebook = formgrader_notebook(submission, read_questions(folder, lesson), standing)
        return nbformat.from_dict(notebook), resources


def _submission(config: Config, resources: Any) -> Submission | None:
    names = resources["nbgrader"]
    return find_submission(config.CourseDirectory.root, names["assignment"], names["student"])


def _clear(submission: Submission) -> None:
    """nbgrader copies all that was handed in, links followed, and all of `source/`."""
    for path in submission.autograded.iterdir():
        if path.is_dir():
            rmtree(str(path))
        elif path.name not in NBGRADERS_FILES or (submission.submitted / path.name).is_symlink():
            remove(str(path))


def _rebuilt(submission: Submission) -> nbformat.NotebookNode:
    released = submission.folder.master(submission.lesson).read_bytes()
    notebook = json.loads(released) | {"cells": cells.parse(released)}
    for name, cell in cells.graded_cells(notebook["cells"]):
        if cells.is_question(cell) and (
            (answer := submission.answers[name]) is None or answer.text
        ):
            cell["source"] = answer_source(answer)
    return nbformat.reads(json.dumps(notebook), as_version=4)
