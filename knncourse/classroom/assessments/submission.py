"""One student's submission of one assignment, and whether its assessment still holds."""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from pathlib import Path

from knncourse import cells
from knncourse.classroom.archives import Refused
from knncourse.classroom.assessments import fingerprints
from knncourse.classroom.assessments.answers import recover_answers
from knncourse.classroom.assessments.record import Answer, Assessment, Check, Flag, digest
from knncourse.classroom.contents import read_work
from knncourse.classroom.folder import ClassFolder
from knncourse.classroom.work import Work
from knncourse.judge.model import Lesson
from knncourse.source import text_of
from knncourse.storage import read_json
from knncourse.student.assignment import ASSIGNMENT_FILE

FIRST_RECORD = "assessment.json"
"""Where 0.1.0 kept its record: in `autograded/`, which nbgrader deletes and copies to students."""

_parse_master = lru_cache(16)(cells.parse)


@dataclass(frozen=True)
class Submission:
    """It reads the work once, so make a new one when the files change."""

    folder: ClassFolder
    assignment: str
    student: str

    @cached_property
    def lesson(self) -> Lesson:
        return self.folder.course.lesson(self.assignment)

    @property
    def submitted(self) -> Path:
        return self.folder.submitted(self.student, self.lesson)

    @property
    def autograded(self) -> Path:
        return self.folder.autograded(self.student, self.lesson)

    @property
    def notebook(self) -> Path:
        """The one that formgrader shows. Anyone may have edited it, so nothing reads it."""
        return self.autograded / f"{self.assignment}.ipynb"

    @property
    def page(self) -> Path:
        return self.folder.feedback(self.student, self.lesson) / f"{self.assignment}.html"

    @property
    def record(self) -> Path:
        return self.folder.root / "assessments" / self.student / f"{self.assignment}.json"

    @cached_property
    def master(self) -> list[cells.Cell]:
        """The released cells. All submissions share them, so they must not be changed."""
        return _parse_master(self.folder.master(self.lesson).read_bytes())

    @cached_property
    def work(self) -> Work:
        """Raises `Refused`."""
        return read_work(self.submitted, self.lesson)

    @cached_property
    def answers(self) -> dict[str, Answer | None]:
        earlier = read_json(self.folder.release(self.lesson) / ASSIGNMENT_FILE).get("earlier", ())
        return recover_answers(self.master, cells.parse(self.work.notebook or b""), set(earlier))

    @property
    def module(self) -> str:
        return text_of(self.work.modules.get(self.lesson.file, b""))

    @property
    def fingerprint(self) -> str:
        notebook = self.work.notebook if cells.parse(self.work.notebook or b"") else None
        return digest(self.folder.seed, replace(self.work, notebook=notebook).digest)

    @property
    def files(self) -> str:
        return fingerprints.files(self.submitted, self.folder.seed)

    @cached_property
    def terms(self) -> dict[str, str]:
        return fingerprints.terms(self.folder, self.lesson, self.master)

    def assessment(self) -> Assessment | None:
        """The last one that was stored, which may be out of date."""
        return Assessment.load(self.record) or self._migrated()

    def secure_first_record(self) -> None:
        """One by 0.1.0 is lost with `autograded/`, and cannot be verified after a new release."""
        if not self.record.exists() and (assessment := self._migrated()):
            assessment.save(self.record)

    def is_the_work_of(self, assessment: Assessment) -> bool:
        try:
            return assessment.files == self.files or assessment.fingerprint == self.fingerprint
        except (Refused, OSError):
            return False

    def has_the_grader_of(self, assessment: Assessment) -> bool:
        course = self.folder.course
        return assessment.grader == fingerprints.grader(course, self.lesson, assessment.module)

    def is_current(self, assessment: Assessment) -> bool:
        """Whether assessing it again would give the same marks."""
        return (
            self.has_the_grader_of(assessment)
            and assessment.terms == self.terms
            and self.is_the_work_of(assessment)
        )

    def _migrated(self) -> Assessment | None:
        """A record of 0.1.0 holds no diagnosis and no answer, but says which work it was of."""
        old = read_json(self.autograded / FIRST_RECORD)
        try:
            assessment = Assessment(
                files=self.files if old["error"] else "",  # It did not say which work had failed.
                error=old["error"],
                scores=old["scores"],
                digests=old["digests"],
                checks={name: Check([mistake]) for name, mistake in old["mistakes"].items()},
                flags=[Flag(text) for text in old["flags"]],
            )
            graded = old["fingerprint"]
        except KeyError:
            return None
        try:
            assessment.module, assessment.answers = self.module, self.answers
        except (Refused, OSError):
            return assessment
        master = self.folder.master(self.lesson).read_bytes()
        if graded == digest("0.1.0", self.folder.seed, master, self.work.digest):
            assessment.fingerprint, assessment.terms = self.fingerprint, self.terms
            assessment.digests |= {name: a.digest for name, a in self.answers.items() if a}
        return assessment
