"""Matches lore keys: plain words, or JavaScript regular expressions."""

import re
import string

from promptsize.formats.sillytavern.assembly.js_regex import RegexRunner, TooSlow

_WORD_CHARACTERS = frozenset(string.ascii_letters + string.digits + "_")
_LITERAL = re.compile(r"/((?:[^/\\]|\\.)+)/([gimsuy]*)", re.DOTALL)


class Haystack:
    def __init__(self, text: str) -> None:
        self.text = text
        self.lower = text.lower()


class KeyMatcher:
    def __init__(self) -> None:
        self._patterns = RegexRunner()

    def matches(
        self, key: str, scan: Haystack, *, match_case: bool, whole_words: bool
    ) -> bool | None:
        """Tells whether the key occurs, or returns None for a pattern that takes too long.

        An invalid pattern is plain text.
        """
        if key.startswith("/") and (literal := _LITERAL.fullmatch(key)):
            try:
                found = self._patterns.find(literal[1], literal[2].replace("g", ""), scan.text)
            except TooSlow:
                return None
            if found is not None:
                return bool(found)
        key, text = (key, scan.text) if match_case else (key.lower(), scan.lower)
        at = text.find(key)
        if whole_words and at >= 0 and len(key.split()) == 1:
            while (
                at >= 0
                and {text[at - 1 : at], text[at + len(key) : at + len(key) + 1]} & _WORD_CHARACTERS
            ):
                at = text.find(key, at + 1)
        return at >= 0
