"""Decides which student a sender is, or refuses to."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from knncourse.classroom.collecting.downloads import Sender
from knncourse.classroom.roster import Student, as_id, comparable


def identify(
    senders: Iterable[Sender], roster: list[Student] | None
) -> tuple[dict[Sender, Student], dict[Sender, str]]:
    """The senders who are exactly one student, and the others with the reason."""
    known: dict[str, list[Student]] = defaultdict(list)
    for student in roster or ():
        for label in {
            comparable(text) for text in (student.id, student.lms_id, student.email, student.name)
        }:
            known[label].append(student)

    found, doubts = {}, {}
    for sender in senders:
        matches = [_unlisted(sender)] if roster is None else _matches(sender, known)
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


def _matches(sender: Sender, known: dict[str, list[Student]]) -> list[Student]:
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
