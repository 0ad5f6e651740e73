"""The one kind of error that is the user's to fix."""

import difflib
from collections.abc import Iterable


class CourseError(Exception):
    """Something that a person can put right. It is shown as a message, with no traceback."""


def unknown(kind: str, name: str, known: Iterable[str]) -> CourseError:
    names = list(known)
    nearest = difflib.get_close_matches(str(name).lower(), names, cutoff=0.5)
    help_ = (
        f"Did you mean {' or '.join(nearest)}?"
        if nearest
        else f"Try one of: {', '.join(names[:60])}."
    )
    return CourseError(f"There is no {kind} called {name!r}. {help_}")
