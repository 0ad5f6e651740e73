"""Merges a folder's given files with their newer versions, and then saves them all."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from importlib.util import decode_source
from pathlib import Path

from knncourse import cells
from knncourse.merge import modules, notebooks
from knncourse.merge.records import WHOLE, Merged, Record, digest
from knncourse.storage import atomic_write, back_up


@dataclass
class Plan:
    """Nothing has been written yet."""

    files: dict[str, bytes] = field(default_factory=dict)
    """Those that change, by path within the folder."""
    records: dict[str, Record] = field(default_factory=dict)
    changes: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def carry_out(self, folder: Path) -> Path | None:
        """Returns the backup. If this is killed, merging again does what is left."""
        backup = back_up(folder, self.files)
        for file, content in self.files.items():
            atomic_write(folder / file, content)
        return backup


def record_of(file: str, content: bytes) -> Record:
    if _is_module(file):
        return modules.record_of(decode_source(content))
    return notebooks.record_of(content) if _is_notebook(file) else {WHOLE: digest(content)}


def plan_merge(
    folder: Path,
    new: Mapping[str, bytes],
    given: Mapping[str, Record],
    edits_win: bool = False,
    earlier: Collection[str] = (),
    renewed: Collection[str] = (),
) -> Plan:
    """The last three arguments are as for `notebooks.merge`."""
    plan, added, replaced = Plan(), [], []
    for file, content in new.items():
        record, before = record_of(file, content), given.get(file, {})
        mine = (folder / file).read_bytes() if (folder / file).is_file() else b""
        plan.records[file] = record
        if not mine.strip():
            added.append(file)
            plan.files[file] = content
            continue
        if _is_notebook(file) and not cells.parse(mine):
            merged = Merged(content, notes=["It could not be read. Yours is in the backup."])
        elif record == before and not renewed:
            continue
        elif _is_notebook(file):
            merged = notebooks.merge(mine, content, before, edits_win, earlier, renewed)
        elif _is_module(file):
            try:
                merged = modules.merge(mine, content, before, edits_win)
            except (SyntaxError, ValueError) as error:
                plan.records[file] = before
                merged = Merged(mine, notes=[_unreadable(file, error)])
        else:
            is_changed = digest(mine) not in (before.get(WHOLE), record[WHOLE])
            merged = Merged(content, notes=["Your version is in the backup."] * is_changed)
        plan.notes += [f"{file}: {note}" for note in merged.notes]
        if digest(merged.content) != digest(mine):
            plan.files[file] = merged.content
            if merged.changes:
                plan.changes.append(f"{file}: {'; '.join(merged.changes)}.")
            else:
                replaced.append(file)
    for verb, files in (("Added", added), ("Renewed what is given in", replaced)):
        plan.changes += [f"{verb} {', '.join(files)}."] * bool(files)
    return plan


def _unreadable(file: str, error: Exception) -> str:
    where = (
        f"line {error.lineno}" if isinstance(error, SyntaxError) and error.lineno else "its text"
    )
    return (
        f"Python cannot read {where}, so it was left as it is. Mend that, or run "
        f"`knncourse reset {file}`, and then run this again."
    )


def _is_module(file: str) -> bool:
    return file.startswith("knnlib/") and file.endswith(".py")


def _is_notebook(file: str) -> bool:
    return file.endswith(".ipynb")
