"""Stops code that runs for too long where there is no cell to interrupt."""

import ctypes
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager


class TimeUp(BaseException):
    """Not an Exception, so that `except Exception` in the student's code lets it pass."""


@contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    """Raise `TimeUp` in a block once it has used this much processor time.

    A signal will not do: Windows has no timers, and widgets may be served by another thread.
    """
    thread = ctypes.c_ulong(threading.get_ident())
    deadline, ended = time.process_time() + seconds, threading.Event()

    def watch() -> None:
        while not ended.wait(0.2):  # Again and again, in case a bare `except` swallows it.
            if time.process_time() > deadline:
                ctypes.pythonapi.PyThreadState_SetAsyncExc(thread, ctypes.py_object(TimeUp))

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield
    finally:
        ended.set()
