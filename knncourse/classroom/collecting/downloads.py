"""Reads the file names in an LMS download: whose each file is, and from which attempt."""

import re
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import datetime
from itertools import takewhile
from pathlib import PurePosixPath

from knncourse.classroom.files import Entry

_PATTERNS = (
    ("moodle", r"(?P<name>[^/]+)_(?P<key>\d+)_assignsubmission_file_?/?(?P<file>.+)"),
    ("blackboard", r"(?P<title>[^/]+)_attempt_(?P<time>\d{4}(?:-\d\d){5})(?:_(?P<file>.+)|\.txt)"),
    ("canvas", r"(?P<late>LATE_)?(?P<key>anon_[A-Za-z0-9]+)_(?P<upload>\d+)_(?P<file>.+)"),
    ("canvas", r"(?P<name>[^/]*?)_(?P<late>LATE_)?(?P<key>\d+)_(?P<upload>\d+)_(?P<file>.+)"),
)


@dataclass(frozen=True)
class Sender:
    lms: str
    """`canvas`, `moodle`, `blackboard`, or `folder` for a plain folder."""
    key: str
    """What that system calls the student."""
    name: str = ""

    def __str__(self) -> str:
        return f"{self.name} ({self.key})" if self.name else self.key


@dataclass
class Upload:
    """One student's latest attempt."""

    entries: list[Entry] = field(default_factory=list)
    time: datetime | None = None
    is_late: bool | None = None
    """What Canvas says. The others do not."""


def read_download(entries: Iterable[Entry]) -> tuple[dict[Sender, Upload], dict[str, str]]:
    """Each sender's upload, and the files that belong to nobody, with the reason."""
    listed = list(entries)
    strays = {str(entry.path): "it points outside its folder" for entry in listed if entry.escapes}
    listed = [entry for entry in listed if not entry.escapes]
    # The download may have been unpacked into a folder, and that folder zipped again.
    if len({entry.path.parts[0] for entry in listed}) == 1 and _is_wrapped(listed):
        listed = [replace(e, path=PurePosixPath(*e.path.parts[1:])) for e in listed]
    matches = [(entry, _match(entry.path)) for entry in listed]
    if not any(found for _, found in matches):
        return _plain_folders(listed), strays
    usernames = _usernames([found["title"] for _, found in matches if found and "title" in found])
    attempts: dict[Sender, list[tuple[dict[str, str], Entry]]] = defaultdict(list)
    for entry, found in matches:
        if not found:
            strays[str(entry.path)] = "its name does not say whose it is"
        elif found["file"]:
            key = found.get("key") or usernames[found["title"]]
            attempts[Sender(found["lms"], key, found.get("name", ""))].append((found, entry))
    return {sender: _latest(files) for sender, files in attempts.items()}, strays


def _match(path: PurePosixPath) -> dict[str, str] | None:
    for lms, pattern in _PATTERNS:
        if found := re.fullmatch(pattern, str(path)):
            return found.groupdict("") | {"lms": lms}
    return None


def _is_wrapped(entries: list[Entry]) -> bool:
    """Whether the one top folder holds a class's work, rather than one student's."""
    if any(len(entry.path.parts) < 2 or _match(entry.path) for entry in entries):
        return False
    inside = {entry.path.parts[1] for entry in entries}
    own = re.compile(r"knnlib|notebooks|\d\d_.*|.*\.(py|ipynb)")
    return (len(inside) > 1 and not any(map(own.fullmatch, inside))) or any(
        _match(PurePosixPath(*entry.path.parts[1:])) for entry in entries
    )


def _usernames(titles: list[str]) -> dict[str, str]:
    """Blackboard joins assignment and username with an underscore, and both may contain more."""
    words = zip(*(each.split("_")[:-1] for each in titles), strict=False)
    shared = list(takewhile(lambda column: len(set(column)) == 1, words))
    return {title: "_".join(title.split("_")[len(shared) :]) for title in titles}


def _latest(files: list[tuple[dict[str, str], Entry]]) -> Upload:
    last = max(found.get("time", "") for found, _ in files)
    by_name: dict[str, list[Entry]] = {}
    uploads: dict[str, str] = {}
    for found, entry in sorted(files, key=lambda file: int(file[0].get("upload", 0))):
        if found.get("time", "") != last:
            continue
        first, *rest = found["file"].split("/")
        if found["lms"] == "canvas":  # It numbers a file that is handed in again: work-1.zip.
            first = re.sub(r"-\d{1,2}(\.\w+)?$", r"\1", first)
            if uploads.get(first) != found["upload"]:
                uploads[first], by_name[first] = found["upload"], []
        by_name.setdefault(first, []).append(replace(entry, path=PurePosixPath(first, *rest)))
    upload = Upload([entry for entries in by_name.values() for entry in entries])
    with suppress(ValueError):
        upload.time = datetime.strptime(last, "%Y-%m-%d-%H-%M-%S")
    if files[0][0]["lms"] == "canvas":
        upload.is_late = any(found["late"] for found, _ in files)
    return upload


def _plain_folders(entries: list[Entry]) -> dict[Sender, Upload]:
    """A folder, a zip or a file for each student, named after them."""
    uploads: dict[Sender, Upload] = defaultdict(Upload)
    for entry in entries:
        first, *rest = entry.path.parts
        sender = Sender("folder", first if rest else entry.path.stem)
        uploads[sender].entries.append(replace(entry, path=PurePosixPath(*rest or [first])))
    return uploads
