"""Times, as people type them and as learning systems write them."""

import math
import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime, timedelta, tzinfo
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from knncourse.errors import CourseError

EXAMPLE = "2027-01-31 17:00"

_IN_NUMBERS = re.compile(r"(?<![\d/.-])(\d\d?)([/.-])(\d\d?)[/.-]\d{2,4}")


def parse_time(text: str, order: str | None = None) -> datetime | None:
    """In any language. None unless it is a whole date and a time of day, with one meaning.

    `order` says how to read 01/02/2027, if `date_order` could tell from the dates beside it.
    """
    if not re.search(r"\d[:h]\d\d|\d ?[ap]m", text, re.I):
        return None
    with suppress(ValueError):
        return datetime.fromisoformat(re.sub(r" ?UTC$", "Z", text))
    with suppress(ValueError):  # Moodle's English, which dateparser takes long over.
        return datetime.strptime(text, "%A, %d %B %Y, %I:%M %p")
    settings: dict[str, object] = {"PARSERS": ["absolute-time"], "STRICT_PARSING": True}
    if text[:4].isdigit():
        settings["DATE_ORDER"] = "YMD"
    elif numbers := _IN_NUMBERS.search(text):
        if not (order := date_order([text]) or order) and int(numbers[1]) != int(numbers[3]):
            return None
        settings["DATE_ORDER"] = order or "DMY"

    import dateparser

    return dateparser.parse(text, settings=settings)


def date_order(texts: Iterable[str]) -> str | None:
    """DMY or MDY, if some of these dates can be read only that way, and none only the other."""
    orders = set()
    for found in filter(None, map(_IN_NUMBERS.search, texts)):
        if int(found[3]) > 12:
            orders.add("MDY")
        elif int(found[1]) > 12 or found[2] == ".":
            orders.add("DMY")
    return orders.pop() if len(orders) == 1 else None


def in_utc(time: datetime, zone: tzinfo | None) -> datetime:
    """A time that names no zone is in `zone`, or else in this machine's."""
    return (time if time.tzinfo else time.replace(tzinfo=zone)).astimezone(UTC)


def as_text(time: datetime, zone: tzinfo | None) -> str:
    return f"{time.astimezone(zone):%Y-%m-%d %H:%M %Z}"


def zone_called(name: str) -> ZoneInfo:
    try:
        return ZoneInfo(name)
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise CourseError(f"{name!r} is not a time zone. Write it as in Europe/Paris.") from None


def duration(span: timedelta) -> str:
    """Such as `2 days 3 hours`: the two largest units, with a part of a minute rounded up."""
    hours, minutes = divmod(math.ceil(span / timedelta(minutes=1)), 60)
    units = (("day", hours // 24), ("hour", hours % 24), ("minute", minutes))
    words = [f"{count} {unit}{'s' * (count != 1)}" for unit, count in units if count]
    return " ".join(words[:2])
