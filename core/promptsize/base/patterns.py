"""Gitignore-style patterns, and indexes that spare trying each pattern on each name."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from fnmatch import fnmatchcase
from itertools import takewhile

from promptsize.base.lazy import cached_property

_WORD = re.compile(r"[^\W_]+")
_WILDCARD = re.compile(r"\[.*\]|\\.|[*?]")
_WHOLE_WORD = re.compile(r"(?<![^\W_])(?<!\*)[^\W_]++(?!\*)")
_MOST_TRIED_IN_TURN = 4


class Patterns:
    def __init__(self, lines: Sequence[str]) -> None:
        self.lines = lines
        self._spec = None
        if lines:
            from pathspec import GitIgnoreSpec

            # git has no "./", but people mean "/" by it.
            anchored = [line[1:] if line.startswith("./") else line for line in lines]
            self._spec = GitIgnoreSpec.from_lines(map(composed, anchored), backend="simple")

    def __contains__(self, relative_path: str) -> bool:
        return self._spec is not None and self._spec.match_file(composed(relative_path))

    def reaches_into(self, folder: str) -> bool:
        """Tells whether a line spells out a way into a folder. A bare name, as in *.md, doesn't."""
        names = composed(folder).strip("/").split("/")
        for line in (composed(pattern.lines[0]) for _, pattern in self.selecting):
            steps = [step for step in line.split("/") if step not in ("", ".")]
            fixed = takewhile(lambda step: step != "**", steps)
            if "/" in line.rstrip("/") and all(map(fnmatchcase, names, fixed)):
                return True
        return folder in self

    @cached_property
    def selecting(self) -> list[tuple[int, "Patterns"]]:
        """Every line that selects, as opposed to excepting, with its index."""
        lines = [(at, line) for at, line in enumerate(self.lines) if not line.startswith("!")]
        return [(at, Patterns([line]) if len(self.lines) > 1 else self) for at, line in lines]


class PatternIndex:
    """Many lists of patterns. Each line is filed under the rarest word that a match must hold."""

    def __init__(self, lists: Sequence[Patterns]) -> None:
        self._lists = lists

    def matching(self, name: str) -> list[int]:
        """Returns the numbers of the lists that match a name, in order."""
        numbers: Iterable[int] = range(len(self._lists))
        if len(self._lists) > _MOST_TRIED_IN_TURN:
            filed = (self._by_word.get(word, ()) for word in ("", *_words_in(name)))
            numbers = sorted({number for each in filed for number in each})
        return [number for number in numbers if name in self._lists[number]]

    @cached_property
    def _by_word(self) -> dict[str, list[int]]:
        lines = [
            (number, _required_words(line))
            for number, patterns in enumerate(self._lists)
            for line in patterns.lines
        ]
        uses = Counter(word for _, words in lines for word in words)
        by_word = defaultdict(list)
        for number, words in lines:
            by_word[min(words, key=uses.__getitem__, default="")].append(number)
        return by_word


class NameIndex:
    """Many names, each filed under all of its words."""

    def __init__(self, names: Sequence[str]) -> None:
        self._names = names
        self._searches = 0

    def matching(self, pattern: Patterns) -> Iterator[str]:
        """Yields the names that match a single line, in order."""
        [line] = pattern.lines
        names = self._names
        self._searches += 1
        if self._searches > _MOST_TRIED_IN_TURN:
            filed = (self._by_word.get(word, []) for word in _required_words(line))
            names = min(filed, key=len, default=names)
        return filter(pattern.__contains__, names)

    @cached_property
    def _by_word(self) -> dict[str, list[str]]:
        by_word = defaultdict(list)
        for name in self._names:
            for word in set(_words_in(name)):
                by_word[word].append(name)
        return by_word


def composed(name: str) -> str:
    """Spells é as one character. macOS may store it as two, and takes either for the other."""
    return name if name.isascii() else unicodedata.normalize("NFC", name)


def _words_in(name: str) -> list[str]:
    return _WORD.findall(composed(name))


def _required_words(line: str) -> list[str]:
    """Lists the words of a pattern that no wildcard touches."""
    return _WHOLE_WORD.findall(_WILDCARD.sub("*", composed(line)))


def escaped(name: str) -> str:
    return re.sub(r"[\\*?\[\]]|^[!#]| $", r"\\\g<0>", name)


def exact_pattern(relative_path: str) -> str:
    """Returns a pattern for this file alone. One with no slash would match in every folder."""
    pattern = escaped(relative_path)
    return pattern if "/" in relative_path else f"/{pattern}"
