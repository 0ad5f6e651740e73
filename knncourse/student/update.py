"""Brings a corrected assignment, or a newer course, into a workspace."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from knncourse.errors import CourseError
from knncourse.merge.files import plan_merge
from knncourse.storage import atomic_write
from knncourse.student.assignment import ASSIGNMENT_FILE, Assignment, parse_assignment
from knncourse.student.handout import read_handout
from knncourse.student.workspace import Workspace


@dataclass(frozen=True)
class Update:
    changes: list[str]
    """Empty if the workspace was up to date."""
    notes: list[str]
    """What the student should look at."""
    files: list[Path]
    """Those that were written."""
    backup: Path | None


def update(workspace: Workspace, archive: Path | None = None, dry_run: bool = False) -> Update:
    """Without an archive, an assignment takes any newer one that lies in or beside it."""
    workspace.require_a_students_own()
    if archive := archive or workspace.newer_release():
        new = read_handout(archive)
        marker = new.pop(ASSIGNMENT_FILE)
        release = parse_assignment(marker)
        current = _replaced_by(release, workspace, archive)
        given = workspace.records(current)
        plan = plan_merge(workspace.root, new, given, earlier=release.earlier)
        plan.changes += _changed_checks(current, release)
    else:
        given = workspace.records(workspace.release)
        new = {file: workspace.given_text(file).encode() for file in workspace.given_files}
        if (lesson := workspace.assignment) and workspace.notebook(lesson).exists():
            del new[f"{lesson.name}.ipynb"]  # It is the instructor's, and not the course's.
        plan = plan_merge(workspace.root, new, given)
    backup = None
    if not dry_run:
        backup = plan.carry_out(workspace.root)
        workspace.remember(plan.records)
        if archive:
            atomic_write(workspace.root / ASSIGNMENT_FILE, marker)
    return Update(plan.changes, plan.notes, [workspace.root / file for file in plan.files], backup)


def _replaced_by(release: Assignment, workspace: Workspace, archive: Path) -> Assignment:
    """The assignment that is here now, if the release is a later version of it."""
    if not (workspace.root / ASSIGNMENT_FILE).exists():
        if not (workspace.root / f"{release.name}.ipynb").exists():
            raise CourseError(
                f"This folder is not an assignment. Unzip {archive.name} somewhere else, or run "
                "this in the folder that you first unzipped it to."
            )
        return Assignment(release.name)
    current = None
    with suppress(CourseError):  # A damaged marker is mended by this very update.
        current = workspace.release
    name = current.name if current else release.name
    if name != release.name or not (current or (workspace.root / f"{name}.ipynb").exists()):
        raise CourseError(
            f"{archive.name} is {release.name}, and this folder is another assignment."
        )
    if current and release.released < current.released:
        raise CourseError(f"{archive.name} is older than what you have, so nothing was changed.")
    return current or Assignment(release.name)


def _changed_checks(old: Assignment, new: Assignment) -> list[str]:
    before = {each.description.name: each for each in old.exercises}
    return [
        f"The check of `{each.description.name}` has changed. Run it again."
        for each in new.exercises
        if before.get(each.description.name, each) != each
    ]
