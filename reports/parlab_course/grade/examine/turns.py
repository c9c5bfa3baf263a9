"""A readers-writer lock: many threads build and check together, or one times alone."""

from __future__ import annotations

import contextlib
import threading
from collections.abc import Iterator


class Turns:
    """Each kind of work goes on while any of it is left, so the cores rarely wait for one slow
    check. Nobody starves, because a thread that has checked a submission then waits to time it."""

    def __init__(self, most_together: int) -> None:
        self._cores = threading.Semaphore(most_together)
        self._changed = threading.Condition()
        self._checking = self._to_time = 0
        self._machine = threading.Lock()

    @contextlib.contextmanager
    def together(self) -> Iterator[None]:
        with self._changed:
            self._changed.wait_for(lambda: self._checking or not self._to_time)
            self._checking += 1
        try:
            with self._cores:
                yield
        finally:
            with self._changed:
                self._checking -= 1
                self._changed.notify_all()

    @contextlib.contextmanager
    def alone(self) -> Iterator[None]:
        try:
            with self._changed:
                self._to_time += 1
                self._changed.wait_for(lambda: not self._checking)
            with self._machine:
                yield
        finally:
            with self._changed:
                self._to_time -= 1
                self._changed.notify_all()
