"""What `class grade` does and says."""

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from knncourse.classroom.assessments.submission import Submission
from knncourse.classroom.folder import ClassFolder
from knncourse.classroom.grading import run as grading
from knncourse.classroom.grading import sandbox
from knncourse.classroom.words import printable
from knncourse.errors import CourseError
from knncourse.judge.model import Lesson


def grade(
    folder: ClassFolder,
    lessons: list[Lesson],
    confined: bool,
    force: bool = False,
    jobs: int | None = None,
) -> bool:
    failed, corrected = [], []
    with folder.locked("class grade"):
        submissions = [
            Submission(folder, lesson.name, student)
            for lesson in lessons
            for student in folder.students_who_submitted(lesson)
        ]
        if not submissions:
            raise CourseError("There is nothing to grade in submitted/. Collect some work first.")
        if confined:
            sandbox.require_confinement(folder, "--no-sandbox")
        columns = (*Progress.get_default_columns(), MofNCompleteColumn())
        with Progress(*columns, console=Console(stderr=True), refresh_per_second=2) as progress:
            graded = grading.grade(folder, submissions, confined, force, jobs)
            for each in progress.track(graded, len(submissions), description="Grading"):
                whose = f"{each.submission.student}, {each.submission.assignment}"
                if each.now.error:
                    failed.append(f"Not graded: {whose}: {each.now.error}.")
                if each.corrections:
                    corrected.append(
                        f"Changed by newer checks: {whose}: {', '.join(each.corrections)}."
                    )
    print(
        f"Graded {len(submissions) - len(failed)} of {len(submissions)}. Feedback is in feedback/."
    )
    for line in sorted(corrected + failed):
        print(printable(line))
    print("Mark written answers with `knncourse class mark`. `class report` says who needs a look.")
    return not failed
