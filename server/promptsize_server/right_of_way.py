"""Threads take turns in the interpreter, so a fix stands aside for all that is more urgent."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Event

_SECONDS_TO_REACH_A_LANE = 0.005


class RightOfWay:
    def __init__(self) -> None:
        self._jobs = 0
        self._is_free = Event()
        self._is_free.set()
        self._last_message = 0.0

    def note_message(self) -> None:
        """On its way to a lane a message changes threads several times, and would wait at each."""
        self._last_message = time.monotonic()

    @contextmanager
    def taken(self) -> Iterator[None]:
        """Only the server's loop may take it."""
        self._jobs += 1
        self._is_free.clear()
        try:
            yield
        finally:
            self._jobs -= 1
            if not self._jobs:
                self._is_free.set()

    def give(self) -> None:
        if (rest := self._last_message + _SECONDS_TO_REACH_A_LANE - time.monotonic()) > 0:
            time.sleep(rest)
        if not self._is_free.is_set():
            self._is_free.wait()
