"""What the instructor's commands have in common."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument

if TYPE_CHECKING:
    from knncourse.classroom.folder import ClassFolder


NewFolder = Annotated[Path, Argument(metavar="DIR")]
Assignments = Annotated[
    str | None, Argument(help="By name or number; all with submissions if left out.")
]


def here() -> "ClassFolder":
    from knncourse.classroom.folder import SETTINGS_FILE, ClassFolder

    places = (Path.cwd(), *Path.cwd().parents)
    folder = ClassFolder.open(next((p for p in places if (p / SETTINGS_FILE).exists()), places[0]))
    if folder.incoming.exists():  # Work is half-way in, so let its collection end, or end it.
        with folder.locked("class collect"):
            pass
    return folder
