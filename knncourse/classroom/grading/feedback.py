"""The page that a student gets back: marks, comments, their code and each diagnosis."""

from markupsafe import Markup
from nbgrader.api import SubmittedNotebook

from knncourse import cells
from knncourse.classroom.grading.submission import Submission
from knncourse.feedback.html import templates
from knncourse.storage import atomic_write


def write_feedback(submission: Submission, notebook: SubmittedNotebook) -> None:
    grades = {grade.name: grade for grade in notebook.grades}
    comments = {comment.name: comment.comment for comment in notebook.comments}
    graded = cells.parse(submission.notebook.read_bytes())
    items = [
        {
            "name": name,
            "grade": grades[name],
            "is_marked": grades[name].auto_score is not None
            or grades[name].manual_score is not None,
            "comment": comments.get(name),
            "shown": _answer(cell) if cells.is_question(cell) else _outputs(cell),
        }
        for name, cell in cells.graded_cells(graded)
    ]
    page = (
        templates("knncourse.classroom")
        .get_template("feedback.html")
        .render(
            lesson=submission.lesson,
            student=submission.student,
            items=items,
            penalty=notebook.late_submission_penalty or 0,
            module=_outputs(next(cell for cell in graded if cell["cell_type"] == "code")),
        )
    )
    folder = submission.folder.feedback(submission.student, submission.lesson)
    atomic_write(folder / f"{submission.assignment}.html", page)


# The graded notebook is rebuilt by the course, which has already escaped the student's text.
def _answer(cell: cells.Cell) -> Markup:
    return Markup(cell["source"] if cell["source"].startswith("<pre") else "")


def _outputs(cell: cells.Cell) -> Markup:
    return Markup("".join("".join(output["data"]["text/html"]) for output in cell["outputs"]))
