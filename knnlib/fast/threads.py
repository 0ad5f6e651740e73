"""Given: sharing work among the cores."""

import os
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from threading import RLock

from numba import config
from threadpoolctl import ThreadpoolController

# The cores that this process may use, unless the variable NUMBA_NUM_THREADS
# says otherwise.
CORES: int = config.NUMBA_NUM_THREADS  # type: ignore[attr-defined]

_blas_setting = RLock()


def in_blocks(
    work: Callable[[slice], object], count: int, smallest: int, largest: int
) -> None:
    """Call `work` on slices that cover range(count), on all cores.

    A block of `smallest` items is just worth a thread. `largest` bounds the
    memory that a block needs, and the wait after an interrupt. `work` must
    not call `in_blocks`: it would wait for its own thread.
    """
    if count <= smallest:
        work(slice(0, count))
        return
    size = max(1, min(largest, max(smallest, -(-count // (4 * CORES)))))
    blocks = [
        slice(start, min(start + size, count))
        for start in range(0, count, size)
    ]
    list(_pool(CORES, os.getpid()).map(work, blocks))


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
