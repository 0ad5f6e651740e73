"""A worker's standard output: it keeps the start of what one call prints, and counts the rest."""

import io
import sys
from collections.abc import Callable
from typing import Any

SHOWN_BYTES = 1_500
MAX_BYTES = 10_000_000


class Printed(io.RawIOBase):
    def __init__(self, on_flood: Callable[[], object]) -> None:
        self.on_flood = on_flood
        self.clear()

    def install(self) -> None:
        """Real text streams, since students reconfigure them and wrap their buffers."""
        sys.stdout, sys.stderr = (
            io.TextIOWrapper(self, "utf-8", "replace", newline="\n", write_through=True)  # type: ignore[type-var]
            for _ in range(2)
        )

    def clear(self) -> None:
        self.start, self.count = b"", 0

    def write(self, data: Any) -> int:
        if self.count < SHOWN_BYTES:
            self.start += data[: SHOWN_BYTES - self.count]
        self.count += len(data)
        if self.count > MAX_BYTES:
            self.on_flood()
        return len(data)

    def shown(self) -> str:
        rest = self.count - len(self.start)
        return self.start.decode(errors="replace") + f"\n... and {rest:,} more bytes" * bool(rest)

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return 2  # It leads nowhere.

    def close(self) -> None:
        """A stream that is replaced closes what it wraps."""
