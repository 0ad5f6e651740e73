"""The ways in which one call can fail."""

from enum import StrEnum, auto


class Verdict(StrEnum):
    # It answered, and the judge found fault.
    WRONG = auto()
    CHANGED = auto()
    """It modified an argument."""
    OVER_BUDGET = auto()
    METER = auto()
    """It switched off the count of its work."""

    # It gave no answer.
    ERROR = auto()
    MISSING = auto()
    OUTSOURCED = auto()
    PROCESSES = auto()
    MISPLACED = auto()
    NOT_INSTALLED = auto()
    EXIT = auto()
    INPUT = auto()
    UNREADABLE = auto()
    CRASH = auto()
    TIME = auto()
    WAITING = auto()
    MEMORY = auto()
    FLOOD = auto()
    DISK = auto()

    @property
    def is_slow(self) -> bool:
        """Whether it took seconds to show. Provoking it twice is not worth a student's wait."""
        return self in (Verdict.TIME, Verdict.WAITING, Verdict.MEMORY, Verdict.FLOOD, Verdict.DISK)
