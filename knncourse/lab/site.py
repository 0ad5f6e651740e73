"""A workspace as one Jupyter server sees it."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import Self

from knncourse.judge import Lesson
from knncourse.student.assignment import ASSIGNMENT_FILE
from knncourse.student.carry_over import neighbours
from knncourse.student.exchange import uses_exchange
from knncourse.student.progress import is_a_students
from knncourse.student.workspace import Workspace


@dataclass(frozen=True)
class Site:
    top: Path
    """The server's own folder. On a hub, that is the student's home."""
    folder: PurePosixPath
    """The way from there to the workspace, which may lead through a link."""

    @classmethod
    def at(cls, top: Path, folder: PurePosixPath) -> Self | None:
        """None for a project that merely uses `knnlib`, and for an instructor's copies."""
        site = cls(top, folder)
        root = site.workspace.root
        has_lessons = (root / ASSIGNMENT_FILE).exists() or any(
            root.glob("notebooks/[0-9][0-9]_*.ipynb")
        )
        return site if has_lessons and is_a_students(site.workspace) else None

    @cached_property
    def workspace(self) -> Workspace:
        return Workspace((self.top / self.folder).resolve())

    @property
    def uses_exchange(self) -> bool:
        return uses_exchange(self.top)

    def path_of(self, file: Path) -> str:
        """What the browser calls a file of the workspace."""
        return "/".join((self.folder / file.relative_to(self.workspace.root).as_posix()).parts)

    def after(self, lesson: Lesson) -> tuple["Site", Lesson] | None:
        """The next lesson in this workspace, or else in an assignment that lies beside it."""
        top = self.top.resolve()
        beside = neighbours(self.workspace) if self.workspace.assignment else []
        folders = [each.relative_to(top).as_posix() for each in beside if each.is_relative_to(top)]
        sites = [self, *(Site(self.top, PurePosixPath(folder)) for folder in folders)]
        lessons = [(site, each) for site in sites for each in site.workspace.lessons]
        later = [(site, each) for site, each in lessons if each.name > lesson.name]
        return min(later, key=lambda pair: pair[1].name, default=None)
