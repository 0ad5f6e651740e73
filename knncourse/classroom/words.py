"""Pieces of what the instructor's commands print."""

from collections.abc import Mapping
from typing import Any


def tally(counts: Mapping[Any, int], form: str = "{count} {label}") -> str:
    items = (form.format(count=count, label=label) for label, count in counts.items())
    return f": {', '.join(items)}" if counts else ""


def printable(text: str) -> str:
    """A file name can hold the codes that drive a terminal."""
    return "".join(character if character.isprintable() else "?" for character in text)
