"""Runs JavaScript's regular expressions, under a time limit."""

import math
import re
import time
from collections.abc import Callable
from functools import cache, partial
from typing import Any, TypeVar

from promptsize.formats.sillytavern.assembly.js_syntax import as_units, respelled

_Result = TypeVar("_Result")
# A sound pattern needs thousands of times less.
_SECONDS_EACH = 0.2
# A book that is full of runaway patterns is given less for the rest.
_PATIENT_TIMEOUTS, _SECONDS_AFTER = 10, 0.02
# The engine unrolls counted repeats while compiling, where no time limit applies.
_MOST_REPEATS = 100_000


class TooSlow(Exception):
    """A pattern ran past its limit, now or before."""


class RegexRunner:
    """Remembers the patterns that ran away, so that each costs its limit only once."""

    def __init__(self) -> None:
        self._too_slow: set[tuple[str, str]] = set()
        self._compile = cache(_compile)

    def find(self, source: str, flags: str, text: str) -> list[Any] | None:
        """Returns the first match, or all under the flag `g`, or None if the pattern is invalid.

        The matches are in `as_units` of the text. Raises `TooSlow`.
        """
        if (source, flags) in self._too_slow:
            raise TooSlow
        seconds = _SECONDS_EACH if len(self._too_slow) < _PATIENT_TIMEOUTS else _SECONDS_AFTER
        try:
            if not (pattern := self._compile(source, flags)):
                return None
            return within(seconds, partial(_matches, pattern, as_units(text, flags), "g" in flags))
        except (TimeoutError, MemoryError, RecursionError):
            self._too_slow.add((source, flags))
            raise TooSlow from None


def within(seconds: float, work: Callable[[float], _Result]) -> _Result:
    """Works within a limit of processor time, which load doesn't change.

    The engine's own timeout goes by the wall clock.
    """
    timeout = seconds * 1.25
    while True:
        started = time.thread_time()
        try:
            return work(timeout)
        except TimeoutError:
            if time.thread_time() - started >= seconds:
                raise
            timeout *= 2


def _compile(source: str, flags: str) -> Any:
    import regex

    if math.prod(int(n) or 1 for n in re.findall(r"(?<!\\u)\{(\d{1,9})", source)) > _MOST_REPEATS:
        raise TimeoutError
    try:
        return regex.compile(respelled(source, flags))
    except (regex.error, ValueError, OverflowError):
        return None


def _matches(pattern: Any, text: str, is_global: bool, timeout: float) -> list[Any]:
    matches, at, deadline = [], 0, time.monotonic() + timeout
    while at <= len(text):
        if (left := deadline - time.monotonic()) <= 0:
            raise TimeoutError
        if not (match := pattern.search(text, at, timeout=left)):
            break
        matches.append(match)
        if not is_global:
            break
        # JavaScript steps past an empty match, where `finditer` would try for a longer one.
        at = max(match.end(), match.start() + 1)
    return matches
