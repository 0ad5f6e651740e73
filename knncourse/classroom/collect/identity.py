"""Decides which student a sender is, or refuses to."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import asdict, replace

from knncourse.classroom.collect.downloads import Sender
from knncourse.classroom.roster import Student, as_id, as_moodle_writes, comparable


def identify(
    senders: Iterable[Sender], roster: list[Student] | None, enrolled: list[Student]
) -> tuple[dict[Sender, Student], dict[Sender, str]]:
    """The senders who are exactly one student, and the others with the reason."""
    known = _by_label(enrolled if roster is None else roster)
    found, doubts = {}, {}
    for sender in senders:
        if roster is None and sender.has_prefix:
            doubts[sender] = "its name does not show where the username begins; a roster would"
            continue
        matches = _matches(sender, known) or ([_unlisted(sender)] if roster is None else [])
        if len(matches) == 1:
            found[sender] = matches[0]
        else:
            doubts[sender] = (
                "several students on the roster match" if matches else "not on the roster"
            )
    claims = Counter(comparable(student.id) for student in found.values())
    for sender in [sender for sender in found if claims[comparable(found[sender].id)] > 1]:
        doubts[sender] = (
            f"another upload is also from {found.pop(sender).id}; a roster can tell them apart"
        )
    return found, doubts


def joined(table: list[Student], roster: list[Student], admit_others: bool) -> list[Student]:
    """The class, with what a table says of each student, under the id that they already have."""
    known, in_table = _by_label(roster), _by_label(table)
    students = {student.id: student for student in roster}
    for row in table:
        texts = (row.id, row.email, row.name, as_moodle_writes(row.name))
        labels = [comparable(text) for text in texts if text]
        same = [
            known[label][0] for label in labels if len(known[label]) == len(in_table[label]) == 1
        ]
        if same:
            facts = {name: value for name, value in asdict(row).items() if value and name != "id"}
            students[same[0].id] = replace(same[0], **facts)
        elif admit_others:
            students[row.id] = row
    return list(students.values())


def _by_label(students: list[Student]) -> dict[str, list[Student]]:
    known: dict[str, list[Student]] = defaultdict(list)
    for student in students:
        ids = (student.id, student.roster_id, student.lms_id, student.email)
        for label in set(map(comparable, (*ids, student.name, as_moodle_writes(student.name)))):
            known[label].append(student)
    return known


def _matches(sender: Sender, known: dict[str, list[Student]]) -> list[Student]:
    if sender.has_prefix:
        words = sender.key.split("_")
        endings = ("_".join(words[start:]) for start in range(1, len(words)))
        return [student for ending in endings for student in known[comparable(ending)]]
    if sender.lms != "moodle":
        return known[comparable(sender.key)] or known[comparable(as_id(sender.key))]
    # Moodle's number holds for one assignment only, so it may choose between namesakes and no more.
    namesakes = known[comparable(sender.name)]
    numbered = [student for student in namesakes if student.lms_id.split()[-1:] == [sender.key]]
    return numbered or namesakes


def _unlisted(sender: Sender) -> Student:
    """With no roster, a student is known by what their system keeps the same for them."""
    if sender.lms == "moodle":
        return Student(as_id(sender.name), sender.name)
    return Student(as_id(sender.key), sender.name, lms_id=sender.key * (sender.lms != "folder"))
