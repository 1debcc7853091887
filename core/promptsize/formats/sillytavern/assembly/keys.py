"""Matches lore keys: plain words, or JavaScript regular expressions under a time limit."""

import math
import re
import string
import time
from functools import cache
from typing import Any

_WORD_CHARACTERS = frozenset(string.ascii_letters + string.digits + "_")
_LITERAL = re.compile(r"/((?:[^/\\]|\\.)+)/([gimsuy]*)", re.DOTALL)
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


class Haystack:
    def __init__(self, text: str) -> None:
        self.text = text
        self.lower = text.lower()


class KeyMatcher:
    def __init__(self) -> None:
        self._too_slow: set[str] = set()
        self._pattern = cache(_compile)

    def matches(
        self, key: str, scan: Haystack, *, match_case: bool, whole_words: bool
    ) -> bool | None:
        """Tells whether the key occurs, or returns None for a pattern that takes too long.

        An invalid pattern is plain text.
        """
        if key in self._too_slow:
            return None
        try:
            if key.startswith("/") and (pattern := self._pattern(key)):
                patient = len(self._too_slow) < _PATIENT_TIMEOUTS
                return _search(pattern, scan.text, _SECONDS_EACH if patient else _SECONDS_AFTER)
        except (TimeoutError, MemoryError, RecursionError):
            self._too_slow.add(key)
            return None
        key, text = (key, scan.text) if match_case else (key.lower(), scan.lower)
        at = text.find(key)
        if whole_words and at >= 0 and len(key.split()) == 1:
            while (
                at >= 0
                and {text[at - 1 : at], text[at + len(key) : at + len(key) + 1]} & _WORD_CHARACTERS
            ):
                at = text.find(key, at + 1)
        return at >= 0


def _search(pattern: Any, text: str, seconds: float) -> bool:
    """Searches within a limit of processor time, which load doesn't change.

    The engine's own timeout goes by the wall clock.
    """
    timeout = seconds * 1.25
    while True:
        started = time.thread_time()
        try:
            return bool(pattern.search(text, timeout=timeout))
        except TimeoutError:
            if time.thread_time() - started >= seconds:
                raise
            timeout *= 2


def _compile(key: str) -> Any:
    import regex

    if not (literal := _LITERAL.fullmatch(key)):
        return None
    source, flags = literal.groups()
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
