"""Carries Ctrl-C from the main thread to a verb, which DuckDB may be running on another."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from types import FrameType
from typing import Self

import duckdb


class Stop(threading.Event):
    """Set when the user interrupts. Long loops check it; watched cursors are interrupted."""

    def __init__(self) -> None:
        super().__init__()
        self._cursors: list[duckdb.DuckDBPyConnection] = []

    def watch(self, cursor: duckdb.DuckDBPyConnection) -> None:
        self._cursors.append(cursor)

    @contextmanager
    def on_ctrl_c(self) -> Iterator[Self]:
        """Within this, Ctrl-C sets the event, and comes out as KeyboardInterrupt."""
        main = threading.current_thread() is threading.main_thread()
        if not main or signal.getsignal(signal.SIGINT) is not signal.default_int_handler:
            yield self
            return
        signal.signal(signal.SIGINT, self._interrupt)
        try:
            yield self
        except Exception:
            # DuckDB and Numba each turn an interrupt into an error of their own.
            if self.is_set():
                raise KeyboardInterrupt from None
            raise
        finally:
            signal.signal(signal.SIGINT, signal.default_int_handler)

    def _interrupt(self, number: int, frame: FrameType | None) -> None:
        self.set()
        for cursor in self._cursors:
            with suppress(duckdb.Error):  # it may have closed
                cursor.interrupt()
        raise KeyboardInterrupt
