"""Works out when an upload was handed in, from the best source that there is."""

from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime, timedelta, tzinfo

from dateutil import parser

from knncourse.classroom.collect.downloads import Upload
from knncourse.classroom.roster import Student
from knncourse.classroom.work import Work
from knncourse.errors import CourseError


class Clock:
    def __init__(self, uploads: Iterable[Upload], zone: tzinfo | None) -> None:
        self.zone = zone
        times = [time for upload in uploads if (time := self._of_files(upload))]
        # Canvas and recent Moodles stamp every file with the time of the download, as does a
        # plain copy. Taken for the time of handing in, that would make the whole class late.
        self.files_keep_times = bool(times) and max(times) - min(times) > timedelta(hours=1)

    def time_of(self, upload: Upload, student: Student, work: Work) -> tuple[datetime | None, str]:
        """The time in UTC, and where it came from."""
        if student.time not in ("", "-"):
            return self._parse(student.time, f"the roster's row for {student.id}"), "roster"
        if upload.time:
            return self._utc(upload.time), "file name"
        for entry in upload.entries:
            if entry.path.name == "timestamp.txt" and entry.size < 100:
                with suppress(ValueError, OverflowError):
                    return self._utc(parser.parse(entry.read())), "timestamp.txt"
        if self.files_keep_times and (time := self._of_files(upload)):
            return time, "file's date"
        with suppress(KeyError, TypeError, ValueError, OverflowError):
            return self._utc(datetime.fromisoformat(work.manifest["created"])), "student's clock"
        return None, "unknown"

    def _of_files(self, upload: Upload) -> datetime | None:
        return max((self._utc(e.modified) for e in upload.entries if e.modified), default=None)

    def _utc(self, time: datetime) -> datetime:
        return (time if time.tzinfo else time.replace(tzinfo=self.zone)).astimezone(UTC)

    def _parse(self, text: str, where: str) -> datetime:
        with suppress(ValueError, OverflowError):
            time = parser.parse(text)
            if text[:4].isdigit() or time == parser.parse(text, dayfirst=True):
                return self._utc(time)
        raise CourseError(
            f"The time {text!r} in {where} is not clear. Write it as 2027-01-31 17:00."
        )
