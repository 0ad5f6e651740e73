"""The written answers that a person has to mark, as they were when they were graded."""

from collections.abc import Collection
from dataclasses import dataclass, replace

from nbgrader.api import Comment, Grade, Gradebook

from knncourse.classroom.assessments.record import Answer
from knncourse.classroom.assessments.submission import Submission
from knncourse.classroom.folder import ClassFolder
from knncourse.classroom.gradebook import everyone, graded_notebooks, open_gradebook
from knncourse.classroom.marking.marks import Mark, pseudonym
from knncourse.classroom.origin import Origin
from knncourse.classroom.rubrics.questions import Question, read_questions
from knncourse.classroom.rubrics.ticks import read_ticks
from knncourse.classroom.students import Student
from knncourse.errors import CourseError
from knncourse.judge import Lesson


@dataclass(frozen=True)
class Script:
    """One answer to one question, from a student or from a group."""

    question: Question
    students: dict[str, Student]
    """By pseudonym."""
    answer: Answer | None
    """None if it could not be found in the submission."""
    digest: str
    mark: Mark
    is_outdated: bool
    """Whether the mark was given to an earlier answer."""

    @property
    def is_marked(self) -> bool:
        return self.mark.share is not None and not self.is_outdated


def read_scripts(folder: ClassFolder, lesson: Lesson) -> tuple[list[Script], list[str]]:
    """Question by question, in an order that hides who wrote them; and who is not yet graded."""
    questions = [each for each in read_questions(folder, lesson).values() if each.points]
    if not questions:
        raise CourseError(f"{lesson.name} has no written question that is worth any points.")
    ids = {pseudonym(folder, lesson, id_): id_ for id_ in folder.students_who_submitted(lesson)}
    assessments = {id_: Submission(folder, lesson.name, id_).assessment() for id_ in ids.values()}
    scripts: dict[object, Script] = {}
    not_graded = set()
    with open_gradebook(folder) as gradebook:
        students = everyone(folder, gradebook, lesson)
        rows = gradebook_rows(gradebook, lesson)
        for question in questions:
            for alias, id_ in sorted(ids.items()):
                assessment, row = assessments[id_], rows.get((id_, question.name))
                if not assessment or question.name not in assessment.answers or not row:
                    not_graded.add(id_)
                    continue
                answer, (grade, comment) = assessment.answers[question.name], row
                if answer and not answer.text and grade.manual_score is None:
                    continue  # A blank has its 0 already.
                ticks = read_ticks(folder, lesson, id_, grade)
                mark = replace(Mark.in_gradebook(grade, comment), ticks=ticks)
                is_outdated = mark.share is not None and grade.needs_manual_grade
                digest = assessment.digests[question.name]
                origin = Origin.load(folder.submitted(id_, lesson))
                authors = frozenset(origin.members if origin and origin.members else [id_])
                key = (question.name, authors, digest, mark.share, mark.comment, is_outdated)
                scripts.setdefault(key, Script(question, {}, answer, digest, mark, is_outdated))
                scripts[key].students[alias] = students[id_]
    return list(scripts.values()), sorted(not_graded)


def gradebook_rows(
    gradebook: Gradebook, lesson: Lesson, students: Collection[str] | None = None
) -> dict[tuple[str, str], tuple[Grade, Comment]]:
    """By student and question."""
    return {
        (student, grade.name): (grade, comment)
        for student, notebook in graded_notebooks(gradebook, lesson, students).items()
        for grade in notebook.grades
        for comment in notebook.comments
        if comment.name == grade.name
    }
