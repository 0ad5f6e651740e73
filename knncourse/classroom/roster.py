"""Who is in the class: `roster.csv`, joined to the gradebook and to an assignment's own tables."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, replace
from itertools import chain
from pathlib import Path

from knncourse.classroom import remembered
from knncourse.classroom.folder import ClassFolder
from knncourse.classroom.lms import read_class_list
from knncourse.classroom.lms.system import ClassList
from knncourse.classroom.students import Directory, Student, as_id, comparable, plain_name
from knncourse.errors import CourseError
from knncourse.judge import Lesson

ROSTER_FILE = "roster.csv"


def roster_file(folder: ClassFolder) -> Path | None:
    names = (ROSTER_FILE, "roster.xlsx")
    files = [folder.root / name for name in names if (folder.root / name).exists()]
    if len(files) > 1:
        raise CourseError(f"There is both a {' and a '.join(names)}. Keep one.")
    return files[0] if files else None


def class_for(
    folder: ClassFolder, lesson: Lesson, enrolled: list[Student], given: Sequence[ClassList] = ()
) -> list[Student]:
    """The roster, or else those who are enrolled, with what the assignment's own tables add.

    Those are the tables that are `given`, and any of other kinds that `collect` was given before.
    """
    students = enrolled
    if file := roster_file(folder):
        listed = _undated(read_class_list(file).students)
        students = _under_first_ids(listed, {student.id for student in enrolled})
    kinds = {table.system for table in given}
    kept = (each for each in remembered.tables(folder, lesson) if each.system not in kinds)
    for rows in [_undated(each.students) for each in kept] + [each.students for each in given]:
        students = _joined(rows, students, admit_others=not file)
    return students


def _undated(students: list[Student]) -> list[Student]:
    """Without what held only for the download that their table came with."""
    return [replace(student, time="", is_draft=False) for student in students]


def _joined(table: list[Student], roster: list[Student], admit_others: bool) -> list[Student]:
    """The class, with what a table says of each student, under the id that they already have."""
    known, rows = Directory(roster), Directory(table)
    students = {student.id: student for student in roster}
    for row in table:
        if same := known.same_as(row, rows):
            facts = {name: value for name, value in asdict(row).items() if value and name != "id"}
            facts["other_ids"] = (*same.ids, *row.other_ids)
            students[same.id] = replace(same, **facts)
        elif admit_others or (row.participant and not row.name):  # Moodle's blind marking.
            students[row.id] = row
    return list(students.values())


def _under_first_ids(roster: list[Student], enrolled: set[str]) -> list[Student]:
    """Work collected before there was a roster keeps its folder and its marks."""
    unlisted = {comparable(id_): id_ for id_ in enrolled - {student.id for student in roster}}

    def known_as(student: Student) -> set[str]:
        texts = (*student.ids, student.name, plain_name(student.name))
        labels = {comparable(as_id(text)) for text in texts} & unlisted.keys()
        return set() if student.id in enrolled else {unlisted[label] for label in labels}

    candidates = [list(known_as(student)) for student in roster]
    claims = Counter(chain(*candidates))
    return [
        replace(student, id=ids[0], roster_id=student.id)
        if len(ids) == 1 and claims[ids[0]] == 1
        else student
        for student, ids in zip(roster, candidates, strict=True)
    ]
