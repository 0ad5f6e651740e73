"""`class return`: packs the feedback for the system that the work came from."""

from collections import Counter, defaultdict
from pathlib import Path

from nbgrader.exchange import ExchangeError, ExchangeFactory

from knncourse.classroom.archives import as_zip
from knncourse.classroom.assessments.submission import Submission
from knncourse.classroom.folder import ClassFolder
from knncourse.classroom.grade_sheet import Sheet, read_sheets
from knncourse.classroom.gradebook import configuration, course_directory
from knncourse.classroom.lms import PLAIN, SYSTEMS
from knncourse.classroom.lms.system import System
from knncourse.classroom.origin import came_through_exchange
from knncourse.classroom.pages.refresh import refresh
from knncourse.classroom.recipients import Audience, audience
from knncourse.classroom.words import printable, tally
from knncourse.errors import CourseError
from knncourse.judge import Lesson
from knncourse.storage import atomic_write


def return_feedback(
    folder: ClassFolder,
    lesson: Lesson,
    output: Path | None = None,
    unmarked_as_zero: bool = False,
    worksheet: Path | None = None,
) -> bool:
    """Only those who have a grade get a page. Returns whether each can go the usual way."""
    with folder.locked("class return"):
        refresh(folder, lesson)
        (sheet,) = read_sheets(folder, [lesson])
        handed_in = set(folder.students_who_submitted(lesson))
        standings = [each for each in sheet.standings if each.student.id in handed_in]
        ready = {each.student.id for each in standings if each.total(unmarked_as_zero) is not None}
        held = Counter(str(each.status) for each in standings if each.student.id not in ready)
        if not ready:
            raise CourseError(
                f"No feedback on {lesson.name} is ready{tally(held)}. Grade and mark it first."
            )
        by_exchange = {
            each for each in ready if came_through_exchange(folder.submitted(each, lesson))
        }
        if by_exchange == ready and output:
            by_exchange = set()  # A file was asked for.
        is_whole = True
        if others := ready - by_exchange:
            is_whole = _pack(folder, sheet, others, output, worksheet)
        if by_exchange:
            _release(folder, lesson, handed_in - by_exchange)
            print(
                f"Released {len(by_exchange)} through the exchange, for `nbgrader fetch_feedback`."
            )
    if held:
        print(f"Held back{tally(held)}.")
    return is_whole


def _pack(
    folder: ClassFolder,
    sheet: Sheet,
    students: set[str],
    output: Path | None,
    worksheet: Path | None,
) -> bool:
    lesson = sheet.lesson
    system = _source(sheet, students)
    output = output or Path(f"feedback-{lesson.name}.zip")
    if system is not PLAIN and output.suffix.lower() != ".zip":
        raise CourseError(f"Feedback for {system.title} is one zip. Call it {output.stem}.zip.")
    if system is PLAIN and worksheet:
        raise CourseError("--worksheet applies only to work that came from an LMS.")
    files, by_hand = _addressed(
        folder, lesson, system, audience(folder, sheet, system, worksheet), students
    )
    if files:
        _write(output, files)
        count = len(students) - len(by_hand)
        print(f"Wrote {output}, for {count} of the class. {system.return_steps}")
    rest = output.parent / f"{output.stem}-by-hand.zip"
    rest.unlink(missing_ok=True)
    if by_hand:
        _write(rest, by_hand)
        names = ", ".join(name.removesuffix(".html") for name in by_hand)
        print(printable(f"Wrote {rest}, as {system.title} cannot be given the pages of: {names}."))
        print(f"Send those yourself. {system.matching_help}")
    return not by_hand


def _addressed(
    folder: ClassFolder, lesson: Lesson, system: System, people: Audience, students: set[str]
) -> tuple[dict[str, bytes], dict[str, bytes]]:
    """The files for the system, and the pages that it cannot be given."""
    parcels, totals = [], defaultdict(set)
    for standing, recipient in people.recipients:
        if recipient.student.id in students:
            page = Submission(folder, lesson.name, recipient.student.id).page.read_bytes()
            parcels.append(
                (recipient, page, own := system.feedback(recipient, people.listed, page))
            )
            for name in own:
                totals[name].add(standing.total(unmarked_as_zero=True))
    files: dict[str, bytes] = {}
    by_hand: dict[str, bytes] = {}
    for recipient, page, own in parcels:
        # One file may have to serve a whole group, which it can only if they have one grade.
        if own and all(len(totals[name]) == 1 for name in own):
            files |= {name: data for name, data in own.items() if name not in files}
        else:
            by_hand |= PLAIN.feedback(recipient, None, page)
    return files, by_hand


def _source(sheet: Sheet, students: set[str]) -> System:
    origins = (each.origin for each in sheet.standings if each.student.id in students)
    counts = Counter(origin.lms for origin in origins if origin and origin.lms != PLAIN.name)
    return SYSTEMS[counts.most_common(1)[0][0]] if counts else PLAIN


def _write(output: Path, files: dict[str, bytes]) -> None:
    if output.suffix.lower() == ".zip":
        atomic_write(output, as_zip(files))
    else:
        for name, content in files.items():
            atomic_write(output / name, content)


def _release(folder: ClassFolder, lesson: Lesson, withheld: set[str]) -> None:
    course = course_directory(folder)
    course.assignment_id, course.student_id_exclude = lesson.name, ",".join(withheld)
    try:
        ExchangeFactory(config=configuration(folder)).ReleaseFeedback(
            coursedir=course, config=configuration(folder)
        ).start()
    except ExchangeError as error:
        raise CourseError(f"The exchange refused the feedback: {error}") from None
