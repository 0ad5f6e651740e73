"""Releases a lesson: the one step that makes `release/` and the zip agree with all edits."""

import io
import json
import re
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from importlib.util import decode_source
from pathlib import Path
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile, ZipInfo

from traitlets.config import Config

from knncourse import cells
from knncourse.build.notebooks import as_text, finished_notebook, with_stored_cover
from knncourse.classroom.assessments.submission import Submission
from knncourse.classroom.folder import ClassFolder
from knncourse.classroom.gradebook import configuration
from knncourse.classroom.pages.refresh import refresh
from knncourse.classroom.release import modules, notebook
from knncourse.classroom.release.extra_files import extra_files
from knncourse.classroom.release.grade_cells import save_cells
from knncourse.classroom.release.own_work import Addition, own_work
from knncourse.course import built_in, stub_of, with_own_exercises
from knncourse.errors import CourseError
from knncourse.judge import Course, Lesson
from knncourse.merge import notebooks
from knncourse.merge.files import Plan, plan_merge, record_of
from knncourse.merge.records import digest, first_release, read_records, write_records
from knncourse.storage import atomic_write
from knncourse.student.assignment import ASSIGNMENT_FILE, Assignment, parse_assignment


@dataclass(frozen=True)
class Release:
    zip: Path
    is_new: bool
    """Whether students who have an earlier zip need this one."""
    points: dict[str, float]
    notes: list[str]


def release(
    folder: ClassFolder, lesson: Lesson, renewed: Collection[str] = (), config: Config | None = None
) -> Release:
    """Nothing is written unless all of it can be released. A run that is killed can be repeated.

    `renewed` names own work whose file overrules any edits to its cells in `source/`.
    """
    with folder.locked("class release"):
        additions = own_work(folder, lesson)
        public = [each.public for each in additions if each.public]
        course = with_own_exercises({lesson.name: [each.exercise for each in public]})
        lesson, source = course.lesson(lesson.name), folder.source(lesson)
        name = f"{lesson.name}.ipynb"

        plan = _plan_the_source(folder, course, lesson, additions, renewed)
        edited = {
            file: plan.files.get(file) or (source / file).read_bytes() for file in plan.records
        }
        blank = notebook.for_students(folder, lesson, edited[name], config or configuration(folder))
        files = {name: as_text(blank).encode()}
        notes = [*plan.changes, *plan.notes] if (source / name).exists() else []
        notes += [note for each in additions for note in each.notes]
        files |= _modules(course, lesson, edited, cells.parse(files[name]), notes)
        extra, held = extra_files(source, lesson, files, _model_answers(edited[name]))
        files |= extra
        notes += _on_extra_files(lesson, list(extra), [x for x in held if x != ASSIGNMENT_FILE])

        assignment = Assignment(
            name=lesson.name,
            points={name: float(worth) for name, worth in cells.points(blank.cells).items()},
            given={file: record_of(file, content) for file, content in files.items()},
            edited={
                file: decode_source(files[file])
                for file in course.library
                if digest(files[file]) != digest(stub_of(course, file))
            },
            exercises=public,
        )
        assignment = _following_the_last(folder, lesson, assignment)
        files[ASSIGNMENT_FILE] = assignment.as_text().encode()

        was_released = (folder.release(lesson) / name).exists()
        students = folder.students_who_submitted(lesson) if was_released else []
        for student in students:
            Submission(folder, lesson.name, student).secure_first_record()
        save_cells(folder, lesson, blank)
        plan.carry_out(source)
        write_records(_records(folder, lesson), plan.records)
        _write_if_changed(source / ASSIGNMENT_FILE, files[ASSIGNMENT_FILE])
        _make_hold_only(folder.release(lesson), files)
        archive = folder.root / "zips" / f"{lesson.name}.zip"
        is_new = _write_zip(archive, lesson, files)
        if students:
            # A faulty roster must not undo a release, and the next `class grade` names the fault.
            with suppress(CourseError):
                refresh(folder, lesson)
        return Release(archive, is_new, assignment.points, notes)


def _plan_the_source(
    folder: ClassFolder,
    course: Course,
    lesson: Lesson,
    additions: list[Addition],
    renewed: Collection[str],
) -> Plan:
    """Bring the course's newer text, and the instructor's own work, into `source/`."""
    name, source = f"{lesson.name}.ipynb", folder.source(lesson)
    if (source / name).is_file() and not cells.parse((source / name).read_bytes()):
        raise CourseError(f"source/{lesson.name}/{name} is damaged. Restore it, or delete it.")
    built = built_in().lesson(lesson.name)
    finished = with_stored_cover(built, finished_notebook(built))
    recaps = [n for n, cell in enumerate(finished.cells) if re.match("#+ Recap", cell.source)]
    place = recaps[-1] if recaps else len(finished.cells)
    finished.cells[place:place] = [cell for each in additions for cell in each.cells]
    new = {file: stub_of(course, file).encode() for file in course.library}
    given = first_release() | {name: first_release().get(f"source/{name}", {})}
    keys = notebooks.by_key(c for each in additions if each.name in renewed for c in each.cells)
    return plan_merge(
        source,
        new | {name: as_text(finished).encode()},
        given | read_records(_records(folder, lesson)),
        edits_win=True,
        renewed=keys,
    )


