"""Moodle.

A download holds `NAME_NUMBER_assignsubmission_file/FILE`. NUMBER is a participant's, and holds for
one assignment only. For a team, from Moodle 4.1, NAME and NUMBER are the group's, and that number
may well be some participant's too; before 4.1 each member has a copy, under `Group-Name`. With
blind marking, NAME is "Participant".

The grading worksheet is in the instructor's language. An import skips an empty grade, saves any
comment that differs, and skips a row if its grade was touched after "Last modified (grade)".

Feedback is matched by the participant's number, which must be the second part of a folder's name.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import UTC, datetime
from types import MappingProxyType

from knncourse.classroom.archives import Entry, Refused
from knncourse.classroom.lms.system import (
    Address,
    Claim,
    Column,
    Recipient,
    Rows,
    Sender,
    System,
    Upload,
    Uploads,
    has_headings,
    only,
    points_in,
)
from knncourse.classroom.students import Directory, Student, as_id, comparable, squashed
from knncourse.errors import CourseError
from knncourse.judge import Lesson
from knncourse.tables import Table

_IDENTIFIER = re.compile(r"(?P<word>\D+?)\s*(?P<number>\d+)")
_BLIND = {"participant", "participante", "teilnehmerin", "partecipante", "deelnemer", "参与者"}
_DRAFT = re.compile(r"draft|entwurf|brouillon|borrador|bozza|rascunho|concept|草稿|下書き", re.I)


class Moodle(System):
    name = "moodle"
    file_name = re.compile(
        r"(?P<name>[^/]+?)(?:_(?P<key>\d+))?_assignsubmission_(?:file|onlinetext)_?/?(?P<file>.+)"
    )
    keeps_file_dates = True  # Before 4.1.
    # In other languages, most columns are found by what they hold: see `places`.
    headings = MappingProxyType(
        {
            "id": ("identifier",),
            "name": ("full name", "vollständiger name", "nom complet", "nombre completo"),
            "email": ("email address",),
            "login": ("username",),
            "registration": ("id number",),
            "status": ("status", "statut", "estado", "stato", "状态"),
            "group": ("group", "gruppe", "groupe", "grupo", "gruppo", "groep", "小组", "グループ"),
            "grade": ("grade", "bewertung", "note", "calificación"),
            "maximum": ("maximum grade", "bestwertung", "note maximale", "calificación máxima"),
            "time": ("last modified (submission)",),
            "graded": ("last modified (grade)",),
        }
    )
    has_one_column = skips_extra_credit = True
    import_steps = "In the assignment's submissions, choose Upload grading worksheet."
    return_steps = (
        "In the assignment's submissions, choose Upload multiple feedback files in a zip."
    )
    matching_help = (
        "Moodle's numbers hold for one assignment, and a team's can be a student's too. Download "
        "this assignment's grading worksheet, and give it as --worksheet FILE."
    )

    def uploads(self, entries: list[Entry], lesson: Lesson, known: Directory) -> Uploads:
        uploads: dict[Sender, Upload] = defaultdict(Upload)
        for found, entry in self.parts(entries):
            sender = Sender(found["key"], found["name"], squashed(found["name"]) in _BLIND)
            uploads[sender].entries.append(entry)
        return {sender: [upload] for sender, upload in uploads.items()}

    def claim(self, sender: Sender, known: Directory) -> Claim:
        """The number alone proves nothing: the name must agree with it."""
        numbered = known.with_participant(sender.key)
        named = known.named(sender.name)
        if people := [each for each in numbered if each in named]:
            return Claim([only(people)])
        for hyphen in re.finditer("-", sender.name):  # Before 4.1: Group-Name.
            members = known.in_group(sender.name[: hyphen.start()])
            ending = known.named(sender.name[hyphen.end() :])
            if people := [each for each in numbered or members if each in ending]:
                return Claim([only(people)], members if people[0] in members else [])
        if members := known.in_group(sender.name):
            return Claim(members, members)
        identifiers = {squashed(id_) for each in numbered for id_ in each.other_ids}
        if sender.is_anonymous or squashed(sender.name + sender.key) in identifiers:
            return Claim(numbered)
        if len(named) == 1 and named[0].time and named[0].participant:
            raise Refused("the worksheet has another number for them; is it this assignment's?")
        return Claim([only(named)] if named else [])

    def unlisted(self, sender: Sender) -> Student:
        if sender.is_anonymous:
            return Student(f"Participant_{sender.key}")
        return Student(as_id(sender.name), sender.name)

    def member(self, student: Student) -> Sender:
        return Sender(student.participant, student.name, is_anonymous=not student.name)

    def wrote(self, table: Table) -> bool:
        found = [_IDENTIFIER.fullmatch(row[0]) for row in table.rows.values()]
        words = {each and squashed(each["word"]) for each in found}
        if has_headings(table, "identifier", "grade") or (words and words <= _BLIND):
            return True
        return len(words) == 1 and all(found) and {"maximum", "graded"} <= self.places(table).keys()

    def places(self, table: Table) -> dict[str, int]:
        """Its columns come in one order, whatever the language."""
        cells = list(enumerate(zip(*table.rows.values(), strict=True)))

        def holding(pattern: str, after: int = 0) -> list[int]:
            return [
                at
                for at, column in cells[after + 1 :]
                if all(re.fullmatch(pattern, cell) for cell in column)
            ]

        places = {"id": 0} | super().places(table)
        for at in holding(r"\S+@\S+")[:1]:
            places.setdefault("email", at)
        numbers = holding(r"\d+([.,]\d\d)?", places.get("grade", 1))
        for at in [at for at in numbers if len(set(cells[at][1])) == 1][-1:]:
            places = {"grade": at - 1, "maximum": at} | places
        if len(times := holding(r"-|.*\d{4}.*\d:\d\d.*", places.get("maximum", len(cells)))) > 1:
            places = {"time": times[0], "graded": times[-1]} | places
        if places.get("grade", 0) > 2 and 1 not in places.values():  # Or it is the status.
            places.setdefault("name", 1)
        return places

    def facts(self, table: Table) -> Iterator[tuple[int, dict[str, str]]]:
        rows = dict(super().facts(table))
        namesakes = Counter(comparable(facts.get("name", "")) for facts in rows.values())
        for row, facts in rows.items():
            if not (found := _IDENTIFIER.fullmatch(facts["id"])):
                raise table.error(row, f"{facts['id']!r} is not a participant's number.")
            if not (name := facts.get("name", "")) or namesakes[comparable(name)] > 1:
                name = f"{name or 'Participant'}_{found['number']}"
            facts["id"] = facts.get("login") or facts.get("email") or name
            facts["identifier"], facts["participant"] = found[0], found["number"]
            facts["time"] = facts.get("time", "").strip("-")
            facts["draft"] = "yes" if _DRAFT.match(facts.get("status", "")) else ""
            yield row, facts

    def columns(self, table: Table) -> list[Column]:
        places = self.places(table)
        if has_headings(table, "scale"):
            raise CourseError("This assignment is graded on a scale. In Moodle, give it points.")
        if "grade" not in places:
            raise CourseError(f"{table.file} has no column of grades. Download it again.")
        title = table.header[places["grade"]]
        maxima = {row[places["maximum"]] for row in table.rows.values() if "maximum" in places}
        return [Column(title, title, points_in(maxima.pop()) if len(maxima) == 1 else None)]

    def new_column(self, title: str) -> Column:
        return Column("Grade", "Grade", None)

    def addresses(self, recipient: Recipient, listed: Directory | None) -> list[Address]:
        student, origin = recipient.student, recipient.origin
        if not origin or (origin.members and not origin.key):
            return [(recipient.entry.participant, student.name)] if recipient.entry else []
        name = origin.name or student.name
        if not listed or any(not row.name for row in listed.with_participant(origin.key)):
            # A name that is on no list may be a team's, whose number is some stranger's.
            if origin.key and (student.listed_by or student.email or origin.is_anonymous):
                return [(origin.key, name)]
            if not listed:
                return []
        sender = Sender(origin.key, name, origin.is_anonymous)
        try:
            claim = self.claim(sender, listed)
        except Refused:
            return []
        rows = [each for each in claim.students if claim.group or each.participant == origin.key]
        return [(each.participant, each.name) for each in rows]

    def grade_rows(
        self, columns: list[Column], grades: dict[Address, list[float]], table: Table | None
    ) -> Rows:
        now = datetime.now(UTC).isoformat(timespec="seconds")
        if not table:
            rows: Rows = [["Identifier", "Full name", "Grade", "Last modified (grade)"]]
            return rows + [
                [f"Participant {number}", name, score, now]
                for (number, name), (score,) in grades.items()
            ]
        # Comments are left out, so that none is changed, and a grade that is not ours is blank.
        places, scores = self.places(table), {key[0]: score for key, (score,) in grades.items()}
        kept = [fact for fact in places if fact not in ("status", "time", "login", "registration")]
        kept.sort(key=places.__getitem__)
        rows = [[table.header[places[fact]] for fact in kept]]
        for number, facts in self.facts(table):
            cells: dict[str, object] = {fact: table.rows[number][places[fact]] for fact in kept}
            cells["grade"] = scores.get(facts["participant"])
            if cells["grade"] is not None:
                cells["graded"] = now
            rows.append([cells[fact] for fact in kept])
        return rows

    def feedback(
        self, recipient: Recipient, listed: Directory | None, page: bytes
    ) -> dict[str, bytes]:
        return {
            f"{_in_file_name(name)}_{number}_assignsubmission_file/feedback.html": page
            for number, name in self.addresses(recipient, listed)
        }


def _in_file_name(name: str) -> str:
    return re.sub(r"[\W_]+", " ", name).strip() or "Participant"
