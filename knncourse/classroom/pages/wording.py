"""Times and spans of time, as the pages put them."""

import math
from datetime import datetime, timedelta, tzinfo


def duration(span: timedelta) -> str:
    """Such as `2 days 3 hours`: the two largest units, with a part of a minute rounded up."""
    hours, minutes = divmod(math.ceil(span / timedelta(minutes=1)), 60)
    units = (("day", hours // 24), ("hour", hours % 24), ("minute", minutes))
    words = [f"{count} {unit}{'s' * (count != 1)}" for unit, count in units if count]
    return " ".join(words[:2])


def moment(time: datetime, zone: tzinfo | None) -> str:
    return f"{time.astimezone(zone) if zone else time:%Y-%m-%d %H:%M %Z}"
