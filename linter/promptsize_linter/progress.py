"""A line on the terminal that shows how far a long run has come."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Event, Lock, Thread

from promptsize.api import Step, progress

_QUIET_SECONDS = 0.5
_REDRAW_SECONDS = 0.1
_ERASE = "\r\x1b[K"


class _Line:
    """The progress line. A thread draws it, since a single step can be the long one."""

    def __init__(self) -> None:
        self.finished = Event()
        self._step: Step | None = None
        self._is_drawn = False
        self._lock = Lock()

    def update(self, step: Step | None) -> None:
        with self._lock:
            self._step = step
            if step is None and self._is_drawn:
                self._write("")

    def keep_drawing(self) -> None:
        self.finished.wait(_QUIET_SECONDS)
        while not self.finished.is_set():
            with self._lock:
                if step := self._step:
                    share = f" {step.done:,} of {step.total:,}" if step.total > 1 else ""
                    self._write(f"{step.label}{share}…")
            self.finished.wait(_REDRAW_SECONDS)

    def _write(self, text: str) -> None:
        print(_ERASE + text, end="", file=sys.stderr, flush=True)
        self._is_drawn = bool(text)


@contextmanager
def shown() -> Iterator[None]:
    line = _Line()
    token = progress.watcher.set(line.update)
    Thread(target=line.keep_drawing, daemon=True).start()
    try:
        yield
    finally:
        line.finished.set()
        line.update(None)
        progress.watcher.reset(token)
