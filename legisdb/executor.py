"""Runs independent fits: on this machine's threads, or on a Dask cluster.

A task takes no arguments, can be pickled, and never touches the database.
"""

import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from itertools import islice
from typing import Any, TypeVar

from legisdb import threads
from legisdb.errors import InputError, LegisdbError

R = TypeVar("R")

_blas_lock = threading.Lock()
_blas_limits: list[Any] = []


@cache
def _blas() -> Any:
    import scipy.linalg  # noqa: F401 - loads SciPy's own BLAS, so that the controller finds it
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas")


@contextmanager
def serial_blas() -> Iterator[None]:
    """BLAS on one thread: it then neither fights ours nor lets their number change a sum."""
    with _blas_lock:
        _blas_limits.append(None if _blas_limits else _blas().limit(limits=1))
    try:
        yield
    finally:
        with _blas_lock:
            if first := _blas_limits.pop():
                first.restore_original_limits()


def _perform(task: Callable[[], R]) -> R:
    with serial_blas():
        return task()


def run(tasks: Iterable[Callable[[], R]], scheduler: str | None = None) -> Iterator[R]:
    """Each task's result, in order. Tasks are drawn a few at a time, to bound memory."""
    waiting = iter(tasks)
    if scheduler:
        yield from _on_dask(waiting, scheduler)
    else:
        while batch := list(islice(waiting, threads.count())):
            yield from threads.each(_perform, batch)


def _on_dask(tasks: Iterator[Callable[[], R]], address: str) -> Iterator[R]:
    try:
        import distributed
    except ImportError:
        raise InputError("scheduler needs Dask: install legisdb with the extra [dask].") from None
    try:
        client = distributed.Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"No Dask scheduler answers at {address}: {error}") from None
    with client:
        window = 2 * max(sum(client.nthreads().values()), 1)
        running: deque[Any] = deque()
        while True:
            for task in islice(tasks, window - len(running)):
                running.append(client.submit(_perform, task, pure=False))
            if not running:
                return
            threads.check_interrupt()
            try:
                result = running[0].result(timeout=0.25)
            except TimeoutError:
                continue
            except (distributed.KilledWorker, distributed.CancelledError, OSError) as error:
                raise LegisdbError(f"The Dask cluster at {address} lost a fit: {error}") from None
            running.popleft()
            yield result
