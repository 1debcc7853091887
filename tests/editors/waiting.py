"""Tests wait for what they expect to see, long enough for a loaded machine."""

import time

PATIENCE_MS = 120_000


def eventually(attempt, equals=None):
    """Repeats `attempt` until its result is true, or is `equals`. For what Playwright can't see."""
    deadline = time.monotonic() + PATIENCE_MS / 1000
    while True:
        result = attempt()
        if result if equals is None else result == equals:
            return result
        assert time.monotonic() < deadline, f"Still {result!r}"
        time.sleep(0.1)
