"""The likenesses in a class's work, for the report."""

from knncourse import cells
from knncourse.classroom.assessments.submission import Submission
from knncourse.classroom.folder import ClassFolder
from knncourse.classroom.likeness.comparison import Likeness, Paper, Setting, compare
from knncourse.classroom.origin import Origin
from knncourse.classroom.rubrics.questions import read_questions
from knncourse.judge import Lesson
from knncourse.source import without_markers


def find_likenesses(folder: ClassFolder, lesson: Lesson) -> list[Likeness]:
    """Among the work that has been graded. `likeness.html` shows them."""
    questions = read_questions(folder, lesson)
    notebook = cells.parse(folder.master(lesson).read_bytes())
    stubs = (folder.release(lesson) / lesson.file).read_text(encoding="utf-8")
    setting = Setting.of(lesson, stubs, notebook, {name: q.text for name, q in questions.items()})
    published = Paper(
        (),
        without_markers(folder.course.library[lesson.file]),
        {name: question.model_answer for name, question in questions.items()},
    )
    papers: dict[tuple[str, ...], Paper] = {}
    for student in folder.students_who_submitted(lesson):
        submission = Submission(folder, lesson.name, student)
        origin = Origin.load(submission.submitted)
        authors = tuple(sorted(origin.members)) if origin and origin.members else (student,)
        if authors not in papers and (assessment := submission.assessment()):
            answers = {name: each.text for name, each in assessment.answers.items() if each}
            papers[authors] = Paper(authors, assessment.module, answers)
    return compare(setting, published, list(papers.values()))
