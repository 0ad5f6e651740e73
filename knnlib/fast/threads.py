"""Given: sharing work among the cores."""

import os
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from threading import RLock, get_ident
from typing import Any

from numba import config
from threadpoolctl import ThreadpoolController

# The cores that this process may use, unless the variable NUMBA_NUM_THREADS
# says otherwise.
CORES: int = vars(config)["NUMBA_NUM_THREADS"]

_blas_setting = RLock()


def in_blocks(
    work: Callable[[slice], Any], count: int, smallest: int, largest: int
) -> list[Any]:
    """Return `work` of each of some slices that cover range(count).

    The cores share these blocks. One of `smallest` items is just worth a
    thread. `largest` bounds the memory that a block needs, and the wait after
    an interrupt. `work` must not call `in_blocks`: it would wait for its own
    thread.
    """
    if count <= smallest:
        return [work(slice(0, count))]
    size = max(1, min(largest, max(smallest, -(-count // (4 * CORES)))))
    blocks = [
        slice(start, min(start + size, count))
        for start in range(0, count, size)
    ]
    return list(_pool(CORES, os.getpid()).map(work, blocks))


class _ForkGuard:
    """Makes a fork wait until no other thread is inside `with no_fork`.

    A child inherits its parent's locks, but not the threads that would have
    released them. A search takes locks of ours, of numba's and of BLAS's.
    """

    def __init__(self) -> None:
        self._door = RLock()
        self._inside: set[int] = set()
        if hasattr(os, "register_at_fork"):
            os.register_at_fork(
                before=self._close,
                after_in_parent=self._door.release,
                after_in_child=self._door.release,
            )

    def __enter__(self) -> None:
        with self._door:
            self._inside.add(get_ident())

    def __exit__(self, *_: object) -> None:
        self._inside.discard(get_ident())

    def _close(self) -> None:
        self._door.acquire()
        while self._inside - {get_ident()}:
            time.sleep(0.001)


no_fork = _ForkGuard()


@cache
def _pool(threads: int, process: int) -> ThreadPoolExecutor:
    """Threads are slow to start, so keep them. A fork does not inherit any."""
    return ThreadPoolExecutor(threads)


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """Stop matrix products from starting threads: ours fill the cores."""
    with _blas_setting, _blas_libraries().limit(limits=1):
        yield


@cache
def _blas_libraries() -> ThreadpoolController:
    # numba multiplies matrices with SciPy's BLAS, so load that one too.
    import scipy.linalg  # noqa: F401

    return ThreadpoolController().select(user_api="blas")
