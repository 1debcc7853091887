"""How often a text has a name. Its words are indexed, since every paragraph asks about one."""

import re
from collections import defaultdict
from functools import cache

_WORD = re.compile(r"\w+")
_LOWER_CASE_WORD = re.compile(r"\b[a-z]+,? ")


class Mentions:
    def __init__(self, text: str) -> None:
        self._text = text
        self._starts: defaultdict[str, list[int]] = defaultdict(list)
        for word in _WORD.finditer(text):
            self._starts[word[0]].append(word.start())
        self._mid_sentence = {each.end() for each in _LOWER_CASE_WORD.finditer(text)}
        self._counts = cache(self._count_both)

    def count(self, name: str) -> int:
        return self._counts(name)[0]

    def count_mid_sentence(self, name: str) -> int:
        """Counts those that follow a word in lower case, and are no label."""
        return self._counts(name)[1]

    def _count_both(self, name: str) -> tuple[int, int]:
        text, anywhere, mid_sentence = self._text, 0, 0
        for start in self._starts[_WORD.findall(name)[0]]:
            following = text[start + len(name) : start + len(name) + 1]
            if text.startswith(name, start) and not _WORD.match(following):
                anywhere += 1
                if start in self._mid_sentence and following not in (":", "*"):
                    mid_sentence += 1
        return anywhere, mid_sentence
