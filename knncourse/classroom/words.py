"""Pieces of what the instructor's commands print."""

from collections import Counter


def tally(counts: Counter[str]) -> str:
    return ": " + ", ".join(f"{count} {label}" for label, count in counts.items()) if counts else ""


def printable(text: str) -> str:
    """A file name can hold the codes that drive a terminal."""
    return "".join(character if character.isprintable() else "?" for character in text)
