"""Decides whose each upload is, or refuses to."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

from knncourse.classroom.archives import Refused
from knncourse.classroom.lms.system import Claim, Sender, System
from knncourse.classroom.students import Directory, comparable


def identify(
    system: System, senders: Iterable[Sender], known: Directory, has_roster: bool, by_group: bool
) -> tuple[dict[Sender, Claim], dict[Sender, str]]:
    """The senders who are one student or one group, and the others with the reason.

    `by_group` makes each upload stand for its sender's whole group.
    """
    claims, doubts = {}, {}
    for sender in senders:
        try:
            claim = _claim(system, sender, known, has_roster)
        except Refused as refusal:
            doubts[sender] = str(refusal)
            continue
        if by_group and not claim.group and (members := known.in_group(claim.students[0].group)):
            claim = Claim(members, members, uploader=claim.students[0])
        claims[sender] = claim

    counts = Counter(comparable(each.id) for claim in claims.values() for each in claim.students)
    for sender, claim in claims.items():
        if twice := [each.id for each in claim.students if counts[comparable(each.id)] > 1]:
            remedy = (
                "remove one from the download" if has_roster else "a roster can tell them apart"
            )
            doubts[sender] = f"another upload is also from {twice[0]}; {remedy}"
    return {sender: claims[sender] for sender in claims if sender not in doubts}, doubts


def _claim(system: System, sender: Sender, known: Directory, has_roster: bool) -> Claim:
    if (claim := system.claim(sender, known)).students:
        return claim
    if has_roster and not sender.is_anonymous:
        raise Refused("not on the roster")
    if sender.doubt:
        raise Refused(sender.doubt)
    return replace(claim, students=[system.unlisted(sender)])
