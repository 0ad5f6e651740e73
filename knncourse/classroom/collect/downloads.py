"""Reads the file names in an LMS download: whose each file is, and from which attempt."""

import re
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import PurePosixPath

from knncourse.classroom.archives import Entry, Refused
from knncourse.errors import CourseError

_PATTERNS = (
    (
        "moodle",
        r"(?P<name>[^/]+)_(?P<key>\d+)_assignsubmission_(?:file|onlinetext)_?/?(?P<file>.+)",
    ),
    ("blackboard", r"(?P<key>[^/]+)_attempt_(?P<time>\d{4}(?:-\d\d){5})(?:_(?P<file>.+)|\.txt)"),
    ("canvas", r"(?P<late>LATE_)?(?P<key>anon_[A-Za-z0-9]+)_(?P<upload>\d+)_(?P<file>.+)"),
    ("canvas", r"(?P<name>[^/]*?)_(?P<late>LATE_)?(?P<key>\d+)_(?P<upload>\d+)_(?P<file>.+)"),
)
_STUDENTS_OWN = re.compile(r"knnlib|notebooks|\d\d_.*|.*\.(py|ipynb)")

Named = tuple[dict[str, str], Entry]
"""The parts of a file's name, and the file."""


@dataclass(frozen=True)
class Sender:
    lms: str
    """`canvas`, `moodle`, `blackboard`, or `folder` for a plain folder."""
    key: str
    """What that system calls the student."""
    name: str = ""
    has_prefix: bool = False
    """Whether the key still begins with a Blackboard assignment's title, of unknown length."""

    def __str__(self) -> str:
        return f"{self.name} ({self.key})" if self.name else self.key


@dataclass
class Upload:
    """One attempt by one student."""

    entries: list[Entry] = field(default_factory=list)
    time: datetime | None = None
    number: int = 0
    """Tells a student's attempts apart, and grows with time. 0 if the system gives none."""
    is_late: bool | None = None
    """What Canvas says. The others do not."""


def read_download(
    entries: Iterable[Entry], assignment: str
) -> tuple[dict[Sender, list[Upload]], dict[str, str]]:
    """Each sender's uploads, earliest first, and the files that are nobody's, with the reason."""
    listed = list(entries)
    strays = {str(entry.path): "it points outside its folder" for entry in listed if entry.escapes}
    listed = _unwrapped([entry for entry in listed if not entry.escapes])
    named = [(found, entry) for entry in listed if (found := _match(entry.path))]
    tops = {entry.path.parts[0] for entry in listed}
    if 2 * len({entry.path.parts[0] for _, entry in named}) < len(tops):
        if tops & {"knnlib", "class.json"}:
            raise CourseError("Give an LMS download, or a folder with one entry for each student.")
        return {sender: [one] for sender, one in _plain_folders(listed).items()}, strays

    strays |= {
        str(e.path): "its name does not say whose it is" for e in listed if not _match(e.path)
    }
    titles = _blackboard_titles(named) or {assignment}
    attempts: dict[Sender, dict[str, list[Named]]] = defaultdict(dict)
    for found, entry in sorted(named, key=lambda each: each[0].get("time", "")):
        sender = _without_title(Sender(found["lms"], found["key"], found.get("name", "")), titles)
        attempts[sender].setdefault(found.get("time", ""), []).append((found, entry))
    return {sender: [*map(_upload, own.values())] for sender, own in attempts.items()}, strays


def _match(path: PurePosixPath) -> dict[str, str]:
    for lms, pattern in _PATTERNS:
        if found := re.fullmatch(pattern, str(path)):
            return found.groupdict("") | {"lms": lms}
    return {}


def _unwrapped(entries: list[Entry]) -> list[Entry]:
    """The download may have been unpacked into a folder, and that folder zipped again."""
    if len({entry.path.parts[0] for entry in entries}) != 1:
        return entries
    if any(len(entry.path.parts) < 2 or _match(entry.path) for entry in entries):
        return entries
    inside = [replace(entry, path=PurePosixPath(*entry.path.parts[1:])) for entry in entries]
    tops = {entry.path.parts[0] for entry in inside}
    is_a_class = len(tops) > 1 and not any(map(_STUDENTS_OWN.fullmatch, tops))
    return inside if is_a_class or any(_match(entry.path) for entry in inside) else entries


def _blackboard_titles(named: list[Named]) -> set[str]:
    """A name joins title and username with `_`, and both may hold more. The receipts tell."""
    titles = set()
    for found, entry in named:
        if not found["file"] and entry.size < 100_000:
            with suppress(Refused):
                first_line = entry.read().decode(errors="replace").partition("\n")[0].strip()
                username = first_line.rpartition("(")[2].removesuffix(")")
                if found["key"].endswith(f"_{username}"):
                    titles.add(found["key"].removesuffix(f"_{username}"))
    return titles


def _without_title(sender: Sender, titles: set[str]) -> Sender:
    if sender.lms != "blackboard":
        return sender
    fitting = [title for title in titles if sender.key.startswith(f"{title}_")]
    if len(fitting) == 1:
        return replace(sender, key=sender.key.removeprefix(f"{fitting[0]}_"))
    if sender.key.count("_") == 1:
        return replace(sender, key=sender.key.partition("_")[2])
    return replace(sender, has_prefix=True)


def _upload(files: list[Named]) -> Upload:
    first, _ = files[0]
    upload = Upload(_newest([(found, entry) for found, entry in files if found["file"]]))
    if first["lms"] == "blackboard":
        upload.number = int(first["time"].replace("-", ""))
        with suppress(ValueError):
            upload.time = datetime.strptime(first["time"], "%Y-%m-%d-%H-%M-%S")
    elif first["lms"] == "canvas":
        upload.number = max(int(found["upload"]) for found, _ in files)
        upload.is_late = any(found["late"] for found, _ in files)
    return upload


def _newest(files: list[Named]) -> list[Entry]:
    """The files under the names that the student gave them, each in its newest version."""
    newest: dict[str, int] = {}
    renamed = []
    for found, entry in files:
        first, *rest = found["file"].split("/")
        if number := int(found.get("upload", 0)):  # Canvas makes a second work.zip work-1.zip.
            first = re.sub(r"-\d{1,2}(\.\w+)?$", r"\1", first)
        newest[first] = max(number, newest.get(first, 0))
        renamed.append((first, number, replace(entry, path=PurePosixPath(first, *rest))))
    return [entry for first, number, entry in renamed if number == newest[first]]


def _plain_folders(entries: list[Entry]) -> dict[Sender, Upload]:
    """A folder, a zip or a file for each student, named after them."""
    uploads: dict[Sender, Upload] = defaultdict(Upload)
    for entry in entries:
        first, *rest = entry.path.parts
        key = re.sub(r" \(\d+\)$", "", first if rest else entry.path.stem)  # A second download.
        uploads[Sender("folder", key)].entries.append(entry)
    return uploads
