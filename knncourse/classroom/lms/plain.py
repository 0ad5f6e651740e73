"""No system at all: a folder with an entry for each student, and a roster that someone typed."""

import re
from collections import defaultdict
from types import MappingProxyType

from knncourse.classroom.archives import Entry
from knncourse.classroom.lms.system import Sender, System, Upload, Uploads
from knncourse.classroom.students import Directory, Student, as_id
from knncourse.judge import Lesson
from knncourse.tables import Table


class Plain(System):
    name = "folder"
    # "(1)" marks a second download.
    file_name = re.compile(r"(?P<key>[^/]+?)( \(\d+\))?(/.+|(\.tar)?\.[^./]+|$)", re.S)
    keeps_file_dates = True
    headings = MappingProxyType(
        {
            "id": (
                *("id", "username", "student id", "student number", "学号", "canvas user id"),
                *("email", "e mail", "email address", "full name"),
            ),
            "name": ("name", "student", "student name", "full name", "姓名"),
            "first": ("first name", "given name"),
            "last": ("last name", "surname", "family name"),
            "email": ("email", "e mail", "email address", "邮箱"),
            "lms_id": ("lms id", "lms user id", "canvas id", "canvas user id", "username"),
            "login": ("login id",),
            "registration": ("student id", "id number"),
            "section": ("section",),
            "group": ("group", "group name", "team"),
            "time": ("submitted", "last modified (submission)"),
        }
    )
    return_steps = "Each page is named after its student's id."

    def uploads(self, entries: list[Entry], lesson: Lesson, known: Directory) -> Uploads:
        uploads: dict[Sender, Upload] = defaultdict(Upload)
        for entry in entries:
            if found := self.file_name.fullmatch(str(entry.path)):
                uploads[Sender(found["key"])].entries.append(entry)
        return {sender: [upload] for sender, upload in uploads.items()}

    def people(self, sender: Sender, known: Directory) -> list[Student]:
        return known.with_id(sender.key) or known.named(sender.key)

    def unlisted(self, sender: Sender) -> Student:
        return Student(as_id(sender.key))

    def wrote(self, table: Table) -> bool:
        return True
