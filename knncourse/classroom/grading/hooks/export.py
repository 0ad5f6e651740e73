"""`nbgrader export`: its own columns, but an empty cell where it would write 0 for no grade."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from nbgrader.api import Assignment, Gradebook
from nbgrader.plugins import CsvExportPlugin

from knncourse.classroom.grade_sheet import read_sheet
from knncourse.classroom.grading.hooks.lookup import find_lesson
from knncourse.storage import atomic_write
from knncourse.tables import as_csv

_HEADER = (
    *("assignment", "duedate", "timestamp", "student_id", "last_name", "first_name", "email"),
    *("raw_score", "late_submission_penalty", "score", "max_score"),
)

Grade = tuple[float, float, float]
"""The score, the penalty, and what is left."""


class ExportGrades(CsvExportPlugin):
    def export(self, gradebook: Gradebook) -> None:
        file = Path(self.to or "grades.csv")
        self.log.info("Exporting grades to %s", file)
        # Programs read this file, and nbgrader's own has no byte order mark.
        atomic_write(
            file, as_csv([list(_HEADER), *self._rows(gradebook)]).removeprefix(b"\xef\xbb\xbf")
        )

    def _rows(self, gradebook: Gradebook) -> Iterator[list[Any]]:
        students = [each for each in gradebook.students if _is_chosen(each.id, self.student)]
        for assignment in gradebook.assignments:
            if not _is_chosen(assignment.name, self.assignment):
                continue
            grades = self._grades(gradebook, assignment)
            times = {entry.student_id: entry.timestamp for entry in assignment.submissions}
            for each in students:
                when = [assignment.duedate, times.get(each.id)]
                who = [each.id, each.last_name, each.first_name, each.email]
                grade = grades.get(each.id, (None, None, None))
                yield [assignment.name, *when, *who, *grade, assignment.max_score]

    def _grades(self, gradebook: Gradebook, assignment: Assignment) -> dict[str, Grade]:
        if found := find_lesson(self.parent.coursedir.root, assignment.name):
            return {
                each.student.id: (each.score, each.penalty, total)
                for each in read_sheet(found[0], gradebook, found[1]).standings
                if (total := each.total()) is not None
            }
        return {
            each.student_id: (each.score, lost, max(0.0, each.score - lost))
            for each in assignment.submissions
            for lost in [each.late_submission_penalty]
            if all(
                grade.auto_score is not None or grade.manual_score is not None
                for notebook in each.notebooks
                for grade in notebook.grades
            )
        }


def _is_chosen(name: str, chosen: list[Any]) -> bool:
    return not chosen or name in map(str, chosen)
