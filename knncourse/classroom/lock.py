"""Lets one command at a time write to a course folder."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path

from filelock import FileLock, Timeout


@contextmanager
def exclusively(root: Path, command: str) -> Iterator[bool]:
    """Wait for any other command to finish. Yields False if this one had the folder already.

    The operating system holds the lock, so it ends with its process, however that ends.
    """
    lock, note = FileLock(root / ".lock", is_singleton=True), root / ".lock-holder"
    is_new = not lock.is_locked
    try:
        lock.acquire(blocking=False)
    except Timeout:
        holder = note.read_text("utf-8") if note.exists() else ""
        print(f"Waiting for {holder or 'another command'} to finish.", file=sys.stderr, flush=True)
        lock.acquire()
    try:
        if is_new:
            since = f"{datetime.now():%H:%M}"
            note.write_text(f"`{command}` (process {os.getpid()}, since {since})", "utf-8")
        yield is_new
    finally:
        if is_new:
            note.unlink(missing_ok=True)
        lock.release()
