"""Times, as people type them and as learning systems write them."""

import math
import re
from contextlib import suppress
from datetime import UTC, datetime, timedelta, tzinfo
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from knncourse.errors import CourseError

EXAMPLE = "2027-01-31 17:00"


def parse_time(text: str) -> datetime | None:
    """In any language. None unless it is a whole date and a time of day, with one meaning."""
    numbers = re.search(r"(?<![\d/.-])(\d\d?)[/.-](\d\d?)[/.-]\d{2,4}", text)
    is_ambiguous = numbers and 12 >= int(numbers[1]) != int(numbers[2]) <= 12
    if is_ambiguous or not re.search(r"\d[:h]\d\d|\d ?[ap]m", text, re.I):
        return None
    with suppress(ValueError):
        return datetime.fromisoformat(re.sub(r" ?UTC$", "Z", text))

    import dateparser

    settings = {"PARSERS": ["absolute-time"], "STRICT_PARSING": True}
    if text[:4].isdigit():
        settings["DATE_ORDER"] = "YMD"
    return dateparser.parse(text, settings=settings)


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
