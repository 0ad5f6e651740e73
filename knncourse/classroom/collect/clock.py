"""Works out when an upload was handed in, from the best source that there is."""

from collections.abc import Iterable
from datetime import datetime, timedelta, tzinfo
from statistics import median_low

from knncourse.classroom.archives import Refused
from knncourse.classroom.lms import PLAIN
from knncourse.classroom.lms.system import System, Upload
from knncourse.classroom.origin import TimeSource
from knncourse.classroom.students import Directory
from knncourse.classroom.times import EXAMPLE, date_order, in_utc, parse_time
from knncourse.classroom.work import Work

_MINUTE, _HOUR = timedelta(minutes=1), timedelta(hours=1)


class Clock:
    def __init__(
        self, system: System, uploads: Iterable[Upload], known: Directory, zone: tzinfo | None
    ) -> None:
        self.system, self.zone = system, zone
        self.date_order = date_order(student.time for student in known.students)
        times = [in_utc(time, zone) for upload in uploads if (time := _of_files(upload))]
        self.files_keep_times = system.keeps_file_dates and _are_spread(times)

    def time_of(
        self, upload: Upload, listed: str, work: Work
    ) -> tuple[datetime | None, TimeSource]:
        """The time as given, and its source. `listed` is what a table says, if anything."""
        if listed.strip("-"):
            if not (time := parse_time(listed, self.date_order)):
                raise Refused(
                    f"its time in the table, {listed!r}, is not clear; write it as {EXAMPLE}"
                )
            return time, TimeSource.TABLE
        times = {
            TimeSource.FILE_NAME: upload.time,
            # Through an LMS, such a file is the student's own.
            TimeSource.TIMESTAMP: _in_timestamp_file(upload) if self.system is PLAIN else None,
            TimeSource.FILE_DATE: _of_files(upload) if self.files_keep_times else None,
            TimeSource.STUDENT: work.manifest.created if work.manifest else None,
        }
        found = ((time, source) for source, time in times.items() if time)
        return next(found, (None, TimeSource.UNKNOWN))


def _of_files(upload: Upload) -> datetime | None:
    return max((entry.modified for entry in upload.entries if entry.modified), default=None)


def _are_spread(times: list[datetime]) -> bool:
    """A download or a copy stamps the files with its own time, which would make everyone late."""
    if not times or max(times) - min(times) <= _HOUR:
        return False
    middle = median_low(times)
    return 2 * sum(abs(time - middle) <= _MINUTE for time in times) <= len(times)


def _in_timestamp_file(upload: Upload) -> datetime | None:
    files = (
        each for each in upload.entries if each.path.name == "timestamp.txt" and each.size < 100
    )
    return next((parse_time(each.read().decode(errors="replace").strip()) for each in files), None)
