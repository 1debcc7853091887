"""Runs JavaScript's regular expressions, under a time limit."""

import math
import re
import time
from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar

_Result = TypeVar("_Result")
_SYNTAX = re.compile(r"\[\^?\]|\[(?:[^\]\\]|\\.)*\]|\\u\{[0-9a-fA-F]{1,6}\}|\\k<|\\.|\$", re.DOTALL)
_IN_CLASS = re.compile(r"\\.|(?<!^)\[", re.DOTALL)
_TRANSLATIONS = {
    "[^]": r"[\s\S]",
    "[]": "(?!)",
    r"\k<": r"\g<",
    **{f"\\{letter}": f"(?a:\\{letter})" for letter in "wWdDbB"},
}
_CLASS_TRANSLATIONS = {r"\w": "A-Za-z0-9_", r"\d": "0-9", "[": r"\["}
# A sound pattern needs thousands of times less.
_SECONDS_EACH = 0.2
# A book that is full of runaway patterns is given less for the rest.
_PATIENT_TIMEOUTS, _SECONDS_AFTER = 10, 0.02
# The engine unrolls counted repeats while compiling, where no time limit applies.
_MOST_REPEATS = 100_000


class TooSlow(Exception):
    """A pattern ran past its limit, now or before."""


class Patterns:
    """Remembers the patterns that ran away, so that each costs its limit only once."""

    def __init__(self) -> None:
        self._too_slow: set[tuple[str, str]] = set()
        self._compile = cache(_compile)

    def run(self, source: str, flags: str, work: Callable[[Any, float], _Result]) -> _Result | None:
        """Calls `work` with the compiled pattern and a timeout. Returns None if it is invalid."""
        if (source, flags) in self._too_slow:
            raise TooSlow
        seconds = _SECONDS_EACH if len(self._too_slow) < _PATIENT_TIMEOUTS else _SECONDS_AFTER
        try:
            pattern = self._compile(source, flags)
            return within(seconds, lambda timeout: work(pattern, timeout)) if pattern else None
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
    source = _SYNTAX.sub(lambda match: _translate(match[0], "m" in flags), source)
    inline = "".join(f"(?{flag})" for flag in "ims" if flag in flags)
    try:
        return regex.compile(inline + (rf"\A(?:{source})" if "y" in flags else source))
    except (regex.error, ValueError, OverflowError):
        return None


def _translate(token: str, multiline: bool) -> str:
    """Respells a token for `regex`. JavaScript's classes are ASCII, but its case folding is not."""
    if token in _TRANSLATIONS:
        return _TRANSLATIONS[token]
    if token == "$" and not multiline:
        return r"\Z"
    if token.startswith(r"\u{"):
        return rf"\U{token[3:-1]:0>8}"
    if token.startswith("["):
        return _IN_CLASS.sub(lambda match: _CLASS_TRANSLATIONS.get(match[0], match[0]), token)
    return token
