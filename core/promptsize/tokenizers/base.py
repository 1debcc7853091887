"""What every tokenizer offers."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property

from promptsize.errors import PromptsizeError


class UnknownTokenizer(PromptsizeError):
    """A model or tokenizer is not one that we can count with."""


@contextmanager
def count_cache() -> Iterator[None]:
    yield


class Tokenizer:
    def __init__(self, name: str, exact: bool, starts: Callable[[str], list[int]]) -> None:
        self.name = name
        self.exact = exact
        self.openai = name in ("o200k_base", "cl100k_base")
        self._starts = starts

    def count(self, text: str) -> int:
        return self.tally(text).total

    def tally(self, text: str) -> "Tally":
        return Tally(text, self._starts)

    def prepare(self, texts: Sequence[str]) -> None:
        """Announces that all these are about to be counted."""


class Tally:
    def __init__(self, text: str, starts: Callable[[str], list[int]]) -> None:
        self._text = text
        self._find = starts

    @cached_property
    def _starts(self) -> list[int]:
        return self._find(self._text)

    @property
    def total(self) -> int:
        return len(self._starts)

    def before(self, offset: int) -> int:
        return bisect_left(self._starts, offset)

    def start_of(self, index: int) -> int:
        return self._starts[index] if index < self.total else len(self._text)
