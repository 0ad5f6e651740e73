"""The two things in a submission that are graded: modules, and a notebook."""

from dataclasses import dataclass, field, replace
from hashlib import sha256

from knncourse import cells
from knncourse.classroom.archives import Refused
from knncourse.classroom.stubs import is_untouched
from knncourse.judge.model import Lesson
from knncourse.student.manifest import Manifest


@dataclass(frozen=True)
class Work:
    modules: dict[str, bytes] = field(default_factory=dict)
    """By path within a workspace, such as `knnlib/scan.py`."""
    notebook: bytes | None = None
    manifest: Manifest | None = None
    notes: tuple[str, ...] = ()
    """Choices that were made in picking it out, for a person to review."""

    @property
    def digest(self) -> str:
        return sha256(repr((sorted(self.modules.items()), self.notebook)).encode()).hexdigest()

    def has_code(self, lesson: Lesson) -> bool:
        return lesson.file in self.modules and not is_untouched(self.modules[lesson.file], lesson)

    @property
    def has_answers(self) -> bool:
        return bool(answers_in(cells.parse(self.notebook or b"")))

    def completed_by(self, earlier: "Work", lesson: Lesson) -> "Work":
        """A student who hands in only a corrected half has not withdrawn the other."""
        lacks_code = earlier.has_code(lesson) and not self.has_code(lesson)
        lacks_answers = earlier.has_answers and not self.has_answers
        if (lacks_code or lacks_answers) and not (self.has_code(lesson) or self.has_answers):
            raise Refused("it holds no code and no answers, so an earlier attempt stands")
        work = self
        if lacks_code or (earlier.modules and not self.modules):
            note = "The code is from an earlier attempt: the latest had none."
            work = replace(work, modules=earlier.modules, notes=(*work.notes, note))
        if lacks_answers or (not self.notebook and cells.parse(earlier.notebook or b"")):
            note = "The notebook is from an earlier attempt: the latest had no answers."
            work = replace(work, notebook=earlier.notebook, notes=(*work.notes, note))
        return work


def answers_in(notebook: list[cells.Cell]) -> tuple[str, ...]:
    questions = (cell for _, cell in cells.graded_cells(notebook) if cells.is_question(cell))
    return tuple(cell["source"] for cell in questions if not cells.is_unanswered(cell))