def _modules(
    course: Course,
    lesson: Lesson,
    edited: dict[str, bytes],
    released: list[cells.Cell],
    notes: list[str],
) -> dict[str, bytes]:
    code = "\n".join(cell["source"] for cell in released if cell["cell_type"] == "code")
    imports = re.findall(r"^from knnlib\S* import (\([^)]*|.*)", code, re.M)
    imported = set(re.findall(r"\w+", " ".join(imports)))
    files = {}
    for file in course.library:
        where, files[file] = f"source/{lesson.name}/{file}", edited[file]
        try:
            record_of(file, edited[file])
        except (SyntaxError, ValueError) as error:
            raise CourseError(
                f"Python cannot read {where}: {error}. Mend it, or delete it to get the course's."
            ) from None
        if any(each.file == file for each in course.lessons):
            stub, theirs = stub_of(course, file), decode_source(edited[file])
            text, left_out = modules.for_students(stub, theirs, imported)
            files[file] = text.encode()
            if left_out:
                notes.append(f"Students do not get your code in {where}: {', '.join(left_out)}.")
    return files


def _model_answers(source: bytes) -> list[str]:
    graded = cells.graded_cells(cells.parse(source))
    return [cell["source"] for _, cell in graded if cells.is_question(cell)]


def _on_extra_files(lesson: Lesson, extra: list[str], held: list[str]) -> list[str]:
    notes = [f"Students also get {', '.join(extra)}."] * bool(extra)
    if held:
        notes.append(
            f"Held back: {', '.join(held)}. To hand out a file that gives nothing away, name it in "
            f"the notebook or put it in source/{lesson.name}/data/."
        )
    return notes


def _following_the_last(folder: ClassFolder, lesson: Lesson, new: Assignment) -> Assignment:
    """Add which cells students may have from earlier releases, and the time if anything is new."""
    name, last = f"{lesson.name}.ipynb", Assignment(lesson.name)
    earlier: set[str] = set()
    for place in (folder.release(lesson), folder.source(lesson)):
        with suppress(OSError, CourseError):
            last = parse_assignment((place / ASSIGNMENT_FILE).read_bytes())
            earlier |= {*last.earlier, *notebooks.digests_in(last.given.get(name, {}))}
    with suppress(OSError):
        master = (folder.release(lesson) / name).read_bytes()
        earlier |= notebooks.digests_in(notebooks.record_of(master))
    new = replace(new, earlier=sorted(earlier - notebooks.digests_in(new.given[name])))
    if json.loads(replace(new, released=last.released).as_text()) == json.loads(last.as_text()):
        return last
    return replace(new, released=datetime.now(UTC).isoformat(timespec="microseconds"))


def _records(folder: ClassFolder, lesson: Lesson) -> Path:
    return folder.root / "given" / f"{lesson.name}.json"


def _write_if_changed(file: Path, content: bytes) -> None:
    if not file.is_file() or file.read_bytes() != content:
        atomic_write(file, content)


def _make_hold_only(folder: Path, files: dict[str, bytes]) -> None:
    for path in sorted(folder.rglob("*"), reverse=True):
        if path.is_dir() and not path.is_symlink():
            if not any(path.iterdir()):
                path.rmdir()
        elif path.relative_to(folder).as_posix() not in files:
            path.unlink()
    for file, content in files.items():
        _write_if_changed(folder / file, content)


def _write_zip(file: Path, lesson: Lesson, files: dict[str, bytes]) -> bool:
    """Returns False if it was up to date."""
    members = {f"{lesson.name}/{name}": content for name, content in sorted(files.items())}
    with suppress(OSError, BadZipFile), ZipFile(file) as old:
        if {name: old.read(name) for name in old.namelist()} == members:
            return False
    packed = io.BytesIO()
    with ZipFile(packed, "w") as archive:
        for name, content in members.items():
            member = ZipInfo(name, datetime.now().timetuple()[:6])
            member.external_attr = 0o100644 << 16
            archive.writestr(member, content, ZIP_DEFLATED)
    atomic_write(file, packed.getvalue())
    return True
