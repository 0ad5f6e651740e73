"""Makes LMS downloads, and looks at what was collected from them."""

import io
import zipfile
from zoneinfo import ZoneInfo

from knncourse import reference
from knncourse.classroom.collect.run import collect
from knncourse.classroom.lms import read_class_list
from tests.classroom.conftest import LESSON

MODULE = reference.unmarked(LESSON.file)
DOWNLOADED = (2027, 3, 1, 9, 0, 0)


def zipped(members, times=None):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, content in members.items():
            info = zipfile.ZipInfo(name, (times or {}).get(name, DOWNLOADED))
            archive.writestr(info, content, zipfile.ZIP_DEFLATED)
    return data.getvalue()


def version(tag):
    return f"{MODULE}# {tag}\n"


def take(course, members, roster=None, times=None, zone="America/New_York", **options):
    download = course.root / "download.zip"
    download.write_bytes(zipped(members, times))
    if roster:
        (course.root / "table.csv").write_text(roster, encoding="utf-8")
    tables = [read_class_list(course.root / "table.csv")] if roster else []
    return collect(course, LESSON, download, tables, ZoneInfo(zone), **options)


def placed(course):
    """Each student's tag."""
    return {
        student: (course.submitted(student, LESSON) / LESSON.file).read_text("utf-8").split()[-1]
        for student in course.students_who_submitted(LESSON)
    }


def time_of(course, student):
    file = course.submitted(student, LESSON) / "timestamp.txt"
    return file.read_text() if file.exists() else None


def attempt(user, time, file="distances.py", content=MODULE):
    """One of Blackboard's, in February."""
    stem = f"Lesson_1_{user}_attempt_2027-02-{time}"
    return {f"{stem}.txt": f"Name: Some One ({user})\n"} | (
        {f"{stem}_{file}": content} if file else {}
    )
